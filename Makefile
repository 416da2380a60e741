GO ?= go
SWEEP ?= configs/sweep.yaml

.PHONY: build run quick accuracy perfcheck article dacapo bench test lint clean

build:
	CGO_ENABLED=0 $(GO) build -o bin/ ./cmd/gcbench

run: build
	bin/gcbench run $(SWEEP)

quick: build
	bin/gcbench run configs/quick.yaml

accuracy: build
	bin/gcbench doctor --accuracy

# Holds the GC share of commands and of the library against perf record.
perfcheck:
	$(GO) run ./scripts/perfcheck $(FLAGS)

# Makes the figures of docs/article.md again.
article: build
	$(GO) run ./scripts/article $(FLAGS)

# Holds xalan and petclinic on a JVM against DaCapo's statistics.
dacapo: build
	scripts/dacapo/check.sh

# Prints the ratios of docs/speed.md. Run it on a quiet machine.
BENCH = $(GO) test -run '^$$' -bench
bench:
	$(BENCH) Driver -benchtime 20x ./internal/harness/goruntime/driver
	$(BENCH) Driver -benchtime 3x ./internal/harness/jvm
	$(BENCH) Speed -benchtime 1x ./cli
	$(BENCH) Memory -benchtime 1x ./internal/collectors/builtin

# Property tests draw from this seed, and 0 means a random one.
RAPID_SEED ?= 1

test:
	RAPID_SEED=$(RAPID_SEED) RAPID_NOFAILFILE=true $(GO) test ./...

lint:
	$(GO) vet ./...
	golangci-lint run

clean:
	rm -rf bin

GO ?= go
SWEEP ?= configs/sweep.yaml

.PHONY: build run quick accuracy perfcheck test lint clean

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

# Property tests draw from this seed, and 0 means a random one.
RAPID_SEED ?= 1

test:
	RAPID_SEED=$(RAPID_SEED) RAPID_NOFAILFILE=true $(GO) test ./...

lint:
	$(GO) vet ./...
	golangci-lint run

clean:
	rm -rf bin

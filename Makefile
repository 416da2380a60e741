GO ?= go
SWEEP ?= configs/sweep.yaml

.PHONY: build run quick accuracy perfcheck paper article dacapo bench schemas golden dist test lint clean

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

# Builds examples/paper into runs/paper/out/paper.pdf. It measures only once; remove runs/paper to measure again.
PAPER = runs/paper
$(PAPER)/run/summary.csv: | build
	bin/gcbench run examples/paper/sweep.yaml --out $(PAPER)/run
paper: build $(PAPER)/run/summary.csv
	bin/gcbench report $(PAPER)/run --figures examples/paper/figures.yaml --out $(PAPER)/out
	cd $(PAPER)/out && for pass in 1 2; do pdflatex -halt-on-error -interaction=batchmode "$(CURDIR)/examples/paper/paper.tex" || exit; done

# Makes the figures of docs/article.md again.
article: build
	$(GO) run ./scripts/article $(FLAGS)

# Holds the workloads after DaCapo, and then the model, against the statistics in the folder DACAPO.
dacapo:
	$(GO) run ./scripts/dacapo -from "$(DACAPO)" check
	$(GO) run ./scripts/dacapo -from "$(DACAPO)" predict

# Prints the ratios of docs/speed.md. Run it on a quiet machine.
BENCH = $(GO) test -run '^$$' -bench
bench:
	$(BENCH) Driver -benchtime 41x ./internal/measure/goruntime/driver
	$(BENCH) Driver -benchtime 3x ./internal/measure/jvm
	$(BENCH) Speed -benchtime 1x ./cli
	$(BENCH) Memory -benchtime 1x ./collectors/builtin

# Writes the shipped schemas again, after a change to a key or an option.
schemas: build
	bin/gcbench schema sweep > schemas/sweep.schema.json
	bin/gcbench schema workload > schemas/workload.schema.json

# Writes the expected outputs again, after a change that is meant to alter them.
golden:
	$(GO) test ./cli -run Golden -update

PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# Packs the last commit into dist/: its source, a program for each platform, and checksums.
dist:
	GO="$(GO)" scripts/dist.sh dist $(PLATFORMS)

# Property tests draw from this seed, and 0 means a random one.
RAPID_SEED ?= 1

test:
	RAPID_SEED=$(RAPID_SEED) RAPID_NOFAILFILE=true $(GO) test ./...

lint:
	$(GO) vet ./...
	golangci-lint run

clean:
	rm -rf bin dist

package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/tools/fit"
	"github.com/gcbench/gcbench/runner"
)

// sweepPath is the one that describes DaCapo's machine.
var sweepPath = filepath.Join("configs", "dacapo.yaml")

// about says what each benchmark is.
var about = map[string]string{
	"xalan": "An XSLT processor", "spring": "The PetClinic web application", "lusearch": "Text search", "h2": "An SQL database in memory",
	"fop": "A print formatter", "biojava": "Analysis of protein sequences", "sunflow": "A ray tracer", "pmd": "A source code checker",
	"tomcat": "A servlet container", "h2o": "Machine learning", "jython": "A Python interpreter", "graphchi": "Graph computation",
}

func (o options) makeWorkloads(ctx context.Context, benchmarks []*benchmark) error {
	sweep, err := runner.Load(sweepPath)
	if err != nil {
		return err
	}
	for _, b := range benchmarks {
		result, err := fit.Fit(ctx, b.evidence(sweep.Machine.Simulated()), fit.Options{
			Name: b.workload(), Description: fmt.Sprintf("%s, fitted to the statistics of DaCapo's %s", about[b.name], b.name), Credit: b.credit(),
			Model: true, Kinds: catalog.Kinds(), Machine: host.Probe(), Note: func(string) {},
		})
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		path := filepath.Join("workloads", b.workload()+".yaml")
		if err := os.WriteFile(path, []byte(result.File()), 0o666); err != nil {
			return err
		}
		log.Print("wrote ", path)
		for _, warning := range result.Warnings {
			log.Print("  warning: ", warning)
		}
	}
	return nil
}

func (b *benchmark) evidence(machine simulation.Machine) *fit.Evidence {
	const bytesPerGB = 1e9
	heap := target.Heap{LimitBytes: 2 * b.minheapBytes}
	whole := fit.Observation{Figures: fit.Unknown(), Collector: gclog.G1, Heap: heap, CPUs: machine.CPUs()}
	bytes := b.timedBytes()
	whole.Figures[fit.Rate] = bytes / b.wallSeconds
	whole.SetPauses(b.pauses, bytes)
	e := &fit.Evidence{
		Source: fmt.Sprintf("The evidence is one iteration on G1, with %d hardware threads and a heap of %s: %s and %s allocated in %s.",
			whole.CPUs, units.Bytes(heap.LimitBytes), units.Count(len(b.pauses), "pause"), units.Bytes(bytes), units.Seconds(b.wallSeconds)),
		Machine: machine, Allocated: b.sizes, ThreadOnEachCPU: b.threads > 1, MinheapBytes: b.minheapBytes, SoloMinheapBytes: b.soloMinheapBytes,
	}
	if !b.soloIsWork() {
		whole.Figures[fit.ProcessCPU] = b.cpuSeconds / bytes * bytesPerGB
		e.Observations = []fit.Observation{whole}
		return e
	}
	solo := fit.Observation{Figures: fit.Unknown(), Collector: gclog.G1, Heap: heap, CPUs: 1}
	solo.Figures[fit.ProcessCPU] = b.soloSeconds / b.bytes * bytesPerGB
	e.Observations = []fit.Observation{whole, solo}
	return e
}

func (b *benchmark) credit() []string {
	lines := []string{
		fmt.Sprintf("After %s of the DaCapo benchmarks. It is fitted to statistics that the DaCapo", b.name),
		"authors publish (Apache-2.0), and is not their benchmark. scripts/dacapo wrote",
		"this file with the code of gcbench fit: make it again, and do not edit it.",
	}
	if b.timedBytes() < b.bytes {
		lines = append(lines, fmt.Sprintf("DaCapo counts %s in an iteration, but its pauses leave room for only %s.", units.Bytes(b.bytes), units.Bytes(b.timedBytes())))
	}
	switch {
	case !b.soloIsWork():
		return append(lines, "Its time on one CPU does not tell its work, so its CPU time on all of them stands in.")
	case b.threads == 1:
		return append(lines,
			"The benchmark has one thread, but on one CPU it shares that with the compiler and",
			"the collector. The threads here are as many as give it both of its paces.")
	}
	return lines
}

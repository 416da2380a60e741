package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/runner"
	"github.com/gcbench/gcbench/workloads"
)

// sources names the benchmarks' workloads by their files, which may be newer than this program.
func sources(benchmarks []*benchmark) []workloads.Source {
	return lists.Map(benchmarks, func(b *benchmark) workloads.Source { return workloads.Named(b.path()) })
}

func (b *benchmark) path() string { return "workloads/" + b.workload() + ".yaml" }

func (o options) run(ctx context.Context, sweep runner.Sweep) ([]*summary.Cell, error) {
	if _, err := runner.Run(ctx, sweep, o.out); err != nil {
		return nil, err
	}
	run, err := record.OpenFolder(o.out)
	if err != nil {
		return nil, err
	}
	return summary.Of(run), nil
}

// A likeness is a workload beside its benchmark. slowness is its time for a byte over the benchmark's, or NaN.
type likeness struct {
	*benchmark
	meanBytes, byteSeconds, slowness float64
}

// check measures the workloads as DaCapo did its benchmarks on one CPU, and fails if one is unlike its benchmark.
func (o options) check(ctx context.Context, benchmarks []*benchmark) error {
	const maxSizeError, maxFactor, leastMedian, mostMedian = 0.1, 1.5, 0.6, 2.5
	cells, err := o.run(ctx, runner.Sweep{
		Name: "dacapo-check", Workloads: sources(benchmarks), Collectors: []runner.Variant{{Use: "jvm/g1"}},
		Heaps: []runner.Heap{{Size: "2x"}}, HeapBasis: "minheap", CPUs: []int{1}, Forks: 1, Warmup: new(2), Iterations: 2,
	})
	if err != nil {
		return err
	}
	var rows []likeness
	for i, b := range benchmarks {
		w, err := compile.Load(b.path())
		if err != nil {
			return err
		}
		// A JVM counts the bytes that it allocates, and the program says in how many objects.
		p, _ := compile.Program(w, 1)
		bytes := cells[i].Get(record.AllocBytes).Value
		l := likeness{b, bytes / float64(p.Requests) / p.Footprint(program.JVMCompressed).Allocated.Objects, cells[i].Get(record.Wall).Value / bytes, math.NaN()}
		if b.soloIsWork() {
			l.slowness = l.byteSeconds / (b.soloSeconds / b.bytes)
		}
		rows = append(rows, l)
	}
	timed := lists.Filter(rows, likeness.soloIsWork)
	median := stats.Median(lists.Map(timed, func(l likeness) float64 { return l.slowness }))
	fmt.Printf("%s\nAt the median, a workload takes %.2f times as long for a byte as its benchmark did. Measured on %s.\n",
		likenessTable(rows, median).Markdown(), median, cells[0].Setup.Runtime)
	alike := median >= leastMedian && median <= mostMedian
	for _, l := range rows {
		alike = alike && math.Abs(l.meanBytes*l.objects/l.bytes-1) <= maxSizeError && (!l.soloIsWork() || max(l.slowness/median, median/l.slowness) <= maxFactor)
	}
	if !alike {
		return errors.New("a mean size is over 10% off, a time is over 1.5 times out of proportion, or the median time is outside 0.6 to 2.5 times")
	}
	return nil
}

func likenessTable(rows []likeness, median float64) *table.Table {
	ifTimed := func(text func(likeness) string) func(likeness) string {
		return func(l likeness) string {
			if !l.soloIsWork() {
				return ""
			}
			return text(l)
		}
	}
	var t table.Table
	t.Add(
		table.Text("Workload", rows, likeness.workload),
		table.Text("Mean object (B)", rows, func(l likeness) string { return units.Digits(l.meanBytes, 3) }),
		table.Text("DaCapo's", rows, func(l likeness) string { return units.Digits(l.bytes/l.objects, 3) }),
		table.Text("Time for a byte (ns)", rows, func(l likeness) string { return fmt.Sprintf("%.2f", 1e9*l.byteSeconds) }),
		table.Text("DaCapo's", rows, ifTimed(func(l likeness) string { return fmt.Sprintf("%.2f", 1e9*l.soloSeconds/l.bytes) })),
		table.Text("Their ratio, over its median", rows, ifTimed(func(l likeness) string { return fmt.Sprintf("%.2f", l.slowness/median) })),
	)
	return &t
}

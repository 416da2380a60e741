package barriers

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

type cell struct {
	name, use, runtime, every string
	// pricesNs has one for each fork. With none, the cell ran out of memory.
	pricesNs []float64
	want     string
}

func runOf(cells []cell) *record.Run {
	run := &record.Run{Manifest: &record.Manifest{}, VaryKeys: []string{forcingKey}}
	for i, c := range cells {
		resolved := record.Resolved{Basis: record.Measured, Cell: record.Cell{
			Workload: "w", Collector: c.name, Heap: "2x", CPUs: 2, Vary: []record.Setting{{Key: forcingKey, Value: c.every}},
		}}
		if strings.HasPrefix(c.use, "model/") {
			resolved.Basis = record.Modelled
		}
		run.Manifest.Collectors = append(run.Manifest.Collectors, record.Collector{Name: c.name, Use: c.use, Runtime: c.runtime})
		run.Manifest.Cells = append(run.Manifest.Cells, record.PlannedCell{Resolved: resolved, CollectorIndex: i})
		for fork, ns := range c.pricesNs {
			var it record.Iteration
			it.Values.Set(record.Operations, 1e6)
			it.Values.Set(record.MutatorCPU, ns/1e3)
			it.Values.Set(record.BarrierCPU, ns/4e3)
			it.Values.Derive(nil)
			run.Forks = append(run.Forks, &record.Fork{Resolved: resolved, Fork: fork, Outcome: record.Outcome{Status: record.OK, Iterations: []record.Iteration{it}}})
		}
		if c.pricesNs == nil {
			run.Forks = append(run.Forks, &record.Fork{Resolved: resolved, Outcome: record.Outcome{Status: record.OOM}})
		}
	}
	return run
}

func TestEachCellMeetsItsOwnBaseline(t *testing.T) {
	around := func(ns float64) []float64 { return []float64{ns - 0.1, ns, ns + 0.1} }
	cells := []cell{
		{"none", "jvm/epsilon", "25", "2ms", around(1.1), "+0.10 [-0.13, +0.33] within noise"},
		{"none", "jvm/epsilon", "25", "off", around(1), " baseline"},
		{"g1", "jvm/g1", "25", "off", around(1.25), "+0.25 [+0.02, +0.48] likely"},
		{"g1", "jvm/g1", "25", "2ms", around(5), "+4.00 [+3.77, +4.23] clear"},
		{"g1-17", "jvm/g1", "17", "off", around(5), " no baseline"},
		{"zgc", "jvm/zgc", "25", "off", []float64{3}, "+2.00 too few forks"},
		{"zgc", "jvm/zgc", "25", "2ms", nil, " oom"},
		{"go", "go", "1.26", "off", around(2), " baseline"},
		{"go", "go", "1.26", "2ms", around(20), "+18.00 [+17.77, +18.23] clear"},
		{"model/none", "model/none", "costs", "off", []float64{0.5}, " baseline"},
		{"model/g1", "model/g1", "costs", "off", []float64{1.5}, "+1.00 modelled"},
		{"model/zgc", "model/zgc", "other costs", "off", []float64{8}, "+2.00 modelled"},
	}
	run := runOf(cells)
	got := Table(run, summary.Of(run))
	field := func(title string, row int) string {
		return got.Columns[slices.IndexFunc(got.Columns, func(c table.Column) bool { return c.Title == title })].Field(row)
	}
	for i, c := range cells {
		if text := field("over baseline (ns)", i) + " " + field("difference", i); text != c.want {
			t.Errorf("%s, %s: %q, want %q", c.name, c.every, text, c.want)
		}
	}
	if price := field("ns per operation", 3); price != "5.00 ± 0.25" {
		t.Errorf("the price is %s", price)
	}
}

func TestNoLoopNoTable(t *testing.T) {
	if run := runOf([]cell{{name: "go", use: "go"}}); Table(run, summary.Of(run)) != nil {
		t.Error("a run with no loop has a table")
	}
}

package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/runner"
	"github.com/gcbench/gcbench/workloads"
)

// An outcome is a cell's wall time over that of G1 at 2x. One that ran out of memory is NaN.
type outcome struct {
	*benchmark
	collector            string
	multiple             float64
	published, predicted float64
}

// A group is some collectors whose errors are pooled.
type group struct {
	title      string
	collectors []string
}

var groups = []group{
	{"G1, 3x to 10x", []string{"g1"}},
	{"Serial and Parallel, 2x", []string{"serial", "parallel"}},
	{"Shenandoah and ZGC, 2x", []string{"shenandoah", "zgc"}},
}

// predict runs the model on the benchmarks whose outcomes the folder has.
func (o options) predict(ctx context.Context, benchmarks []*benchmark) error {
	rows, err := readTable(filepath.Join(o.from, "outcomes.tsv"), "heap_multiple", "wall_ms")
	if err != nil {
		return err
	}
	of := func(b *benchmark) []row {
		return lists.Filter(rows, func(r row) bool { return r.text["benchmark"] == b.name })
	}
	benchmarks = lists.Filter(benchmarks, func(b *benchmark) bool { return len(of(b)) > 0 })
	sweep, err := runner.Load(sweepPath)
	if err != nil {
		return err
	}
	// The sweep's own paths start from its folder.
	sweep.Workloads = nil
	for _, b := range benchmarks {
		sweep.Workloads = append(sweep.Workloads, workloads.Named(filepath.Join("..", b.path())))
	}
	cells, err := o.run(ctx, sweep)
	if err != nil {
		return err
	}
	var outcomes []outcome
	for _, b := range benchmarks {
		for _, r := range of(b) {
			c := outcome{benchmark: b, collector: r.text["collector"], multiple: r.numbers["heap_multiple"], published: math.NaN()}
			if c.collector == "g1" && c.multiple <= 2 {
				continue
			}
			if ms := r.numbers["wall_ms"]; ms > 0 {
				c.published = ms / 1e3 / b.wallSeconds
			}
			c.predicted = wallOf(cells, b, c.collector, c.multiple) / wallOf(cells, b, "g1", 2)
			outcomes = append(outcomes, c)
		}
	}
	errors, cellTable := errorTable(outcomes, benchmarks), outcomeTable(outcomes, benchmarks)
	fmt.Printf("%s\n%s", errors.Terminal(), cellTable.Terminal())
	if !o.whole {
		return nil
	}
	return publish(outcomes, errors, cellTable)
}

func wallOf(cells []*summary.Cell, b *benchmark, collector string, multiple float64) float64 {
	i := slices.IndexFunc(cells, func(c *summary.Cell) bool {
		return c.Workload == b.workload() && c.Collector == "model/"+collector && c.Heap == units.Short(multiple)+"x"
	})
	if i < 0 || cells[i].Status != record.OK {
		return math.NaN()
	}
	return cells[i].Get(record.Wall).Value
}

// factor is exp(mean |ln(guess ÷ published)|) over the outcomes that have both, or NaN.
func factor(outcomes []outcome, guess func(outcome) float64) float64 {
	var sum, count float64
	for _, c := range outcomes {
		if miss := math.Abs(math.Log(guess(c) / c.published)); !math.IsNaN(miss) {
			sum += miss
			count++
		}
	}
	return math.Exp(sum / count)
}

func byModel(c outcome) float64 { return c.predicted }
func noChange(outcome) float64  { return 1 }

// byFormula takes the time paused to fall as the spare heap grows, and says nothing of other collectors.
func byFormula(c outcome) float64 {
	if c.collector != "g1" {
		return math.NaN()
	}
	return 1 - c.pausedShare() + c.pausedShare()/(c.multiple-1)
}

func (g group) of(outcomes []outcome) []outcome {
	return lists.Filter(outcomes, func(c outcome) bool { return slices.Contains(g.collectors, c.collector) })
}

func factorText(f float64) string {
	if math.IsNaN(f) {
		return ""
	}
	return fmt.Sprintf("%.2f", f)
}

func errorTable(outcomes []outcome, benchmarks []*benchmark) *table.Table {
	column := func(title string, outcomes []outcome, guess func(outcome) float64) table.Column {
		return table.Text(title, groups, func(g group) string { return factorText(factor(g.of(outcomes), guess)) })
	}
	var t table.Table
	t.Add(
		table.Text("Error factor", groups, func(g group) string { return g.title }),
		column("Model", outcomes, byModel), column("No change", outcomes, noChange), column("Formula", outcomes, byFormula))
	for _, b := range benchmarks {
		t.Add(column(b.name, lists.Filter(outcomes, func(c outcome) bool { return c.benchmark == b }), byModel))
	}
	return &t
}

func outcomeTable(outcomes []outcome, benchmarks []*benchmark) *table.Table {
	name := func(c outcome) string { return c.collector + ", " + units.Short(c.multiple) + "x" }
	text := func(ratio float64) string {
		if math.IsNaN(ratio) {
			return "fails"
		}
		return units.Digits(ratio, 3)
	}
	names := lists.Distinct(outcomes, name)
	var t table.Table
	t.Add(table.Text("Modelled / published", names, strings.Clone))
	for _, b := range benchmarks {
		t.Add(table.Text(b.name, names, func(wanted string) string {
			i := slices.IndexFunc(outcomes, func(c outcome) bool { return c.benchmark == b && name(c) == wanted })
			if i < 0 {
				return ""
			}
			return text(outcomes[i].predicted) + " / " + text(outcomes[i].published)
		}))
	}
	return &t
}

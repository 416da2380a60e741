// Package barriers prices one operation of each workload's loop, against a
// baseline that pays for no barrier.
package barriers

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

const forcingKey = "collect_every"

const note = "An operation's price is the CPU time of the application's threads. The baseline is Epsilon for the JVM, " +
	"the collector idle for Go, and model/none for a model. A model with other unit costs than that gives the barrier work that it counted. " +
	"A difference is clear if it holds at 95% over all the rows " +
	"together (Holm), likely if only by its own interval, and else within noise."

// row is a cell that ran a loop.
type row struct {
	*summary.Cell
	// use is the kind of its collector, and runtime that one's version.
	use, runtime string
	priceNs      stats.Estimate
	baseline     *row
	verdict      string
}

// Table returns the prices, or nil if no workload has a loop.
func Table(run *record.Run, cells []*summary.Cell) *table.Table {
	rows := rowsOf(run, cells)
	if len(rows) == 0 {
		return nil
	}
	for _, r := range rows {
		r.baseline = r.findBaseline(rows)
	}
	judge(rows)

	t := &table.Table{Title: "Barriers", Note: note}
	t.Add(
		table.Text("workload", rows, func(r *row) string { return r.Workload }),
		table.Text("collector", rows, func(r *row) string { return r.Collector }),
		ifVaried(table.Text("heap", rows, func(r *row) string { return r.Heap })),
		ifVaried(table.Text("CPUs", rows, func(r *row) string { return fmt.Sprint(r.CPUs) })),
	)
	for _, key := range run.VaryKeys {
		t.Add(table.Text(key, rows, func(r *row) string { return r.Varied(key) }))
	}
	t.Add(
		table.Text("basis", rows, func(r *row) string { return string(r.Basis) }),
		table.Numbers("GC (% of a core)", rows, func(r *row) stats.Interval { return r.Get(record.GCCores).Times(100) }).As(table.Whole),
		table.Numbers("ns per operation", rows, func(r *row) stats.Interval { return r.priceNs.Interval() }),
		table.Numbers("over baseline (ns)", rows, func(r *row) stats.Interval { return r.differenceNs().Interval() }).As(table.Signed),
		table.Text("difference", rows, func(r *row) string { return r.verdict }),
	)
	t.Tags = lists.Map(rows, func(r *row) table.Tag { return table.Tag{Workload: r.Workload, Collector: r.Collector} })
	return t
}

// ifVaried empties a column that says the same in every row.
func ifVaried(c table.Column) table.Column {
	if !slices.ContainsFunc(c.Texts, func(text string) bool { return text != c.Texts[0] }) {
		c.Texts = nil
	}
	return c
}

// rowsOf includes the failed cells of a workload whose other cells show that it has a loop.
func rowsOf(run *record.Run, cells []*summary.Cell) []*row {
	looping := map[string]bool{}
	for _, c := range cells {
		looping[c.Workload] = looping[c.Workload] || c.Get(record.Operations).Known() && c.BenchmarkN() == 0
	}
	collectors := analysis.Collectors(run)
	return lists.Map(lists.Filter(cells, func(c *summary.Cell) bool { return looping[c.Workload] }), func(c *summary.Cell) *row {
		r := &row{Cell: c, use: strings.ToLower(c.Collector), priceNs: stats.MeanOf(summary.ForkValues(c.Forks, record.CPUPerOperation)).Times(1e9)}
		if c.Basis == record.Modelled && len(c.Forks) == 1 {
			r.priceNs = stats.Exact(r.priceNs.Value)
		}
		if collector, found := collectors[c.Key()]; found {
			r.use, r.runtime = collector.Use, collector.Runtime
		}
		return r
	})
}

func (r *row) idle() bool { return strings.EqualFold(cmp.Or(r.Varied(forcingKey), "off"), "off") }

// acceptsBaseline reports whether b did the same work on the same runtime, and paid for no barrier.
func (r *row) acceptsBaseline(b *row) bool {
	sameWork := b.Workload == r.Workload && b.CPUs == r.CPUs && !slices.ContainsFunc(b.Vary, func(s record.Setting) bool {
		return s.Key != forcingKey && r.Varied(s.Key) != s.Value
	})
	if !sameWork || !b.idle() || b.Status == record.OverLimit || b.runtime != r.runtime || math.IsNaN(b.priceNs.Value) {
		return false
	}
	switch family, _, _ := strings.Cut(r.use, "/"); family {
	case "jvm":
		return b.use == "jvm/epsilon"
	case "model":
		return b.use == "model/none"
	}
	return b.Collector == r.Collector
}

// findBaseline prefers one with the same heap, though Epsilon may need a larger.
func (r *row) findBaseline(rows []*row) (found *row) {
	for _, b := range rows {
		if r.acceptsBaseline(b) && (found == nil || b.Heap == r.Heap && found.Heap != r.Heap) {
			found = b
		}
	}
	return found
}

// countedNs is what a model charged for its barriers, or NaN. A difference between two calibrations would not be that.
func (r *row) countedNs() float64 {
	if r.Basis != record.Modelled {
		return math.NaN()
	}
	return 1e9 * r.Get(record.BarrierCPU).Value / r.Get(record.Operations).Value
}

func (r *row) differenceNs() stats.Estimate {
	if r.baseline == nil && !math.IsNaN(r.countedNs()) {
		return stats.Exact(r.countedNs())
	}
	if r.baseline == nil || r.baseline == r {
		return stats.Estimate{Value: math.NaN(), Variance: math.NaN()}
	}
	return r.priceNs.Minus(r.baseline.priceNs)
}

func judge(rows []*row) {
	var tested []*row
	var p []float64
	for _, r := range rows {
		switch {
		case len(r.Forks) == 0 || r.Status == record.OverLimit:
			r.verdict = string(r.Status)
		case math.IsNaN(r.priceNs.Value):
			r.verdict = "unavailable"
		case r.baseline == nil && math.IsNaN(r.countedNs()):
			r.verdict = "no baseline"
		case r.baseline == r:
			r.verdict = "baseline"
		case r.Basis == record.Modelled:
			r.verdict = "modelled"
		case !r.differenceNs().Testable():
			r.verdict = "too few forks"
		default:
			tested, p = append(tested, r), append(p, r.differenceNs().P())
		}
	}
	const alpha = 1 - stats.Confidence
	for i, adjusted := range stats.Holm(p) {
		switch r := tested[i]; {
		case adjusted < alpha:
			r.verdict = "clear"
		case p[i] < alpha:
			r.verdict = "likely"
		default:
			r.verdict = "within noise"
		}
	}
	for _, r := range rows {
		if len(r.Forks) > 0 && len(r.Failed) > 0 {
			r.verdict += "; " + units.Count(len(r.Failed), "fork") + " failed"
		}
	}
}

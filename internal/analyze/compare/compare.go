// Package compare is the gate: it says which cells of a new run cost more than
// in one or several earlier runs. docs/nightly.md describes the tests.
package compare

import (
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// Verdict is what a comparison shows.
type Verdict string

// The verdicts.
const (
	Regressed    Verdict = "regressed"    // shown to be worse, by more than the threshold
	Inconclusive Verdict = "inconclusive" // the data allow a change past the threshold, and do not show one
	Improved     Verdict = "improved"
	Unchanged    Verdict = "unchanged" // the whole interval lies within the threshold
)

// Verdicts lists them from the most urgent down.
var Verdicts = []Verdict{Regressed, Inconclusive, Improved, Unchanged}

// statusMetric stands for the metric in a change of whether a cell runs.
const statusMetric = "status"

// Change is one metric of one cell, or of a whole heap curve.
type Change struct {
	// Cell has no heap if this is a curve.
	record.Cell
	Basis record.Basis
	// Metric is a column's name, or "status".
	Metric string
	// Base and New are geometric means over forks, or plain means if some fork has 0.
	Base, New float64
	// Relative is New ÷ Base − 1.
	Relative stats.Interval
	// P and AdjustedP are NaN where there was no test. Holm's correction gives the second.
	P, AdjustedP float64
	// Detectable is the regression that would fail the gate four times in five.
	Detectable float64
	Verdict    Verdict
	Note       string

	Unit record.Unit
	// Pairs counts the rounds behind a change between two sides. InTurns says that their forks took turns.
	Pairs   int
	InTurns bool
	// Operations is the b.N that Base and New are sums over, or 0 if they are no such thing.
	Operations float64

	contrast contrast
}

// Direct reports whether the change is a model's with no noise, and so was not tested.
func (c *Change) Direct() bool { return c.contrast.direct && c.Basis == record.Modelled }

func newChange(cell record.Resolved, metric string, verdict Verdict, note string) *Change {
	nan := math.NaN()
	return &Change{
		Cell: cell.Cell, Basis: cell.Basis, Metric: metric, Verdict: verdict, Note: note,
		Base: nan, New: nan, Relative: stats.Unknown(), P: nan, AdjustedP: nan, Detectable: nan,
	}
}

// Result is a whole comparison.
type Result struct {
	Options
	BaseSources []string
	NewSource   string
	Cells       []*Change
	Curves      []*Change
	// Drift holds, for each metric, the shift of a whole run that the base runs show to be ordinary.
	Drift    map[record.Metric]float64
	Warnings []string
	// Suspects counts the inconclusive changes that only a short base's wide allowance
	// for drift keeps from being regressions. A run with any is unfit to join the base.
	Suspects int
	// Paired says that the base is the other side of the same run.
	Paired bool
	// FilledBudget says that time set the number of its rounds. TurnsUntried says that a cell ran alone only because nobody asked for turns.
	FilledBudget, TurnsUntried bool
	// ModelErrors says how far the new run's modelled cells may be from real ones.
	ModelErrors string
	// Sites are those that a run with two sides stored.
	Sites []record.CellSites

	// imported is the new run's, or nil.
	imported *record.Imported
}

// Count returns how many cells and curves have a verdict.
func (r *Result) Count(v Verdict) int {
	return lists.Count(slices.Concat(r.Cells, r.Curves), func(c *Change) bool { return c.Verdict == v })
}

// Verdict is the most urgent of the cells' and curves'.
func (r *Result) Verdict() Verdict {
	return Verdicts[max(0, slices.IndexFunc(Verdicts, func(v Verdict) bool { return r.Count(v) > 0 }))]
}

// Runs compares a new run with the base runs, which are oldest first.
func Runs(base []*record.Run, newRun *record.Run, options Options) (*Result, error) {
	runs := record.RespellAll(append(slices.Clip(base), newRun))
	return (&Result{Options: options}).compare(runs[:len(base)], runs[len(base)])
}

// compare fills the result in, and returns it.
func (r *Result) compare(base []*record.Run, newRun *record.Run) (*Result, error) {
	r.NewSource, r.Drift = newRun.Source, map[record.Metric]float64{}
	r.BaseSources = lists.Map(base, func(run *record.Run) string { return run.Source })
	r.imported = newRun.Imported
	pairs, missing := r.match(base, newRun)
	if len(pairs) == 0 {
		return nil, noCellInCommon(base[len(base)-1], newRun)
	}
	if !r.Paired {
		r.warnOfUnlikeRuns(base, newRun)
	}
	r.warnOfUnlikeCells(pairs)

	byCell := make([][]*Change, len(pairs))
	for i, c := range statusChanges(pairs) {
		byCell[i] = append(byCell[i], c)
		if r.Paired && baseNeverRan(pairs[i]) {
			c.Verdict, c.Note = Inconclusive, c.Note+"; the base side never ran"
		}
	}
	for _, m := range r.Metrics {
		for i, c := range r.compareMetric(pairs, m) {
			byCell[i] = append(byCell[i], c)
		}
	}
	r.Cells = lists.Filter(slices.Concat(byCell...), func(c *Change) bool { return c != nil })
	if err := r.requireSomeTest(pairs, newRun); err != nil {
		return nil, err
	}
	r.excuseRecounts(pairs)
	r.Cells = append(r.Cells, missing...)
	r.judge()
	r.countOperations(pairs)
	return r, nil
}

// requireSomeTest keeps a gate that has tested nothing from passing.
func (r *Result) requireSomeTest(pairs []pair, newRun *record.Run) error {
	some := func(is func(*Change) bool) bool { return slices.ContainsFunc(r.Cells, is) }
	// An open verdict awaits its test.
	if some(func(c *Change) bool { return c.Verdict == "" || c.Verdict == Regressed }) {
		return nil
	}
	switch gap := summary.Incomplete(newRun); {
	case gap != "":
		return fault.Inputf("nothing to compare: no cell can be tested. %s: %s", newRun.Source, gap)
	case r.Paired && slices.ContainsFunc(pairs, baseNeverRan):
		return fault.Inputf("nothing to compare: every fork of the base side crashed; it has only the commit's files, so commit its input, or name that by an absolute path outside the repository")
	case r.imported != nil && some(func(c *Change) bool { return !math.IsNaN(c.Base + c.New) }):
		return fault.Inputf("nothing to compare: one sample of time allows no test; run both sides several times, or with go test -benchmem or JMH's -prof gc to gate on allocation")
	case some(func(c *Change) bool { return !math.IsNaN(c.Base + c.New) }):
		return fault.Inputf("nothing to compare: every cell has just one completed fork on a side, which allows no test; run both sides with forks: 2 or more")
	case some(func(c *Change) bool { return c.Verdict == Improved }):
		return nil
	}
	return fault.Inputf("nothing to compare: no cell has %s on both sides; pick a column that both runs have with --metric", english.WordSeries(Columns(r.Metrics), "or"))
}

const (
	// level bounds the chance of any false finding in a whole comparison.
	level = 1 - stats.Confidence
	// power is the customary chance at which a change counts as detectable.
	power = 0.8
	// settledRuns is where the allowance for drift has narrowed to 3 standard deviations, from 16 at two runs.
	// From then on slow nights must join the base, or it would keep only fast ones and raise false alarms.
	settledRuns = 5
	// epsilon keeps a change of exactly the threshold from passing it.
	epsilon = 1e-9
)

// judge gives each change its verdict, with Holm's correction over them all.
func (r *Result) judge() {
	open := lists.Filter(slices.Concat(r.Cells, r.Curves), func(c *Change) bool { return c.Verdict == "" })
	tested := lists.Filter(open, func(c *Change) bool { return !c.contrast.direct })
	p := lists.Map(tested, func(c *Change) float64 { return c.contrast.p() })
	for i, adjusted := range stats.Holm(p) {
		tested[i].P, tested[i].AdjustedP = p[i], adjusted
	}
	var suspects []record.Cell
	strictest := level / float64(max(1, len(tested)))
	for _, c := range open {
		c.Detectable = c.contrast.detectable(r.Threshold, strictest)
		limit := r.Threshold + epsilon
		shown := c.contrast.direct || c.AdjustedP < level || c.contrast.everySeedPasses(limit)
		worse := c.Relative.Value
		if c.contrast.higherIsBetter {
			worse = -worse
		}
		switch {
		case shown && worse > limit:
			c.Verdict = Regressed
		case shown && worse < -limit:
			c.Verdict = Improved
		case c.contrast.direct, c.Relative.Lo >= -limit && c.Relative.Hi <= limit:
			c.Verdict = Unchanged
		default:
			c.Verdict = Inconclusive
			if !r.Paired && worse > limit && c.contrast.runs < settledRuns && c.contrast.byForks.P() < strictest {
				suspects = append(suspects, c.Cell)
			}
		}
		r.excuseFewBytes(c)
	}
	r.Suspects = len(suspects)
	if r.Suspects > 0 {
		r.warnf("only a short base's wide allowance for drift excuses %s past the threshold, such as in %s; keep this run out of the base", units.Count(r.Suspects, "change"), suspects[0])
	}
	r.failCurves()
}

// failCurves marks the curves on which a cell has stopped running.
func (r *Result) failCurves() {
	failing := map[string]string{}
	for _, c := range r.Cells {
		if c.Metric == statusMetric && c.Verdict == Regressed {
			failing[curveOf(c.Cell).Key()] = c.Heap
		}
	}
	for _, c := range r.Curves {
		if heap, found := failing[c.Key()]; found {
			c.Verdict, c.Note = Regressed, "it now fails at "+heap
		}
	}
}

func curveOf(c record.Cell) record.Cell {
	c.Heap = ""
	return c
}

// Options say what to gate on.
type Options struct {
	Metrics []record.Metric
	// Threshold is the least change that matters, as a fraction.
	Threshold float64
}

// DefaultThreshold is the least change that matters, unless the user says.
const DefaultThreshold = 0.05

// DefaultMetrics are CPU times, which a shared host disturbs far less than wall time.
func DefaultMetrics() []record.Metric { return []record.Metric{record.ProcessCPU, record.GCCPU} }

// Columns returns the metrics' names.
func Columns(metrics []record.Metric) []string { return lists.Map(metrics, record.Metric.String) }

// ParseMetrics returns the metric of each column that a user named, once.
func ParseMetrics(columns []string) (metrics []record.Metric, err error) {
	if len(columns) == 0 {
		return nil, fault.Inputf("--metric is empty; name a column such as %s", record.ProcessCPU)
	}
	for _, name := range columns {
		m, found := record.MetricNamed(strings.ToLower(strings.TrimSpace(name)))
		if !found {
			return nil, fault.Inputf("--metric: %s", suggest.Unknown("metric", name, Columns(record.Metrics())))
		}
		if !slices.Contains(metrics, m) {
			metrics = append(metrics, m)
		}
	}
	return metrics, nil
}

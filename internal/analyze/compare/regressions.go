package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// Regression is a cell, or a heap curve, of which some metric regressed.
type Regression struct {
	record.Cell
	// Changes has all its metrics, whatever their verdicts.
	Changes []*Change
}

// Fails reports whether more of the cell's forks fail than did.
func (r Regression) Fails() bool {
	return slices.ContainsFunc(r.Changes, func(c *Change) bool { return c.Metric == statusMetric && c.Verdict == Regressed })
}

// Regressed reports whether one of those metrics did.
func (r Regression) Regressed(metrics ...record.Metric) bool {
	return slices.ContainsFunc(r.Changes, func(c *Change) bool { return c.Verdict == Regressed && slices.Contains(Columns(metrics), c.Metric) })
}

func (r Regression) size() (size float64) {
	if r.Fails() {
		return math.Inf(1)
	}
	for _, c := range r.Changes {
		if c.Verdict == Regressed && !math.IsNaN(c.Relative.Value) {
			size = max(size, math.Abs(c.Relative.Value))
		}
	}
	return size
}

// Regressions lists the cells that regressed, and the curves that did though none of their cells has, the worst first.
func (r *Result) Regressions() (all []Regression) {
	told := map[string]bool{}
	for _, changes := range lists.GroupBy(slices.Concat(r.Cells, r.Curves), func(c *Change) string { return c.Key() }) {
		cell := changes[0].Cell
		if !told[cell.Key()] && slices.ContainsFunc(changes, func(c *Change) bool { return c.Verdict == Regressed }) {
			all = append(all, Regression{cell, changes})
			told[curveOf(cell).Key()] = true
		}
	}
	slices.SortStableFunc(all, func(a, b Regression) int { return cmp.Compare(b.size(), a.size()) })
	return all
}

// Change returns that of one metric of a cell, or nil.
func (r *Result) Change(cell record.Cell, m record.Metric) *Change {
	key := cell.Key()
	if i := slices.IndexFunc(r.Cells, func(c *Change) bool { return c.Metric == m.String() && c.Key() == key }); i >= 0 {
		return r.Cells[i]
	}
	return nil
}

// RelativeError is about the standard error of New ÷ Base, as a part of it. It errs high with few forks.
func (c *Change) RelativeError() float64 {
	const errorsInInterval = 4
	if !c.Relative.Bounded() {
		return 0
	}
	return (c.Relative.Hi - c.Relative.Lo) / (1 + c.Relative.Value) / errorsInInterval
}

// PerOperation returns Base and New for one operation of a benchmark, and any others as they are.
func (c *Change) PerOperation() (base, now float64) {
	operations := cmp.Or(c.Operations, 1)
	return c.Base / operations, c.New / operations
}

// countOperations gives Operations to the changes that add up over a benchmark's operations.
func (r *Result) countOperations(pairs []pair) {
	type id struct{ key, metric string }
	counts := map[id][]float64{}
	for _, p := range pairs {
		for _, m := range r.Metrics {
			// Only such a metric scales with b.N.
			if n := p.new.BenchmarkN(); n > 0 && p.new.ScaleTo(2*n, m) != 1 {
				for _, cell := range []record.Cell{p.new.Cell, curveOf(p.new.Cell)} {
					key := id{cell.Key(), m.String()}
					counts[key] = append(counts[key], n)
				}
			}
		}
	}
	for _, c := range slices.Concat(r.Cells, r.Curves) {
		if n := counts[id{c.Key(), c.Metric}]; len(n) > 0 && slices.Min(n) == slices.Max(n) {
			c.Operations = n[0]
		}
	}
}

// readSites takes the sites that a run has stored. The verdict does not need them.
func (r *Result) readSites(run *record.Run) {
	var err error
	if r.Sites, err = run.ReadSites(); err != nil {
		r.warnf("the call sites are left out: %v", err)
	}
}

// SitesOf returns what the profiles of a cell show, or nil if the run did not find it to have regressed.
func (r *Result) SitesOf(cell record.Cell) *record.CellSites {
	if i := slices.IndexFunc(r.Sites, func(s record.CellSites) bool { return s.Workload == cell.Workload && s.Key() == cell.Key() }); i >= 0 {
		return &r.Sites[i]
	}
	return nil
}

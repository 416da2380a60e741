package compare

import (
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// pair is a cell of the new run, and the same cell in each base run, which is nil where that lacks it.
type pair struct {
	base []*summary.Cell
	new  *summary.Cell
}

func (p pair) latestBase() *summary.Cell {
	for _, c := range slices.Backward(p.base) {
		if c != nil {
			return c
		}
	}
	return nil
}

// match pairs the cells. Those that only the latest base run has come back as changes.
func (r *Result) match(base []*record.Run, newRun *record.Run) (pairs []pair, missing []*Change) {
	earlier := map[string][]*summary.Cell{}
	var latest []*summary.Cell
	for i, run := range base {
		latest = summary.Of(run)
		for _, c := range latest {
			if earlier[c.Key()] == nil {
				earlier[c.Key()] = make([]*summary.Cell, len(base))
			}
			earlier[c.Key()][i] = c
		}
	}
	var added []record.Cell
	present := map[string]bool{}
	cells := summary.Of(newRun)
	r.ModelErrors = summary.ModelErrors(cells)
	for _, c := range cells {
		present[c.Key()] = true
		p := pair{earlier[c.Key()], c}
		for i, was := range p.base {
			if was != nil && (was.Basis == record.Modelled) != (c.Basis == record.Modelled) {
				p.base[i] = nil // a model and a measurement share only a name
			}
		}
		p.preferAlike()
		if p.latestBase() == nil {
			added = append(added, c.Cell)
		} else {
			pairs = append(pairs, p)
		}
	}
	gone := lists.Filter(latest, func(c *summary.Cell) bool { return !present[c.Key()] })
	r.warnOfCells(added, "the base has nothing to compare with")
	r.warnOfCells(lists.Map(gone, func(c *summary.Cell) record.Cell { return c.Cell }), "the new run lacks")
	return pairs, lists.Map(gone, func(c *summary.Cell) *Change { return r.lacking(c.Resolved) })
}

func noCellInCommon(base, newRun *record.Run) error {
	for _, run := range []*record.Run{base, newRun} {
		if len(run.Forks) == 0 {
			return fault.Inputf("nothing to compare: %s holds no fork; complete it with run --resume", run.Source)
		}
	}
	if base.Imported != nil || newRun.Imported != nil {
		return noBenchmarkInCommon(base, newRun)
	}
	return fault.Inputf("nothing to compare: the runs have no cell in common. %s has such as %q, and %s such as %q; run the same sweep, with the same cpus, on both sides",
		base.Source, base.Forks[0].Cell, newRun.Source, newRun.Forks[0].Cell)
}

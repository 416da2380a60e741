package compare

import (
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// recount is a change in how a model's figures are reckoned, which says nothing of the code under test.
type recount struct {
	note string
	// metrics are those that it moves, or nil for all.
	metrics []record.Metric
}

// recountOf returns the zero recount for two cells that were reckoned alike.
func recountOf(was, now *summary.Cell) recount {
	if was == nil || now.Basis != record.Modelled {
		return recount{}
	}
	before, after := was.Setup.UnitCosts(), now.Setup.UnitCosts()
	repriced := before != after
	if before == "" || after == "" {
		// A bare CSV does not name its costs, but another stated error shows another calibration.
		repriced = len(was.Forks) > 0 && len(now.Forks) > 0 && was.StatedError() != now.StatedError()
	}
	if repriced {
		return recount{note: "priced by other unit costs"}
	}
	if a, b := was.Refinement(), now.Refinement(); a != b && a != summary.NoRefinement && b != summary.NoRefinement {
		return recount{"only one side counts refinement as GC CPU", []record.Metric{
			record.GCCPU, record.GCShare, record.GCCores, record.GCConcurrentCPU, record.GCDedicatedCPU, record.ImplicitCPU,
		}}
	}
	return recount{}
}

// preferAlike drops the base runs that were reckoned in another way, unless no other is left.
func (p pair) preferAlike() {
	alike := func(was *summary.Cell) bool { return was != nil && recountOf(was, p.new).note == "" }
	if !slices.ContainsFunc(p.base, alike) {
		return
	}
	for i, was := range p.base {
		if !alike(was) {
			p.base[i] = nil
		}
	}
}

// excuseRecounts leaves unjudged the changes that a recount moves. Their figures are still shown.
func (r *Result) excuseRecounts(pairs []pair) {
	recounts := map[string][]recount{}
	var cells []record.Cell
	for _, p := range pairs {
		for _, was := range p.base {
			if why := recountOf(was, p.new); why.note != "" {
				for _, key := range []string{p.new.Key(), curveOf(p.new.Cell).Key()} {
					recounts[key] = append(recounts[key], why)
				}
			}
		}
		if len(recounts[p.new.Key()]) > 0 {
			cells = append(cells, p.new.Cell)
		}
	}
	for _, c := range slices.Concat(r.Cells, r.Curves) {
		for _, why := range recounts[c.Key()] {
			if why.metrics == nil || slices.Contains(Columns(why.metrics), c.Metric) {
				c.Verdict = Inconclusive
				c.Note = why.note
			}
		}
	}
	for _, same := range lists.GroupBy(cells, func(c record.Cell) string { return recounts[c.Key()][0].note }) {
		r.warnOfCells(same, "unlike models ("+recounts[same[0].Key()][0].note+"): what that moves is shown and not judged in")
	}
}

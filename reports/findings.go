package reports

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

// findings returns a few sentences on the workload. No sentence mixes measured cells with modelled ones.
func (s *workloadReport) findings() []string {
	if s.Run.IsTuning() {
		// Its heaps are settings of several kinds, which make no curve, and its stages are no condition to compare.
		return labelledAs("", "Only the stage confirm supports a comparison.", s.whatNotToTrust())
	}
	groups := s.Groups
	if len(groups) > 2 {
		// The sentences on each varied key cover the others.
		groups = []*analysis.Group{s.mainGroup()}
	}
	var all []string
	for _, g := range groups {
		for _, cells := range analysis.ByBasis(g.Cells) {
			label := basisLabel(cells[0])
			if len(s.Groups) > 1 {
				label = strings.TrimPrefix(label+", "+g.Conditions(), ", ")
			}
			all = append(all, labelledAs(label, s.cheapest(cells), s.cliffs(cells), s.plateaus(cells), hiddenCPU(cells))...)
		}
	}
	for _, cells := range analysis.ByBasis(s.Cells) {
		for _, a := range s.otherAxes() {
			all = append(all, labelledAs(basisLabel(cells[0]), s.effectOf(a, cells))...)
		}
	}
	return append(all, labelledAs("", s.whatNotToTrust())...)
}

// basisLabel says whether a cell is measured or modelled, if the file said.
func basisLabel(c *cell) string {
	return map[record.Basis]string{record.Measured: "Measured", record.Modelled: "Modelled"}[c.Basis]
}

func labelledAs(label string, sentences ...string) []string {
	said := lists.Filter(sentences, func(text string) bool { return text != "" })
	return lists.Map(said, func(text string) string { return strings.TrimPrefix(label+". "+text, ". ") })
}

func (s *workloadReport) cheapest(cells []*cell) string {
	if len(analysis.Curves(cells)) < 2 {
		return ""
	}
	var clauses []clause
	for _, peers := range analysis.ByHeap(cells) {
		tied, dearer := analysis.Cheapest(peers, s.cost)
		var verdict string
		free := lists.Filter(peers, func(c *cell) bool { return c.Fits() && c.Get(s.cost).Value == 0 })
		switch {
		case len(free) > 0:
			verdict = list(lists.Map(free, seriesOf)) + ", at 0"
		case len(tied) == 0 && slices.ContainsFunc(peers, (*cell).Fits):
			verdict = "unavailable"
		case len(tied) == 0:
			verdict = "none fits"
		case len(peers) == 1:
			verdict = "only " + tied[0].Series + " was run"
		case len(tied) > 1 && !tied[0].Modelled() && !analysis.GapBetween(tied[0], tied[1], s.cost).Testable():
			verdict = fmt.Sprintf("perhaps %s, with %s next at %s, but one fork allows no test",
				tied[0].Series, tied[1].Series, table.Change(analysis.GapBetween(tied[0], tied[1], s.cost).Change()))
		case len(tied) > 1:
			slices.SortFunc(tied, func(a, b *cell) int { return slices.Index(peers, a) - slices.Index(peers, b) })
			verdict = list(lists.Map(tied, seriesOf)) + " cannot be told apart"
		case len(dearer) == 0:
			verdict = "only " + tied[0].Series + " fits"
		default:
			verdict = fmt.Sprintf("%s, with %s next at %s", tied[0].Series, dearer[0].Series, table.Change(analysis.GapBetween(tied[0], dearer[0], s.cost).Change()))
		}
		clauses = append(clauses, clause{"at " + peers[0].Heap, verdict})
	}
	lead := "The cheapest in " + metricTitle(s.cost)
	if len(lists.GroupBy(cells, func(c *cell) string { return c.Runtime })) > 1 {
		lead += ", counting all that differs between their runtimes"
	}
	return sentence(lead, clauses)
}

func (s *workloadReport) cliffs(cells []*cell) string {
	var clauses []clause
	for _, curve := range analysis.Curves(cells) {
		shape := analysis.ShapeOf(curve, s.cost)
		var parts []string
		if cliff := shape.Cliff; cliff.From != nil {
			parts = append(parts, fmt.Sprintf("%s in %s from %s down to %s", table.Change(cliff.Gap.Change()), metricTitle(s.cost), cliff.From.Heap, cliff.To.Heap))
		}
		if shape.Fails != nil {
			parts = append(parts, fmt.Sprintf("%s at %s", shape.Fails.Status, shape.Fails.Heap))
		}
		if sorted := analysis.ByMemory(curve); len(shape.Fitting) > 0 {
			for _, c := range sorted[max(0, slices.Index(sorted, shape.Fitting[0])):] {
				if !c.Fits() && !c.Unsimulated() {
					parts = append(parts, fmt.Sprintf("%s at the larger %s", c.Status, c.Heap))
				}
			}
		}
		if slow := lists.Filter(curve, (*cell).Unsimulated); len(slow) > 0 {
			heaps := list(lists.Map(slow, func(c *cell) string { return c.Heap }))
			parts = append(parts, "unknown at "+heaps+", where the simulation ran out of this host's time")
		}
		if len(parts) > 0 {
			clauses = append(clauses, clause{"for " + curve[0].Series, strings.Join(parts, ", then ")})
		}
	}
	return sentence("The cliff", clauses)
}

func (s *workloadReport) plateaus(cells []*cell) string {
	var clauses []clause
	for _, curve := range analysis.Curves(cells) {
		shape := analysis.ShapeOf(curve, s.cost)
		var verdict string
		switch plateau, last := shape.Plateau, shape.Last; {
		case last.From == nil:
			continue
		case plateau.From != nil && plateau.Gap.Change().Lo >= -analysis.WorthSaving:
			verdict = "at " + plateau.From.Heap
		case plateau.From != nil && plateau.Gap.Testable():
			verdict = fmt.Sprintf("perhaps at %s, though a further saving of up to %s is not ruled out", plateau.From.Heap, units.Percent(-plateau.Gap.Change().Lo))
		case plateau.From == nil && last.Gap.Shown(1):
			verdict = fmt.Sprintf("not yet, as %s to %s gives %s", last.From.Heap, last.To.Heap, table.Change(last.Gap.Change()))
		default:
			continue
		}
		clauses = append(clauses, clause{"for " + curve[0].Series, verdict})
	}
	return sentence(fmt.Sprintf("More memory stops paying (saves under %s of %s)", units.Percent(analysis.WorthSaving), metricTitle(s.cost)), clauses)
}

func hiddenCPU(cells []*cell) string {
	var clauses []clause
	for _, curve := range analysis.Curves(cells) {
		least, most, bound := math.Inf(1), math.Inf(-1), false
		for _, c := range lists.Filter(curve, (*cell).Fits) {
			if share, atLeast := analysis.ShareOutsidePauses(c); share.Known() {
				least, most, bound = min(least, share.Value), max(most, share.Value), bound || atLeast
			}
		}
		if least > most || most == 0 {
			continue
		}
		verdict := units.Percent(least)
		if bound {
			verdict = "at least " + verdict
		} else if most-least >= 0.02 {
			verdict += " to " + units.Percent(most) + " by heap"
		}
		clauses = append(clauses, clause{"for " + curve[0].Series, verdict})
	}
	return sentence("The GC CPU that pause times hide", clauses)
}

// effectOf says what going from one end of an axis to the other does, for each collector at its largest heap.
func (s *workloadReport) effectOf(a axis, cells []*cell) string {
	m := s.cost
	if a.key == cpusKey && analysis.Has(cells, record.Wall) {
		m = record.Wall
	}
	lines := a.lines(lists.Filter(cells, func(c *cell) bool { return c.Fits() && c.Get(m).Value > 0 }))
	lines = lists.Filter(lines, func(line []*cell) bool { return len(line) > 1 })
	var clauses []clause
	for _, own := range lists.GroupBy(lines, func(line []*cell) string { return a.series(line[0]) }) {
		slices.Reverse(own) // of equals, the last, as in the sentences above
		line := slices.MaxFunc(own, func(x, y []*cell) int { return cmp.Compare(analysis.HeapSize(x[0]), analysis.HeapSize(y[0])) })
		from, to := line[0], line[len(line)-1]
		verdict := fmt.Sprintf("%s from %s to %s at %s", table.Change(analysis.GapBetween(from, to, m).Change()), a.value(from), a.value(to), s.heldFixed(a, from))
		if idle := analysis.IdleCores(to); a.key == cpusKey && idle.Known() {
			verdict += fmt.Sprintf(", with %.1f cores then idle", idle.Value)
		}
		clauses = append(clauses, clause{"for " + a.series(from), verdict})
	}
	return sentence(fmt.Sprintf("The effect of %s on %s", a.key, metricTitle(m)), clauses)
}

// whatNotToTrust says what not to trust.
func (s *workloadReport) whatNotToTrust() string {
	const wide = 0.1 // twice the change that the gate looks for
	var parts []string
	stating := lists.Filter(s.Cells, func(c *cell) bool { return !c.Extrapolates() })
	most := func(m record.Metric) float64 {
		return slices.MaxFunc(append(lists.Map(stating, func(c *cell) float64 { return c.Get(m).Value }), 0), cmp.Compare)
	}
	if largest := most(record.ModelGCError); largest > 0 {
		parts = append(parts, fmt.Sprintf("small gaps between modelled cells, whose GC CPU has a median error of up to %s", units.Percent(largest)))
	} else if largest := most(record.ModelWallFactor); largest > 0 {
		parts = append(parts, fmt.Sprintf("small gaps between modelled cells, whose wall times on many cores are off by a factor of up to %.2f", largest))
	} else if slices.ContainsFunc(s.Cells, (*cell).Modelled) {
		parts = append(parts, "the seconds of modelled cells, whose error is unknown")
	}
	count := func(reason string, has func(*cell) bool) {
		if cells := lists.Filter(s.Cells, has); len(cells) == 1 {
			parts = append(parts, fmt.Sprintf("%s, %s", nameOf(cells[0]), reason))
		} else if len(cells) > 1 {
			parts = append(parts, fmt.Sprintf("%d of %d cells, %s", len(cells), len(s.Cells), reason))
		}
	}
	count(fmt.Sprintf("where the interval of %s is wider than ±%s", metricTitle(s.cost), units.Percent(wide)), func(c *cell) bool {
		return halfWidth(c.Get(s.cost)) > wide
	})
	if m := s.Run.Manifest; m != nil && m.Sweep.Precision > 0 {
		count(fmt.Sprintf("where %s missed the precision of ±%s", metricTitle(s.cost), units.PrecisePercent(m.Sweep.Precision)), func(c *cell) bool {
			return !c.Modelled() && halfWidth(c.Get(s.cost)) > m.Sweep.Precision
		})
	}
	count("where a fork was measured outside a steady state", func(c *cell) bool {
		return slices.ContainsFunc(s.warmups[c], func(w analysis.Warmup) bool { return w.Unsettled })
	})
	warned := lists.Map(summary.Concerns(summaries(s.Cells)), func(c *summary.Concern) string {
		return fmt.Sprintf("%s (%s)", c.Code, units.Count(len(c.Cells), "cell"))
	})
	if len(warned) > 0 {
		parts = append(parts, "what is listed under Warnings as "+list(warned))
	}
	if len(parts) == 0 {
		return ""
	}
	return "What not to trust: " + strings.Join(parts, "; ") + "."
}

// halfWidth is that of an interval, as a fraction of its value.
func halfWidth(i stats.Interval) float64 { return max(i.Hi-i.Value, i.Value-i.Lo) / i.Value }

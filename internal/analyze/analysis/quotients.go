package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// Quotient is a cell's cost over a baseline.
type Quotient struct {
	Over, Under stats.Estimate
	// Baseline is the cell that Under comes from.
	Baseline *Cell
	// Itself says that Over and Under are one figure, whose ratio is exactly 1.
	Itself bool
	// InTurns, if it is set, gives the ratio in place of Over and Under.
	InTurns *Gap
}

// QuotientOf divides one cell's metric by that of another of its run.
func QuotientOf(c, baseline *Cell, m record.Metric) Quotient {
	q := Quotient{Over: c.Mean(m), Under: baseline.Mean(m), Baseline: baseline, Itself: c == baseline}
	if gap, found := GapInTurns(baseline, c, m); found {
		q.InTurns = &gap
	}
	return q
}

// Ratio returns the quotient with Fieller's interval. It is unknown for the zero Quotient.
func (q Quotient) Ratio() stats.Interval {
	if q.Itself && q.Under.Value > 0 {
		return stats.Point(1)
	}
	if q.InTurns != nil {
		return q.InTurns.Interval().Map(math.Exp)
	}
	return stats.Ratio(q.Over, q.Under).Within(0, math.Inf(1))
}

// Excess is the ratio less 1.
func (q Quotient) Excess() stats.Interval {
	return q.Ratio().Map(func(r float64) float64 { return r - 1 })
}

// Overheads returns each cell's lower-bound overhead (Cai et al., 2022): its
// total over the least that any cell of its runtime and group spent outside the explicit GC cost.
func Overheads(groups []*Group, total, explicit record.Metric) map[*Cell]Quotient {
	overheads := map[*Cell]Quotient{}
	for _, g := range groups {
		for _, cells := range lists.GroupBy(usable(g.Cells, total), func(c *Cell) string { return c.Runtime }) {
			baseline, distilled := leastDistilled(cells, total, explicit)
			for _, c := range cells {
				if baseline != nil {
					overheads[c] = Quotient{Over: c.Mean(total), Under: distilled, Baseline: baseline}
				}
			}
		}
	}
	return overheads
}

// leastDistilled chooses the cell on its odd forks and estimates it on its even
// ones, since the least of noisy means is too low. One fork has to serve for both.
func leastDistilled(cells []*Cell, total, explicit record.Metric) (baseline *Cell, distilled stats.Estimate) {
	least := math.Inf(1)
	for _, c := range cells {
		var halves [2][]float64
		for _, fork := range c.Forks {
			if rest := summary.ForkValue(fork, total) - summary.ForkValue(fork, explicit); !math.IsNaN(rest) {
				half := (len(halves[0]) + len(halves[1])) % 2
				halves[half] = append(halves[half], rest)
			}
		}
		estimating, choosing := halves[0], halves[1]
		if len(choosing) == 0 {
			choosing = estimating
		}
		estimate := stats.MeanOf(estimating)
		if len(c.Forks) == 1 {
			estimate = c.meanOf(estimating)
		}
		if value := stats.MeanOf(choosing).Value; value < least && value > 0 && estimate.Value > 0 {
			least, baseline, distilled = value, c, estimate
		}
	}
	return baseline, distilled
}

// Ratios returns each cell's metric over that of the baseline collector at the
// same heap. With no baseline named, it is the first measured collector for
// measured cells, and the first model for modelled ones, in the given order of collectors.
func Ratios(groups []*Group, baseline string, order []string, m record.Metric) map[*Cell]Quotient {
	ratios := map[*Cell]Quotient{}
	for _, g := range groups {
		sets := [][]*Cell{g.Cells}
		if baseline == "" {
			sets = ByBasis(g.Cells)
		}
		for _, cells := range sets {
			wanted := cmp.Or(baseline, slices.MinFunc(cells, func(a, b *Cell) int {
				return slices.Index(order, a.Collector) - slices.Index(order, b.Collector)
			}).Collector)
			first := slices.IndexFunc(cells, func(c *Cell) bool { return strings.EqualFold(c.Collector, wanted) })
			if first < 0 || len(Curves(cells)) < 2 {
				continue
			}
			for _, peers := range ByHeap(lists.Filter(cells, (*Cell).Fits)) {
				if i := slices.IndexFunc(peers, func(c *Cell) bool { return c.Series == cells[first].Series }); i >= 0 {
					for _, c := range peers {
						ratios[c] = QuotientOf(c, peers[i], m)
					}
				}
			}
		}
	}
	return ratios
}

// AcrossWorkloads returns the sets of cells that differ only in their workload, where there are several.
func (s *Study) AcrossWorkloads() [][]*Cell {
	sets := lists.GroupBy(s.Cells, func(c *Cell) string {
		cell := c.Resolved.Cell
		cell.Workload = ""
		return cell.Key()
	})
	return lists.Filter(sets, func(cells []*Cell) bool { return len(cells) > 1 })
}

// GeometricMean averages the cells' quotients. It is unknown unless every one
// has a positive one: a mean over the workloads that a collector survived would flatter it.
func GeometricMean(cells []*Cell, quotients map[*Cell]Quotient) stats.Interval {
	var logs []stats.Estimate
	for _, c := range cells {
		switch q := quotients[c]; {
		case !(q.Over.Value > 0 && q.Under.Value > 0):
			return stats.Unknown()
		case q.Itself:
			logs = append(logs, stats.Exact(0))
		case q.InTurns != nil:
			logs = append(logs, q.InTurns.Estimate)
		default:
			logs = append(logs, q.Over.Log().Minus(q.Under.Log()))
		}
	}
	return stats.Average(logs...).Interval().Map(math.Exp)
}

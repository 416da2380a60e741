package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/record"
)

// Ratios returns each cell's metric over that of the baseline collector at the
// same heap. With no baseline named, it is the first measured collector for
// measured cells, and the first model for modelled ones, in the given order of collectors.
func (w *Workload) Ratios(baseline string, order []string, m record.Metric) map[*Cell]Quotient {
	ratios := map[*Cell]Quotient{}
	for _, g := range w.Groups {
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
			for _, peers := range ByHeap(Only(cells, (*Cell).Fits)) {
				if i := slices.IndexFunc(peers, func(c *Cell) bool { return c.Series == cells[first].Series }); i >= 0 {
					for _, c := range peers {
						ratios[c] = Quotient{Over: c.Mean(m), Under: peers[i].Mean(m), Baseline: peers[i], Itself: c == peers[i]}
					}
				}
			}
		}
	}
	return ratios
}

// AcrossWorkloads returns the sets of cells that differ only in their workload, where there are several.
func (s *Study) AcrossWorkloads() [][]*Cell {
	sets := Split(s.Cells, func(c *Cell) string {
		cell := c.Resolved.Cell
		cell.Workload = ""
		return cell.Key()
	})
	return Only(sets, func(cells []*Cell) bool { return len(cells) > 1 })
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
		default:
			logs = append(logs, q.Over.Log().Minus(q.Under.Log()))
		}
	}
	return stats.Average(logs...).Interval().Map(math.Exp)
}

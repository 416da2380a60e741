package analysis

import (
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// Scaling is cells that fit and differ only in their CPUs, from the fewest.
type Scaling []*Cell

// Scalings returns each that has two or more counts of CPUs.
func (w *Workload) Scalings() []Scaling {
	var all []Scaling
	for _, cells := range lists.GroupBy(usable(w.Cells, record.Wall), func(c *Cell) string {
		cell := c.Resolved.Cell
		cell.CPUs = 0
		return cell.Key()
	}) {
		if len(cells) > 1 {
			slices.SortFunc(cells, func(a, b *Cell) int { return a.CPUs - b.CPUs })
			all = append(all, cells)
		}
	}
	return all
}

// SpeedUp is the wall time on the fewest CPUs over that of a cell.
func (s Scaling) SpeedUp(c *Cell) stats.Interval {
	return Quotient{Over: s[0].Mean(record.Wall), Under: c.Mean(record.Wall), Itself: c == s[0]}.Ratio()
}

// Fit fits Amdahl's law to a time. The fit is unknown unless every cell has that time.
func (s Scaling) Fit(m record.Metric) stats.Amdahl {
	if len(usable(s, m)) < len(s) {
		return stats.Amdahl{Serial: math.NaN(), Parallel: math.NaN(), SerialShare: stats.Unknown(), WorstMiss: math.NaN()}
	}
	cores := lists.Map(s, func(c *Cell) int { return c.CPUs })
	return stats.FitAmdahl(cores, lists.Map(s, func(c *Cell) stats.Estimate { return c.Mean(m) }))
}

// IdleCores is how many of the CPUs that a cell was given it left unused, on average.
func IdleCores(c *Cell) stats.Interval {
	used, given := c.Get(record.ProcessCores), float64(c.CPUs)
	return stats.Interval{Value: max(0, given-used.Value), Lo: max(0, given-used.Hi), Hi: max(0, given-used.Lo)}
}

package analysis

import (
	"math"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/record"
)

// Quotient is a cell's cost over a baseline.
type Quotient struct {
	Over, Under stats.Estimate
	// Baseline is the cell that Under comes from.
	Baseline *Cell
	// Itself says that Over and Under are one figure, whose ratio is exactly 1.
	Itself bool
}

// Ratio returns the quotient with Fieller's interval. It is unknown for the zero Quotient.
func (q Quotient) Ratio() stats.Interval {
	if q.Itself && q.Under.Value > 0 {
		return stats.Point(1)
	}
	ratio := stats.Ratio(q.Over, q.Under)
	if ratio.Known() && !ratio.Bounded() && q.Over.Testable() && q.Under.Testable() {
		// The baseline cannot be told from 0. With no limits at all, the figure would pass for an exact one.
		ratio.Lo, ratio.Hi = 0, math.Inf(1)
	}
	return ratio.Within(0, math.Inf(1))
}

// Excess is the ratio less 1.
func (q Quotient) Excess() stats.Interval {
	return q.Ratio().Map(func(r float64) float64 { return r - 1 })
}

// Overheads returns each cell's lower-bound overhead (Cai et al., 2022): its
// total over the least that any cell of its runtime and group spent outside the explicit GC cost.
func (w *Workload) Overheads(total, explicit record.Metric) map[*Cell]Quotient {
	overheads := map[*Cell]Quotient{}
	for _, g := range w.Groups {
		for _, cells := range Split(usable(g.Cells, total), func(c *Cell) string { return c.Runtime }) {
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

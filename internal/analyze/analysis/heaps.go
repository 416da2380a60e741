package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/record"
)

// Gap is how much more one cell costs than another, in logarithms.
type Gap struct{ stats.Estimate }

// GapInTurns compares two cells by the rounds in which they took turns with each other, if there are enough.
func GapInTurns(from, to *Cell, m record.Metric) (gap Gap, found bool) {
	if len(from.Turns) == 0 || from == to {
		return gap, false
	}
	gap.Estimate, found = summary.LogRatio(from.Cell, to.Cell, m)
	return gap, found && !math.IsNaN(gap.Value)
}

// GapBetween compares two cells that have positive figures: in turns, or else by Welch's method on the logs of their fork means.
func GapBetween(from, to *Cell, m record.Metric) Gap {
	if gap, found := GapInTurns(from, to, m); found {
		return gap
	}
	logs := func(c *Cell) stats.Estimate { return c.meanOf(stats.Logs(summary.ForkValues(c.Forks, m))) }
	return Gap{logs(to).Minus(logs(from))}
}

// Change is the gap as a fraction.
func (g Gap) Change() stats.Interval { return g.Interval().Map(math.Expm1) }

// Shown reports whether the gap is real, given that it was picked from so many.
func (g Gap) Shown(among int) bool {
	// Between models, which have no noise, less than this is not worth a sentence.
	const leastGap = 0.01
	return g.P()*float64(among) < 1-stats.Confidence && math.Abs(g.Value) >= leastGap
}

// Cheapest ranks cells of one heap. It returns the cheapest with those that
// cannot be told from it, and the rest, each from the cheapest up.
func Cheapest(cells []*Cell, m record.Metric) (tied, dearer []*Cell) {
	cells = usable(cells, m)
	slices.SortStableFunc(cells, func(a, b *Cell) int {
		if gap, found := GapInTurns(b, a, m); found {
			return cmp.Compare(gap.Value, 0)
		}
		return cmp.Compare(a.Get(m).Value, b.Get(m).Value)
	})
	for _, c := range cells {
		// Any pair might have come first and second.
		if gap := GapBetween(cells[0], c, m); gap.Value > 0 && gap.Shown(len(cells)*(len(cells)-1)/2) {
			dearer = append(dearer, c)
		} else {
			tied = append(tied, c)
		}
	}
	return tied, dearer
}

// ShareOutsidePauses returns the share of a cell's GC CPU that is spent outside its pauses.
// Where the pauses' own CPU is unknown, it charges them every core, and atLeast is true.
func ShareOutsidePauses(c *Cell) (share stats.Interval, atLeast bool) {
	atLeast = !c.Get(record.GCPauseCPU).Known()
	var outside, all []float64
	for _, fork := range c.Forks {
		gc, inside := summary.ForkValue(fork, record.GCCPU), summary.ForkValue(fork, record.GCPauseCPU)
		if atLeast {
			inside = summary.ForkValue(fork, record.PauseTotal) * float64(c.CPUs)
		}
		if !math.IsNaN(gc - inside) {
			outside, all = append(outside, max(0, gc-inside)), append(all, gc)
		}
	}
	return stats.PairedRatio(outside, all).Within(0, 1), atLeast
}

package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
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

const (
	// cliffRise is the least rise in cost, from one heap to the next smaller, that is a cliff.
	cliffRise = 0.25
	// WorthSaving is the least saving that more memory must bring. It is the gate's default threshold.
	WorthSaving = 0.05
)

// Step is a move from one cell to another.
type Step struct {
	From, To *Cell
	Gap      Gap
}

// Shape is how one collector's cost falls as its heap grows.
type Shape struct {
	// Fitting holds the cells that fit a heap of known size, from the smallest.
	Fitting []*Cell
	// Fails is the largest heap, below those, that it does not fit.
	Fails *Cell
	// Cliff is the steepest step down in heap that is shown to cost more, by cliffRise. Its From is nil if there is none.
	Cliff Step
	// Plateau starts at the smallest heap that no larger one beats by WorthSaving,
	// and goes to the one that might beat it by most. Its From is nil if that is the largest.
	Plateau Step
	// Last is the step up to the largest heap.
	Last Step
}

// ShapeOf describes one series. With fewer than two fitting heaps it has no steps.
func ShapeOf(curve []*Cell, m record.Metric) Shape {
	curve = lists.Filter(curve, func(c *Cell) bool { return !math.IsInf(HeapSize(c), 0) && !c.Unsimulated() })
	slices.SortStableFunc(curve, func(a, b *Cell) int { return cmp.Compare(HeapSize(a), HeapSize(b)) })
	s := Shape{Fitting: usable(curve, m)}
	for i := 0; i < len(curve) && !curve[i].Fits(); i++ {
		s.Fails = curve[i]
	}
	cells, steepest := s.Fitting, 0.0
	if len(cells) < 2 {
		return s
	}
	step := func(from, to *Cell) Step { return Step{from, to, GapBetween(from, to, m)} }
	for i, larger := range cells[1:] {
		down := step(larger, cells[i])
		slope := down.Gap.Value / math.Log(HeapSize(larger)/HeapSize(cells[i]))
		if down.Gap.Change().Value >= cliffRise && down.Gap.Shown(len(cells)-1) && slope > steepest {
			s.Cliff, steepest = down, slope
		}
	}
	s.Last = step(cells[len(cells)-2], cells[len(cells)-1])
	for i := len(cells) - 2; i >= 0; i-- {
		var best Step
		for _, larger := range cells[i+1:] {
			up := step(cells[i], larger)
			if up.Gap.Change().Value < -WorthSaving {
				return s
			}
			if best.From == nil || up.Gap.Change().Lo < best.Gap.Change().Lo {
				best = up
			}
		}
		s.Plateau = best
	}
	return s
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

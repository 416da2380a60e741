package analysis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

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
	// Fitting holds the cells that fit, from the least memory.
	Fitting []*Cell
	// Fails is the largest heap, below those, that it does not fit.
	Fails *Cell
	// FailsLarger holds the heaps that it does not fit, though it fits a smaller one.
	FailsLarger []*Cell
	// Cliff is the largest jump, one step down in heap, that is shown to be of cliffRise or more. Its From is nil if there is none.
	Cliff Step
	// Plateau starts at the smallest heap that no larger one beats by WorthSaving,
	// and goes to the one that might beat it by most. Its From is nil if that is the largest.
	Plateau Step
	// Last is the step up to the largest heap.
	Last Step

	metric record.Metric
	trend  *trend
}

// ShapeOf describes one series. With fewer than two fitting heaps it has no steps.
func ShapeOf(curve []*Cell, m record.Metric) Shape {
	curve = ByMemory(lists.Filter(curve, func(c *Cell) bool { return !c.Unsimulated() }))
	s := Shape{Fitting: usable(curve, m), metric: m}
	for len(curve) > 0 && !curve[0].Fits() {
		s.Fails, curve = curve[0], curve[1:]
	}
	s.FailsLarger = lists.Filter(curve, func(c *Cell) bool { return !c.Fits() })
	cells := s.Fitting
	if len(cells) < 2 {
		return s
	}
	s.trend = trendOf(cells, m)
	for i, larger := range cells[1:] {
		if down := s.Step(larger, cells[i]); down.Gap.Change().Value >= cliffRise && down.Gap.Shown(len(cells)-1) && down.Gap.Value > s.Cliff.Gap.Value {
			s.Cliff = down
		}
	}
	s.Last = s.Step(cells[len(cells)-2], cells[len(cells)-1])
	for i := len(cells) - 2; i >= 0; i-- {
		if slices.ContainsFunc(cells[i+1:], func(larger *Cell) bool { return s.Step(cells[i], larger).Pays() }) {
			break
		}
		s.Plateau = s.Beyond(cells[i])
	}
	return s
}

// Pays reports whether a step saves WorthSaving or more.
func (s Step) Pays() bool { return s.Gap.Change().Value < -WorthSaving }

// Beyond is the step from a fitting cell to the larger one that might save most. Its From is nil if there is none.
func (s *Shape) Beyond(from *Cell) (best Step) {
	for _, larger := range s.Fitting[slices.Index(s.Fitting, from)+1:] {
		if up := s.Step(from, larger); best.From == nil || up.Gap.Change().Lo < best.Gap.Change().Lo {
			best = up
		}
	}
	return best
}

// ByMemory sorts one series' cells from the least memory. Heaps of unlike kinds, such as
// sizes beside a GOGC, go by the memory that they used. Those that show none are left out.
func ByMemory(curve []*Cell) []*Cell {
	size := HeapSize
	kinds := lists.GroupBy(curve, func(c *Cell) [2]bool { return [2]bool{c.HeapBytes > 0, c.GOGC() > 0} })
	if len(kinds) > 1 {
		size = func(c *Cell) float64 {
			for _, m := range []record.Metric{record.PeakRSS, record.PeakHeap} {
				if c.Fits() && c.Get(m).Value > 0 {
					return c.Get(m).Value
				}
			}
			return cmp.Or(float64(c.HeapBytes), math.NaN())
		}
	}
	curve = lists.Filter(curve, func(c *Cell) bool { return !math.IsNaN(size(c)) })
	slices.SortStableFunc(curve, func(a, b *Cell) int { return cmp.Compare(size(a), size(b)) })
	return curve
}

// HasTrend reports whether its steps go by the whole curve.
func (s *Shape) HasTrend() bool { return s.trend != nil }

// Step compares two of the fitting cells. It goes by the whole curve, unless they took turns or have no noise.
func (s *Shape) Step(from, to *Cell) Step {
	if _, inTurns := GapInTurns(from, to, s.metric); s.trend == nil || inTurns {
		return Step{from, to, GapBetween(from, to, s.metric)}
	}
	return Step{from, to, s.trend.gap(from, to)}
}

// A trend is a line through all the forks of a curve: the logarithm of their cost against how much GC's share inflates it.
// A host's speed moves a fork's cost but hardly its share, so the line tells two heaps apart that their own forks cannot.
type trend struct {
	cells []*Cell
	// inflations and costs have a value for each fork of each cell.
	inflations, costs [][]float64
}

func means(samples [][]float64) []float64 {
	return lists.Map(samples, func(values []float64) float64 { return stat.Mean(values, nil) })
}

// trendOf returns nil if the cells are too few, or do not lie on a line.
func trendOf(cells []*Cell, m record.Metric) *trend {
	const minCells = 3
	t := &trend{cells: cells}
	for _, c := range cells {
		inflations := lists.Map(summary.ForkValues(c.Forks, record.GCShare), func(share float64) float64 { return -math.Log1p(-share) })
		costs := stats.Logs(summary.ForkValues(c.Forks, m))
		if len(cells) < minCells || c.Modelled() || len(costs) < 2 || len(inflations) != len(costs) {
			return nil
		}
		t.inflations, t.costs = append(t.inflations, inflations), append(t.costs, costs)
	}
	intercept, slope := stat.LinearRegression(means(t.inflations), means(t.costs), nil, false)
	var betweenSquares, withinSquares, withinFreedom float64
	for i, costs := range t.costs {
		residuals := floats.AddScaledTo(make([]float64, len(costs)), costs, -slope, t.inflations[i])
		mean, variance := stat.MeanVariance(residuals, nil)
		forks := float64(len(costs))
		betweenSquares += forks * (mean - intercept) * (mean - intercept)
		withinSquares, withinFreedom = withinSquares+variance*(forks-1), withinFreedom+forks-1
	}
	// The F test of lack of fit. A line that is wrong does more harm than one that is not used, so its level is high.
	const level = 0.2
	betweenFreedom := float64(len(cells) - 2)
	misfit := betweenSquares / betweenFreedom / (withinSquares / withinFreedom)
	if math.IsNaN(misfit) || math.IsInf(misfit, 0) || (distuv.F{D1: betweenFreedom, D2: withinFreedom}).Survival(misfit) < level {
		return nil
	}
	return t
}

// gap takes its error from the jackknife, since the shares have noise too, and that is not independent of the costs'.
func (t *trend) gap(from, to *Cell) Gap {
	xs, ys := means(t.inflations), means(t.costs)
	first, last := slices.Index(t.cells, from), slices.Index(t.cells, to)
	along := func() float64 {
		_, slope := stat.LinearRegression(xs, ys, nil, false)
		return slope * (xs[last] - xs[first])
	}
	terms := []stats.Estimate{stats.Exact(along())}
	for i, costs := range t.costs {
		x, y, rest := xs[i], ys[i], float64(len(costs)-1)
		without := make([]float64, len(costs))
		for fork, cost := range costs {
			xs[i], ys[i] = x+(x-t.inflations[i][fork])/rest, y+(y-cost)/rest
			without[fork] = along()
		}
		xs[i], ys[i] = x, y
		terms = append(terms, stats.Estimate{Variance: stat.PopVariance(without, nil) * rest, DegreesOfFreedom: rest})
	}
	return Gap{stats.Sum(terms...)}
}

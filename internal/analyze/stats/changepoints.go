package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// sums holds running sums, so that any stretch's spread costs one step.
type sums struct{ plain, squared []float64 }

func sumsOf(series []float64) sums {
	centre := stat.Mean(series, nil) // keeps the squares small
	s := sums{make([]float64, len(series)+1), make([]float64, len(series)+1)}
	for i, value := range series {
		s.plain[i+1] = s.plain[i] + value - centre
		s.squared[i+1] = s.squared[i] + (value-centre)*(value-centre)
	}
	return s
}

// sumOfSquares is the sum of squares about the mean of the stretch from first up to end.
func (s sums) sumOfSquares(first, end int) float64 {
	sum := s.plain[end] - s.plain[first]
	return max(0, s.squared[end]-s.squared[first]-sum*sum/float64(end-first))
}

// leastStretch is the shortest that a change point may leave: one odd value is not a change.
const leastStretch = 2

// split finds change points by binary segmentation: it cuts where that lowers
// the cost most, for as long as a cut gains more than the penalty.
func split(first, end int, penalty float64, cost func(first, end int) float64) []int {
	best, bestCost := 0, cost(first, end)-penalty
	for at := first + leastStretch; at <= end-leastStretch; at++ {
		if c := cost(first, at) + cost(at, end); c < bestCost {
			best, bestCost = at, c
		}
	}
	if best == 0 {
		return nil
	}
	return slices.Concat(split(first, best, penalty, cost), []int{best}, split(best, end, penalty, cost))
}

// despiked returns the series with each lone spike from index first on replaced by its nearer neighbour.
func despiked(series []float64, first int, minDistance float64) []float64 {
	out := slices.Clone(series)
	last := len(series) - 1
	for i := first; i <= last; i++ {
		// At either end, the one neighbour stands for both.
		before, after := series[max(i-1, 1-i)], series[min(i+1, 2*last-i-1)]
		if nearer := min(max(series[i], min(before, after)), max(before, after)); math.Abs(series[i]-nearer) > minDistance {
			out[i] = nearer
		}
	}
	return out
}

// robustDeviation estimates a series' standard deviation from its successive
// differences, by their median, which steps and spikes hardly move.
func robustDeviation(series []float64) float64 {
	const medianPerDeviation = 0.6745 * math.Sqrt2
	steps := make([]float64, len(series)-1)
	for i := range steps {
		steps[i] = math.Abs(series[i+1] - series[i])
	}
	return Median(steps) / medianPerDeviation
}

// spikeDeviations is how far out a lone value must be to count as a spike.
const spikeDeviations = 4

// MinStepped is the shortest series that can show a step.
const MinStepped = 2 * leastStretch

// Steps returns the index at which each new level of a series starts. Its
// noise is taken as at least leastNoise, a standard deviation. A series with
// no step shows one with a chance of about level.
func Steps(series []float64, leastNoise, level float64) []int {
	n := len(series)
	if n < MinStepped {
		return nil
	}
	series = despiked(series, 0, spikeDeviations*max(robustDeviation(series), leastNoise))
	s := sumsOf(series)
	// Noise from the median difference is unreliable in a short series, so each step is then tested on its own levels.
	noise := max(robustDeviation(series), leastNoise)
	steps := split(0, n, 2*math.Log(float64(n))*noise*noise, s.sumOfSquares)
	for len(steps) > 0 {
		edges := slices.Concat([]int{0}, steps, []int{n})
		sumOfSquares, degreesOfFreedom := 0.0, float64(n-len(steps)-1)
		for i := range edges[1:] {
			sumOfSquares += s.sumOfSquares(edges[i], edges[i+1])
		}
		weakest, weakestP := 0, -1.0
		for i := range steps {
			before, after := series[edges[i]:edges[i+1]], series[edges[i+1]:edges[i+2]]
			step := Estimate{
				stat.Mean(after, nil) - stat.Mean(before, nil),
				max(sumOfSquares/degreesOfFreedom, leastNoise*leastNoise) * (1/float64(len(before)) + 1/float64(len(after))), degreesOfFreedom,
			}
			if p := step.P(); p > weakestP {
				weakest, weakestP = i, p
			}
		}
		// A step was the best of n places.
		if weakestP*float64(n) < level {
			break
		}
		steps = slices.Delete(steps, weakest, weakest+1)
	}
	return steps
}

// WarmupClass is how a fork's cost moves over its iterations (Barrett et al., 2017).
type WarmupClass string

// The classes.
const (
	Flat          WarmupClass = "flat"
	WarmsUp       WarmupClass = "warm-up"
	SlowsDown     WarmupClass = "slowdown"
	NoSteadyState WarmupClass = "no steady state"
	Unclassified  WarmupClass = "unclassified"
)

// MinClassified is the shortest series in which change points can be told from noise.
const MinClassified = 30

// ClassifyWarmup returns the class of a series of costs, and the index from which it is steady.
func ClassifyWarmup(series []float64) (class WarmupClass, steadyFrom int) {
	n := len(series)
	if n < MinClassified {
		return Unclassified, 0
	}
	// Barrett et al. take spikes out after the first tenth, where they are not
	// warm-up, and charge 15 ln n for a change of mean or variance.
	noise := max(robustDeviation(series), 1e-3*math.Abs(stat.Mean(series, nil)), math.SmallestNonzeroFloat32)
	series = despiked(series, n/10, spikeDeviations*noise)
	s := sumsOf(series)
	points := split(0, n, 15*math.Log(float64(n)), func(first, end int) float64 {
		// The floor keeps two values that happen to be equal from looking like a level.
		return float64(end-first) * math.Log(max(s.sumOfSquares(first, end)/float64(end-first), noise*noise/4))
	})
	edges := slices.Concat([]int{0}, points, []int{n})
	final, deviation := stat.MeanStdDev(series[edges[len(edges)-2]:], nil)
	class = Flat
	for i := range points {
		// Levels within the last one's own scatter, or 1% of it, are the same level.
		switch gap := stat.Mean(series[edges[i]:edges[i+1]], nil) - final; {
		case math.Abs(gap) <= max(deviation, 0.01*final):
			continue
		case gap < 0:
			class = SlowsDown
		case class == Flat:
			class = WarmsUp
		}
		steadyFrom = edges[i+1]
	}
	if steadyFrom > n-n/4 {
		return NoSteadyState, 0
	}
	return class, steadyFrom
}

package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Levels is how much variance each level of repetition adds (Kalibera and Jones, 2013).
type Levels struct {
	Mean float64
	// Iteration is the variance among a fork's iterations, and Fork what the
	// forks' means vary by beyond that. Either is NaN without two of its level.
	Iteration, Fork float64
}

// LevelsOf takes each fork's measured iterations.
func LevelsOf(forks [][]float64) Levels {
	var means, variances, fromIterations []float64
	for _, values := range forks {
		if len(values) > 0 {
			mean := MeanOf(values)
			means, fromIterations = append(means, mean.Value), append(fromIterations, mean.Variance)
			variances = append(variances, mean.Variance*float64(len(values)))
		}
	}
	overall := MeanOf(means)
	return Levels{
		Mean: overall.Value, Iteration: stat.Mean(variances, nil),
		Fork: max(0, overall.Variance*float64(len(means))-stat.Mean(fromIterations, nil)),
	}
}

// BestIterations returns how many iterations in a fork give the narrowest
// interval for the time. It is NaN if forks add no variance, as then more is always better.
func (l Levels) BestIterations(startSeconds, iterationSeconds float64) float64 {
	if !(l.Fork > 0 && iterationSeconds > 0) {
		return math.NaN()
	}
	return max(1, math.Ceil(math.Sqrt(startSeconds/iterationSeconds*l.Iteration/l.Fork)))
}

// RelativeHalfWidth is that of the t interval of n values whose coefficient of variation is given.
func RelativeHalfWidth(variation float64, n int) float64 {
	return criticalT(n) * variation / math.Sqrt(float64(n))
}

// ForksFor returns the fewest values, up to most, whose interval is within ± precision of their mean.
func ForksFor(variation, precision float64, most int) int {
	n := 2
	for n < most && RelativeHalfWidth(variation, n) > precision {
		n++
	}
	return n
}

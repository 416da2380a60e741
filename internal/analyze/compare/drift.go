package compare

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
)

// drift is how one metric moves from run to run with no change of code, which
// the forks of one run cannot show. It has two parts: a shift that all of a
// run's cells share, and each cell's own drift.
type drift struct {
	// shifts holds each base run's, in logarithms, by the run's index.
	shifts map[int]float64
	// margin is the shift that a new run stays within 19 times in 20.
	margin float64
	// typicalCell has the variance of a typical cell's own drift.
	typicalCell stats.Estimate
}

// runMeans returns the mean of each base run that has the series, by the run's index.
func (s series) runMeans() (runs []int, means []float64) {
	for run, sample := range s.base {
		if !sample.empty() {
			runs, means = append(runs, run), append(means, stat.Mean(sample.values, nil))
		}
	}
	return runs, means
}

// lastStep returns the index of the base run at which the cost last stepped
// past the threshold, or 0. Runs before it measured something else, and are not drift.
func (s series) lastStep(threshold, level float64) int {
	runs, means := s.runMeans()
	var steps []int
	if s.modelled() {
		for i := 1; i < len(runs); i++ {
			steps = append(steps, i) // with no noise, each run is a level
		}
	} else {
		// Runs cannot agree better than their own forks do.
		steps = stats.Steps(means, max(epsilon, math.Sqrt(s.forkVariance())), level)
	}
	edges := slices.Concat([]int{0}, steps, []int{len(runs)})
	for i, at := range slices.Backward(steps) {
		before, after := stat.Mean(means[edges[i]:at], nil), stat.Mean(means[at:edges[i+2]], nil)
		if step := (contrast{base: before, logs: s.logs}); math.Abs(step.relative(after-before)) > threshold+epsilon {
			return runs[at]
		}
	}
	return 0
}

// forkVariance is the variance that its forks give a typical base run's mean.
func (s series) forkVariance() float64 {
	runs, variance := s.baseRuns(), 0.0
	for _, run := range runs {
		if mean := stats.MeanOf(run.values); mean.Testable() {
			variance += mean.Variance / float64(len(runs))
		}
	}
	return variance
}

// driftOf takes medians over the cells, so that one erratic cell does not hide changes in the others.
func driftOf(all []series) drift {
	d := drift{shifts: map[int]float64{}, typicalCell: stats.Exact(0)}
	var usable []series
	offsets := map[int][]float64{}
	for _, s := range all {
		if runs, means := s.runMeans(); len(runs) > 1 && s.logs && !s.modelled() {
			usable = append(usable, s)
			for i, run := range runs {
				offsets[run] = append(offsets[run], means[i]-stat.Mean(means, nil))
			}
		}
	}
	if len(usable) == 0 {
		return d
	}
	var shifts []float64
	for _, run := range slices.Sorted(maps.Keys(offsets)) {
		d.shifts[run] = stats.Median(offsets[run])
		shifts = append(shifts, d.shifts[run])
	}
	// The variance of a mean of n, times n + 1, is that of a new run's distance from the mean.
	d.margin = stats.MeanOf(shifts).HalfWidth() * math.Sqrt(float64(len(d.shifts)+1))

	excesses := lists.Map(usable, func(s series) float64 {
		// A sample variance has its median below its mean, by Wilson and Hilferty's factor.
		shortfall := math.Pow(1-2/(9*float64(len(s.baseRuns())-1)), 3)
		return d.residualVariance(s)/shortfall - s.forkVariance()
	})
	d.typicalCell = stats.Estimate{Variance: max(0, stats.Median(excesses)), DegreesOfFreedom: float64((len(d.shifts) - 1) * max(1, len(usable)-1))}
	return d
}

// residualVariance is the variance of a series' run means that the shifts do not explain.
func (d drift) residualVariance(s series) float64 {
	runs, means := s.runMeans()
	for i, run := range runs {
		if s.logs {
			means[i] -= d.shifts[run]
		}
	}
	return stat.Variance(means, nil)
}

// own returns the error that a series' own drift adds to one run. A few runs
// say little about one cell, so it is never taken as less than the typical cell's.
func (d drift) own(s series) stats.Estimate {
	own := stats.Estimate{Variance: max(0, d.residualVariance(s)-s.forkVariance()), DegreesOfFreedom: float64(len(s.baseRuns()) - 1)}
	if s.logs {
		own.Variance, own.DegreesOfFreedom = max(own.Variance, d.typicalCell.Variance), max(own.DegreesOfFreedom, d.typicalCell.DegreesOfFreedom)
	}
	return own
}

// over returns the drift of a mean over that many cells.
func (d drift) over(cells int) drift {
	d.typicalCell.Variance /= float64(cells)
	return d
}

package compare

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/stats"
)

// drift is how one metric moves from run to run with no change of code, which
// the forks of one run cannot show. It has two parts: a shift that all of a
// run's cells share, and each cell's own wandering.
type drift struct {
	// shifts holds each base run's, in logarithms, by the run's index.
	shifts map[int]float64
	// margin is the shift that a new run stays within 19 times in 20.
	margin float64
	// wander has the variance of a typical cell's own drift.
	wander stats.Estimate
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

func driftOf(all []series) drift {
	d := drift{shifts: map[int]float64{}, wander: stats.Exact(0)}
	var usable []series
	offsets := map[int][]float64{}
	for _, s := range all {
		if runs, means := s.runMeans(); len(runs) > 1 && s.logs {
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
		d.shifts[run] = stat.Mean(offsets[run], nil)
		shifts = append(shifts, d.shifts[run])
	}
	// The variance of a mean of n, times n + 1, is that of a new run's distance from the mean.
	d.margin = stats.MeanOf(shifts).HalfWidth() * math.Sqrt(float64(len(d.shifts)+1))

	excess := 0.0
	for _, s := range usable {
		excess += d.excess(s) / float64(len(usable))
	}
	d.wander = stats.Estimate{Variance: max(0, excess), Freedom: float64((len(d.shifts) - 1) * max(1, len(usable)-1))}
	return d
}

// excess is the variance of a series' run means that neither the shifts nor its forks explain.
func (d drift) excess(s series) float64 {
	runs, means := s.runMeans()
	fromForks := 0.0
	for i, run := range runs {
		if s.logs {
			means[i] -= d.shifts[run]
		}
		if mean := stats.MeanOf(s.base[run].values); mean.Testable() {
			fromForks += mean.Variance / float64(len(runs))
		}
	}
	return stat.Variance(means, nil) - fromForks
}

// own returns the error that a series' own drift adds to one run. A few runs
// say little about one cell, so it is never taken as less than the typical cell's.
func (d drift) own(s series) stats.Estimate {
	own := stats.Estimate{Variance: max(0, d.excess(s)), Freedom: float64(len(s.baseRuns()) - 1)}
	if s.logs {
		own.Variance, own.Freedom = max(own.Variance, d.wander.Variance), max(own.Freedom, d.wander.Freedom)
	}
	return own
}

// over returns the drift of a mean over that many cells.
func (d drift) over(cells int) drift {
	d.wander.Variance /= float64(cells)
	return d
}

package analysis

import (
	"math"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/record"
)

// Warmup is how one fork's cost moved over all its iterations.
type Warmup struct {
	Cell  *Cell
	Fork  *record.Fork
	Class stats.WarmupClass
	// SteadyFrom is the first iteration of the steady state, if there is one.
	SteadyFrom int
	// Unsettled says that measured iterations lie outside it.
	Unsettled bool
}

// Warmups classifies each fork that ran to the end.
func Warmups(c *Cell, m record.Metric) []Warmup {
	var all []Warmup
	for _, fork := range c.Forks {
		var series []float64
		var iterations []*record.Iteration
		for i := range fork.Iterations {
			if it := &fork.Iterations[i]; it.Values.Has(m) {
				series, iterations = append(series, it.Values.Get(m)), append(iterations, it)
			}
		}
		class, from := stats.ClassifyWarmup(series)
		w := Warmup{Cell: c, Fork: fork, Class: class, Unsettled: class == stats.NoSteadyState}
		if from > 0 {
			// No stretch is shorter than two, so one slow iteration drags the next into its own.
			w.SteadyFrom, w.Unsettled = iterations[from].Index, !iterations[from-2].Warmup
		}
		all = append(all, w)
	}
	return all
}

// Variance is where a cell's noise comes from.
type Variance struct {
	// Iteration and Fork are standard deviations, as fractions of the mean.
	Iteration, Fork float64
	// BestIterations in a fork would give the narrowest interval for the time.
	BestIterations float64
}

// VarianceOf splits a metric's variance by level. What the cell cannot show is NaN.
func VarianceOf(c *Cell, m record.Metric) Variance {
	var forks [][]float64
	startSeconds := 0.0
	for _, fork := range c.Forks {
		forks = append(forks, fork.Measured(m))
		startSeconds += (fork.ElapsedSeconds - fork.Sum(record.Wall)) / float64(len(c.Forks))
	}
	levels := stats.LevelsOf(forks)
	v := Variance{math.Sqrt(levels.Iteration) / levels.Mean, math.Sqrt(levels.Fork) / levels.Mean, math.NaN()}
	if startSeconds > 0 && !c.Modelled() {
		v.BestIterations = levels.BestIterations(startSeconds, c.Get(record.Wall).Value)
	}
	return v
}

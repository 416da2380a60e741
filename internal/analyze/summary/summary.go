// Package summary pools a run's forks into one estimate for each cell and metric.
package summary

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// Cell is what a run says about one cell.
type Cell struct {
	record.Resolved
	// GCCPUSource joins those of its forks with +, in alphabetical order.
	GCCPUSource string
	// Status is the worst of its forks'.
	Status record.Status
	// Forks ran to the end, and the figures come from them. Failed did not.
	Forks, Failed []*record.Fork
	// Turns holds the forks that took turns, failed or not, which are in neither. They serve only for ratios: see Paired.
	Turns []*record.Fork
	// Warnings has one for each code, so that no output can lose them.
	Warnings []record.Warning
	// Setup is its collector as the manifest has it, or the zero one.
	Setup record.Collector
	// twin is the real cell that a modelled one stands for, if the run has it.
	twin *Cell
	// estimates is by metric, and waits until one is wanted.
	estimates func() []stats.Interval
}

// Get returns a metric's estimate for one iteration.
func (c *Cell) Get(m record.Metric) stats.Interval { return c.estimates()[m] }

func (c *Cell) estimateLazily() {
	c.estimates = sync.OnceValue(func() []stats.Interval {
		return lists.Map(record.Metrics(), func(m record.Metric) stats.Interval {
			e := estimate(c.Forks, m)
			// A fork that could not be pinned may really have used more.
			if cpus := float64(c.CPUs); m.Definition().Unit == record.Cores && e.Value <= cpus {
				return e.Within(0, cpus)
			}
			return e
		})
	})
}

// Sources lists where its forks' GC CPU came from.
func (c *Cell) Sources() []string { return strings.Split(c.GCCPUSource, "+") }

func joinSources(forks []*record.Fork) string {
	sources := lists.Distinct(forks, func(fork *record.Fork) string { return fork.GCCPUSource })
	slices.Sort(sources)
	return strings.Join(sources, "+")
}

// Of summarises each cell that has a fork, in the run's order.
func Of(run *record.Run) []*Cell {
	var cells []*Cell
	for _, forks := range lists.GroupBy(run.Forks, (*record.Fork).Key) {
		c := &Cell{Resolved: forks[0].Resolved, Status: record.OK}
		// A CSV file may have been cut down to the rows of turns, which must then give the figures.
		if alone := lists.Filter(forks, func(f *record.Fork) bool { return !f.InTurns() }); len(alone) > 0 {
			c.Turns, forks = lists.Filter(forks, (*record.Fork).InTurns), alone
		}
		for _, fork := range forks {
			c.Status = c.Status.Worse(fork.Status)
			if fork.Status.Completed() {
				c.Forks = append(c.Forks, fork)
			} else {
				c.Failed = append(c.Failed, fork)
			}
		}
		c.GCCPUSource = cmp.Or(joinSources(c.Forks), joinSources(c.Failed))
		c.estimateLazily()
		c.gatherWarnings(run)
		cells = append(cells, c)
	}
	warnOfChecksums(cells)
	noteSetups(cells, run.Manifest)
	pairTwins(cells)
	return cells
}

// ForkValue pools a fork's measured iterations into one value, or NaN.
func ForkValue(fork *record.Fork, m record.Metric) float64 {
	d := m.Definition()
	if d.Pooling == record.ByQuantile {
		// A bare CSV has no histogram, and percentiles cannot be averaged.
		return fork.Latency.QuantileSeconds(d.Quantile)
	}
	if d.Pooling == record.ByRatio {
		over, under := forkTerms(fork, m)
		return over / under
	}
	sum, count, least, most := 0.0, 0.0, math.Inf(1), math.Inf(-1)
	for i := range fork.Iterations {
		if it := &fork.Iterations[i]; !it.Warmup && it.Values.Has(m) {
			value := it.Values.Get(m)
			sum, count, least, most = sum+value, count+1, min(least, value), max(most, value)
		}
	}
	switch {
	case count == 0:
		return math.NaN()
	case d.Pooling == record.ByMax:
		return most
	case d.Pooling == record.ByMin:
		return least
	}
	return sum / count
}

// forkTerms returns the means of a ratio's terms over the measured iterations that have it.
func forkTerms(fork *record.Fork, m record.Metric) (over, under float64) {
	d, count := m.Definition(), 0.0
	for i := range fork.Iterations {
		if v := &fork.Iterations[i].Values; !fork.Iterations[i].Warmup && v.Has(m) {
			// A bare CSV may hold the ratio without its terms. Each iteration then weighs the same.
			weight := 1.0
			if v.Has(d.Under) {
				weight = v.Get(d.Under)
			}
			over, under, count = over+v.Get(m)*weight, under+weight, count+1
		}
	}
	return over / count, under / count
}

// ForkValues returns the ForkValue of each fork that has one.
func ForkValues(forks []*record.Fork, m record.Metric) []float64 {
	return slices.DeleteFunc(lists.Map(forks, func(fork *record.Fork) float64 { return ForkValue(fork, m) }), math.IsNaN)
}

func estimate(forks []*record.Fork, m record.Metric) stats.Interval {
	d := m.Definition()
	var interval stats.Interval
	switch d.Pooling {
	case record.ByRatio:
		var overs, unders []float64
		for _, fork := range forks {
			if over, under := forkTerms(fork, m); !math.IsNaN(over) {
				overs, unders = append(overs, over), append(unders, under)
			}
		}
		interval = stats.PairedRatio(overs, unders)
	case record.ByQuantile:
		interval = Latencies(forks, d.Quantile)[0]
	default:
		interval = stats.Mean(ForkValues(forks, m))
	}
	if d.Unit == record.Share {
		return interval.Within(0, 1)
	}
	return interval.Within(0, math.Inf(1))
}

// Latencies returns quantiles of the requests' latency. A value comes from all
// requests together, and its width from how the forks differ.
func Latencies(forks []*record.Fork, quantiles ...float64) []stats.Interval {
	all := lists.Map(forks, func(fork *record.Fork) histogram.Sparse { return fork.Latency })
	merged := histogram.Merge(all...)
	return lists.Map(quantiles, func(q float64) stats.Interval {
		values := lists.Map(all, func(h histogram.Sparse) float64 { return h.QuantileSeconds(q) })
		values = lists.Filter(values, func(value float64) bool { return value > 0 })
		// A tail varies by factors, so the width is taken on logarithms.
		pooled, factor := merged.QuantileSeconds(q), math.Exp(stats.MeanOf(stats.Logs(values)).HalfWidth())
		return stats.Interval{Value: pooled, Lo: pooled / factor, Hi: pooled * factor}
	})
}

package summary

import (
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// Part is a cell that has only the figures of one kind of request, or of one phase.
type Part struct {
	Name string
	*Cell
}

// Kinds has the latency of each kind of request, if the workload has several.
func (c *Cell) Kinds() []Part {
	if len(c.Forks) == 0 {
		return nil
	}
	return lists.Map(c.Forks[0].Kinds, func(k record.KindLatency) Part { return c.part(k.Name, (*record.Fork).OfKind) })
}

// Phases has the cost of each phase, if the workload has several.
func (c *Cell) Phases() []Part {
	if len(c.Forks) == 0 {
		return nil
	}
	i := slices.IndexFunc(c.Forks[0].Iterations, func(it record.Iteration) bool { return !it.Warmup })
	if i < 0 {
		return nil
	}
	return lists.Map(c.Forks[0].Iterations[i].Phases, func(p record.Phase) Part { return c.part(p.Name, (*record.Fork).InPhase) })
}

func (c *Cell) part(name string, narrow func(*record.Fork, string) *record.Fork) Part {
	part := *c
	part.Forks = lists.Map(c.Forks, func(f *record.Fork) *record.Fork { return narrow(f, name) })
	part.estimateLazily()
	return Part{name, &part}
}

// Counter estimates, for an iteration, a metric that a model's plug-in adds.
func (c *Cell) Counter(name string) stats.Interval {
	var means []float64
	for _, f := range c.Forks {
		var sum, count float64
		for _, it := range f.Iterations {
			if i := slices.IndexFunc(it.Counters, func(c record.Counter) bool { return c.Name == name }); i >= 0 && !it.Warmup {
				sum += it.Counters[i].Value
				count++
			}
		}
		if count > 0 {
			means = append(means, sum/count)
		}
	}
	return stats.Mean(means)
}

// CounterNames lists those metrics.
func (c *Cell) CounterNames() []string {
	if len(c.Forks) == 0 || len(c.Forks[0].Iterations) == 0 {
		return nil
	}
	return lists.Map(c.Forks[0].Iterations[0].Counters, func(c record.Counter) string { return c.Name })
}

package summary

import (
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// BenchmarkN returns the b.N of a Go benchmark's cell, or the mean work of a server's load where that is counted. It is 0 for any other.
func (c *Cell) BenchmarkN() float64 {
	// A workload's loop counts operations too, but it has a checksum, and as a rule a price.
	values := ForkValues(c.Forks, record.Operations)
	if len(values) == 0 || len(ForkValues(c.Forks, record.CPUPerOperation)) > 0 ||
		slices.ContainsFunc(c.Forks[0].Iterations, func(it record.Iteration) bool { return it.Checksum != "" }) {
		return 0
	}
	return stats.MeanOf(values).Value
}

// scales reports whether the cell counts its operations, and a metric grows in step with them.
func (c *Cell) scales(m record.Metric) bool {
	d := m.Definition()
	counts := []record.Metric{record.GCCycles, record.GCFullCycles, record.AllocBytes, record.AllocObjects, record.Pauses}
	isTotalTime := d.Pooling == record.ByMean && d.Unit == record.Seconds && m != record.LoadLatency
	return (isTotalTime || slices.Contains(counts, m)) && c.BenchmarkN() > 0
}

// ScaleTo returns the factor that takes a metric to an iteration of that many
// operations. A pilot may give one benchmark another b.N each night.
func (c *Cell) ScaleTo(operations float64, m record.Metric) float64 {
	if operations > 0 && c.scales(m) {
		return operations / c.BenchmarkN()
	}
	return 1
}

// ForkScaleTo is ScaleTo for each of the cell's forks. Under a load of fixed time, no two do the same work.
func (c *Cell) ForkScaleTo(operations float64, m record.Metric) func(*record.Fork) float64 {
	if operations > 0 && c.scales(m) {
		return func(fork *record.Fork) float64 { return operations / ForkValue(fork, record.Operations) }
	}
	return func(*record.Fork) float64 { return 1 }
}

// ForkValuesAt is ForkValues for an iteration of that many operations.
func (c *Cell) ForkValuesAt(operations float64, m record.Metric) []float64 {
	scale := c.ForkScaleTo(operations, m)
	return slices.DeleteFunc(lists.Map(c.Forks, func(fork *record.Fork) float64 { return ForkValue(fork, m) * scale(fork) }), math.IsNaN)
}

// At is Get for an iteration of that many operations.
func (c *Cell) At(operations float64, m record.Metric) stats.Interval {
	if !c.scales(m) {
		return c.Get(m)
	}
	return stats.Mean(c.ForkValuesAt(operations, m)).Within(0, math.Inf(1))
}

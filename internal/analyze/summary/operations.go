package summary

import (
	"slices"

	"github.com/gcbench/gcbench/internal/record"
)

// BenchmarkN returns the b.N of a Go benchmark's cell, or 0 for any other.
func (c *Cell) BenchmarkN() float64 {
	// A workload's loop counts operations too, but it has a checksum, and as a rule a price.
	values := ForkValues(c.Forks, record.Operations)
	if len(values) == 0 || len(ForkValues(c.Forks, record.CPUPerOperation)) > 0 ||
		slices.ContainsFunc(c.Forks[0].Iterations, func(it record.Iteration) bool { return it.Checksum != "" }) {
		return 0
	}
	return values[0]
}

// ScaleTo returns the factor that takes a metric to an iteration of that many
// operations. A pilot may give one benchmark another b.N each night.
func (c *Cell) ScaleTo(operations float64, m record.Metric) float64 {
	d := m.Definition()
	counts := []record.Metric{record.GCCycles, record.GCFullCycles, record.AllocBytes, record.AllocObjects, record.Pauses}
	if own := c.BenchmarkN(); own > 0 && operations > 0 && (d.Pooling == record.ByMean && d.Unit == record.Seconds || slices.Contains(counts, m)) {
		return operations / own
	}
	return 1
}

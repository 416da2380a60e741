package summary

import (
	"slices"

	"github.com/gcbench/gcbench/internal/record"
)

// Operations returns how many the cell did in an iteration, or 0 if it does not count them.
func (c *Cell) Operations() float64 {
	if values := ForkValues(c.Forks, record.Operations); len(values) > 0 {
		return values[0]
	}
	return 0
}

// ScaleTo returns the factor that takes a metric to an iteration of that many
// operations. A pilot may give one benchmark another b.N each night.
func (c *Cell) ScaleTo(operations float64, m record.Metric) float64 {
	d := m.Definition()
	counts := []record.Metric{record.GCCycles, record.GCFullCycles, record.AllocBytes, record.AllocObjects, record.Pauses}
	if own := c.Operations(); own > 0 && operations > 0 && (d.Pooling == record.ByMean && d.Unit == record.Seconds || slices.Contains(counts, m)) {
		return operations / own
	}
	return 1
}

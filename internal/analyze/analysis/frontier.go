package analysis

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// Frontier is the trade between CPU and memory among cells of one group and basis.
type Frontier struct {
	// Measure names what Memory is: the best that all the cells have.
	Measure string
	Memory  func(*Cell) stats.Interval
	// Cells holds those that fit, by rising memory.
	Cells []*Cell
	// BeatenBy gives a cell that needs no more memory and less CPU. Those on the frontier have none.
	BeatenBy map[*Cell]*Cell
}

// FrontierOf finds the cells that no other beats on both counts.
func FrontierOf(cells []*Cell) Frontier {
	f := Frontier{Measure: "heap limit", Cells: usable(cells, record.ProcessCPU), BeatenBy: map[*Cell]*Cell{}}
	f.Memory = func(c *Cell) stats.Interval { return stats.Point(float64(c.HeapBytes)) }
	for _, used := range []struct {
		name   string
		metric record.Metric
	}{{"peak heap", record.PeakHeap}, {"peak RSS", record.PeakRSS}} {
		if len(usable(f.Cells, used.metric)) == len(f.Cells) {
			f.Measure, f.Memory = used.name, func(c *Cell) stats.Interval { return c.Get(used.metric) }
		}
	}
	cpu := func(c *Cell) float64 { return c.Get(record.ProcessCPU).Value }
	f.Cells = lists.Filter(f.Cells, func(c *Cell) bool { return f.Memory(c).Value > 0 })
	slices.SortStableFunc(f.Cells, func(a, b *Cell) int {
		return cmp.Or(cmp.Compare(f.Memory(a).Value, f.Memory(b).Value), cmp.Compare(cpu(a), cpu(b)))
	})
	var cheapest *Cell
	for _, c := range f.Cells {
		if cheapest == nil || cpu(c) < cpu(cheapest) {
			cheapest = c
		} else if cpu(c) > cpu(cheapest) || f.Memory(c).Value > f.Memory(cheapest).Value {
			f.BeatenBy[c] = cheapest
		}
	}
	return f
}

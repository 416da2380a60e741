package results

import (
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/record"
)

// Cell is one workload on one collector, heap and number of CPUs, as in a row of summary.csv.
type Cell struct {
	Workload, Collector, Heap string
	CPUs                      int
	// Vary holds the varied keys that apply to the cell.
	Vary map[string]string
	// HeapBytes is 0 for a heap with no limit.
	HeapBytes int64
	// Basis is "measured" or "modelled".
	Basis string
	// Status is the worst of its forks'.
	Status string
	// Forks ran to the end, and the estimates come from them. FailedForks did not.
	Forks, FailedForks int
	Warnings           []Warning

	summary *summary.Cell
}

// Warning is a reason to doubt a cell's figures.
type Warning struct {
	// Code names the kind, and Message gives the cause and the remedy.
	Code, Message string
}

// Estimate is a figure and the limits of its 95% interval. They are NaN if it has none, as with one fork.
type Estimate struct{ Value, Lo, Hi float64 }

// Estimate returns the figure for one iteration in a column such as "gc_cpu_s", over the forks, and whether it is known.
func (c Cell) Estimate(column string) (Estimate, bool) {
	m, found := record.MetricNamed(column)
	if !found || c.summary == nil || !c.summary.Get(m).Known() {
		return Estimate{}, false
	}
	return Estimate(c.summary.Get(m)), true
}

// Cells returns each cell that has a fork, failed ones included, in the run's order.
func (r *Run) Cells() []Cell {
	var cells []Cell
	for _, c := range summary.Of(r.records()) {
		cell := Cell{
			Workload: c.Workload, Collector: c.Collector, Heap: c.Heap, CPUs: c.CPUs, Vary: varied(c.Cell), HeapBytes: c.HeapBytes,
			Basis: string(c.Basis), Status: string(c.Status), Forks: len(c.Forks), FailedForks: len(c.Failed), summary: c,
		}
		for _, w := range c.Warnings {
			cell.Warnings = append(cell.Warnings, Warning{Code: w.Code, Message: w.Message})
		}
		cells = append(cells, cell)
	}
	return cells
}

func varied(c record.Cell) map[string]string {
	vary := map[string]string{}
	for _, s := range c.Vary {
		vary[s.Key] = s.Value
	}
	return vary
}

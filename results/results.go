// Package results reads what gcbench stored: a run folder, or a bare iterations.csv.
package results

import (
	"iter"

	"github.com/gcbench/gcbench/internal/analyze/benchfile"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/record"
)

// Run is the results of one run.
type Run record.Handle

func (r *Run) records() *record.Run { return record.Unwrap((*record.Handle)(r)) }

// Open reads a run folder or an iterations.csv of this release or any earlier one.
// It also reads the output of go test -bench and JMH's JSON, in which an iteration is one operation.
func Open(path string) (*Run, error) {
	run, err := benchfile.Open(path)
	if err != nil {
		return nil, err
	}
	return (*Run)(record.NewHandle(run)), nil
}

// Damage describes each part of the files that was left out, such as a torn line of the journal.
func (r *Run) Damage() []string { return r.records().Damage }

// Row is one iteration, as in a row of iterations.csv.
type Row struct {
	Workload, Collector, Heap string
	CPUs                      int
	// Vary holds the varied keys that apply to the cell.
	Vary map[string]string
	// HeapBytes is 0 for a heap with no limit.
	HeapBytes int64
	// Basis is "measured" or "modelled".
	Basis           string
	Fork, Iteration int
	Warmup          bool
	// Status is that of the whole fork: ok, over_limit, oom, timeout or crashed.
	Status   string
	Checksum string
	// InTurns says that the fork took turns with others, and so lacks the figures that go by the clock. Never pool it with forks that ran alone.
	InTurns bool

	values *record.Values
}

// Metric returns the figure in a column such as "gc_cpu_s", and whether it is known.
func (r Row) Metric(column string) (float64, bool) {
	m, found := record.MetricNamed(column)
	if !found || r.values == nil || !r.values.Has(m) {
		return 0, false
	}
	return r.values.Get(m), true
}

// Rows yields every iteration, warm-up and failed forks included.
func (r *Run) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, fork := range r.records().Forks {
			vary := fork.VaryMap()
			for i := range fork.Iterations {
				it := &fork.Iterations[i]
				if !yield(Row{
					Workload: fork.Workload, Collector: fork.Collector, Heap: fork.Heap, CPUs: fork.CPUs, Vary: vary,
					HeapBytes: fork.HeapBytes, Basis: string(fork.Basis), Fork: fork.Fork, Iteration: it.Index,
					Warmup: it.Warmup, Status: string(fork.Status), Checksum: it.Checksum, InTurns: fork.InTurns(), values: &it.Values,
				}) {
					return
				}
			}
		}
	}
}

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
			Workload: c.Workload, Collector: c.Collector, Heap: c.Heap, CPUs: c.CPUs, Vary: c.VaryMap(), HeapBytes: c.HeapBytes,
			Basis: string(c.Basis), Status: string(c.Status), Forks: len(c.Forks), FailedForks: len(c.Failed), summary: c,
		}
		for _, w := range c.Warnings {
			cell.Warnings = append(cell.Warnings, Warning{Code: w.Code, Message: w.Message})
		}
		cells = append(cells, cell)
	}
	return cells
}

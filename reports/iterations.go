package reports

import (
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

// maxIterationsShown is about a screen.
const maxIterationsShown = 50

// iterationTable returns each iteration of a run that is one short fork, or
// else nil. Such a run has no intervals, so its iterations are all that shows its spread.
func iterationTable(run *record.Run) *table.Table {
	if len(run.Forks) != 1 || len(run.Forks[0].Iterations) > maxIterationsShown {
		return nil
	}
	rows := run.Forks[0].Iterations
	figure := func(title string, m record.Metric) table.Column {
		return table.Numbers(title, rows, func(it record.Iteration) stats.Interval { return stats.Point(it.Values.Get(m)) }).In(m.Definition().Unit)
	}
	t := &table.Table{Title: "Each iteration"}
	t.Add(figure("GC cores", record.GCCores), figure("process cores", record.ProcessCores), figure("GC share", record.GCShare))
	if t.Rows() == 0 {
		return nil
	}
	t.Columns = append([]table.Column{table.Counts("iteration", rows, func(it record.Iteration) int { return it.Index })}, t.Columns...)
	t.Add(table.Text("phase", rows, func(it record.Iteration) string {
		if it.Warmup {
			return "warm-up"
		}
		return "measured"
	}))
	return t
}

package reports

import (
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

func (s *workloadReport) kindTable() *table.Table {
	return s.partTable("Latency of each kind of request", "kind", (*summary.Cell).Kinds, []record.Metric{record.LatencyP50, record.LatencyP99, record.LatencyP999},
		"Percentiles are of all the forks' requests of that kind. One is empty where there were too few requests to show it.")
}

func (s *workloadReport) phaseTable() *table.Table {
	return s.partTable("Cost of each phase", "phase", (*summary.Cell).Phases, record.PhaseMetrics,
		"For one iteration. A collection counts in the phase in which it runs, which may follow the one that filled the heap.")
}

func (s *workloadReport) counterTable() *table.Table {
	var names []string
	for _, c := range s.Cells {
		names = append(names, c.CounterNames()...)
	}
	return figureTable("The collectors' own counters", s.Cells, func(cells []*cell) []table.Column {
		return lists.Map(lists.Distinct(names, strings.Clone), func(name string) table.Column {
			return table.Numbers(name, cells, func(c *cell) stats.Interval { return c.Counter(name) })
		})
	}, "For one iteration.")
}

// partTable has a row for each part of each cell. It is nil if none has parts.
func (s *workloadReport) partTable(title, noun string, partsOf func(*summary.Cell) []summary.Part, metrics []record.Metric, note string) *table.Table {
	var rows []*cell
	names := map[*cell]string{}
	for _, whole := range s.Cells {
		for _, part := range partsOf(whole.Cell) {
			row := new(*whole)
			row.Cell = part.Cell
			names[row] = part.Name
			rows = append(rows, row)
		}
	}
	t := figureTable(title, rows, func(rows []*cell) []table.Column {
		return append([]table.Column{table.Text(noun, rows, func(c *cell) string { return names[c] })}, metricColumns(rows, metrics...)...)
	}, note)
	if t != nil {
		t.Keys = 1 + slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Title == noun })
	}
	return t
}

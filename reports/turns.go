package reports

import (
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

func tookTurns(c *cell) bool { return len(c.Turns) > 0 }

// turnsTable sets each cell against the first that it took turns with. It is nil
// if none did, and for a run against another commit, whose verdict has those ratios.
func (r *report) turnsTable(title string, cells []*cell) *table.Table {
	if compare.HasSides(r.Run) {
		return nil
	}
	var rows []*cell
	firsts := map[*cell]*cell{}
	for _, block := range lists.GroupBy(lists.Filter(cells, func(c *cell) bool { return tookTurns(c) && c.Fits() }), func(c *cell) string { return c.Turns[0].Block }) {
		for _, c := range block[1:] {
			if _, found := analysis.GapInTurns(block[0], c, record.ProcessCPU); found {
				rows = append(rows, c)
				firsts[c] = block[0]
			}
		}
	}
	return figureTable(title, rows, func(cells []*cell) []table.Column {
		columns := []table.Column{
			table.Text("against", cells, func(c *cell) string { return nameAmong(firsts[c], c) }),
			table.Counts("rounds", cells, func(c *cell) int {
				pairs, _ := summary.Paired(firsts[c].Cell, c.Cell, record.ProcessCPU)
				return len(pairs)
			}),
		}
		for _, m := range []record.Metric{record.ProcessCPU, record.GCCPU} {
			columns = append(columns, table.Numbers(metricTitle(m)+" change", cells, func(c *cell) stats.Interval {
				if gap, found := analysis.GapInTurns(firsts[c], c, m); found {
					return gap.Change()
				}
				return stats.Unknown()
			}).In(record.Share).As(table.SignedTenths))
		}
		return append(columns, table.Numbers("CPU change, alone", cells, func(c *cell) stats.Interval {
			logs, _ := summary.LogRatio(firsts[c].Alone(), c.Alone(), record.ProcessCPU)
			return analysis.Gap{Estimate: logs}.Change()
		}).In(record.Share).As(table.SignedTenths))
	}, "Each cell against one that it took turns with on the same CPUs, with the 95% interval over rounds. Where the change alone is clearly another, trust that.")
}

// nameAmong names a cell, with the varied keys in which it differs from another.
func nameAmong(c, other *cell) string {
	parts := []string{nameOf(c)}
	for _, setting := range c.Group.Shared {
		if !slices.Contains(other.Group.Shared, setting) {
			parts = append(parts, setting.Key+" "+setting.Value)
		}
	}
	return strings.Join(parts, ", ")
}

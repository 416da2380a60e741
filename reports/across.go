package reports

import (
	"maps"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/reports/internal/barriers"
)

// runTables are those that span workloads.
func (r *report) runTables() (tables []*document.Table) {
	if t := barriers.Table(r.Run, summaries(r.Cells)); t != nil {
		tables = append(tables, &document.Table{Table: t, Stem: "barriers"})
	}
	if t := r.geometricMeanTable(); t != nil {
		tables = append(tables, &document.Table{Table: t, Stem: "geomeans"})
	}
	return tables
}

func (r *report) geometricMeanTable() *table.Table {
	sets := r.AcrossWorkloads()
	var figures []table.Column
	for _, m := range ratioMetrics {
		ratios := maps.Clone(r.ratios[m])
		// Ratios to different collectors have no mean.
		for _, cells := range sets {
			first := ratios[cells[0]].Baseline
			if first == nil || slices.ContainsFunc(cells, func(c *cell) bool { return ratios[c].Baseline == nil || ratios[c].Baseline.Series != first.Series }) {
				delete(ratios, cells[0])
			}
		}
		if m == ratioMetrics[0] {
			figures = append(figures, table.Text("baseline", sets, func(cells []*cell) string { return labelled(ratios[cells[0]].Baseline) }))
		}
		figures = append(figures, table.Numbers(metricTitle(m)+" ratio", sets, func(cells []*cell) stats.Interval { return analysis.GeometricMean(cells, ratios) }).As(table.Limits))
	}
	for i, overheads := range []map[*cell]analysis.Quotient{r.cpuOverhead, r.wallOverhead} {
		figures = append(figures, table.Numbers([]string{"CPU overhead", "wall overhead"}[i], sets, func(cells []*cell) stats.Interval {
			return analysis.GeometricMean(cells, overheads).Map(func(ratio float64) float64 { return ratio - 1 })
		}).In(record.Share).As(table.Tenths))
	}
	if !slices.ContainsFunc(figures, func(c table.Column) bool { return !c.Empty() }) {
		return nil
	}
	t := &table.Table{Title: "Geometric means", Note: "The intervals cover the noise in these workloads, and say nothing of others. A cell that fails on any workload has no mean."}
	t.Tags = lists.Map(sets, func(cells []*cell) table.Tag { return table.Tag{Collector: cells[0].Collector} })
	t.Add(table.Text("collector", sets, func(cells []*cell) string { return cells[0].Collector }),
		table.Text("heap", sets, func(cells []*cell) string { return cells[0].Heap }),
		table.Counts("cpus", sets, func(cells []*cell) int { return cells[0].CPUs }),
		table.Text("vary", sets, func(cells []*cell) string { return cells[0].Settings() }))
	t.Keys = len(t.Columns)
	t.Add(table.Text("basis", sets, func(cells []*cell) string { return string(cells[0].Basis) }),
		table.Counts("workloads", sets, func(cells []*cell) int { return len(cells) }))
	t.Add(figures...)
	t.Add(table.Text("fails on", sets, func(cells []*cell) string {
		return list(lists.Map(lists.Filter(cells, func(c *cell) bool { return !c.Fits() }), func(c *cell) string { return c.Workload }))
	}))
	return t
}

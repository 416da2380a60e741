package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

// metricTitles are the short names of metrics. Any other goes by its column's.
var metricTitles = map[record.Metric]string{
	record.Wall: "wall", record.ProcessCPU: "CPU", record.GCCPU: "GC CPU", record.GCShare: "GC share", record.GCCycles: "cycles",
	record.GCCores: "GC cores", record.ProcessCores: "process cores",
	record.GCPauseCPU: "pause", record.GCAssistCPU: "assist", record.GCConcurrentCPU: "concurrent", record.GCIdleCPU: "of which idle",
	record.ImplicitCPU: "implicit", record.CacheCPU: "cache", record.JITCPU: "compiler", record.SampledGCShare: "sampled GC share",
	record.PauseTotal: "paused", record.PauseMax: "longest pause", record.StallTotal: "stalled", record.PausesPerRequestMax: "most pauses in a request",
	record.LatencyP50: "median request", record.LatencyP99: "99th", record.LatencyP999: "99.9th", record.MMU10ms: "MMU at 10 ms",
	record.LoadLatency: "load's latency",
	record.AllocBytes:  "allocated", record.SurvivedBytes: "survived", record.PromotedBytes: "promoted",
	record.AllocObjects: "objects", record.LiveBytes: "live", record.PeakHeap: "peak heap", record.PeakRSS: "peak RSS",
}

func metricTitle(m record.Metric) string { return cmp.Or(metricTitles[m], m.String()) }

func metricColumns(cells []*cell, metrics ...record.Metric) (columns []table.Column) {
	for _, m := range metrics {
		column := table.Numbers(metricTitle(m), cells, func(c *cell) stats.Interval { return c.Get(m) }).In(m.Definition().Unit)
		if m.Definition().Pooling == record.ByQuantile {
			column = column.As(table.Limits)
		}
		columns = append(columns, column)
	}
	return columns
}

// cellTable starts a table with a row for each cell, and the columns that tell the cells apart.
func cellTable(title string, cells []*cell) *table.Table {
	t := &table.Table{Title: title}
	varies := func(key func(*cell) string) bool {
		return slices.ContainsFunc(cells, func(c *cell) bool { return key(c) != key(cells[0]) })
	}
	heaps := table.Text("heap", cells, (*cell).HeapText)
	heaps.Order = lists.Map(cells, analysis.HeapSize)
	t.Tags = lists.Map(cells, func(c *cell) table.Tag { return table.Tag{Workload: c.Workload, Collector: c.Collector} })
	t.Add(table.Text("collector", cells, seriesOf), heaps)
	if varies(func(c *cell) string { return strconv.Itoa(c.CPUs) }) {
		t.Add(table.Counts("cpus", cells, func(c *cell) int { return c.CPUs }))
	}
	if len(cells) > 0 {
		for _, shared := range cells[0].Group.Shared {
			if value := func(c *cell) string { return c.Varied(shared.Key) }; varies(value) {
				t.Add(table.Text(shared.Key, cells, value))
			}
		}
	}
	t.Keys = len(t.Columns)
	t.Add(table.Text("basis", cells, func(c *cell) string { return string(c.Basis) }))
	return t
}

// figureTable is a cellTable of the cells that have a figure in the columns. It is nil if none has.
func figureTable(title string, cells []*cell, columns func([]*cell) []table.Column, note string) *table.Table {
	all := columns(cells)
	var kept []*cell
	for i, c := range cells {
		if slices.ContainsFunc(all, func(column table.Column) bool { return column.Field(i) != "" }) {
			kept = append(kept, c)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	t := cellTable(title, kept)
	t.Note = note
	if slices.ContainsFunc(kept, func(c *cell) bool { return !c.Fits() }) {
		t.Add(forksColumn(kept))
	}
	t.Add(columns(kept)...)
	return t
}

func forksColumn(cells []*cell) table.Column {
	return table.Text("forks", cells, func(c *cell) string {
		switch {
		case c.Fits():
			return strconv.Itoa(len(c.Forks))
		case len(c.Forks) == 0:
			return string(c.Status)
		case len(c.Failed) == 0:
			return fmt.Sprintf("%d, %s", len(c.Forks), c.Status)
		}
		return fmt.Sprintf("%d, and %d %s", len(c.Forks), len(c.Failed), c.Status)
	})
}

// labelled names a cell's series with its basis, or is empty for nil.
func labelled(c *cell) string {
	if c == nil {
		return ""
	}
	return withBasis(c.Series, c.Basis)
}

func withBasis(name string, basis record.Basis) string {
	return strings.TrimSuffix(fmt.Sprintf("%s (%s)", name, basis), " ()")
}

// nameOf names a cell within its group, or is empty for nil.
func nameOf(c *cell) string {
	if c == nil {
		return ""
	}
	return c.Series + " at " + c.Heap
}

// costTable has the cells' forks, their chief costs, the further metrics, and the error of any that are modelled.
func costTable(title string, cells []*cell, further ...record.Metric) *table.Table {
	t := cellTable(title, cells)
	t.Add(forksColumn(cells))
	t.Add(metricColumns(cells, record.Wall, record.ProcessCPU, record.GCCPU, record.GCShare, record.GCCycles)...)
	t.Add(metricColumns(cells, further...)...)
	t.Add(table.Text("model's error in GC CPU", cells, (*cell).ModelError))
	return t
}

package reports

import (
	"image/color"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/table"
)

func seriesOf(c *cell) string { return c.Series }

func (s *workloadReport) frontierFigure(g *analysis.Group) *chart.Page {
	curves := analysis.Curves(g.Cells)
	f := chart.Figure{Legend: s.styles(curves, seriesOf, chart.Scatter)}
	for _, frontier := range frontiers(g) {
		point := func(c *cell) chart.Point {
			return pointOf(c, frontier.Memory(c).Value/units.MiB, c.Get(record.ProcessCPU))
		}
		panel := chart.Panel{
			Title: basisLabel(frontier.Cells[0]), Y: chart.Axis{Label: "Process CPU"},
			X: chart.Axis{Label: capitalised(frontier.Measure) + " (MiB, log scale)", Log: true},
		}
		// A cell's cost holds for any more memory too, so the frontier falls in steps.
		edge := chart.Curve{Style: chart.Style{Colour: chart.Black}, Stroke: chart.Guide}
		for i, c := range frontier.Cells {
			if last := len(edge.Points) - 1; last >= 0 && (frontier.BeatenBy[c] == nil || i == len(frontier.Cells)-1) {
				edge.Points = append(edge.Points, chart.Point{X: point(c).X, Y: edge.Points[last].Y})
			}
			if frontier.BeatenBy[c] == nil {
				edge.Points = append(edge.Points, chart.Point{X: point(c).X, Y: stats.Point(point(c).Y.Value)})
			}
		}
		panel.Curves = append(panel.Curves, edge)
		for i, cells := range curves {
			cells = lists.Filter(cells, func(c *cell) bool { return slices.Contains(frontier.Cells, c) })
			panel.Curves = append(panel.Curves, chart.Curve{Style: f.Legend[i].Style, Stroke: chart.Scatter, Points: lists.Map(cells, point)})
		}
		inUnit(&panel, record.Seconds)
		f.Panels = append(f.Panels, panel)
	}
	return pageOf(f)
}

// cpuParts add up to the process's CPU. Neighbours differ in lightness, and the colours are those of a timeline.
var cpuParts = []struct {
	label  string
	colour color.Color
	// whole, less the parts that other rows show, is this row's.
	whole record.Metric
	less  []record.Metric
}{
	{"application", color.Gray{0xe8}, record.ProcessCPU, []record.Metric{record.GCCPU, record.JITCPU, record.CacheCPU, record.ImplicitCPU}},
	{"compiler", color.Gray{0x70}, record.JITCPU, nil},
	{"cache", chart.Purple, record.CacheCPU, nil},
	{"implicit GC", color.RGBA{0xf0, 0xe4, 0x42, 0xff}, record.ImplicitCPU, nil},
	{"concurrent GC", chart.Blue, record.GCConcurrentCPU, nil},
	{"assist", color.RGBA{0x8f, 0xdc, 0xc4, 0xff}, record.GCAssistCPU, nil},
	{"pause", chart.Vermilion, record.GCPauseCPU, nil},
	{"GC, not split", color.Gray{0x30}, record.GCCPU, []record.Metric{record.GCConcurrentCPU, record.GCAssistCPU, record.GCPauseCPU}},
}

func (s *workloadReport) stackFigure(g *analysis.Group) *chart.Page {
	const maxBars = 48   // they fit on a page
	const epsilon = 1e-6 // what a subtraction leaves of a part that is 0
	if !analysis.Has(g.Cells, record.ProcessCPU) || !analysis.Has(g.Cells, record.GCCPU) {
		return nil
	}
	cells := g.Cells
	if len(cells) > maxBars {
		heaps := analysis.ByHeap(cells)
		cells = slices.Concat(analysis.Curves(slices.Concat(pickEvenly(heaps, max(2, maxBars*len(heaps)/len(cells)))...))...)
	}
	known := func(c *cell, m record.Metric) float64 {
		if value := c.Get(m); value.Known() {
			return value.Value
		}
		return 0
	}
	largest := slices.Max(lists.Map(cells, func(c *cell) float64 { return known(c, record.ProcessCPU) }))
	suffix, scale := table.UnitFor(record.Seconds, largest)
	bars := chart.Bars{XLabel: "CPU in one iteration" + suffix}
	for _, c := range cells {
		bar := chart.Bar{Label: labelled(c) + ", " + c.Heap, Total: c.Get(record.ProcessCPU).Times(scale)}
		if !c.Fits() {
			bar.Note = string(c.Status)
		}
		bars.Bars = append(bars.Bars, bar)
	}
	for _, part := range cpuParts {
		sizes := make([]float64, len(cells))
		for i, c := range cells {
			sizes[i] = known(c, part.whole)
			for _, m := range part.less {
				sizes[i] -= known(c, m)
			}
		}
		if slices.Max(sizes) > epsilon*largest {
			bars.Fills = append(bars.Fills, chart.Fill{Label: part.label, Colour: part.colour})
			for i, size := range sizes {
				bars.Bars[i].Parts = append(bars.Bars[i].Parts, size*scale)
			}
		}
	}
	return new(bars.Page())
}

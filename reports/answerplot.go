package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
)

func (a *answer) section() *document.Section {
	section := &document.Section{Title: a.Name, Tag: table.Tag{Workload: a.Name}, Paragraphs: []string{a.text()}}
	// The plot has the same measure of memory as the sentences.
	shown := lists.Filter(a.cells, func(c *cell) bool { return c.Fits() && bytesOf(c) > 0 && c.Get(record.ProcessCPU).Value > 0 })
	if len(shown) < 2 || a.Run.IsTuning() {
		return section
	}
	slices.SortStableFunc(shown, func(x, y *cell) int { return cmp.Compare(bytesOf(x), bytesOf(y)) })
	measures := lists.Distinct(shown, func(c *cell) string {
		name, _ := memoryOf(c)
		return map[string]string{"RSS": "peak RSS", "the heap": "heap"}[name]
	})
	curves := analysis.Curves(a.cells)
	f := chart.Figure{Width: 3.9 * chart.Inch, Legend: a.styles(curves, seriesOf, chart.Banded)}
	panel := chart.Panel{X: chart.Axis{Label: capitalised(strings.Join(measures, " or ")) + " (MiB)"}, Y: chart.Axis{Label: "Process CPU"}}
	for i, curve := range curves {
		plotted := lists.Filter(shown, func(c *cell) bool { return slices.Contains(curve, c) })
		panel.Curves = append(panel.Curves, chart.Curve{Style: f.Legend[i].Style, Points: lists.Map(plotted, func(c *cell) chart.Point {
			point := pointOf(c, bytesOf(c)/units.MiB, c.Get(record.ProcessCPU))
			if point.Chosen = c == a.choice; slices.Contains(a.shape.Fitting, c) {
				point.Label = c.Heap
			}
			return point
		})})
	}
	inUnit(&panel, record.Seconds)
	f.Panels = []chart.Panel{panel}
	section.Figures = []*document.Figure{document.Plot(document.Stem(a.Name)+".answer", a.Name+": CPU against memory", "", f.Page())}
	return section
}

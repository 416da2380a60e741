package reports

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
)

// maxHeapPanels fit on a page.
const maxHeapPanels = 6

// heapPanels is a figure with a panel for each heap, and curves for each of its cells.
type heapPanels struct {
	x, y   chart.Axis
	unit   record.Unit
	stroke chart.Stroke
	curves func(*cell) [][]chart.Point
}

func (s *workloadReport) drawHeapPanels(g *analysis.Group, h heapPanels) *chart.Page {
	series := analysis.Curves(g.Cells)
	f := chart.Figure{Legend: s.styles(series, seriesOf, h.stroke)}
	for _, peers := range pickEvenly(analysis.ByHeap(g.Cells), maxHeapPanels) {
		panel := chart.Panel{Title: "Heap " + (*cell).HeapText(peers[0]), X: h.x, Y: h.y}
		var failed []string
		for _, c := range peers {
			if !c.Fits() {
				failed = append(failed, c.Series)
				continue
			}
			style := f.Legend[slices.IndexFunc(series, func(cells []*cell) bool { return cells[0].Series == c.Series })].Style
			for _, points := range h.curves(c) {
				points = lists.Filter(points, func(p chart.Point) bool { return p.Y.Known() })
				panel.Curves = append(panel.Curves, chart.Curve{Style: style, Stroke: h.stroke, Points: points})
			}
		}
		if len(failed) > 2 {
			panel.Title += "; " + units.Count(len(failed), "collector") + " failed"
		} else if len(failed) > 0 {
			panel.Title += "; " + list(failed) + " failed"
		}
		if inUnit(&panel, h.unit) {
			f.Panels = append(f.Panels, panel)
		}
	}
	return pageOf(f)
}

func (s *workloadReport) latencyFigure(g *analysis.Group) *chart.Page {
	quantiles := []float64{0.5, 0.75, 0.9, 0.95, 0.99, 0.995, 0.999, 0.9995, 0.9999, 0.99999}
	// Each further nine is one step along.
	place := func(q float64) float64 { return 1 / (1 - q) }
	x := chart.Axis{Label: "Percentile", Log: true}
	for i, label := range []string{"50", "90", "99", "99.9", "99.99", "99.999"} {
		x.Ticks = append(x.Ticks, chart.Tick{Value: max(2, math.Pow10(i)), Label: label})
	}
	return s.drawHeapPanels(g, heapPanels{x, chart.Axis{Label: "Latency, log scale", Log: true}, record.Seconds, chart.Banded, func(c *cell) [][]chart.Point {
		var points []chart.Point
		for i, latency := range summary.Latencies(c.Forks, quantiles...) {
			points = append(points, chart.Point{X: place(quantiles[i]), Y: latency})
		}
		return [][]chart.Point{points}
	}})
}

func (s *workloadReport) utilisationFigure(g *analysis.Group) *chart.Page {
	var windows []time.Duration
	for decade := 100 * time.Microsecond; decade <= 10*time.Second; decade *= 10 {
		windows = append(windows, decade, 2*decade, 5*decade)
	}
	x, y := chart.Axis{Label: "Window (ms, log scale)", Log: true}, chart.Axis{Label: "Utilisation", Covers: []float64{100}}
	return s.drawHeapPanels(g, heapPanels{x, y, record.Share, chart.Banded, func(c *cell) [][]chart.Point {
		var points []chart.Point
		for i, utilisation := range analysis.Utilisation(c, windows) {
			points = append(points, chart.Point{X: windows[i].Seconds() * 1e3, Y: utilisation})
		}
		return [][]chart.Point{points}
	}})
}

func (s *workloadReport) iterationFigure(g *analysis.Group) *chart.Page {
	const maxForks, maxPoints = 10, 100 // more would be a smear
	longest := 0
	for _, c := range g.Cells {
		for _, fork := range c.Forks {
			longest = max(longest, len(fork.Iterations))
		}
	}
	if longest < 2 {
		return nil
	}
	x := chart.Axis{Label: "Iteration"}
	for i := 0; i < longest && longest <= 10; i++ {
		x.Ticks = append(x.Ticks, chart.Tick{Value: float64(i), Label: units.Short(float64(i))})
	}
	y := chart.Axis{Label: map[record.Metric]string{record.ProcessCPU: "Process CPU", record.Wall: "Wall time", record.GCCPU: "GC CPU"}[s.cost]}
	return s.drawHeapPanels(g, heapPanels{x, y, record.Seconds, chart.Trace, func(c *cell) (curves [][]chart.Point) {
		for _, fork := range pickEvenly(c.Forks, maxForks) {
			var points []chart.Point
			for block := range slices.Chunk(fork.Iterations, 1+(len(fork.Iterations)-1)/maxPoints) {
				indexes := lists.Map(block, func(it record.Iteration) float64 { return float64(it.Index) })
				costs := lists.Map(block, func(it record.Iteration) float64 { return it.Values.Get(s.cost) })
				points = append(points, chart.Point{X: stat.Mean(indexes, nil), Y: stats.Point(stat.Mean(costs, nil))})
			}
			curves = append(curves, points)
		}
		return curves
	}})
}

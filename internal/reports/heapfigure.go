package reports

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/reports/chart"
	"github.com/gcbench/gcbench/internal/reports/summary"
	"github.com/gcbench/gcbench/internal/stats"
	"github.com/gcbench/gcbench/internal/units"
)

var heapPanels = []struct {
	metric record.Metric
	label  string
	scale  float64
}{
	{record.GCCPU, "GC CPU per iteration (s)", 1},
	{record.GCShare, "GC's share of process CPU (%)", 100},
	{record.ProcessCPU, "Process CPU per iteration (s)", 1},
	{record.Wall, "Wall time per iteration (s)", 1},
}

// heapFigure plots a section's costs against its heaps.
func (r *Report) heapFigure(s *section) chart.Figure {
	f := chart.Figure{Title: s.title}
	place := heapAxis(&f, s.cells)
	var names []string
	var series [][]*summary.Cell
	for _, c := range s.cells {
		name := s.seriesName(c)
		i := slices.Index(names, name)
		if i < 0 {
			i, names, series = len(names), append(names, name), append(series, nil)
			label := name
			if c.Basis != "" {
				label += " (" + string(c.Basis) + ")"
			}
			f.Series = append(f.Series, chart.Series{Label: label, Style: chart.StyleOf(i, c.Basis == record.Modelled)})
		}
		series[i] = append(series[i], c)
	}
	for _, p := range heapPanels {
		if !s.has(p.metric) {
			continue
		}
		panel := chart.Panel{YLabel: p.label}
		for _, cells := range series {
			var points []chart.Point
			for _, c := range cells {
				y := c.Get(p.metric)
				y = stats.Interval{Value: y.Value * p.scale, Lo: y.Lo * p.scale, Hi: y.Hi * p.scale}
				points = append(points, chart.Point{X: place(c), Y: y, Failed: c.Status != record.OK})
			}
			slices.SortStableFunc(points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
			panel.Curves = append(panel.Curves, points)
		}
		f.Panels = append(f.Panels, panel)
	}
	return f
}

// heapAxis sets the figure's x axis, and returns where a cell lies on it: by
// its size, or by its turn if some heap has none.
func heapAxis(f *chart.Figure, cells []*summary.Cell) (place func(*summary.Cell) float64) {
	var labels []string
	for _, c := range cells {
		if !slices.Contains(labels, c.Heap) {
			labels = append(labels, c.Heap)
		}
	}
	f.XLabel, f.LogX = "Heap (MiB, log scale)", true
	place = func(c *summary.Cell) float64 { return float64(c.HeapBytes) / units.MiB }
	if slices.ContainsFunc(cells, func(c *summary.Cell) bool { return c.HeapBytes == 0 }) {
		f.XLabel, f.LogX = "Heap", false
		place = func(c *summary.Cell) float64 { return float64(slices.Index(labels, c.Heap)) }
	}
	for _, c := range cells {
		tick := plot.Tick{Value: place(c), Label: c.Heap}
		if f.LogX {
			tick.Label = units.Short(tick.Value)
		}
		f.XTicks = append(f.XTicks, tick)
	}
	slices.SortFunc(f.XTicks, func(a, b plot.Tick) int { return cmp.Compare(a.Value, b.Value) })
	f.XTicks = slices.Compact(f.XTicks)

	// Labels nearer than a twelfth of the axis would overlap.
	const maxLabels = 12
	position := func(i int) float64 {
		if f.LogX {
			return math.Log(f.XTicks[i].Value)
		}
		return f.XTicks[i].Value
	}
	gap, labelled := (position(len(f.XTicks)-1)-position(0))/maxLabels, 0
	for i := 1; i < len(f.XTicks); i++ {
		if position(i)-position(labelled) < gap {
			f.XTicks[i].Label = ""
		} else {
			labelled = i
		}
	}
	return place
}

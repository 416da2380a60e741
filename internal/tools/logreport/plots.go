package logreport

import (
	"time"

	"gonum.org/v1/plot/vg/draw"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/document"
)

func (r *Report) plots() (all []*document.Figure) {
	if r.timeline == nil {
		return nil
	}
	add := func(title, caption string, legend []chart.Series, panel chart.Panel) {
		if len(panel.Curves) > 0 {
			page := chart.Figure{Title: title, Legend: legend, Panels: []chart.Panel{panel}}.Page()
			all = append(all, &document.Figure{Title: title, Caption: caption, Page: &page})
		}
	}

	legend, stops := r.timeline.panel(chart.Axis{Label: "Length of stop (ms, log scale)", Log: true}, float64(time.Millisecond),
		series{"Mostly GC", gcStop, chart.Style{Colour: chart.Blue, Glyph: draw.CircleGlyph{}}},
		series{"Mostly time to safepoint, or not GC", otherStop, chart.Style{Colour: chart.Vermilion, Glyph: draw.PyramidGlyph{}}})
	if r.Target != nil && len(legend) > 0 {
		style, y := chart.Style{Colour: chart.Black}, stats.Point(r.Target.Target.number())
		legend = append(legend, chart.Series{Label: "Target", Style: style, Stroke: chart.Guide})
		ends := []chart.Point{{X: stops.X.Covers[0], Y: y}, {X: stops.X.Covers[1], Y: y}}
		stops.Curves = append(stops.Curves, chart.Curve{Style: style, Stroke: chart.Guide, Points: ends})
	}
	add("Stops over time", "Measured. Where stops crowd, the longest of each kind is drawn.", legend, stops)

	legend, heap := r.timeline.panel(chart.Axis{Label: "Heap in use (MiB)"}, units.MiB,
		series{"Before a collection", heapBefore, chart.Style{Colour: chart.Vermilion, Glyph: draw.RingGlyph{}}},
		series{"After it", heapAfter, chart.Style{Colour: chart.Blue, Glyph: draw.CircleGlyph{}}})
	add("Heap over time", "Measured. Where collections crowd, the highest before and the lowest after are drawn.", legend, heap)

	mmu := chart.Curve{Style: chart.StyleOf(0, 0, false)}
	for _, point := range r.MMU {
		mmu.Points = append(mmu.Points, chart.Point{X: point.Window.number(), Y: stats.Point(100 * point.Utilisation)})
	}
	if len(mmu.Points) > 1 {
		add("Utilisation of the worst window", "Estimated from the stops and their stamps. Only the points are computed.", nil, chart.Panel{
			X:      chart.Axis{Label: "Length of window (ms, log scale)", Log: true},
			Y:      chart.Axis{Label: "Application running (%)", Covers: []float64{100}},
			Curves: []chart.Curve{mmu},
		})
	}
	return all
}

// A series is one kind of mark from every slot of the timeline.
type series struct {
	label string
	kind  markKind
	style chart.Style
}

// panel plots marks over time, in the given unit. It leaves out a series that has none.
func (t *timeline) panel(y chart.Axis, unit float64, all ...series) (legend []chart.Series, panel chart.Panel) {
	from, to := t.extent()
	panel = chart.Panel{X: chart.Axis{Label: "Uptime (s)", Covers: []float64{from, to}}, Y: y}
	if t.processes > 1 {
		panel.X.Label = "Time, with the processes end to end (s)"
	} else if !t.first.HasUptime {
		panel.X.Label = "Time since " + t.first.Time().Format(dateLayout) + " (s)"
	}
	for _, s := range all {
		curve := chart.Curve{Style: s.style, Stroke: chart.Scatter}
		for _, slot := range &t.slots {
			if m := slot[s.kind]; m.value > 0 {
				curve.Points = append(curve.Points, chart.Point{X: m.at.Seconds(), Y: stats.Point(float64(m.value) / unit)})
			}
		}
		if len(curve.Points) > 0 {
			panel.Curves = append(panel.Curves, curve)
			legend = append(legend, chart.Series{Label: s.label, Style: s.style, Stroke: chart.Scatter})
		}
	}
	return legend, panel
}

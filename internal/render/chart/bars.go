package chart

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gcbench/gcbench/internal/analyze/stats"
)

// Bar is a stack of parts, one for each fill.
type Bar struct {
	Label string
	Parts []float64
	// Total gives the whisker at the bar's end. Note stands beyond it.
	Total stats.Interval
	Note  string
}

// Bars is a figure of stacked, level bars.
type Bars struct {
	Title, XLabel string
	Fills         []Fill
	Bars          []Bar
}

func box(from, to vg.Point) []vg.Point {
	return []vg.Point{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}, from}
}

// drawPart outlines each part, so that neighbours stay apart in grey.
func drawPart(c draw.Canvas, fill Fill, from, to vg.Point) {
	c.FillPolygon(fill.Colour, box(from, to))
	c.StrokeLines(draw.LineStyle{Color: Black, Width: vg.Points(0.3)}, box(from, to))
}

// Page lays the figure out.
func (b Bars) Page() Page {
	const axisHeight, barHeight = 45, 14
	var entries []legendEntry
	for _, fill := range b.Fills {
		entries = append(entries, legendEntry{fill.Label, func(c draw.Canvas, from, to vg.Point) {
			drawPart(c, fill, from.Sub(vg.Point{Y: 4}), to.Add(vg.Point{Y: 4}))
		}})
	}
	head := newHeading(b.Title, entries)
	return Page{figureWidth, head.height + vg.Length(axisHeight+barHeight*len(b.Bars)), func(c draw.Canvas) {
		p := New("", b.XLabel, "")
		p.Add(b)
		var ticks plot.ConstantTicks
		totals := span{}
		for i, bar := range b.Bars {
			ticks = append(ticks, Tick{Value: -float64(i), Label: bar.Label})
			totals.cover(Axis{}, bar.Total.Value)
			totals.cover(Axis{}, min(bar.Total.Hi, 1.5*bar.Total.Value))
		}
		Axis{}.apply(&p.X, totals, 0.1)
		p.X.Min, p.X.Tick.Marker, p.Y.Min, p.Y.Max = 0, linearTicks(0, p.X.Max), 0.5-float64(len(b.Bars)), 0.5
		p.Y.Tick.Marker, p.Y.Tick.Length, p.Y.Width = ticks, 0, 0
		p.Draw(draw.Crop(head.draw(c), margin, -2*margin, margin, 0))
	}}
}

// Plot draws the bars.
func (b Bars) Plot(c draw.Canvas, p *plot.Plot) {
	const halfHeight = 0.38 // of a row
	toX, toY := p.Transforms(&c)
	note := textStyle(8)
	note.YAlign = draw.YCenter
	for row, bar := range b.Bars {
		y, end := -float64(row), 0.0
		for i, part := range bar.Parts {
			if part > 0 {
				drawPart(c, b.Fills[i], vg.Point{X: toX(end), Y: toY(y - halfHeight)}, vg.Point{X: toX(end + part), Y: toY(y + halfHeight)})
				end += part
			}
		}
		if bar.Total.Bounded() {
			end = min(bar.Total.Hi, p.X.Max)
			lo, hi, middle := toX(bar.Total.Lo), toX(end), toY(y)
			c.StrokeLines(draw.LineStyle{Color: Black, Width: vg.Points(0.8)}, []vg.Point{{X: lo, Y: middle}, {X: hi, Y: middle}},
				[]vg.Point{{X: lo, Y: middle - 2}, {X: lo, Y: middle + 2}}, []vg.Point{{X: hi, Y: middle - 2}, {X: hi, Y: middle + 2}})
		}
		if bar.Note != "" {
			c.FillText(note, vg.Point{X: toX(end) + 4, Y: toY(y)}, bar.Note)
		}
	}
}

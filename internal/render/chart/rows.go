package chart

import (
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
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

// rowsPage lays out a labelled row for each bar or lane, under a legend of the fills.
func rowsPage(title string, p *plot.Plot, labels []string, rowHeight int, fills []Fill, sample func(c draw.Canvas, fill Fill, from, to vg.Point)) Page {
	const axisHeight = 32
	var entries []legendEntry
	for _, fill := range fills {
		entries = append(entries, legendEntry{fill.Label, func(c draw.Canvas, from, to vg.Point) {
			sample(c, fill, from.Sub(vg.Point{Y: 4}), to.Add(vg.Point{Y: 4}))
		}})
	}
	var ticks plot.ConstantTicks
	for i, label := range labels {
		ticks = append(ticks, Tick{Value: -float64(i), Label: label})
	}
	p.X.Min = 0
	p.Y.Min, p.Y.Max = 0.5-float64(len(labels)), 0.5
	p.Y.Tick.Marker = ticks
	p.Y.Tick.Length, p.Y.Width = 0, 0
	head := newHeading(title, entries, PageWidth)
	return Page{PageWidth, head.height + vg.Length(axisHeight+rowHeight*len(labels)), func(c draw.Canvas) {
		own := *p // drawing changes a plot, and a page's SVG and PDF are drawn at once
		own.Draw(draw.Crop(head.draw(c), margin, -4*margin, margin, -margin))
	}}
}

// Page lays the figure out.
func (b Bars) Page() Page {
	const barHeight = 11
	p := newPlot("", b.XLabel, "")
	p.Add(b)
	labels := lists.Map(b.Bars, func(bar Bar) string { return bar.Label })
	var totals span
	for _, bar := range b.Bars {
		totals.cover(Axis{}, bar.Total.Value)
		totals.cover(Axis{}, min(bar.Total.Hi, 1.5*bar.Total.Value))
	}
	Axis{}.apply(&p.X, totals, 0.1, PageWidth)
	p.X.Tick.Marker = linearTicks(0, p.X.Max, PageWidth)
	return rowsPage(b.Title, p, labels, barHeight, b.Fills, drawPart)
}

// Plot draws the bars.
func (b Bars) Plot(c draw.Canvas, p *plot.Plot) {
	const halfHeight = 0.38 // of a row
	toX, toY := p.Transforms(&c)
	note := textStyle(smallType)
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

// Fill is one of the things that a lane can be doing.
type Fill struct {
	Label  string
	Colour color.Color
	// Index is its place in a lane's columns.
	Index int
}

// Lane is a row of equal columns. Each holds the share of it that each fill
// takes, so that stretches too short to draw still show in proportion.
type Lane struct {
	Label   string
	Columns [][]float64
}

// Lanes is a figure with a row for each lane, over one axis from 0 to End.
type Lanes struct {
	Title, XLabel string
	End           float64
	Fills         []Fill
	Lanes         []Lane
}

// WriteSVG draws the figure.
func (l Lanes) WriteSVG(w io.Writer) error {
	const maxLaneHeight, minLaneHeight, roomyHeight = 36, 10, 400
	p := newPlot("", l.XLabel, "")
	p.Add(l)
	p.X.Max = l.End

	// gonum's own ticks can leave an axis with two labels.
	step := math.Pow(10, math.Floor(math.Log10(l.End)))
	if l.End < 5*step {
		step /= 2
	}
	var xTicks plot.ConstantTicks
	for i := 0.0; i*step <= l.End; i++ {
		xTicks = append(xTicks, tickAt(i*step))
	}
	p.X.Tick.Marker = xTicks

	labels := lists.Map(l.Lanes, func(lane Lane) string { return lane.Label })
	laneHeight := min(max(roomyHeight/len(l.Lanes), minLaneHeight), maxLaneHeight)
	sample := func(c draw.Canvas, fill Fill, from, to vg.Point) { c.FillPolygon(fill.Colour, box(from, to)) }
	return rowsPage(l.Title, p, labels, laneHeight, l.Fills, sample).WriteSVG(w)
}

// Plot paints each fill as one outline over those after it, which keeps the file small.
func (l Lanes) Plot(c draw.Canvas, p *plot.Plot) {
	const height = 0.84 // of a lane's row
	toX, toY := p.Transforms(&c)
	for row, lane := range l.Lanes {
		bottom := -float64(row) - height/2
		for _, fill := range slices.Backward(l.Fills) {
			outline, level := []vg.Point{{X: toX(0), Y: toY(bottom)}}, toY(bottom)
			for i, shares := range lane.Columns {
				share := floats.Sum(shares[:fill.Index+1])
				// A step of under a twentieth of a point cannot be seen.
				if y := toY(bottom + height*share); max(y-level, level-y) > 0.05 {
					x := toX(l.End * float64(i) / float64(len(lane.Columns)))
					outline, level = append(outline, vg.Point{X: x, Y: level}, vg.Point{X: x, Y: y}), y
				}
			}
			c.FillPolygon(fill.Colour, append(outline, vg.Point{X: toX(l.End), Y: level}, vg.Point{X: toX(l.End), Y: toY(bottom)}))
		}
	}
}

package chart

import (
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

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

	var labels []string
	for _, lane := range l.Lanes {
		labels = append(labels, lane.Label)
	}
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
				share := 0.0
				for _, part := range shares[:fill.Index+1] {
					share += part
				}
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

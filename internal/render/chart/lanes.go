package chart

import (
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gcbench/gcbench/internal/base/units"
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
	const axisHeight, maxLaneHeight, minLaneHeight, roomyHeight = 45, 36, 10, 400
	var entries []legendEntry
	for _, fill := range l.Fills {
		entries = append(entries, legendEntry{fill.Label, func(c draw.Canvas, from, to vg.Point) {
			c.FillPolygon(fill.Colour, []vg.Point{{X: from.X, Y: from.Y - 4}, {X: to.X, Y: to.Y - 4}, {X: to.X, Y: to.Y + 4}, {X: from.X, Y: from.Y + 4}})
		}})
	}
	p := New("", l.XLabel, "")
	p.Add(l)
	var ticks plot.ConstantTicks
	for i, lane := range l.Lanes {
		ticks = append(ticks, plot.Tick{Value: -float64(i), Label: lane.Label})
	}
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, l.End, 0.5-float64(len(l.Lanes)), 0.5
	p.Y.Tick.Marker, p.Y.Tick.Length, p.Y.Width = ticks, 0, 0

	// gonum's own ticks can leave an axis with two labels.
	step := math.Pow(10, math.Floor(math.Log10(l.End)))
	if l.End < 5*step {
		step /= 2
	}
	var xTicks plot.ConstantTicks
	for i := 0.0; i*step <= l.End; i++ {
		xTicks = append(xTicks, plot.Tick{Value: i * step, Label: units.Short(i * step)})
	}
	p.X.Tick.Marker = xTicks

	head := newHeading(l.Title, entries)
	laneHeight := min(max(roomyHeight/len(l.Lanes), minLaneHeight), maxLaneHeight)
	return writeSVG(w, figureWidth, head.height+vg.Length(axisHeight+laneHeight*len(l.Lanes)), func(c draw.Canvas) {
		p.Draw(draw.Crop(head.draw(c), margin, -2*margin, margin, 0))
	})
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

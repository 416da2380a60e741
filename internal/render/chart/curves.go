package chart

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
)

// Point is one estimate on a curve. A failed one is marked with a cross, and is not joined to the rest.
type Point struct {
	X      float64
	Y      stats.Interval
	Failed bool
}

// Stroke is how a curve is drawn.
type Stroke uint8

// The strokes.
const (
	Banded  Stroke = iota // a line through glyphs, over a band for the intervals
	Scatter               // glyphs with bars, and no line
	Trace                 // a thin line with a glyph at its end, for one of many
	Guide                 // a dotted line, for what is fitted and not measured
)

// Curve is a series of points, by rising X.
type Curve struct {
	Style  Style
	Stroke Stroke
	Points []Point
}

// Panel is one plot of a figure.
type Panel struct {
	Title  string
	X, Y   Axis
	Curves []Curve
}

// Series is an entry of the legend.
type Series struct {
	Label  string
	Style  Style
	Stroke Stroke
}

// Figure is a grid of panels with one legend.
type Figure struct {
	Title  string
	Legend []Series
	Panels []Panel
}

const (
	figureWidth  = 9 * vg.Inch
	panelHeight  = 2.4 * vg.Inch
	panelColumns = 2
	margin       = vg.Length(10)
	lineHeight   = vg.Length(14)
)

// Page lays the figure out. It must have a panel.
func (f Figure) Page() Page {
	columns := min(panelColumns, len(f.Panels))
	rows := (len(f.Panels) + columns - 1) / columns
	head, height := newHeading(f.Title, f.legend()), vg.Length(rows)*panelHeight
	if rows == 1 {
		height *= 1.25
	}
	return Page{figureWidth, head.height + height, func(c draw.Canvas) {
		plots := make([][]*plot.Plot, rows)
		for i := range plots {
			plots[i] = make([]*plot.Plot, columns)
		}
		for i, panel := range f.Panels {
			plots[i/columns][i%columns] = panel.plot()
		}
		tiles := draw.Tiles{Rows: rows, Cols: columns, PadX: 2 * margin, PadY: margin, PadLeft: margin, PadRight: margin, PadBottom: margin}
		canvases := plot.Align(plots, tiles, head.draw(c))
		for i, panel := range f.Panels {
			p, tile := plots[i/columns][i%columns], canvases[i/columns][i%columns]
			p.Draw(tile)
			// The plot only keeps room for this label: on a log axis, it would shrink the panel to place it.
			label := textStyle(9)
			label.Rotation, label.XAlign, label.YAlign = math.Pi/2, draw.XCenter, draw.YTop
			tile.FillText(label, vg.Point{X: tile.Min.X - 2, Y: tile.Center().Y + margin}, panel.Y.Label)
		}
	}}
}

func (f Figure) legend() (entries []legendEntry) {
	for _, s := range f.Legend {
		entries = append(entries, legendEntry{s.Label, func(c draw.Canvas, from, to vg.Point) {
			if s.Stroke != Scatter {
				c.StrokeLine2(s.Stroke.line(s.Style), from.X, from.Y, to.X, to.Y)
			}
			if s.Stroke != Guide {
				c.DrawGlyph(s.Style.glyph(), from.Add(to).Scale(0.5))
			}
		}})
	}
	if slices.ContainsFunc(f.Panels, func(p Panel) bool { return slices.ContainsFunc(p.Curves, Curve.anyFailed) }) {
		entries = append(entries, legendEntry{"failed, or over its limit", func(c draw.Canvas, from, to vg.Point) {
			drawCross(c, Style{Colour: Black}, from.Add(to).Scale(0.5))
		}})
	}
	return entries
}

func (cv Curve) anyFailed() bool {
	return slices.ContainsFunc(cv.Points, func(p Point) bool { return p.Failed })
}

func (panel Panel) plot() *plot.Plot {
	p := newPlot(panel.Title, panel.X.Label, " ")
	p.Title.TextStyle.Font = sans(9)
	p.Add(layers(panel.Curves))
	xs, ys := emptySpan(), emptySpan()
	// A cost axis that does not start at 0 exaggerates every difference.
	ys.cover(panel.Y, 0)
	for _, cv := range panel.Curves {
		for _, point := range cv.Points {
			xs.cover(panel.X, point.X)
			if !point.Failed {
				ys.cover(panel.Y, point.Y.Value)
				// With two forks an interval can be many times the value, and would flatten every curve.
				ys.cover(panel.Y, min(point.Y.Hi, point.Y.Value+math.Abs(point.Y.Value)/2))
			}
		}
	}
	panel.X.apply(&p.X, xs, 0.04)
	spare := 0.06
	if slices.ContainsFunc(panel.Curves, Curve.anyFailed) {
		spare = 0.16 // for a row of crosses
	}
	panel.Y.apply(&p.Y, ys, spare)
	if !panel.Y.Log && ys.least == 0 {
		p.Y.Min, p.Y.Tick.Marker = 0, linearTicks(0, p.Y.Max)
	}
	return p
}

func (s Stroke) line(style Style) draw.LineStyle {
	line := style.line()
	switch s {
	case Trace:
		line.Width = vg.Points(0.6)
	case Guide:
		line.Width, line.Dashes = vg.Points(0.8), []vg.Length{vg.Points(1), vg.Points(2)}
	}
	return line
}

func drawCross(c draw.Canvas, s Style, at vg.Point) {
	const arm = 3
	line := draw.LineStyle{Color: s.Colour, Width: vg.Points(1.3)}
	c.StrokeLine2(line, at.X-arm, at.Y-arm, at.X+arm, at.Y+arm)
	c.StrokeLine2(line, at.X-arm, at.Y+arm, at.X+arm, at.Y-arm)
}

// layers draws all the bands, then the lines, then the glyphs, so that no series hides another.
type layers []Curve

// placed is a point on the canvas, with the ends of its interval.
type placed struct {
	at, lo, hi vg.Point
	bounded    bool
}

func (l layers) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	clamped := func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(min(max(y, p.Y.Min), p.Y.Max))} }
	stretches := make([][][]placed, len(l))
	for i, cv := range l {
		var stretch []placed
		for j, point := range cv.Points {
			if !point.Failed && point.Y.Known() {
				stretch = append(stretch, placed{clamped(point.X, point.Y.Value), clamped(point.X, point.Y.Lo), clamped(point.X, point.Y.Hi), point.Y.Bounded()})
			}
			if (point.Failed || cv.Stroke == Scatter || j == len(cv.Points)-1) && len(stretch) > 0 {
				drawIntervals(c, cv.Style, stretch)
				stretches[i], stretch = append(stretches[i], stretch), nil
			}
		}
	}
	for i, cv := range l {
		for _, stretch := range stretches[i] {
			if len(stretch) > 1 {
				c.StrokeLines(cv.Stroke.line(cv.Style), lists.Map(stretch, func(p placed) vg.Point { return p.at }))
			}
		}
	}
	// Failures with no figure on the axis stand in a row along the top.
	failures := map[float64][]Style{}
	for i, cv := range l {
		points := slices.Concat(stretches[i]...)
		for j, point := range points {
			if cv.Stroke == Banded || cv.Stroke == Scatter || cv.Stroke == Trace && j == len(points)-1 {
				c.DrawGlyphNoClip(cv.Style.glyph(), point.at)
			}
		}
		for _, point := range cv.Points {
			if point.Failed && point.Y.Value >= p.Y.Min && point.Y.Value <= p.Y.Max {
				drawCross(c, cv.Style, clamped(point.X, point.Y.Value))
			} else if point.Failed {
				failures[point.X] = append(failures[point.X], cv.Style)
			}
		}
	}
	for _, x := range slices.Sorted(maps.Keys(failures)) {
		const pitch = 8
		first := max(c.Min.X, toX(x)-pitch*vg.Length(len(failures[x])-1)/2)
		for i, style := range failures[x] {
			drawCross(c, style, vg.Point{X: first + pitch*vg.Length(i), Y: c.Max.Y - pitch/2})
		}
	}
}

// drawIntervals draws a band between neighbours that have intervals, and a bar for a point that has no such neighbour.
func drawIntervals(c draw.Canvas, style Style, stretch []placed) {
	const capWidth, opacity = 2.5, 0.16
	for len(stretch) > 0 {
		end := slices.IndexFunc(stretch, func(p placed) bool { return !p.bounded })
		if end < 0 {
			end = len(stretch)
		}
		if end == 1 {
			lo, hi := stretch[0].lo, stretch[0].hi
			c.StrokeLines(draw.LineStyle{Color: style.Colour, Width: vg.Points(0.8)}, []vg.Point{lo, hi},
				[]vg.Point{{X: lo.X - capWidth, Y: lo.Y}, {X: lo.X + capWidth, Y: lo.Y}},
				[]vg.Point{{X: hi.X - capWidth, Y: hi.Y}, {X: hi.X + capWidth, Y: hi.Y}})
		} else if end > 1 {
			outline := make([]vg.Point, 2*end)
			for i, point := range stretch[:end] {
				outline[i], outline[len(outline)-1-i] = point.lo, point.hi
			}
			c.FillPolygon(faded(style.Colour, opacity), outline)
		}
		stretch = stretch[max(end, 1):]
	}
}

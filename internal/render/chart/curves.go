package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gcbench/gcbench/internal/analyze/stats"
)

// Point is one estimate on a curve. A failed one is marked with a cross, and is not joined to the rest.
type Point struct {
	X      float64
	Y      stats.Interval
	Failed bool
	// An Extrapolated point has an asterisk, and a Chosen one a ring.
	Extrapolated, Chosen bool
	Label                string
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
	// Width is PageWidth if it is 0.
	Width vg.Length
	// Compact is for panels that all plot the same: it sets more of them in a row, and labels each row once.
	Compact bool
}

// A Length is in points.
type Length = vg.Length

// Widths of figures.
const (
	// PageWidth is that of the text on a letter page with margins of an inch.
	PageWidth = 6.5 * vg.Inch
	Inch      = vg.Inch
)

const (
	margin     = vg.Length(4)
	lineHeight = vg.Length(11)
	// axisRoom is about what an axis takes of a panel, with its labels.
	axisRoom = vg.Length(34)
)

// Page lays the figure out. It must have a panel.
func (f Figure) Page() Page {
	const leastWidth, leastHeight, mostHeight = 1.6 * vg.Inch, 1.45 * vg.Inch, 2.3 * vg.Inch
	width, columns := cmp.Or(f.Width, PageWidth), 2
	if f.Compact {
		columns = max(1, int(width/leastWidth))
	}
	rows := (len(f.Panels) + columns - 1) / columns
	columns = (len(f.Panels) + rows - 1) / rows
	size := vg.Point{X: width / vg.Length(columns)}
	size.Y = min(max(0.6*size.X, leastHeight), mostHeight)
	data := size.Sub(vg.Point{X: axisRoom, Y: axisRoom})
	f.Panels = slices.Clone(f.Panels)
	var extra vg.Length
	for i := range f.Panels {
		panel := &f.Panels[i]
		panel.Title, panel.X.Label, panel.Y.Label = wrapped(panel.Title, data.X), wrapped(panel.X.Label, data.X+margin), wrapped(panel.Y.Label, size.Y-2*margin)
		extra = max(extra, panel.X.slantRoom(data.X)+lineHeight*vg.Length(strings.Count(panel.Title+panel.X.Label, "\n")))
	}
	head := newHeading(f.Title, f.legend(), width)
	return Page{width, head.height + vg.Length(rows)*(size.Y+extra), func(c draw.Canvas) {
		plots := make([][]*plot.Plot, rows)
		for i := range plots {
			plots[i] = make([]*plot.Plot, columns)
		}
		labelled := func(i int) bool { return !f.Compact || i%columns == 0 }
		for i, panel := range f.Panels {
			plots[i/columns][i%columns] = panel.plot(data, labelled(i))
		}
		tiles := draw.Tiles{Rows: rows, Cols: columns, PadX: 2 * margin, PadY: margin, PadLeft: margin / 2, PadRight: margin, PadTop: margin, PadBottom: margin / 2}
		canvases := plot.Align(plots, tiles, head.draw(c))
		for i, panel := range f.Panels {
			p, tile := plots[i/columns][i%columns], canvases[i/columns][i%columns]
			p.Draw(tile)
			if labelled(i) {
				// The plot only keeps room for this label: on a log axis, it would shrink the panel to place it.
				label := textStyle(smallType)
				label.Rotation, label.XAlign, label.YAlign = math.Pi/2, draw.XCenter, draw.YTop
				tile.FillText(label, vg.Point{X: tile.Min.X - 1, Y: tile.Center().Y + margin + extra/2}, panel.Y.Label)
			}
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
	for _, mark := range []struct {
		label string
		is    func(Point) bool
		draw  func(draw.Canvas, Style, vg.Point)
	}{
		{"failed", func(p Point) bool { return p.Failed }, drawCross},
		{"extrapolated", func(p Point) bool { return p.Extrapolated }, drawAsterisk},
		{"the heap to choose", func(p Point) bool { return p.Chosen }, drawRing},
	} {
		if slices.ContainsFunc(f.Panels, func(p Panel) bool {
			return slices.ContainsFunc(p.Curves, func(cv Curve) bool { return slices.ContainsFunc(cv.Points, mark.is) })
		}) {
			entries = append(entries, legendEntry{mark.label, func(c draw.Canvas, _, to vg.Point) { mark.draw(c, Style{Colour: Black}, to.Sub(vg.Point{X: margin})) }})
		}
	}
	return entries
}

func (cv Curve) anyFailed() bool {
	return slices.ContainsFunc(cv.Points, func(p Point) bool { return p.Failed })
}

func (panel Panel) plot(size vg.Point, labelled bool) *plot.Plot {
	p := newPlot(panel.Title, panel.X.Label, "")
	if labelled {
		p.Y.Label.Text = " " + strings.Repeat("\n ", strings.Count(panel.Y.Label, "\n"))
	}
	p.Add(layers(panel.Curves))
	xs, ys := emptySpan(), emptySpan()
	// A cost axis that does not start at 0 exaggerates every difference.
	if panel.Y.Relative {
		ys.cover(panel.Y, 1)
	} else {
		ys.cover(panel.Y, 0)
	}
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
	panel.X.apply(&p.X, xs, 0.06, size.X)
	spare := 0.1
	if slices.ContainsFunc(panel.Curves, Curve.anyFailed) {
		spare = 0.2 // for a row of crosses
	}
	panel.Y.apply(&p.Y, ys, spare, size.Y)
	if !panel.Y.Log && ys.least == 0 {
		p.Y.Min, p.Y.Tick.Marker = 0, linearTicks(0, p.Y.Max, size.Y)
	}
	return p
}

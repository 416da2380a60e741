package chart

import (
	"cmp"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gcbench/gcbench/internal/stats"
)

// Point is one estimate on a curve. A failed one is marked with a cross, and is not joined to the rest.
type Point struct {
	X      float64
	Y      stats.Interval
	Failed bool
}

// Panel is one plot of a figure, with a curve for each of the figure's series.
type Panel struct {
	YLabel string
	Curves [][]Point
}

// Series is an entry of the legend.
type Series struct {
	Label string
	Style Style
}

// Figure is a grid of panels with one x axis and one legend.
type Figure struct {
	Title, XLabel string
	XTicks        []plot.Tick
	LogX          bool
	Series        []Series
	Panels        []Panel
}

const (
	figureWidth  = 9 * vg.Inch
	panelHeight  = 2.6 * vg.Inch
	panelColumns = 2
	margin       = vg.Length(10)
	lineHeight   = vg.Length(14)
)

// WriteSVG draws the figure.
func (f Figure) WriteSVG(w io.Writer) error {
	rows := (len(f.Panels) + panelColumns - 1) / panelColumns
	plots := make([][]*plot.Plot, rows)
	for i := range plots {
		plots[i] = make([]*plot.Plot, panelColumns)
	}
	for i, panel := range f.Panels {
		plots[i/panelColumns][i%panelColumns] = f.plot(panel)
	}
	var entries []legendEntry
	for _, s := range f.Series {
		entries = append(entries, legendEntry{s.Label, func(c draw.Canvas, from, to vg.Point) {
			c.StrokeLine2(s.Style.line(), from.X, from.Y, to.X, to.Y)
			c.DrawGlyph(s.Style.glyph(), from.Add(to).Scale(0.5))
		}})
	}
	if f.anyFailed() {
		entries = append(entries, legendEntry{"failed, or over its limit", func(c draw.Canvas, from, to vg.Point) {
			c.DrawGlyph(cross(Style{Colour: Black}), from.Add(to).Scale(0.5))
		}})
	}
	head := newHeading(f.Title, entries)
	return writeSVG(w, figureWidth, head.height+vg.Length(rows)*panelHeight, func(c draw.Canvas) {
		tiles := draw.Tiles{Rows: rows, Cols: panelColumns, PadX: 2 * margin, PadY: margin, PadLeft: margin, PadRight: margin, PadBottom: margin}
		canvases := plot.Align(plots, tiles, head.draw(c))
		for i := range f.Panels {
			plots[i/panelColumns][i%panelColumns].Draw(canvases[i/panelColumns][i%panelColumns])
		}
	})
}

func (f Figure) anyFailed() bool {
	return slices.ContainsFunc(slices.Concat(f.Panels[0].Curves...), func(p Point) bool { return p.Failed })
}

func (f Figure) plot(panel Panel) *plot.Plot {
	p := New("", f.XLabel, panel.YLabel)
	top := 0.0
	for i, points := range panel.Curves {
		p.Add(curve{points, f.Series[i].Style, i})
		for _, point := range points {
			if point.Y.Known() {
				top = max(top, point.Y.Value)
			}
			if point.Y.Bounded() {
				// With two forks an interval can be many times the value, and would flatten every curve.
				top = max(top, min(point.Y.Hi, 1.5*point.Y.Value))
			}
		}
	}
	// A cost axis that does not start at 0 exaggerates every difference.
	p.Y.Min, p.Y.Max = 0, cmp.Or(1.1*top, 1)
	first, last := f.XTicks[0].Value, f.XTicks[len(f.XTicks)-1].Value
	p.X.Tick.Marker, p.X.Min, p.X.Max = plot.ConstantTicks(f.XTicks), first-0.5, last+0.5
	if f.LogX {
		pad := max(1.05, math.Pow(last/first, 0.04))
		p.X.Scale, p.X.Min, p.X.Max = plot.LogScale{}, first/pad, last*pad
	}
	return p
}

// curve draws one series, with a bar for each interval.
type curve struct {
	points []Point
	style  Style
	index  int
}

func cross(s Style) draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.Colour, Radius: vg.Points(4), Shape: draw.CrossGlyph{}}
}

func (cv curve) Plot(c draw.Canvas, p *plot.Plot) {
	const capWidth = vg.Length(2.5)
	toX, toY := p.Transforms(&c)
	bar := draw.LineStyle{Color: cv.style.Colour, Width: vg.Points(0.8)}
	lines := [][]vg.Point{nil}
	for _, point := range cv.points {
		at := vg.Point{X: toX(point.X), Y: c.Max.Y - 4 - vg.Length(cv.index)*7}
		if point.Y.Known() {
			at.Y = toY(point.Y.Value)
		}
		if point.Y.Bounded() {
			lo, hi := toY(point.Y.Lo), toY(point.Y.Hi)
			c.StrokeLines(bar, c.ClipLinesY(
				[]vg.Point{{X: at.X, Y: lo}, {X: at.X, Y: hi}},
				[]vg.Point{{X: at.X - capWidth, Y: lo}, {X: at.X + capWidth, Y: lo}},
				[]vg.Point{{X: at.X - capWidth, Y: hi}, {X: at.X + capWidth, Y: hi}})...)
		}
		switch {
		case point.Failed:
			c.DrawGlyph(cross(cv.style), at)
			lines = append(lines, nil)
		case point.Y.Known():
			c.DrawGlyph(cv.style.glyph(), at)
			lines[len(lines)-1] = append(lines[len(lines)-1], at)
		}
	}
	c.StrokeLines(cv.style.line(), lines...)
}

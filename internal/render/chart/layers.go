package chart

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gcbench/gcbench/internal/base/lists"
)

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
	// cutLo and cutHi say that the interval goes on past the plot's edge.
	cutLo, cutHi bool
}

func (l layers) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	clamped := func(x, y float64) vg.Point { return vg.Point{X: toX(x), Y: toY(min(max(y, p.Y.Min), p.Y.Max))} }
	stretches := make([][][]placed, len(l))
	for i, cv := range l {
		var stretch []placed
		for j, point := range cv.Points {
			// A logarithmic axis has no place for 0.
			if y := point.Y; !point.Failed && y.Value >= p.Y.Min {
				stretch = append(stretch, placed{clamped(point.X, y.Value), clamped(point.X, y.Lo), clamped(point.X, y.Hi), y.Bounded(), y.Lo < p.Y.Min, y.Hi > p.Y.Max})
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
	// The first series is most often the measured one, and so goes on top.
	for i, cv := range slices.Backward(l) {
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
	l.annotate(c, clamped)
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
			// An end that is cut off is an arrow, and not a cap.
			tip := func(at vg.Point, isCut bool, back vg.Length) []vg.Point {
				if !isCut {
					back = 0
				}
				return []vg.Point{{X: at.X - capWidth, Y: at.Y + back}, at, {X: at.X + capWidth, Y: at.Y + back}}
			}
			c.StrokeLines(draw.LineStyle{Color: style.Colour, Width: vg.Points(0.8)}, []vg.Point{lo, hi}, tip(lo, stretch[0].cutLo, capWidth), tip(hi, stretch[0].cutHi, -capWidth))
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

func drawAsterisk(c draw.Canvas, s Style, at vg.Point) {
	const arms, length = 3, 2
	for arm := range arms {
		sin, cos := math.Sincos(math.Pi * (0.5 + float64(arm)/arms))
		reach := vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(length)
		c.StrokeLines(draw.LineStyle{Color: s.Colour, Width: vg.Points(0.6)}, []vg.Point{at.Sub(reach), at.Add(reach)})
	}
}

func drawRing(c draw.Canvas, _ Style, at vg.Point) {
	const corners, radius = 24, 5.5
	c.StrokeLines(draw.LineStyle{Color: Black, Width: vg.Points(0.9)}, polygon{corners: corners, size: 1}.outline(at, radius))
}

// annotate draws the points' marks, and those labels that run into no other.
func (l layers) annotate(c draw.Canvas, place func(x, y float64) vg.Point) {
	const clearance = 6
	label := textStyle(smallType)
	var taken []vg.Rectangle
	for _, cv := range l {
		points := lists.Filter(cv.Points, func(p Point) bool { return !p.Failed && p.Y.Known() })
		for _, point := range slices.Concat(lists.Filter(points, func(p Point) bool { return p.Chosen }), lists.Filter(points, func(p Point) bool { return !p.Chosen })) {
			at := place(point.X, point.Y.Value)
			if point.Extrapolated {
				drawAsterisk(c, Style{Colour: Black}, at.Add(vg.Point{X: 4, Y: 4}))
			}
			if point.Chosen {
				drawRing(c, cv.Style, at)
			}
			// Cost falls as memory grows, so there is room below the curve.
			width := label.Width(point.Label)
			corner := vg.Point{X: min(max(at.X-width/2, c.Min.X+1), c.Max.X-width-margin), Y: max(c.Min.Y, at.Y-clearance-smallType)}
			box := vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: width + margin, Y: smallType})}
			if point.Label != "" && !slices.ContainsFunc(taken, func(other vg.Rectangle) bool {
				return box.Min.X < other.Max.X && other.Min.X < box.Max.X && box.Min.Y < other.Max.Y && other.Min.Y < box.Max.Y
			}) {
				c.FillText(label, corner, point.Label)
				taken = append(taken, box)
			}
		}
	}
}

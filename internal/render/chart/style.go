// Package chart draws gcbench's plots, all in one style. It knows nothing of cells or metrics.
package chart

import (
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func rgb(hex uint32) color.Color {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

// Okabe and Ito's colours, which the colour-blind can tell apart, less the yellow that white swallows.
var (
	Blue       = rgb(0x0072b2)
	Vermilion  = rgb(0xd55e00)
	Green      = rgb(0x009e73)
	Purple     = rgb(0xcc79a7)
	Orange     = rgb(0xe69f00)
	SkyBlue    = rgb(0x56b4e9)
	Black      = rgb(0x000000)
	gridColour = rgb(0xe4e4e4)
)

// Style tells one series from the others, by its glyph as well as its colour, so that it reads in grey.
type Style struct {
	Colour color.Color
	Glyph  draw.GlyphDrawer
	Dashed bool
}

// StyleOf returns the style of the nth series, whose variants differ only in
// their glyph. A dashed one has hollow glyphs.
func StyleOf(n, variant int, dashed bool) Style {
	colours := []color.Color{Blue, Vermilion, Green, Purple, Orange, SkyBlue, Black}
	// Six shapes and seven colours give 42 series before a pair repeats.
	shapes := []polygon{
		{corners: 16, size: 1}, {corners: 4, turn: 0.125, size: 1.3}, {corners: 3, turn: 0.25, size: 1.4},
		{corners: 4, size: 1.35}, {corners: 3, turn: 0.75, size: 1.4}, {corners: 3, size: 1.4},
	}
	shape := shapes[(n+variant)%len(shapes)]
	shape.hollow = dashed
	return Style{colours[n%len(colours)], shape, dashed}
}

// polygon is a regular one, with its first corner that part of a turn from the right.
type polygon struct {
	corners    int
	turn, size float64
	hollow     bool
}

func (g polygon) outline(at vg.Point, radius vg.Length) (outline []vg.Point) {
	for i := range g.corners + 1 {
		sin, cos := math.Sincos(2 * math.Pi * (g.turn + float64(i)/float64(g.corners)))
		outline = append(outline, at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radius*vg.Length(g.size))))
	}
	return outline
}

func (g polygon) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	outline := g.outline(at, style.Radius)
	if !g.hollow {
		c.FillPolygon(style.Color, outline)
		return
	}
	c.FillPolygon(color.White, outline)
	c.StrokeLines(draw.LineStyle{Color: style.Color, Width: vg.Points(0.9)}, outline)
}

// faded returns the colour with that opacity, from 0 to 1.
func faded(c color.Color, opacity float64) color.Color {
	plain, _ := color.NRGBAModel.Convert(c).(color.NRGBA) // the model returns nothing else
	plain.A = uint8(255 * opacity)
	return plain
}

func (s Style) line() draw.LineStyle {
	line := draw.LineStyle{Color: s.Colour, Width: vg.Points(1.2)}
	if s.Dashed {
		line.Dashes = []vg.Length{vg.Points(4), vg.Points(2.5)}
	}
	return line
}

func (s Style) glyph() draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.Colour, Radius: vg.Points(2.2), Shape: s.Glyph}
}

// smallType is in points. It is the least that publishers take.
const smallType = 8

func sans(points float64) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Points(points)}
}

func textStyle(points float64) text.Style {
	return text.Style{Color: Black, Font: sans(points), Handler: plot.DefaultTextHandler}
}

// newPlot returns an empty plot with a grid.
func newPlot(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, xLabel, yLabel
	p.Title.TextStyle.Font, p.Legend.TextStyle.Font = sans(smallType), sans(smallType)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans(smallType), sans(smallType)
		axis.Tick.Length, axis.Padding = 3, 1
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = gridColour, gridColour
	p.Add(grid)
	return p
}

// wrapped breaks text between words, so that its lines are no wider than that if they can be.
func wrapped(text string, width vg.Length) string {
	style := textStyle(smallType)
	if style.Width(text) <= width {
		return text
	}
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && style.Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// Package chart draws gcbench's plots, all in one style. It knows nothing of cells or metrics.
package chart

import (
	"image/color"
	"io"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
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

// Style tells one series from the others, by its glyph as well as its colour.
type Style struct {
	Colour color.Color
	Glyph  draw.GlyphDrawer
	Dashed bool
}

// StyleOf returns the style of the nth series. A dashed one also has hollow glyphs.
func StyleOf(n int, dashed bool) Style {
	colours := []color.Color{Blue, Vermilion, Green, Purple, Orange, SkyBlue, Black}
	glyphs := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}
	if dashed {
		glyphs = []draw.GlyphDrawer{draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}}
	}
	return Style{colours[n%len(colours)], glyphs[n%len(glyphs)], dashed}
}

func (s Style) line() draw.LineStyle {
	line := draw.LineStyle{Color: s.Colour, Width: vg.Points(1.2)}
	if s.Dashed {
		line.Dashes = []vg.Length{vg.Points(4), vg.Points(2.5)}
	}
	return line
}

func (s Style) glyph() draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.Colour, Radius: vg.Points(2.6), Shape: s.Glyph}
}

func sans(points float64) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Points(points)}
}

func textStyle(points float64) text.Style {
	return text.Style{Color: Black, Font: sans(points), Handler: plot.DefaultTextHandler}
}

// New returns an empty plot with a grid.
func New(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, xLabel, yLabel
	p.Title.TextStyle.Font, p.Legend.TextStyle.Font = sans(11), sans(9)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = sans(9), sans(8)
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = gridColour, gridColour
	p.Add(grid)
	return p
}

// writeSVG draws on a white page of that size.
func writeSVG(w io.Writer, width, height vg.Length, paint func(c draw.Canvas)) error {
	page := vgsvg.New(width, height)
	c := draw.New(page)
	c.SetColor(color.White)
	c.Fill(c.Path())
	paint(c)
	_, err := page.WriteTo(w)
	return err
}

package chart

import (
	"image/color"
	"io"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/gcbench/gcbench/internal/base/escape"
)

// Page is a figure that is ready to write.
type Page struct {
	width, height vg.Length
	paint         func(c draw.Canvas)
}

// WriteSVG writes the page as SVG.
func (p Page) WriteSVG(w io.Writer) error { return p.write(w, svgCanvas{vgsvg.New(p.width, p.height)}) }

// WritePDF writes the page as PDF.
func (p Page) WritePDF(w io.Writer) error { return p.write(w, pdfCanvas{vgpdf.New(p.width, p.height)}) }

func (p Page) write(w io.Writer, canvas vg.CanvasWriterTo) error {
	c := draw.New(canvas)
	c.SetColor(color.White)
	c.Fill(c.Path())
	p.paint(c)
	_, err := canvas.WriteTo(w)
	return err
}

// svgCanvas keeps out the control characters, which XML forbids.
type svgCanvas struct{ *vgsvg.Canvas }

func (c svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.Canvas.FillString(face, at, escape.Terminal(text))
}

// pdfCanvas draws text as outlines. vgpdf's own text garbles all but ASCII, and embeds the whole font in every file.
type pdfCanvas struct{ *vgpdf.Canvas }

// SetColor undoes the premultiplied alpha that vgpdf would take for a darker colour.
func (c pdfCanvas) SetColor(colour color.Color) {
	if colour != nil {
		plain, _ := color.NRGBAModel.Convert(colour).(color.NRGBA) // the model returns nothing else
		colour = color.RGBA(plain)
	}
	c.Canvas.SetColor(colour)
}

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	var buffer sfnt.Buffer
	var path vg.Path
	em := fixed.I(int(face.Face.UnitsPerEm()))
	scale := face.Font.Size / vg.Length(em)
	place := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + vg.Length(p.X)*scale, Y: at.Y - vg.Length(p.Y)*scale}
	}
	for _, r := range text {
		// A character that the font lacks is glyph 0, a box. One that fails to load is left blank.
		glyph, _ := face.Face.GlyphIndex(&buffer, r)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		var pen vg.Point
		for _, s := range segments {
			from, first, second := pen, place(s.Args[0]), place(s.Args[1])
			pen = first
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(pen)
			case sfnt.SegmentOpLineTo:
				path.Line(pen)
			case sfnt.SegmentOpQuadTo:
				pen = second
				path.CubeTo(from.Add(first.Sub(from).Scale(2.0/3)), pen.Add(first.Sub(pen).Scale(2.0/3)), pen)
			case sfnt.SegmentOpCubeTo:
				pen = place(s.Args[2])
				path.CubeTo(first, second, pen)
			}
		}
		at.X += face.Width(string(r))
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}

// legendEntry is a label, and how to draw its sample between two points.
type legendEntry struct {
	label  string
	sample func(c draw.Canvas, from, to vg.Point)
}

// heading is a figure's title and legend, above its panels so that it hides no data.
type heading struct {
	title   string
	entries []legendEntry
	// places are measured from the top left corner.
	places []vg.Point
	height vg.Length
}

const sampleWidth = vg.Length(24)

func newHeading(title string, entries []legendEntry) heading {
	h := heading{title: title, entries: entries}
	at := vg.Point{X: margin, Y: margin + 2*lineHeight}
	for _, e := range entries {
		width := sampleWidth + textStyle(9).Width(e.label) + 2*margin
		if at.X > margin && at.X+width > figureWidth {
			at = vg.Point{X: margin, Y: at.Y + lineHeight}
		}
		h.places = append(h.places, at)
		at.X += width
	}
	h.height = at.Y + lineHeight
	return h
}

// draw returns the canvas that is left below the heading.
func (h heading) draw(c draw.Canvas) draw.Canvas {
	c.FillText(textStyle(12), vg.Point{X: c.Min.X + margin, Y: c.Max.Y - margin - lineHeight}, h.title)
	label := textStyle(9)
	label.YAlign = draw.YCenter
	for i, e := range h.entries {
		from := vg.Point{X: c.Min.X + h.places[i].X, Y: c.Max.Y - h.places[i].Y}
		to := from.Add(vg.Point{X: sampleWidth})
		e.sample(c, from, to)
		c.FillText(label, to.Add(vg.Point{X: 4}), e.label)
	}
	return draw.Crop(c, 0, 0, 0, -h.height)
}

package chart

import (
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/gcbench/gcbench/internal/base/escape"
)

// Page is a figure that is ready to write.
type Page struct {
	width, height vg.Length
	paint         func(c draw.Canvas)
}

// WriteSVG writes the page as SVG.
func (p Page) WriteSVG(w io.Writer) error {
	var svg strings.Builder
	if err := p.write(&svg, svgCanvas{vgsvg.New(p.width, p.height)}); err != nil {
		return err
	}
	// These have the same widths, so the layout holds where the font is not installed.
	_, err := io.WriteString(w, strings.ReplaceAll(svg.String(), `"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`))
	return err
}

// WritePDF writes the page as PDF.
func (p Page) WritePDF(w io.Writer) error { return p.write(w, newPDFCanvas(p.width, p.height)) }

// WriteSVGWithFont writes SVG that looks the same where its font is not installed, and is half a megabyte larger.
func (p Page) WriteSVGWithFont(w io.Writer) error {
	return p.write(w, svgCanvas{vgsvg.NewWith(vgsvg.UseWH(p.width, p.height), vgsvg.EmbedFonts(true))})
}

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

// legendEntry is a label, and how to draw its sample between two points.
type legendEntry struct {
	label  string
	sample func(c draw.Canvas, from, to vg.Point)
}

// heading is a figure's legend and any title, above its panels so that it hides no data.
type heading struct {
	title   string
	entries []legendEntry
	// places are measured from the top left corner.
	places []vg.Point
	height vg.Length
}

const sampleWidth = vg.Length(18)

func newHeading(title string, entries []legendEntry, pageWidth vg.Length) heading {
	const gap = 14
	h := heading{title: title, entries: entries}
	if title != "" {
		h.height = lineHeight + margin
	}
	at := vg.Point{X: margin, Y: h.height + lineHeight/2 + 1}
	for i := range entries {
		label := wrapped(entries[i].label, pageWidth-sampleWidth-gap)
		width, further := sampleWidth+textStyle(smallType).Width(label)+gap, lineHeight*vg.Length(strings.Count(label, "\n"))
		if at.X > margin && (at.X+width-gap/2 > pageWidth || further > 0) {
			at = vg.Point{X: margin, Y: h.height + lineHeight/2}
		}
		entries[i].label, h.places, h.height = label, append(h.places, at.Add(vg.Point{Y: further / 2})), max(h.height, at.Y+lineHeight/2+further)
		at.X += width
	}
	return h
}

// draw returns the canvas that is left below the heading.
func (h heading) draw(c draw.Canvas) draw.Canvas {
	c.FillText(textStyle(10), vg.Point{X: c.Min.X + margin, Y: c.Max.Y - lineHeight}, h.title)
	label := textStyle(smallType)
	label.YAlign = draw.YCenter
	for i, e := range h.entries {
		from := vg.Point{X: c.Min.X + h.places[i].X, Y: c.Max.Y - h.places[i].Y}
		to := from.Add(vg.Point{X: sampleWidth})
		e.sample(c, from, to)
		c.FillText(label, to.Add(vg.Point{X: 3}), e.label)
	}
	return draw.Crop(c, 0, 0, 0, -h.height)
}

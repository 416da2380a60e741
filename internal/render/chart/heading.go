package chart

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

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

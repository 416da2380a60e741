package chart

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"github.com/gcbench/gcbench/internal/base/lists"
)

// pdfCanvas embeds the glyphs that its text uses. gonum's own garbles all but ASCII, and embeds the whole font in every file.
type pdfCanvas struct {
	doc           *fpdf.Fpdf
	width, height vg.Length
	// lineWidths has that of each saved state, and the present one last.
	lineWidths []vg.Length
}

const pdfFont = "LiberationSans"

func newPDFCanvas(width, height vg.Length) *pdfCanvas {
	c := &pdfCanvas{fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}}), width, height, []vg.Length{1}}
	// The library writes into the bytes that it is given, and pages are drawn side by side.
	c.doc.AddUTF8FontFromBytes(pdfFont, "", slices.Clone(liberationsansregular.TTF))
	c.doc.AddPage()
	c.doc.TransformBegin()
	vg.Initialize(c)
	return c
}

// flip turns gonum's y, which rises, into the library's, which falls.
func (c *pdfCanvas) flip(p vg.Point) (x, y float64) { return p.X.Points(), (c.height - p.Y).Points() }

func (c *pdfCanvas) Size() (width, height vg.Length) { return c.width, c.height }

func (c *pdfCanvas) SetLineWidth(width vg.Length) {
	c.lineWidths[len(c.lineWidths)-1] = width
	c.doc.SetLineWidth(width.Points())
}

func (c *pdfCanvas) SetLineDash(dashes []vg.Length, offset vg.Length) {
	c.doc.SetDashPattern(lists.Map(dashes, vg.Length.Points), offset.Points())
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	plain, _ := color.NRGBAModel.Convert(cmp.Or(colour, Black)).(color.NRGBA) // the model returns nothing else
	r, g, b := int(plain.R), int(plain.G), int(plain.B)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(plain.A)/math.MaxUint8, "Normal")
}

// A PDF's own matrix has gonum's axes.
func (c *pdfCanvas) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}

func (c *pdfCanvas) Scale(x, y float64) { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) Push() {
	c.lineWidths = append(c.lineWidths, c.lineWidths[len(c.lineWidths)-1])
	c.doc.TransformBegin()
}

func (c *pdfCanvas) Pop() {
	c.lineWidths = c.lineWidths[:len(c.lineWidths)-1]
	c.doc.TransformEnd()
}

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.lineWidths[len(c.lineWidths)-1] > 0 {
		c.draw(path, "D")
	}
}

func (c *pdfCanvas) Fill(path vg.Path) { c.draw(path, "F") }

// draw takes straight lines, which are all that this package's plots have.
func (c *pdfCanvas) draw(path vg.Path, style string) {
	for _, part := range path {
		switch part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(c.flip(part.Pos))
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.LineTo(c.flip(part.Pos))
		}
	}
	c.doc.DrawPath(style)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	var buffer sfnt.Buffer
	text = strings.Map(func(r rune) rune {
		if glyph, _ := face.Face.GlyphIndex(&buffer, r); glyph == 0 || r > math.MaxUint16 {
			return '□'
		}
		return r
	}, text)
	c.doc.SetFont(pdfFont, "", face.Font.Size.Points())
	x, y := c.flip(at)
	c.doc.Text(x, y, text)
}

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) {
	c.doc.SetErrorf("a plot cannot hold an image")
}

func (c *pdfCanvas) WriteTo(w io.Writer) (int64, error) {
	c.doc.TransformEnd()
	var file bytes.Buffer
	if err := c.doc.Output(&file); err != nil {
		return 0, err
	}
	return file.WriteTo(w)
}

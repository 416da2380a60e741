package table

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gcbench/gcbench/internal/base/escape"
)

// Terminal returns the table as indented lines with aligned columns.
func (t *Table) Terminal() string {
	return align(t.grid(oneLine), func(column int) bool { return t.Columns[column].Figures })
}

// oneLine keeps a user's text from redrawing the screen or starting a line.
func oneLine(text string) string { return strings.ReplaceAll(escape.Terminal(text), "\n", " ") }

// align pads each field by its width on the screen, which for CJK, emoji and combining marks is not its length.
func align(rows [][]string, alignsRight func(column int) bool) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, field := range row {
			// A short row's last field may run on past its column.
			if i < len(row)-1 || alignsRight(i) {
				widths[i] = max(widths[i], uniseg.StringWidth(field))
			}
		}
	}
	var out strings.Builder
	for _, row := range rows {
		for i, field := range row {
			padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(field)))
			if alignsRight(i) {
				row[i] = padding + field
			} else {
				row[i] = field + padding
			}
		}
		out.WriteString(strings.TrimRight("  "+strings.Join(row, "  "), " ") + "\n")
	}
	return out.String()
}

// A Printer writes lines for a terminal, and aligns the rows that stand between two lines. It escapes all text.
type Printer struct {
	w    io.Writer
	rows [][]string
	err  error
}

// NewPrinter returns a Printer, which must be flushed.
func NewPrinter(w io.Writer) *Printer { return &Printer{w: w} }

// Line writes text as a single line.
func (p *Printer) Line(text string) { p.write(oneLine(text) + "\n") }

// Linef writes formatted text, which may hold several lines, and ends the last.
func (p *Printer) Linef(format string, args ...any) {
	p.write(escape.Terminal(fmt.Sprintf(format, args...)) + "\n")
}

// Row adds an indented row.
func (p *Printer) Row(fields ...string) {
	var row []string
	for _, field := range fields {
		row = append(row, oneLine(field))
	}
	p.rows = append(p.rows, row)
}

// Flush writes the last rows, and returns the first error in writing.
func (p *Printer) Flush() error {
	p.write("")
	return p.err
}

func (p *Printer) write(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.w, align(p.rows, func(int) bool { return false })+text)
	}
	p.rows = nil
}

package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// grid returns the header and the rows, with every field passed through safe.
func (t *Table) grid(safe func(string) string) [][]string {
	grid := make([][]string, t.Rows()+1)
	for _, c := range t.Columns {
		grid[0] = append(grid[0], safe(c.Title))
		for row := range t.Rows() {
			grid[row+1] = append(grid[row+1], safe(c.Field(row)))
		}
	}
	return grid
}

// alignments returns each column's alignment, in a format's own words.
func (t *Table) alignments(left, right string) []string {
	return lists.Map(t.Columns, func(c Column) string {
		if c.AlignsRight() {
			return right
		}
		return left
	})
}

// Markdown returns the table in GitHub's Markdown.
func (t *Table) Markdown() string {
	var out strings.Builder
	grid := t.grid(escape.Markdown)
	for i, c := range t.Columns {
		for row := range t.Rows() {
			if c.isBest(row) {
				grid[row+1][i] = "**" + grid[row+1][i] + "**"
			}
		}
	}
	for _, row := range slices.Insert(grid, 1, t.alignments("---", "---:")) {
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return out.String()
}

// WriteCSV writes the table with each limit in a column of its own, so that every figure is a number.
func (t *Table) WriteCSV(w io.Writer) error {
	asNumber := strings.NewReplacer("+", "", "∞", "Inf")
	grid := make([][]string, t.Rows()+1)
	for _, c := range t.Columns {
		title, bounded := escape.CSV(c.Title), slices.ContainsFunc(c.Values, stats.Interval.Bounded)
		grid[0] = append(grid[0], title)
		if bounded {
			grid[0] = append(grid[0], title+" lo", title+" hi")
		}
		for row, text := range c.Texts {
			grid[row+1] = append(grid[row+1], escape.CSV(text))
		}
		for row, value := range c.Values {
			r := round(value, c.Notation)
			grid[row+1] = append(grid[row+1], strings.TrimPrefix(r.value, "+"))
			if bounded {
				grid[row+1] = append(grid[row+1], asNumber.Replace(r.lo), asNumber.Replace(r.hi))
			}
		}
	}
	grid[0] = append(grid[0], "format_version")
	for row := range t.Rows() {
		grid[row+1] = append(grid[row+1], strconv.Itoa(record.FormatVersion))
	}
	return csv.NewWriter(w).WriteAll(grid)
}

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
	p.rows = append(p.rows, lists.Map(fields, oneLine))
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

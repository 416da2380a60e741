package table

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/escape"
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

// Markdown returns the table in GitHub's Markdown.
func (t *Table) Markdown() string {
	var rules []string
	for _, c := range t.Columns {
		if c.AlignsRight() {
			rules = append(rules, "---:")
		} else {
			rules = append(rules, "---")
		}
	}
	var out strings.Builder
	for _, row := range slices.Insert(t.grid(escape.Markdown), 1, rules) {
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return out.String()
}

// WriteCSV writes the table with each limit in a column of its own, so that every figure is a number.
func (t *Table) WriteCSV(w io.Writer) error {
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
				grid[row+1] = append(grid[row+1], strings.TrimPrefix(r.lo, "+"), strings.TrimPrefix(r.hi, "+"))
			}
		}
	}
	grid[0] = append(grid[0], "format_version")
	for row := range t.Rows() {
		grid[row+1] = append(grid[row+1], strconv.Itoa(record.FormatVersion))
	}
	return csv.NewWriter(w).WriteAll(grid)
}

// LaTeX returns a tabular for the booktabs package, holding the rows from first up to end.
func (t *Table) LaTeX(first, end int) string {
	maths := strings.NewReplacer("±", `\pm`, "∞", `\infty`, " [", `\;[`)
	var alignment, header, body strings.Builder
	for i, c := range t.Columns {
		if i > 0 {
			header.WriteString(" & ")
		}
		header.WriteString(escape.LaTeX(c.Title))
		if c.AlignsRight() {
			alignment.WriteByte('r')
		} else {
			alignment.WriteByte('l')
		}
	}
	for row := first; row < end; row++ {
		var fields []string
		for _, c := range t.Columns {
			if field := c.Field(row); c.Numeric() && field != "" {
				fields = append(fields, "$"+maths.Replace(field)+"$")
			} else {
				fields = append(fields, escape.LaTeX(field))
			}
		}
		body.WriteString(strings.Join(fields, " & ") + ` \\` + "\n")
	}
	return `\begin{tabular}{` + alignment.String() + "}\n\\toprule\n" + header.String() + " \\\\\n\\midrule\n" +
		body.String() + "\\bottomrule\n\\end{tabular}\n"
}

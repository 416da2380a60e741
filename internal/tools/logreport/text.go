package logreport

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gcbench/gcbench/internal/base/escape"

	"github.com/gcbench/gcbench/internal/base/textfile"
)

// textWidth is the column at which sentences wrap.
const textWidth = 100

// WriteJSON writes the report as one object.
func (r *Report) WriteJSON(w io.Writer) error {
	return textfile.WriteJSON(w, r)
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", nameFiles(r.Files), r.headline())
	for _, s := range append(r.opening(), r.details()...) {
		fmt.Fprintf(&text, "\n%s\n", s.Title)
		for _, item := range s.Items {
			writeWrapped(&text, "  - ", item)
		}
		writeTable(&text, s.Table)
		for _, note := range s.Notes {
			writeWrapped(&text, "  ", note)
		}
	}
	_, err := io.WriteString(w, escape.Terminal(text.String()))
	return err
}

func writeWrapped(text *strings.Builder, lead, sentence string) {
	text.WriteString(lead)
	used := len(lead)
	for i, word := range strings.Fields(sentence) {
		width := utf8.RuneCountInString(word)
		if i > 0 && used+1+width > textWidth {
			text.WriteString("\n" + strings.Repeat(" ", len(lead)))
			used = len(lead)
		} else if i > 0 {
			text.WriteByte(' ')
			used++
		}
		text.WriteString(word)
		used += width
	}
	text.WriteByte('\n')
}

func writeTable(text *strings.Builder, t table) {
	if len(t.Rows) == 0 {
		return
	}
	lines := [][]string{nil}
	for _, c := range t.Columns {
		lines[0] = append(lines[0], c.Title)
	}
	for _, r := range t.Rows {
		lines = append(lines, append([]string{strings.Repeat("  ", r.Depth) + r.Cells[0]}, r.Cells[1:]...))
	}
	widths := make([]int, len(t.Columns))
	for _, cells := range lines {
		for i, cell := range cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, cells := range lines {
		var line strings.Builder
		for i, cell := range cells {
			width := -widths[i]
			if t.Columns[i].Numeric {
				width = widths[i]
			}
			fmt.Fprintf(&line, "  %*s", width, strings.ReplaceAll(cell, "\n", " "))
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
}

package document

import (
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gcbench/gcbench/internal/base/escape"
)

// TextWidth is the column at which items and notes wrap.
const TextWidth = 100

// WriteText writes the document for a terminal, without its figures.
func (s *Section) WriteText(w io.Writer) error {
	var blocks []string
	s.walk(0, func(s *Section, _ int) {
		lines := append([]string{s.Title}, s.Paragraphs...)
		for _, item := range slices.Concat(s.Alerts, s.Items) {
			lines = append(lines, Wrap("  - ", item)...)
		}
		for _, t := range s.shownTables() {
			lines = append(lines, t.Title, strings.TrimSuffix(t.Terminal(), "\n"), t.Note)
		}
		for _, note := range s.Notes {
			lines = append(lines, Wrap("  ", note)...)
		}
		blocks = append(blocks, strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"))
	})
	_, err := io.WriteString(w, escape.Terminal(strings.Join(blocks, "\n\n"))+"\n")
	return err
}

// Wrap breaks text between words. The first line starts with lead, and the rest are indented as far.
func Wrap(lead, text string) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last >= 0 && uniseg.StringWidth(lines[last]+" "+word) <= TextWidth {
			lines[last] += " " + word
			continue
		}
		lines = append(lines, lead+word)
		lead = strings.Repeat(" ", len(lead))
	}
	return lines
}

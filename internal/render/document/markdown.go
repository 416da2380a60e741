package document

import (
	"fmt"
	"io"
	"net/url"
	"strings"
	"unicode"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// block escapes text that starts a line, where a name such as "1." or "-" would start a list.
func block(text string) string {
	text = escape.Markdown(strings.TrimSpace(text))
	digits := len(text) - len(strings.TrimLeftFunc(text, unicode.IsDigit))
	rest := text[digits:]
	if digits == 0 && strings.IndexAny(rest, "-+=") == 0 || digits > 0 && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
		return text[:digits] + `\` + rest
	}
	return text
}

func (s *Section) writeMarkdown(w io.Writer) error {
	var blocks []string
	add := func(format string, args ...any) { blocks = append(blocks, fmt.Sprintf(format, args...)) }
	s.walk(1, func(s *Section, depth int) {
		add("%s %s", strings.Repeat("#", depth), escape.Markdown(s.Title))
		for _, text := range s.Paragraphs {
			add("%s", block(text))
		}
		for _, text := range s.Alerts {
			add("**Note:** %s", escape.Markdown(text))
		}
		if len(s.Items) > 0 {
			add("- %s", strings.Join(lists.Map(s.Items, block), "\n- "))
		}
		for _, f := range s.Figures {
			add("![%s](%s)", escape.Markdown(f.Title), (&url.URL{Path: f.Path + ".svg"}).EscapedPath())
			if f.Caption != "" {
				add("%s", block(f.Caption))
			}
		}
		for _, t := range s.shownTables() {
			add("%s %s", strings.Repeat("#", depth+1), escape.Markdown(t.Title))
			add("%s", strings.TrimSuffix(t.Markdown(), "\n"))
			if t.Note != "" {
				add("%s", block(t.Note))
			}
		}
		for _, text := range s.Notes {
			add("%s", block(text))
		}
	})
	_, err := io.WriteString(w, strings.Join(blocks, "\n\n")+"\n")
	return err
}

// MarkdownHeader is the first line of a Markdown file that has no title to know it by.
func MarkdownHeader() string {
	return fmt.Sprintf("<!-- Written by gcbench, format version %d. -->\n\n", record.FormatVersion)
}

// MarkdownParagraph escapes text that stands as one.
func MarkdownParagraph(text string) string { return block(text) }

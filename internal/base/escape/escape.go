// Package escape keeps users' text as text in the formats that gcbench writes.
// It imports only the standard library.
package escape

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
)

// formulaLeads make a spreadsheet evaluate a field. The apostrophe is among
// them so that UnCSV can tell a guard from one that the user typed.
const formulaLeads = "=+-@\t\r'"

// CSV guards a text field against being read as a spreadsheet formula.
func CSV(text string) string {
	if text != "" && strings.IndexByte(formulaLeads, text[0]) >= 0 {
		return "'" + text
	}
	return text
}

// UnCSV undoes CSV.
func UnCSV(field string) string {
	if len(field) > 1 && field[0] == '\'' && strings.IndexByte(formulaLeads, field[1]) >= 0 {
		return field[1:]
	}
	return field
}

var markdown = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", `*`, `\*`, `_`, `\_`, `[`, `\[`, `]`, `\]`, `|`, `\|`, `#`, `\#`,
	`~`, `\~`, `$`, `\$`, `<`, `&lt;`, `>`, `&gt;`, `&`, `&amp;`, "\r", " ", "\n", " ",
)

// Markdown makes text safe inside a paragraph, heading or table cell.
func Markdown(text string) string { return markdown.Replace(text) }

// Terminal replaces control characters, which could redraw the screen.
func Terminal(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}

// Shell quotes text as one word of a POSIX shell command.
func Shell(text string) string {
	special := func(r rune) bool { return !isPlain(unicode.ToLower(r)) && !strings.ContainsRune("/.=:,", r) }
	if text != "" && !strings.ContainsFunc(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// FileName turns text into part of a file name that is valid everywhere. Text
// that had to change gets a suffix from its hash, so that names stay distinct.
func FileName(text string) string {
	const maxBytes = 64
	name := strings.Map(func(r rune) rune {
		r = unicode.ToLower(r)
		if isPlain(r) {
			return r
		}
		return '-'
	}, text)
	name = strings.Trim(name[:min(len(name), maxBytes)], "-")
	if name == text && name != "" {
		return name
	}
	sum := sha256.Sum256([]byte(text))
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", name, sum[:3]), "-")
}

func isPlain(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '-' || r == '_'
}

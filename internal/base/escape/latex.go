package escape

import (
	"fmt"
	"strings"
	"unicode"
)

// latinLetters are those beyond ASCII that pdfLaTeX sets in its default font encoding.
const latinLetters = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž"

// LaTeX makes text safe in a paragraph or a table cell, with no package loaded.
// A character that pdfLaTeX would stop at is written as its code point.
func LaTeX(text string) string {
	var out strings.Builder
	previous := ' '
	for _, r := range text {
		switch command := latexCommand(r); {
		case command != "":
			out.WriteString(command)
		case strings.ContainsRune("&%$#_{}", r):
			out.WriteString(`\` + string(r))
		case strings.ContainsRune("[]*", r), r == previous && strings.ContainsRune("-',", r):
			// Bare, these would be an argument of the \\ before them, or a ligature.
			out.WriteString("{}" + string(r))
		case unicode.IsSpace(r) || unicode.IsControl(r):
			out.WriteByte(' ')
		case r > unicode.MaxASCII && !strings.ContainsRune(latinLetters, r):
			fmt.Fprintf(&out, "{}[U+%04X]", r)
		default:
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}

func latexCommand(r rune) string {
	switch r {
	case '\\':
		return `\textbackslash{}`
	case '~':
		return `\textasciitilde{}`
	case '^':
		return `\textasciicircum{}`
	case '`':
		return `\textasciigrave{}`
	case '<':
		return `\textless{}`
	case '>':
		return `\textgreater{}`
	case '|':
		return `\textbar{}`
	case '"':
		return `\texttt{"}`
	case '±':
		return `$\pm$`
	case '×':
		return `$\times$`
	case '÷':
		return `$\div$`
	case '−':
		return `$-$`
	case '≥':
		return `$\geq$`
	case '≤':
		return `$\leq$`
	case 'µ', 'μ':
		return `$\mu$`
	}
	return ""
}

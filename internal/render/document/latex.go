package document

import (
	"fmt"
	"io"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

// LaTeXHeader is the first line of every LaTeX file.
func LaTeXHeader() string {
	return fmt.Sprintf("%% Written by gcbench, format version %d.\n", record.FormatVersion)
}

// writeLaTeX writes a bare table, which a paper can put in any float, with a caption to paste.
func (t *Table) writeLaTeX(w io.Writer) error {
	_, err := fmt.Fprintf(w, "%s%% It needs \\usepackage{booktabs}.\n%% \\caption{%s. %s}\n%s",
		LaTeXHeader(), escape.LaTeX(t.Title), escape.LaTeX(t.Note), t.LaTeX(table.ArticleWidthPt))
	return err
}

const preamble = `\documentclass{article}
\usepackage{booktabs}
\usepackage[margin=2cm]{geometry}
\raggedright
\begin{document}
`

// writeLaTeX writes a whole document of the tables.
func (s *Section) writeLaTeX(w io.Writer) error {
	// That of a letter page within those margins.
	const textWidthPt = 500
	var out strings.Builder
	out.WriteString(LaTeXHeader() + preamble)
	s.walk(0, func(s *Section, _ int) {
		if len(s.Tables) > 0 {
			fmt.Fprintf(&out, "\n\\section*{%s}\n", escape.LaTeX(s.Title))
		}
		for _, t := range s.shownTables() {
			fmt.Fprintf(&out, "\n\\subsection*{%s}\n", escape.LaTeX(t.Title))
			fmt.Fprintf(&out, "%s\\par\\medskip\\noindent %s\n", t.LaTeX(textWidthPt), escape.LaTeX(t.Note))
		}
	})
	_, err := io.WriteString(w, out.String()+"\n\\end{document}\n")
	return err
}

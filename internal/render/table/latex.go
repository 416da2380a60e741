package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
)

// ArticleWidthPt is that of the text in LaTeX's article class, the narrowest page in common use.
const ArticleWidthPt = 345

const (
	// emPt is of Computer Modern at \footnotesize, which is wider than the Times and Libertine of most journals.
	emPt = 8.5
	// gapPt is between two columns.
	gapPt = 8
	// leastTextPt holds a short word.
	leastTextPt = 30
	// rowsPerPart fit on a page, under a header of three lines.
	rowsPerPart = 48
)

// widthPt errs on the wide side.
func widthPt(text string) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune("ijl.,:;'[] ", r):
			width += 0.31
		case strings.ContainsRune("frst()-", r):
			width += 0.4
		case strings.ContainsRune("mwMW%∞@&#±+=<>~^_", r):
			width += 0.88
		case r > unicode.MaxLatin1 && r != '†':
			width += 5 // it may be written as its code point
		case unicode.IsUpper(r):
			width += 0.76
		case unicode.IsDigit(r) || strings.ContainsRune("aceogz/", r):
			width += 0.5
		default:
			width += 0.56
		}
	}
	return width * emPt
}

// A latexColumn is ready to be set.
type latexColumn struct {
	format, header string
	fields         []string
	widthPt        float64
}

// latex wraps text that is wider than mostPt.
func (c Column) latex(rows int, mostPt float64) latexColumn {
	column, align := latexColumn{format: "l"}, "l"
	var wholePt, restPt float64
	for row := range rows {
		field := c.Field(row)
		if !c.Numeric() {
			column.fields, column.widthPt = append(column.fields, escape.LaTeX(field)), max(column.widthPt, widthPt(field))
			continue
		}
		// Two columns meet at the decimal point.
		rest := strings.TrimLeft(field, "+-0123456789")
		whole, weight := strings.TrimSuffix(field, rest), 1.0
		if c.isBest(row) {
			weight = 1.15
		}
		wholePt, restPt = max(wholePt, weight*widthPt(strings.ReplaceAll(whole, "-", "+"))), max(restPt, weight*widthPt(strings.ReplaceAll(rest, "-", "+")))
		column.fields = append(column.fields, latexNumber(whole, c.isBest(row))+"&"+latexNumber(rest, c.isBest(row)))
		column.format, column.widthPt, align = "r@{}l", wholePt+restPt, "c"
	}
	if c.Figures {
		column.format, align = "r", "r"
	}
	if column.widthPt > mostPt && !c.Numeric() {
		for _, text := range c.Texts {
			for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" /_=-", r) }) {
				mostPt = max(mostPt, math.Ceil(widthPt(piece+"=")))
			}
		}
		column.widthPt = mostPt
		column.fields = lists.Map(column.fields, func(field string) string {
			return fmt.Sprintf(`\parbox[t]{%.0fpt}{\raggedright %s\strut}`, mostPt, breakable.Replace(field))
		})
	}
	lines := headerLines(c.Title, max(column.widthPt, widthPt(c.Title)/2.5))
	headerPt := slices.Max(lists.Map(lines, widthPt))
	column.header = strings.Join(lists.Map(lines, escape.LaTeX), `\\{}`)
	if len(lines) > 1 {
		column.header = fmt.Sprintf(`\begin{tabular}[b]{@{}%s@{}}%s\end{tabular}`, align, column.header)
	}
	if c.Numeric() {
		column.header = `\multicolumn{2}{c}{` + column.header + "}"
		// Under a wider header, TeX would leave the numbers at the left.
		if spare := (headerPt - column.widthPt) / 2; spare >= 2 {
			column.fields = lists.Map(column.fields, func(field string) string { return fmt.Sprintf(`\hspace{%.0fpt}%s`, math.Floor(spare), field) })
		}
	}
	column.widthPt = max(column.widthPt, headerPt)
	return column
}

// breakable lets a long name wrap.
var breakable = strings.NewReplacer("/", `/\allowbreak{}`, `\_`, `\_\allowbreak{}`, "=", `=\allowbreak{}`, "-", `-\allowbreak{}`)

func latexNumber(text string, bold bool) string {
	text = strings.NewReplacer(" ± ", `\,$\pm$\,`, "∞", `$\infty$`, "-", "$-$", "†", `$^\dagger$`, "_", `\_`, "[", "{[}").Replace(text)
	if bold && text != "" {
		return `\textbf{` + text + "}"
	}
	return text
}

func headerLines(title string, mostPt float64) []string {
	lines := []string{""}
	for word := range strings.FieldsSeq(title) {
		last := &lines[len(lines)-1]
		if joined := strings.TrimSpace(*last + " " + word); *last == "" || widthPt(joined) <= mostPt {
			*last = joined
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// LaTeX returns the table for the booktabs package, in type of 8 pt. If it is too
// wide or too long, it is set as several, each of which repeats the key columns.
func (t *Table) LaTeX(mostPt float64) string {
	keys := min(max(t.Keys, 1), len(t.Columns))
	columns := lists.Map(t.Columns, func(c Column) latexColumn { return c.latex(t.Rows(), mostPt/3) })
	widthOf := func(columns []latexColumn) (total float64) {
		for _, c := range columns {
			total += c.widthPt + gapPt
		}
		return total
	}
	// The keys must leave room for the widest of the rest.
	widestPt := slices.Max(append(lists.Map(columns[keys:], func(c latexColumn) float64 { return c.widthPt + gapPt }), 0))
	for textPt := mostPt / 3; widthOf(columns[:keys])+widestPt > mostPt && textPt > leastTextPt; textPt *= 0.9 {
		copy(columns, lists.Map(t.Columns[:keys], func(c Column) latexColumn { return c.latex(t.Rows(), textPt) }))
	}
	parts := [][]latexColumn{slices.Clone(columns[:keys])}
	for _, c := range columns[keys:] {
		if last := parts[len(parts)-1]; len(last) > keys && widthOf(last)+gapPt+c.widthPt > mostPt {
			parts = append(parts, slices.Clone(columns[:keys]))
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], c)
	}
	var tabulars []string
	for _, part := range parts {
		for first := 0; first < t.Rows(); first += rowsPerPart {
			tabulars = append(tabulars, tabular(part, first, min(first+rowsPerPart, t.Rows())))
		}
	}
	// In a box, as under \resizebox, there can be no paragraphs.
	return fmt.Sprintf(`{\footnotesize\setlength{\tabcolsep}{%dpt}`, gapPt/2) + strings.Join(tabulars, `\ifinner\quad\else\par\medskip\fi`) + "}\n"
}

func tabular(columns []latexColumn, first, end int) string {
	line := func(field func(latexColumn) string) string {
		return strings.Join(lists.Map(columns, field), " & ") + ` \\` + "\n"
	}
	var out strings.Builder
	out.WriteString(`\noindent\begin{tabular}{` + strings.Join(lists.Map(columns, func(c latexColumn) string { return c.format }), "") + "}\n\\toprule\n")
	out.WriteString(line(func(c latexColumn) string { return c.header }) + "\\midrule\n")
	for row := first; row < end; row++ {
		out.WriteString(line(func(c latexColumn) string { return c.fields[row] }))
	}
	return out.String() + "\\bottomrule\n\\end{tabular}"
}

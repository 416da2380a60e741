package logreport

import (
	"slices"
	"strings"
)

// A section is a part of the text and of the page, so that the two say the same.
type section struct {
	Title string
	// Items are a list, and Notes the paragraphs below the table.
	Items, Notes []string
	Table        table
}

type table struct {
	Columns []column
	Rows    []row
}

type column struct {
	Title   string
	Numeric bool
}

type row struct {
	Cells []string
	// Depth indents a row that is part of the one above.
	Depth int
}

// columns takes titles, of which those after the first are numeric unless they end in a colon.
func columns(titles ...string) []column {
	var all []column
	for i, title := range titles {
		title, text := strings.CutSuffix(title, ":")
		all = append(all, column{title, i > 0 && !text})
	}
	return all
}

func (t *table) add(depth int, cells ...string) {
	t.Rows = append(t.Rows, row{append(cells, make([]string, len(t.Columns)-len(cells))...), depth})
}

// dropEmptyColumns removes those that no row fills.
func (t *table) dropEmptyColumns() {
	for i := range slices.Backward(t.Columns) {
		if slices.ContainsFunc(t.Rows, func(r row) bool { return r.Cells[i] != "" }) {
			continue
		}
		t.Columns = slices.Delete(t.Columns, i, i+1)
		for j, r := range t.Rows {
			t.Rows[j].Cells = slices.Delete(r.Cells, i, i+1)
		}
	}
}

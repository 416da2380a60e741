package document

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// The views are what page.html reads.
type (
	pageView struct {
		Root                  sectionView
		Workloads, Collectors []string
		Style                 template.CSS
		Script                template.JS
		tags                  []table.Tag
	}
	sectionView struct {
		*Section
		Depth, ID int
		Figures   []figureView
		Tables    []tableView
		Sections  []sectionView
	}
	figureView struct {
		*Figure
		Image template.URL
	}
	tableView struct {
		*Table
		Rows     []rowView
		Sortable bool
	}
	rowView struct {
		Tag    table.Tag
		Fields []fieldView
	}
	fieldView struct {
		Text string
		// Value is what a numeric field sorts by.
		Value       string
		AlignsRight bool
	}
)

func (p *pageView) section(s *Section, depth, id int) sectionView {
	view := sectionView{Section: s, Depth: depth, ID: id}
	p.tags = append(p.tags, s.Tag)
	for _, f := range s.Figures {
		p.tags = append(p.tags, f.Tag)
		// In an img, an SVG can run no script and load nothing.
		view.Figures = append(view.Figures, figureView{Figure: f, Image: template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(f.SVG))})
	}
	view.Tables = lists.Map(s.shownTables(), p.table)
	for i, sub := range s.Sections {
		view.Sections = append(view.Sections, p.section(sub, depth+1, i+1))
	}
	return view
}

func (p *pageView) table(t *Table) tableView {
	view := tableView{t, make([]rowView, t.Rows()), p.Script != ""}
	for i := range view.Rows {
		row := &view.Rows[i]
		if i < len(t.Tags) {
			row.Tag = t.Tags[i]
			p.tags = append(p.tags, row.Tag)
		}
		for _, c := range t.Columns {
			field := fieldView{Text: c.Field(i), AlignsRight: c.AlignsRight()}
			if c.Numeric() {
				field.Value = record.FormatNumber(c.Values[i].Value)
			} else if c.Order != nil {
				field.Value = record.FormatNumber(c.Order[i])
			}
			row.Fields = append(row.Fields, field)
		}
	}
	return view
}

// WriteHTML writes one page that needs no other file and runs no script. Its rows keep their order and indentation.
func (s *Section) WriteHTML(w io.Writer) error {
	const style = "td { white-space: normal; vertical-align: top; }\ntd:first-child, td.number { white-space: pre; }\n"
	return s.writePage(w, &pageView{Style: template.CSS(pageStyle + style)})
}

// writeInteractiveHTML writes the page with a script that filters and sorts.
func (s *Section) writeInteractiveHTML(w io.Writer) error {
	return s.writePage(w, &pageView{Style: template.CSS(pageStyle), Script: template.JS(pageScript)})
}

func (s *Section) writePage(w io.Writer, view *pageView) error {
	page, err := template.New("page").Parse(pageSource)
	s.walk(0, func(s *Section, _ int) {
		for _, f := range s.Figures {
			err = cmp.Or(err, f.writeSVG(io.Discard))
		}
	})
	if err != nil {
		return err
	}
	view.Root = view.section(s, 0, 0)
	view.Workloads = lists.Distinct(view.tags, func(t table.Tag) string { return t.Workload })
	view.Collectors = lists.Distinct(view.tags, func(t table.Tag) string { return t.Collector })
	return page.Execute(w, view)
}

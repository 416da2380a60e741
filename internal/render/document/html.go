package document

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"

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
		Rows []rowView
	}
	rowView struct {
		Tag    table.Tag
		Fields []fieldView
	}
	fieldView struct {
		Text string
		// Value is what a numeric field sorts by.
		Value   string
		Numeric bool
	}
)

func (p *pageView) note(tag table.Tag) {
	add := func(names []string, name string) []string {
		if name == "" || slices.Contains(names, name) {
			return names
		}
		return append(names, name)
	}
	p.Workloads, p.Collectors = add(p.Workloads, tag.Workload), add(p.Collectors, tag.Collector)
}

func (p *pageView) section(s *Section, depth, id int) sectionView {
	view := sectionView{Section: s, Depth: depth, ID: id}
	p.note(s.Tag)
	for _, f := range s.Figures {
		p.note(f.Tag)
		// In an img, an SVG can run no script and load nothing.
		view.Figures = append(view.Figures, figureView{Figure: f, Image: template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(f.SVG))})
	}
	for _, t := range s.Tables {
		if !t.FileOnly {
			view.Tables = append(view.Tables, p.table(t))
		}
	}
	for i, sub := range s.Sections {
		view.Sections = append(view.Sections, p.section(sub, depth+1, i+1))
	}
	return view
}

func (p *pageView) table(t *Table) tableView {
	view := tableView{t, make([]rowView, t.Rows())}
	for i := range view.Rows {
		row := &view.Rows[i]
		if i < len(t.Tags) {
			row.Tag = t.Tags[i]
			p.note(row.Tag)
		}
		for _, c := range t.Columns {
			field := fieldView{Text: c.Field(i), Numeric: c.Numeric()}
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

// writeHTML writes one page that needs no other file. The figures must have been drawn.
func (s *Section) writeHTML(w io.Writer) error {
	page, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	view := &pageView{Style: template.CSS(pageStyle), Script: template.JS(pageScript)}
	view.Root = view.section(s, 0, 0)
	return page.Execute(w, view)
}

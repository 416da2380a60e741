package logreport

import (
	_ "embed"
	"html/template"
	"io"
)

//go:embed page.html
var pageSource string

// WriteHTML writes the report as one page that needs no other file and runs no script.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	figures, err := r.figures()
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Files, Headline  string
		Opening, Details []section
		Figures          []figure
	}{nameFiles(r.Files), r.headline(), r.opening(), r.details(), figures})
}

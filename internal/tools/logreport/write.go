package logreport

import (
	"io"
	"slices"

	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/render/document"
)

// WriteJSON writes the report as one object.
func (r *Report) WriteJSON(w io.Writer) error { return textfile.WriteJSON(w, r) }

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error { return r.document("", nil).WriteText(w) }

// WriteHTML writes the report as one page that needs no other file and runs no script.
func (r *Report) WriteHTML(w io.Writer) error { return r.document("GC log: ", r.plots()).WriteHTML(w) }

// document starts with what a reader must see, even one who reads no further.
func (r *Report) document(titlePrefix string, plots []*document.Figure) *section {
	findings := &section{Title: "Findings"}
	for _, f := range r.Findings {
		findings.Items = append(findings.Items, f.Text)
	}
	sections := []*section{
		findings, {Title: "Warnings", Alerts: r.Warnings}, {Title: "Plots", Figures: plots},
		r.stopsSection(), r.stallsSection(), r.stoppedSection(), r.eventsSection(), r.causesSection(),
		r.cpuSection(), r.memorySection(), r.mmuSection(), r.unreadSection(),
	}
	isEmpty := func(s *section) bool {
		return len(s.Alerts)+len(s.Items)+len(s.Figures)+len(s.Tables)+len(s.Notes) == 0
	}
	return &section{Title: titlePrefix + nameFiles(r.Files), Paragraphs: []string{r.headline()}, Sections: slices.DeleteFunc(sections, isEmpty)}
}

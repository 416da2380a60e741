package reports

import (
	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/render/document"
)

// gateSection gives the verdict of a run against another commit. It is empty for any other run.
func (r *report) gateSection() *document.Section {
	section := &document.Section{Title: "Against the base"}
	if !compare.HasSides(r.Run) {
		return section
	}
	result, err := compare.Sides(r.Run, compare.SideOptions(r.Run))
	if err != nil {
		section.Alerts = []string{"There is no verdict: " + err.Error() + "."}
		return section
	}
	section.Paragraphs = []string{headline(result)}
	section.Items = append(comparisonNotes(result), changesLegend)
	for _, warning := range result.Warnings {
		section.Alerts = append(section.Alerts, warning+".")
	}
	for _, t := range changeTables(result) {
		section.Tables = append(section.Tables, &document.Table{Table: t, Stem: document.Stem("against " + t.Title)})
	}
	return section
}

package reports

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/reports/internal/timeline"
)

// timelines draws each stored timeline. One that cannot be read costs only its own figure.
func (r *report) timelines() *document.Section {
	section := &document.Section{Title: "Timelines"}
	for _, c := range r.Cells {
		for _, fork := range slices.Concat(c.Forks, c.Failed) {
			for _, name := range fork.Files {
				stem, isTimeline := record.TimelineStem(name)
				if !isTimeline {
					continue
				}
				title := c.Group.Title() + ": " + labelled(c) + ", " + c.HeapText()
				var svg bytes.Buffer
				t, err := record.ReadTimeline(r.Run.Source, name)
				if err == nil {
					err = timeline.WriteSVG(&svg, title, t)
				}
				if err != nil {
					section.Alerts = append(section.Alerts, fmt.Sprintf("%s has no timeline: %v.", c, err))
					continue
				}
				section.Figures = append(section.Figures, &document.Figure{
					Path: "timelines/" + stem, Title: title, SVG: svg.Bytes(), Tag: table.Tag{Workload: c.Workload, Collector: c.Collector},
				})
			}
		}
	}
	if len(section.Figures) > 0 {
		section.Paragraphs = []string{"What each modelled core did. Perfetto opens the same timelines from the run folder's timelines/*.trace.json."}
	}
	return section
}

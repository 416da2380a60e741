package reports

import (
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/escape"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/reports/summary"
	"github.com/gcbench/gcbench/internal/units"
)

// section is the cells that did the same work, and so can be set side by side.
type section struct {
	title string
	// shared holds the varied keys that are in the title.
	shared []string
	cells  []*summary.Cell
	// plot is the path of its figure, if it has one.
	plot string
}

func (s *section) fileStem() string {
	return escape.FileName(strings.NewReplacer(", ", "-", " ", "-").Replace(strings.ToLower(s.title)))
}

// sections groups the cells by workload, CPUs, and the varied keys that all of a workload's cells have.
func (r *Report) sections() []*section {
	shared := map[string][]string{}
	for _, c := range r.Cells {
		keys, seen := shared[c.Workload]
		if !seen {
			keys = slices.Clone(r.Run.VaryKeys)
		}
		shared[c.Workload] = slices.DeleteFunc(keys, func(key string) bool { return c.Varied(key) == "" })
	}
	var sections []*section
	byTitle := map[string]*section{}
	for _, c := range r.Cells {
		title := c.Workload + ", " + units.Count(c.CPUs, "CPU")
		for _, key := range shared[c.Workload] {
			title += ", " + key + " " + c.Varied(key)
		}
		if byTitle[title] == nil {
			byTitle[title] = &section{title: title, shared: shared[c.Workload]}
			sections = append(sections, byTitle[title])
		}
		byTitle[title].cells = append(byTitle[title].cells, c)
	}
	return sections
}

// seriesName is the cell's collector, with the varied keys that the section's title leaves out.
func (s *section) seriesName(c *summary.Cell) string {
	name := c.Collector
	for _, setting := range c.Vary {
		if !slices.Contains(s.shared, setting.Key) {
			name += " " + setting.Key + "=" + setting.Value
		}
	}
	return name
}

func (s *section) has(m record.Metric) bool {
	return slices.ContainsFunc(s.cells, func(c *summary.Cell) bool { return c.Get(m).Known() })
}

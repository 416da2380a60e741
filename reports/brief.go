package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
)

// screenLines is the most that a brief summary takes, with its warnings, if its answers leave room.
const screenLines = 40

// rowFilters choose the cells of the brief table, from all of them down to one for each workload.
var rowFilters = []func(a *answer, c *cell) bool{
	func(*answer, *cell) bool { return true },
	func(a *answer, c *cell) bool {
		return a.sharesHeap(c, a.from) || a.sharesHeap(c, a.choice) || a.sharesHeap(c, a.shape.Last.To)
	},
	func(a *answer, c *cell) bool { return c == a.from || a.sharesHeap(c, a.choice) },
	func(a *answer, c *cell) bool {
		return c == a.from || slices.Contains(a.cells, c) && a.sharesHeap(c, a.choice)
	},
	func(a *answer, c *cell) bool { return c == a.choice },
}

func (*answer) sharesHeap(c, other *cell) bool {
	return other != nil && c.Group == other.Group && strings.EqualFold(c.Heap, other.Heap)
}

// brief returns the answers and as many cells as fit on a screen beside so many other lines. whole says that all did.
func (r *report) brief(otherLines int) (text string, whole bool) {
	head := r.gateLines()
	for _, a := range r.answers {
		head = append(head, document.Wrap("", escape.Terminal(a.text()))...)
		head = append(head, "")
	}
	for i, keeps := range rowFilters {
		var rows []*cell
		for _, a := range r.answers {
			rows = append(rows, lists.Filter(a.Cells, func(c *cell) bool { return c.Twin() == nil && keeps(a, c) })...)
		}
		lines := head
		if len(rows) > 0 {
			lines = slices.Concat(head, []string{r.briefText(rows)}, document.Wrap("", escape.Terminal(r.briefNotes(rows))))
		}
		if text, whole = strings.Join(append(lines, ""), "\n"), i == 0; strings.Count(text, "\n")+otherLines <= screenLines {
			break
		}
	}
	return text, whole
}

// briefText leaves out the shares' intervals if the table would be too wide with them. The answers have those.
func (r *report) briefText(rows []*cell) string {
	t := r.briefTable(rows)
	widest := slices.Max(lists.Map(strings.Split(t.Terminal(), "\n"), uniseg.StringWidth))
	if i := slices.IndexFunc(t.Columns, func(c table.Column) bool { return strings.HasPrefix(c.Title, metricTitle(record.GCShare)) }); i >= 0 && widest > document.TextWidth {
		t.Columns[i].Values = lists.Map(t.Columns[i].Values, func(share stats.Interval) stats.Interval { return stats.Point(share.Value) })
	}
	return strings.TrimSuffix(t.Terminal(), "\n")
}

func (r *report) briefTable(rows []*cell) *table.Table {
	models := map[*summary.Cell]*cell{}
	for _, c := range slices.Backward(r.Cells) {
		models[c.Twin()] = c
	}
	var last string
	t := &table.Table{}
	t.Add(table.Text("workload", rows, func(c *cell) string {
		name := c.Workload
		if slices.ContainsFunc(rows, func(other *cell) bool { return other.Workload == c.Workload && other.Group != c.Group }) {
			name = c.Group.Title()
		}
		if name == last {
			return ""
		}
		last = name
		return name
	}), table.Text("collector", rows, func(c *cell) string {
		if c.Modelled() && !strings.HasPrefix(c.Collector, "model/") {
			return labelled(c)
		}
		return c.Series
	}), table.Text("heap", rows, func(c *cell) string { return c.Heap }))
	t.Add(table.Numbers("memory (MiB)", rows, func(c *cell) stats.Interval { return stats.Point(bytesOf(c) / units.MiB) }).As(table.Whole))
	t.Add(metricColumns(rows, analysis.CostMetric(rows), record.GCShare)...)
	t.Add(table.Numbers("its model's", rows, func(c *cell) stats.Interval {
		if model := models[c.Cell]; model != nil {
			return stats.Point(model.Get(record.GCShare).Value)
		}
		return stats.Unknown()
	}).In(record.Share))
	t.Add(table.Text("failed", rows, func(c *cell) string {
		if c.Fits() {
			return ""
		}
		return string(c.Status)
	}))
	return t
}

func (r *report) briefNotes(rows []*cell) string {
	notes := []string{"Figures are for one iteration.", r.readingNote()}
	say := func(format string, has func(*cell) bool) {
		if names := lists.Distinct(lists.Filter(rows, has), func(c *cell) string { return c.Collector }); len(names) > 0 {
			notes = append(notes, fmt.Sprintf(format, list(names)))
		}
	}
	say("GC's share on %s is an estimate.", func(c *cell) bool {
		return slices.ContainsFunc(c.Sources(), func(source string) bool { return strings.Contains(sourceCaveats[source], "estimate") })
	})
	if slices.ContainsFunc(rows, (*cell).Modelled) {
		notes = append(notes, "A model's memory is its heap, not RSS.")
	}
	say("The seconds of %s are those of gcbench's reference machine.", func(c *cell) bool { return c.OnReferenceMachine() })
	say("The seconds of %s are those of the machine that the sweep describes.", func(c *cell) bool { return c.Setup.Machine != "" })
	say(summary.RefinementLeftOut, func(c *cell) bool { return c.Refinement() == summary.RefinementImplicit })
	stating := lists.Filter(rows, func(c *cell) bool { return c.StatedError() != "" && !c.Extrapolates() })
	if errors := lists.Distinct(stating, func(c *cell) string { return c.StatedError() + " for " + c.Collector }); len(errors) > 0 {
		notes = append(notes, "The usual error in GC CPU is "+list(errors)+".")
	}
	notes = append(notes, summary.TwinErrors(summaries(r.Cells))...)
	return strings.Join(append(notes, "--all prints the rest."), " ")
}

// gateLines open the summary of a run against another commit with its verdict, and the worst regressions.
func (r *report) gateLines() (lines []string) {
	const mostRegressions = 3
	if !compare.HasSides(r.Run) {
		return nil
	}
	result, err := compare.Sides(r.Run, compare.SideOptions(r.Run))
	if err != nil {
		return nil // the verdict's own text gives the reason
	}
	regressions := regressionLines(result, plainStyle())
	if len(regressions) == 0 {
		return append(document.Wrap("", escape.Terminal(passLine(result, plainStyle()))), "")
	}
	lines = []string{fmt.Sprintf("Against the base, %s got worse:", units.Count(len(regressions), "cell"))}
	for _, line := range regressions[:min(len(regressions), mostRegressions)] {
		lines = append(lines, document.Wrap("  ", escape.Terminal(line))...)
	}
	return append(lines, "")
}

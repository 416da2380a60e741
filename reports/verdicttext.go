package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
)

// headline gives the verdict, and the count of each.
func headline(r *compare.Result) string {
	counts := lists.Map(compare.Verdicts, func(v compare.Verdict) string { return fmt.Sprintf("%d %s", r.Count(v), v) })
	return fmt.Sprintf("Verdict: %s (%s).", r.Verdict(), strings.Join(counts, ", "))
}

// comparisonNotes say what was compared, and what the comparison could have seen.
func comparisonNotes(r *compare.Result) []string {
	base := r.BaseSources[len(r.BaseSources)-1]
	if len(r.BaseSources) > 1 {
		base = fmt.Sprintf("%d runs, from %s to %s", len(r.BaseSources), r.BaseSources[0], base)
	}
	lines := []string{fmt.Sprintf("Compared %s with %s, on %s, at a threshold of %s.",
		r.NewSource, base, list(compare.Columns(r.Metrics)), units.PrecisePercent(r.Threshold))}
	measured := false
	for _, m := range r.Metrics {
		sizes := detectable(r, m)
		if len(sizes) == 0 {
			continue
		}
		line := fmt.Sprintf("In %s it could have detected a regression of %s in the median measured cell, and of %s in the noisiest",
			m, units.Percent(stats.Median(sizes)), units.Percent(sizes[len(sizes)-1]))
		if drift, found := r.Drift[m]; found {
			line += fmt.Sprintf(", allowing for a drift of ±%s between runs", units.Percent(drift))
		}
		lines, measured = append(lines, line+"."), true
	}
	if r.Paired {
		lines = append(lines, "Both sides ran in each round, on the same heaps, and the tests are on their paired differences.")
		lines = append(lines, pairNotes(r)...)
	} else if measured && len(r.BaseSources) == 1 {
		lines = append(lines, "One base run cannot show how the host drifts between runs; give a folder of earlier runs to allow for that.")
	}
	if slices.ContainsFunc(r.Cells, (*compare.Change).Direct) {
		lines = append(lines, "Modelled cells with one fork have no noise, and are compared directly.")
	}
	if r.ModelErrors != "" {
		lines = append(lines, r.ModelErrors)
	}
	if r.Count(compare.Inconclusive) > 0 {
		lines = append(lines, "Inconclusive means that a change past the threshold is neither shown nor ruled out; "+narrowing(r)+".")
	}
	return lines
}

// pairNotes say how many pairs of which kind each metric was judged on, if any took turns.
func pairNotes(r *compare.Result) (lines []string) {
	for _, inTurns := range []bool{true, false} {
		changes := lists.Filter(r.Cells, func(c *compare.Change) bool { return c.Pairs > 0 && c.InTurns == inTurns })
		if len(changes) == 0 {
			break
		}
		how := "that ran alone"
		if inTurns {
			how = "that took turns on the same CPUs"
		}
		lines = append(lines, fmt.Sprintf("For %s, each cell has %s %s.", list(lists.Distinct(changes, func(c *compare.Change) string { return c.Metric })),
			between(lists.Map(changes, func(c *compare.Change) int { return c.Pairs }), "pair"), how))
	}
	return lines
}

// narrowing says what would give a narrower interval.
func narrowing(r *compare.Result) string {
	switch {
	case r.TurnsUntried:
		return "--schedule turns would narrow it, if two copies of the command can run at once, and so would more forks"
	case r.FilledBudget:
		return "a larger --budget would narrow it, and so would fewer heaps"
	}
	return "more forks would narrow it"
}

// changeTables lists the cells and then the curves, each with the most urgent first.
func changeTables(r *compare.Result) []*table.Table {
	var tables []*table.Table
	for _, part := range []struct {
		title   string
		changes []*compare.Change
	}{{"Cells", r.Cells}, {"Heap curves", r.Curves}} {
		rows := slices.SortedStableFunc(slices.Values(part.changes), func(a, b *compare.Change) int {
			return slices.Index(compare.Verdicts, a.Verdict) - slices.Index(compare.Verdicts, b.Verdict)
		})
		side := func(title string, value func(*compare.Change) float64) table.Column {
			return table.Text(title, rows, func(c *compare.Change) string { return changeFigure(c, value(c)/cmp.Or(c.Operations, 1)) })
		}
		t := &table.Table{Title: part.title}
		t.Add(
			table.Text("verdict", rows, func(c *compare.Change) string { return string(c.Verdict) }),
			table.Text("workload", rows, func(c *compare.Change) string { return c.Workload }),
			table.Text("collector", rows, func(c *compare.Change) string { return c.Collector }),
			table.Text("heap", rows, func(c *compare.Change) string { return c.Heap }),
			table.Counts("cpus", rows, func(c *compare.Change) int { return c.CPUs }),
			table.Text("vary", rows, func(c *compare.Change) string { return c.Settings() }),
			table.Text("basis", rows, func(c *compare.Change) string { return string(c.Basis) }),
			table.Text("metric", rows, func(c *compare.Change) string { return c.Metric }),
		)
		t.Keys = len(t.Columns)
		t.Add(
			side("base", func(c *compare.Change) float64 { return c.Base }),
			side("new", func(c *compare.Change) float64 { return c.New }),
			table.Numbers("change", rows, func(c *compare.Change) stats.Interval { return c.Relative }).In(record.Share).As(table.SignedTenths),
			table.Numbers("could detect", rows, func(c *compare.Change) stats.Interval { return stats.Point(c.Detectable) }).In(record.Share),
			table.Text("note", rows, func(c *compare.Change) string { return c.Note }),
		)
		if t.Rows() > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

const changesLegend = "Changes have 95% intervals. Verdicts are corrected for the number of tests, so an interval may exclude 0 in a cell that is inconclusive."

// WriteText writes the verdict for a terminal, with the verdict last, where the eye lands. It leaves out the warnings.
func (v *Verdict) WriteText(w io.Writer) error {
	r := v.result
	var out strings.Builder
	for _, t := range changeTables(r) {
		out.WriteString(t.Title + "\n" + t.Terminal() + "\n")
	}
	lines := append(comparisonNotes(r), changesLegend)
	if t := siteTable(r); t.Rows() > 0 {
		out.WriteString(t.Title + "\n" + t.Terminal() + "\n")
		lines = append(lines, sitesLegend)
	}
	indented := func(title string, items []string) {
		if len(items) > 0 {
			lines = append(lines, title+"\n  "+strings.Join(items, "\n  "))
		}
	}
	indented("To compare the profiles:", diffCommands(r, v.dir))
	if r.Paired {
		indented("Regressed:", regressionLines(r, plainStyle()))
	}
	for _, line := range append(lines, headline(r)) {
		out.WriteString(escape.Terminal(line) + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// gateSections give the verdict of a run against another commit, and its details. They are empty for any other run.
func (r *report) gateSections() (verdict, section *document.Section) {
	verdict, section = &document.Section{Title: "Against the base"}, &document.Section{Title: "The comparison"}
	if !compare.HasSides(r.Run) {
		return verdict, section
	}
	result, err := compare.Sides(r.Run, compare.SideOptions(r.Run))
	if err != nil {
		verdict.Alerts = []string{"There is no verdict: " + err.Error() + "."}
		return verdict, section
	}
	verdict.Paragraphs = []string{headline(result)}
	if verdict.Items = regressionLines(result, plainStyle()); len(verdict.Items) == 0 {
		verdict.Paragraphs = append(verdict.Paragraphs, passLine(result, plainStyle()))
	}
	section.Notes = append(comparisonNotes(result), changesLegend)
	verdict.Alerts = withStops(result.Warnings)
	tables := changeTables(result)
	if t := siteTable(result); t.Rows() > 0 {
		t.Note = sitesLegend
		tables = append(tables, t)
	}
	for _, command := range diffCommands(result, ".") {
		section.Notes = append(section.Notes, "To compare the profiles, in the run folder: "+command)
	}
	for _, t := range tables {
		section.Tables = append(section.Tables, &document.Table{Table: t, Stem: document.Stem("against " + t.Title)})
	}
	return verdict, section
}

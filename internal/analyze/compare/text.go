package compare

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

func metricNames(metrics []record.Metric, joint string) string {
	var names []string
	for _, m := range metrics {
		names = append(names, m.String())
	}
	if last := len(names) - 1; last > 1 {
		names = []string{strings.Join(names[:last], ", "), names[last]}
	}
	return strings.Join(names, joint)
}

func percent(fraction float64) string { return units.Digits(100*fraction, 2) + "%" }

// headline gives the verdict, and the count of each.
func (r *Result) headline() string {
	var counts []string
	for _, v := range verdicts {
		counts = append(counts, fmt.Sprintf("%d %s", r.Count(v), v))
	}
	return fmt.Sprintf("Verdict: %s (%s).", r.Verdict(), strings.Join(counts, ", "))
}

// sentences say what was compared, and what the comparison could have seen.
func (r *Result) sentences() []string {
	base := r.BaseSources[len(r.BaseSources)-1]
	if len(r.BaseSources) > 1 {
		base = fmt.Sprintf("%d runs, from %s to %s", len(r.BaseSources), r.BaseSources[0], base)
	}
	lines := []string{fmt.Sprintf("Compared %s with %s, on %s, at a threshold of %s%%.",
		r.NewSource, base, metricNames(r.Metrics, " and "), units.Short(100*r.Threshold))}
	measured := false
	for _, m := range r.Metrics {
		var sizes []float64
		for _, c := range r.Cells {
			if c.Metric == m.String() && c.Basis != record.Modelled && finite(c.Detectable) != nil {
				sizes = append(sizes, c.Detectable)
			}
		}
		if len(sizes) == 0 {
			continue
		}
		slices.Sort(sizes)
		line := fmt.Sprintf("In %s it could have detected a regression of %s in the median measured cell, and of %s in the noisiest",
			m, percent(sizes[len(sizes)/2]), percent(sizes[len(sizes)-1]))
		if drift, found := r.Drift[m]; found {
			line += fmt.Sprintf(", allowing for a drift of ±%s between runs", percent(drift))
		}
		lines, measured = append(lines, line+"."), true
	}
	if r.paired {
		lines = append(lines, "Both sides ran in each round, on the same heaps, and the tests are on their paired differences.")
	} else if measured && len(r.BaseSources) == 1 {
		lines = append(lines, "One base run cannot show how the host drifts between runs; give a folder of earlier runs to allow for that.")
	}
	if slices.ContainsFunc(r.Cells, func(c *Change) bool { return c.contrast.direct }) {
		lines = append(lines, "Modelled cells with one fork have no noise, and are compared directly.")
	}
	if r.modelErrors != "" {
		lines = append(lines, r.modelErrors)
	}
	if r.Count(Inconclusive) > 0 {
		lines = append(lines, "Inconclusive means that a change past the threshold is neither shown nor ruled out; more forks would narrow it.")
	}
	return lines
}

// Tables lists the cells and then the curves, each with the most urgent first.
func (r *Result) Tables() []*table.Table {
	var tables []*table.Table
	for _, part := range []struct {
		title   string
		changes []*Change
	}{{"Cells", r.Cells}, {"Heap curves", r.Curves}} {
		rows := slices.SortedStableFunc(slices.Values(part.changes), func(a, b *Change) int {
			return slices.Index(verdicts, a.Verdict) - slices.Index(verdicts, b.Verdict)
		})
		side := func(title string, value func(*Change) float64) table.Column {
			return table.Text(title, rows, func(c *Change) string { return table.Quantity(stats.Point(value(c)), c.unit) })
		}
		t := &table.Table{Title: part.title}
		t.Add(
			table.Text("verdict", rows, func(c *Change) string { return string(c.Verdict) }),
			table.Text("workload", rows, func(c *Change) string { return c.Workload }),
			table.Text("collector", rows, func(c *Change) string { return c.Collector }),
			table.Text("heap", rows, func(c *Change) string { return c.Heap }),
			table.Counts("cpus", rows, func(c *Change) int { return c.CPUs }),
			table.Text("vary", rows, func(c *Change) string { return c.Settings() }),
			table.Text("basis", rows, func(c *Change) string { return string(c.Basis) }),
			table.Text("metric", rows, func(c *Change) string { return c.Metric }),
			side("base", func(c *Change) float64 { return c.Base }),
			side("new", func(c *Change) float64 { return c.New }),
			table.Numbers("change", rows, func(c *Change) stats.Interval { return c.Relative }).In(record.Share).As(table.SignedTenths),
			table.Numbers("could detect", rows, func(c *Change) stats.Interval { return stats.Point(c.Detectable) }).In(record.Share),
			table.Text("note", rows, func(c *Change) string { return c.Note }),
		)
		if t.Rows() > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

const legend = "Changes have 95% intervals. Verdicts are corrected for the number of tests, so an interval may exclude 0 in a cell that is inconclusive."

// WriteText writes the result for a terminal, with the verdict last, where the eye lands. It leaves out the warnings.
func (r *Result) WriteText(w io.Writer) error {
	var out strings.Builder
	for _, t := range r.Tables() {
		out.WriteString(t.Title + "\n" + t.Terminal() + "\n")
	}
	for _, line := range append(r.sentences(), legend, r.headline()) {
		out.WriteString(escape.Terminal(line) + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// WriteMarkdown writes the result for a pull request or a job summary.
func (r *Result) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## gcbench compare\n\n**%s**\n\n", r.headline())
	for _, line := range r.sentences() {
		fmt.Fprintf(&out, "- %s\n", escape.Markdown(line))
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "- **Warning:** %s.\n", escape.Markdown(warning))
	}
	for _, t := range r.Tables() {
		fmt.Fprintf(&out, "\n### %s\n\n%s", t.Title, t.Markdown())
	}
	_, err := fmt.Fprintf(w, "%s\n%s\n", out.String(), legend)
	return err
}

// finite returns nil for a value that JSON cannot hold.
func finite(value float64) *float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &value
}

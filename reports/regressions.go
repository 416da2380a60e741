package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

// lineStyle is how a format writes the user's names, and other text that may hold some.
type lineStyle struct{ name, text func(string) string }

func plainStyle() lineStyle {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return lineStyle{oneLine, oneLine}
}

// regressionLines has one for each cell that regressed, the worst first.
func regressionLines(r *compare.Result, style lineStyle) []string {
	label := cellLabeller(r)
	return lists.Map(r.Regressions(), func(regression compare.Regression) string {
		shown := lists.Filter(regression.Changes, func(c *compare.Change) bool { return c.Verdict == compare.Regressed })
		// Bytes come first, as they are the likeliest cause of the rest.
		isBytes := func(c *compare.Change) bool { return c.Metric == record.AllocBytes.String() }
		shown = append(lists.Filter(shown, isBytes), slices.DeleteFunc(shown, isBytes)...)
		phrases := lists.Map(shown, func(c *compare.Change) string { return changePhrase(c, c == shown[0], style) })
		line := style.name(label(regression.Cell))
		if regression.Changes[0].Basis == record.Modelled {
			line += " (modelled)"
		}
		return line + ": " + strings.Join(phrases, ", ") + cause(regression, r.SitesOf(regression.Cell), style)
	})
}

// cellLabeller names a cell by its workload, and by those of its other keys that tell the cells apart.
func cellLabeller(r *compare.Result) func(record.Cell) string {
	keys := lists.Filter([]func(record.Cell) string{
		func(c record.Cell) string { return c.Collector },
		func(c record.Cell) string { return cmp.Or(c.Heap, "all heaps") },
		func(c record.Cell) string { return fmt.Sprint("cpus=", c.CPUs) },
		record.Cell.Settings,
	}, func(key func(record.Cell) string) bool {
		return slices.ContainsFunc(r.Cells, func(c *compare.Change) bool { return key(c.Cell) != key(r.Cells[0].Cell) })
	})
	return func(c record.Cell) string {
		words := lists.Map(keys, func(key func(record.Cell) string) string { return key(c) })
		return strings.TrimSpace(c.Workload + " " + strings.Join(words, " "))
	}
}

// changePhrase writes "CPU +70% [+61, +79]", or with its figures "1,884 → 4,182 B/op (+122%)".
func changePhrase(c *compare.Change, withFigures bool, style lineStyle) string {
	if math.IsNaN(c.Relative.Value) {
		return style.text(c.Note)
	}
	name := metricName(c.Metric, style)
	base, now := c.PerOperation()
	if !withFigures && !math.IsInf(c.Relative.Value, 0) {
		return name + " " + shortChange(c.Relative)
	}
	from, to := changeFigure(c, base), changeFigure(c, now)
	if _, unit, found := strings.Cut(to, " "); found {
		from = strings.TrimSuffix(from, " "+unit)
	}
	phrase := name + " " + from + " → " + to
	if c.Operations > 0 && (c.Metric == record.AllocBytes.String() || c.Metric == record.AllocObjects.String()) {
		phrase = from + " → " + to // the unit names it
	}
	if math.IsInf(c.Relative.Value, 0) {
		return phrase
	}
	return phrase + " (" + shortChange(c.Relative) + ")"
}

func metricName(column string, style lineStyle) string {
	switch column {
	case record.ProcessCPU.String():
		return "CPU"
	case record.GCCPU.String():
		return "GC CPU"
	case record.AllocBytes.String():
		return "allocation"
	}
	return style.name(column)
}

// shortChange rounds limits outwards, and leaves them out if they are within the last digit.
func shortChange(e stats.Interval) string {
	places := 0
	if math.Abs(e.Value) < 0.1 {
		places = 1
	}
	steps := math.Pow10(places)
	text := fmt.Sprintf("%+.*f%%", places, 100*e.Value)
	if !e.Bounded() || 100*(e.Hi-e.Lo)*steps < 1 {
		return text
	}
	return fmt.Sprintf("%s [%+.*f, %+.*f]", text, places, math.Floor(100*e.Lo*steps)/steps, places, math.Ceil(100*e.Hi*steps)/steps)
}

// changeFigure writes one of the values of [compare.Change.PerOperation].
func changeFigure(c *compare.Change, value float64) string {
	switch {
	case c.Operations == 0 || math.IsNaN(value):
		return table.Quantity(stats.Point(value), c.Unit)
	case c.Unit == record.Seconds:
		return units.Seconds(value) + "/op"
	case c.Unit == record.Bytes:
		return grouped(value) + " B/op"
	case c.Metric == record.AllocObjects.String():
		return grouped(value) + " allocs/op"
	}
	return grouped(value) + "/op"
}

// passLine says that nothing regressed, and what would have been seen in the noisiest cell.
func passLine(r *compare.Result, style lineStyle) string {
	var sizes []string
	for _, m := range r.Metrics {
		if all := detectable(r, m); len(all) > 0 {
			sizes = append(sizes, units.Percent(all[len(all)-1])+" in "+metricName(m.String(), style))
		}
	}
	line := "No regression past " + units.PrecisePercent(r.Threshold) + " was shown"
	if n := r.Count(compare.Inconclusive); n > 0 {
		line += fmt.Sprintf(" (%d of %s inconclusive)", n, units.Count(len(r.Cells)+len(r.Curves), "comparison"))
	}
	if len(sizes) == 0 {
		return line + "."
	}
	return line + "; in the noisiest cell it could have detected " + list(sizes) + "."
}

// detectable lists the regression that each measured cell could have shown, from the least up.
func detectable(r *compare.Result, m record.Metric) (sizes []float64) {
	for _, c := range r.Cells {
		if c.Metric == m.String() && c.Basis != record.Modelled && !math.IsNaN(c.Detectable) && !math.IsInf(c.Detectable, 0) {
			sizes = append(sizes, c.Detectable)
		}
	}
	slices.Sort(sizes)
	return sizes
}

// repeatCommand gives the command that comes to this verdict again. It names the base by its commit, since a branch may move.
func repeatCommand(r *compare.Result, run *record.Run, s compareSettings) string {
	words := []string{"gcbench", "compare"}
	defaults := compare.DefaultMetricsOf(run)
	switch {
	case r.Paired && run.Manifest != nil && run.Manifest.Against != nil:
		against := run.Manifest.Against
		words = []string{"gcbench", "run", shellPath(cmp.Or(against.Sweep, "SWEEP")), "--against", escape.Shell(against.Commit)}
		words = append(words, lists.Map(against.Flags, escape.Shell)...)
		defaults = compare.SideOptions(&record.Run{Forks: run.Forks}).Metrics
	case r.Paired:
		words = append(words, shellPath(run.Source))
	default:
		words = append(words, shellPath(cmp.Or(s.basePath, r.BaseSources[0])), shellPath(run.Source))
		if len(r.BaseSources) > 1 {
			words = append(words, "--last", fmt.Sprint(s.lastRuns))
		}
	}
	if !slices.Equal(r.Metrics, defaults) {
		words = append(words, "--metric", strings.Join(compare.Columns(r.Metrics), ","))
	}
	if r.Threshold != compare.DefaultThreshold {
		words = append(words, "--threshold", fmt.Sprintf("%.6g%%", 100*r.Threshold))
	}
	return strings.Join(words, " ")
}

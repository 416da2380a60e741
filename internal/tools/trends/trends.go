// Package trends writes a history of runs as a table of change points, trend plots and a CSV file.
package trends

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/history"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
)

// fileStem is the stem of the files that Write writes: history.md, history.html and history.csv.
const fileStem = "history"

func headline(h *history.History) string {
	text := fmt.Sprintf("%s, from %s to %s, with %s of more than %s.", units.Count(len(h.Runs), "run"),
		h.Runs[0].Name, h.Runs[len(h.Runs)-1].Name, units.Count(len(h.Changes), "change point"), units.PrecisePercent(h.Threshold))
	if h.ModelErrors != "" {
		text += " " + h.ModelErrors
	}
	if len(h.Runs) < stats.MinStepped {
		return fmt.Sprintf("%s It takes at least %d runs to show a step.", text, stats.MinStepped)
	}
	return text + " A new level takes two runs or more to show; compare judges the latest."
}

func changeTable(h *history.History) *table.Table {
	rows := h.Changes
	side := func(title string, value func(history.Change) float64) table.Column {
		return table.Text(title, rows, func(c history.Change) string { return table.Quantity(stats.Point(value(c)), c.Unit()) })
	}
	t := &table.Table{Title: "Change points", Note: "Newest first. Before and after are means over the runs of each level. The interval takes the step's place as known."}
	t.Add(
		table.Text("from run", rows, func(c history.Change) string { return h.Runs[c.Run].Name }),
		table.Text("workload", rows, func(c history.Change) string { return c.Workload }),
		table.Text("collector", rows, func(c history.Change) string { return c.Collector }),
		table.Text("heap", rows, func(c history.Change) string { return c.Heap }),
		table.Counts("cpus", rows, func(c history.Change) int { return c.CPUs }),
		table.Text("vary", rows, func(c history.Change) string { return c.Settings() }),
		table.Text("basis", rows, func(c history.Change) string { return string(c.Basis) }),
		table.Text("metric", rows, func(c history.Change) string {
			if c.OfStatus {
				return "status"
			}
			return c.Quantity()
		}),
		side("before", func(c history.Change) float64 { return c.Before }),
		side("after", func(c history.Change) float64 { return c.After }),
		table.Numbers("change", rows, func(c history.Change) stats.Interval { return c.Relative }).In(record.Share).As(table.SignedTenths),
		table.Text("note", rows, func(c history.Change) string { return c.Note }),
	)
	t.Tags = lists.Map(rows, func(c history.Change) table.Tag { return table.Tag{Workload: c.Workload, Collector: c.Collector} })
	return t
}

// Write writes the trend plots, their pages and every point into dir, and prints the change points to terminal.
func Write(h *history.History, dir string, terminal io.Writer) error {
	if _, err := os.Stat(filepath.Join(dir, record.ManifestFile)); err == nil {
		return fault.Inputf("%s holds a run, whose own tables would be overwritten; give --out another folder", dir)
	}
	text := escape.Terminal(headline(h)) + "\n"
	if len(h.Changes) > 0 {
		text = "Change points\n" + changeTable(h).Terminal() + "\n" + text
	}
	_, printErr := io.WriteString(terminal, text)
	if err := cmp.Or(printErr, writeFiles(h, dir)); err != nil {
		return err
	}
	fmt.Fprintln(terminal, "Trends:", escape.Terminal(filepath.Join(dir, fileStem+".html")))
	return nil
}

func writeFiles(h *history.History, dir string) error {
	root := &document.Section{Title: "gcbench history", Paragraphs: []string{headline(h)}}
	root.Alerts = lists.Map(h.Warnings, func(warning string) string { return warning + "." })
	if len(h.Changes) > 0 {
		root.Tables = []*document.Table{{Table: changeTable(h), Stem: "changes"}}
	}
	collectors := lists.GroupBy(h.Series, func(s *history.Series) string { return s.Collector })
	styleOf := func(s *history.Series) chart.Style {
		return chart.StyleOf(slices.IndexFunc(collectors, func(own []*history.Series) bool { return own[0].Collector == s.Collector }), 0, s.Basis == record.Modelled)
	}
	for _, all := range lists.GroupBy(h.Series, func(s *history.Series) string { return strings.ToLower(s.Workload) }) {
		section := &document.Section{Title: all[0].Workload, Tag: table.Tag{Workload: all[0].Workload}}
		for _, series := range lists.GroupBy(all, titleOf) {
			if f := figure(h, series, styleOf); len(f.Panels) > 0 {
				section.Figures = append(section.Figures, document.Plot(document.Stem(f.Title), f.Title,
					"Bands are each run's 95% interval over its forks. Dotted lines are the levels between change points.", f.Page()))
			}
		}
		root.Sections = append(root.Sections, section)
	}
	if err := root.Check(dir, fileStem, fileStem+".csv"); err != nil {
		return err
	}
	return cmp.Or(root.Write(dir, fileStem), record.WriteFile(filepath.Join(dir, fileStem+".csv"), func(w io.Writer) error { return writeCSV(h, w) }))
}

func titleOf(s *history.Series) string {
	return strings.TrimSuffix(fmt.Sprintf("%s, %s, %s, %s", s.Workload, s.Quantity(), units.Count(s.CPUs, "CPU"), s.Settings()), ", ")
}

// figure has a panel for each heap, and a line for each collector.
func figure(h *history.History, series []*history.Series, styleOf func(*history.Series) chart.Style) chart.Figure {
	const crowded = 25 // runs, past which glyphs would merge into a band of their own
	f := chart.Figure{Title: titleOf(series[0])}
	for _, own := range lists.GroupBy(series, func(s *history.Series) string { return s.Collector + string(s.Basis) }) {
		f.Legend = append(f.Legend, chart.Series{Label: strings.TrimSuffix(fmt.Sprintf("%s (%s)", own[0].Collector, own[0].Basis), " ()"), Style: styleOf(own[0])})
	}
	x, stroke := chart.Axis{Label: "Run"}, chart.Banded
	if len(h.Runs) > crowded {
		stroke = chart.Trace
	}
	layout := time.DateOnly
	if days := h.Runs[len(h.Runs)-1].Created.Sub(h.Runs[0].Created).Hours() / 24; days < 2 {
		layout = "Jan 2 15:04"
	}
	for i, run := range h.Runs {
		tick := chart.Tick{Value: float64(i), Label: strconv.Itoa(i + 1)}
		if !run.Created.IsZero() {
			tick.Label = run.Created.Format(layout)
		}
		if i%(1+len(h.Runs)/crowded) == 0 {
			x.Ticks = append(x.Ticks, tick)
		}
	}
	for _, peers := range lists.GroupBy(series, func(s *history.Series) string { return strings.ToLower(s.Heap) }) {
		largest, known := 0.0, false
		for _, s := range peers {
			for _, p := range s.Usable() {
				largest, known = max(largest, p.Value.Value), true
			}
		}
		suffix, scale := table.FittingUnit(series[0].Unit(), largest)
		panel := chart.Panel{Title: "Heap " + peers[0].Heap, X: x, Y: chart.Axis{Label: series[0].Quantity() + suffix}}
		for _, s := range peers {
			curve := chart.Curve{Style: styleOf(s), Stroke: stroke}
			for _, p := range s.Points {
				curve.Points = append(curve.Points, chart.Point{X: float64(p.Run), Y: p.Value.Times(scale), Failed: p.Status != record.OK})
			}
			levels := chart.Curve{Style: chart.Style{Colour: chart.Black}, Stroke: chart.Guide}
			for _, l := range s.Levels {
				y := stats.Point(l.Mean * scale)
				levels.Points = append(levels.Points, chart.Point{X: float64(l.FirstRun) - 0.5, Y: y}, chart.Point{X: float64(l.LastRun) + 0.5, Y: y})
			}
			panel.Curves = append(panel.Curves, curve)
			if len(s.Levels) > 1 {
				panel.Curves = append(panel.Curves, levels)
			}
		}
		if known {
			f.Panels = append(f.Panels, panel)
		}
	}
	return f
}

func writeCSV(h *history.History, w io.Writer) error {
	rows := [][]string{{"run", "created", "workload", "collector", "heap", "cpus", "vary", "basis", "status", "metric", "value", "value_lo", "value_hi", "format_version"}}
	for _, s := range h.Series {
		for _, p := range s.Points {
			run, created := h.Runs[p.Run], ""
			if !run.Created.IsZero() {
				created = run.Created.Format(time.RFC3339)
			}
			rows = append(rows, []string{
				escape.CSV(run.Name), created, escape.CSV(s.Workload), escape.CSV(s.Collector), escape.CSV(s.Heap), strconv.Itoa(s.CPUs),
				escape.CSV(s.Settings()), string(s.Basis), string(p.Status), s.Quantity(),
				record.FormatNumber(p.Value.Value), record.FormatLimit(p.Value.Lo), record.FormatLimit(p.Value.Hi), strconv.Itoa(record.FormatVersion),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

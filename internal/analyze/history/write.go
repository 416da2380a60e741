package history

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
)

// Name is the stem of the files that Write writes: history.md, history.html and history.csv.
const Name = "history"

func (h *History) headline() string {
	text := fmt.Sprintf("%s, from %s to %s, with %s of more than %s%%.", units.Count(len(h.Runs), "run"),
		h.Runs[0].Name, h.Runs[len(h.Runs)-1].Name, units.Count(len(h.Changes), "change point"), units.Short(100*h.Threshold))
	if h.modelErrors != "" {
		text += " " + h.modelErrors
	}
	if len(h.Runs) < stats.MinStepped {
		return fmt.Sprintf("%s It takes at least %d runs to show a step.", text, stats.MinStepped)
	}
	return text + " A new level takes two runs or more to show; compare judges the latest."
}

func (h *History) changeTable() *table.Table {
	rows := h.Changes
	side := func(title string, value func(Change) float64) table.Column {
		return table.Text(title, rows, func(c Change) string { return table.Quantity(stats.Point(value(c)), c.unit()) })
	}
	t := &table.Table{Title: "Change points", Note: "Newest first. Before and after are means over the runs of each level. The interval takes the step's place as known."}
	t.Add(
		table.Text("from run", rows, func(c Change) string { return h.Runs[c.Run].Name }),
		table.Text("workload", rows, func(c Change) string { return c.Workload }),
		table.Text("collector", rows, func(c Change) string { return c.Collector }),
		table.Text("heap", rows, func(c Change) string { return c.Heap }),
		table.Counts("cpus", rows, func(c Change) int { return c.CPUs }),
		table.Text("vary", rows, func(c Change) string { return c.Settings() }),
		table.Text("basis", rows, func(c Change) string { return string(c.Basis) }),
		table.Text("metric", rows, func(c Change) string {
			if c.OfStatus {
				return "status"
			}
			return c.quantity()
		}),
		side("before", func(c Change) float64 { return c.Before }),
		side("after", func(c Change) float64 { return c.After }),
		table.Numbers("change", rows, func(c Change) stats.Interval { return c.Relative }).In(record.Share).As(table.SignedTenths),
		table.Text("note", rows, func(c Change) string { return c.Note }),
	)
	for _, c := range rows {
		t.Tags = append(t.Tags, table.Tag{Workload: c.Workload, Collector: c.Collector})
	}
	return t
}

// WriteText writes the change points for a terminal.
func (h *History) WriteText(w io.Writer) error {
	text := escape.Terminal(h.headline()) + "\n"
	if len(h.Changes) > 0 {
		text = "Change points\n" + h.changeTable().Terminal() + "\n" + text
	}
	_, err := io.WriteString(w, text)
	return err
}

// Write writes the trend plots, their pages and every point into dir.
func (h *History) Write(dir string) error {
	root := &document.Section{Title: "gcbench history", Paragraphs: []string{h.headline()}}
	for _, warning := range h.Warnings {
		root.Alerts = append(root.Alerts, warning+".")
	}
	if len(h.Changes) > 0 {
		root.Tables = []*document.Table{{Table: h.changeTable(), Stem: "changes"}}
	}
	collectors := analysis.Split(h.Series, func(s *Series) string { return s.Collector })
	styleOf := func(s *Series) chart.Style {
		return chart.StyleOf(slices.IndexFunc(collectors, func(own []*Series) bool { return own[0].Collector == s.Collector }), 0, s.Basis == record.Modelled)
	}
	for _, all := range analysis.Split(h.Series, func(s *Series) string { return strings.ToLower(s.Workload) }) {
		section := &document.Section{Title: all[0].Workload, Tag: table.Tag{Workload: all[0].Workload}}
		for _, series := range analysis.Split(all, titleOf) {
			if f := h.figure(series, styleOf); len(f.Panels) > 0 {
				section.Figures = append(section.Figures, document.Plot(document.Stem(f.Title), f.Title,
					"Bands are each run's 95% interval over its forks. Dotted lines are the levels between change points.", f.Page()))
			}
		}
		root.Sections = append(root.Sections, section)
	}
	return cmp.Or(root.Write(dir, Name), record.WriteFile(filepath.Join(dir, Name+".csv"), h.writeCSV))
}

func titleOf(s *Series) string {
	return strings.TrimSuffix(fmt.Sprintf("%s, %s, %s, %s", s.Workload, s.quantity(), units.Count(s.CPUs, "CPU"), s.Settings()), ", ")
}

// figure has a panel for each heap, and a line for each collector.
func (h *History) figure(series []*Series, styleOf func(*Series) chart.Style) chart.Figure {
	const crowded = 25 // runs, past which glyphs would merge into a band of their own
	f := chart.Figure{Title: titleOf(series[0])}
	for _, own := range analysis.Split(series, func(s *Series) string { return s.Collector + string(s.Basis) }) {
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
	for _, peers := range analysis.Split(series, func(s *Series) string { return strings.ToLower(s.Heap) }) {
		largest, known := 0.0, false
		for _, s := range peers {
			for _, p := range s.usable() {
				largest, known = max(largest, p.Value.Value), true
			}
		}
		suffix, scale := table.UnitFor(series[0].unit(), largest)
		panel := chart.Panel{Title: "Heap " + peers[0].Heap, X: x, Y: chart.Axis{Label: series[0].quantity() + suffix}}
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

func (h *History) writeCSV(w io.Writer) error {
	rows := [][]string{{"run", "created", "workload", "collector", "heap", "cpus", "vary", "basis", "status", "metric", "value", "value_lo", "value_hi", "format_version"}}
	for _, s := range h.Series {
		for _, p := range s.Points {
			run, created := h.Runs[p.Run], ""
			if !run.Created.IsZero() {
				created = run.Created.Format(time.RFC3339)
			}
			rows = append(rows, []string{
				escape.CSV(run.Name), created, escape.CSV(s.Workload), escape.CSV(s.Collector), escape.CSV(s.Heap), strconv.Itoa(s.CPUs),
				escape.CSV(s.Settings()), string(s.Basis), string(p.Status), s.quantity(),
				record.FormatNumber(p.Value.Value), record.FormatNumber(p.Value.Lo), record.FormatNumber(p.Value.Hi), strconv.Itoa(record.FormatVersion),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

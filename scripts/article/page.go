package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/scripts/internal/page"
)

// command is what marks the part of the page that is rewritten.
const command = "make article"

func writePage(path string, model, jvm *side) error {
	verdicts, figures := tables(model, jvm)
	parts := []string{verdicts.Markdown(), figures.Markdown(), escape.Markdown(origins(model, jvm)) + "\n"}
	for _, workload := range []string{"xalan", "petclinic"} {
		image := "images/article-" + workload + ".svg"
		if err := record.WriteFile(filepath.Join(filepath.Dir(path), image), plot(workload+"-like", model, jvm).Page().WriteSVG); err != nil {
			return err
		}
		parts = append(parts, fmt.Sprintf("![Allocation rate, cores in use and GC's share against the heap, for %s](%s)\n", workload, image))
	}
	return page.Rewrite(path, command, parts...)
}

func tables(model, jvm *side) (verdicts, figures *table.Table) {
	verdicts = textTable("No.", "Observation", "Modelled", "Measured")
	figures = textTable("No.", "Figure", "The article", "Passes if", "Modelled", "Measured")
	for i, o := range observations() {
		number := strconv.Itoa(i + 1)
		verdicts.AddRow(number, o.claim, o.judge(model).String(), o.judge(jvm).String())
		for _, c := range o.checks {
			figures.AddRow(number, c.label, c.article, c.rule(), c.show(model), c.show(jvm))
		}
	}
	return verdicts, figures
}

func textTable(titles ...string) *table.Table {
	return &table.Table{Columns: lists.Map(titles, func(title string) table.Column { return table.Column{Title: title} })}
}

func (c check) rule() string {
	limit := func(value float64) string {
		suffix, scale := table.UnitFor(c.unit, value)
		if value == 0 {
			return "0"
		}
		return strings.Replace(units.Short(value*scale)+strings.NewReplacer("(", "", ")", "").Replace(suffix), " %", "%", 1)
	}
	switch {
	case math.IsInf(c.most, 1):
		return "≥ " + limit(c.least)
	case math.IsInf(c.least, -1) && c.oomPasses:
		return "≤ " + limit(c.most) + ", or oom"
	case math.IsInf(c.least, -1):
		return "≤ " + limit(c.most)
	}
	return limit(c.least) + " to " + limit(c.most)
}

// show writes the figure, and marks one that fails.
func (c check) show(s *side) string {
	r := c.of(s)
	text := r.missing
	if text == "" {
		text = table.Quantity(r.Interval, c.unit)
	}
	if c.judge(s) >= failsUnsure {
		text += " ✗"
	}
	return text
}

func origins(model, jvm *side) string {
	text := "Modelled with the built-in calibration. " + model.largestHeaps()
	if jvm.manifest == nil {
		return text + " There was no JDK to measure."
	}
	m := jvm.manifest
	return fmt.Sprintf("%s Measured on %s, with %s: %s. %s", text, m.Host, units.Count(m.Sweep.Forks, "fork"), m.Collectors[0].Runtime, jvm.largestHeaps())
}

func (s *side) largestHeaps() string {
	return fmt.Sprintf("The largest heaps are %d MiB for xalan and %d MiB for petclinic.", s.largestHeap(xalan), s.largestHeap(petclinic))
}

// plot draws a workload's curves, with a panel for each measure on each side that ran.
func plot(workload string, sides ...*side) chart.Figure {
	collectors := []string{"serial", "parallel", "g1", "zgc"}
	f := chart.Figure{Title: workload}
	for i, name := range collectors {
		f.Legend = append(f.Legend, chart.Series{Label: name, Style: chart.StyleOf(i, 0, false)})
	}
	for _, y := range []struct {
		label string
		of    measure
		scale float64
	}{
		{"Allocation rate (GiB/s)", throughput, 1.0 / units.GiB},
		{"Cores in use", processCores, 1},
		{"GC's share of CPU (%)", gcShare, 100},
	} {
		for _, s := range sides {
			if s.manifest == nil {
				continue
			}
			first := s.manifest.Cells[0]
			panel := chart.Panel{
				Title: fmt.Sprintf("%s, %s", units.Count(first.CPUs, "core"), first.Basis),
				X:     chart.Axis{Label: "Heap (MiB)", Log: true}, Y: chart.Axis{Label: y.label},
			}
			panel.X.Ticks = lists.Map(s.heaps(workload), func(heap int64) chart.Tick { return chart.Tick{Value: float64(heap), Label: fmt.Sprint(heap)} })
			for i, name := range collectors {
				curve := chart.Curve{Style: f.Legend[i].Style}
				for _, heap := range s.heaps(workload) {
					if r := s.get(y.of, workload, name, heap).alone(); r.missing == "" {
						curve.Points = append(curve.Points, chart.Point{X: float64(heap), Y: r.Times(y.scale)})
					} else if r.missing != unavailable {
						curve.Points = append(curve.Points, chart.Point{X: float64(heap), Y: stats.Mean(nil), Failed: true})
					}
				}
				panel.Curves = append(panel.Curves, curve)
			}
			f.Panels = append(f.Panels, panel)
		}
	}
	return f
}

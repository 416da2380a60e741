package main

import (
	"fmt"
	"strconv"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/render/chart"
)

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
			for _, heap := range s.heaps(workload) {
				panel.X.Ticks = append(panel.X.Ticks, chart.Tick{Value: float64(heap), Label: strconv.FormatInt(heap, 10)})
			}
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

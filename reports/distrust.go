package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// whatNotToTrust says what not to trust.
func (s *workloadReport) whatNotToTrust() string {
	const wide = 0.1 // twice the change that the gate looks for
	var parts []string
	largest := 0.0
	for _, c := range s.Cells {
		if median := c.Get(record.ModelGCError); median.Known() {
			largest = max(largest, median.Value)
		}
	}
	if largest > 0 {
		parts = append(parts, fmt.Sprintf("small gaps between modelled cells, whose GC CPU has a median error of up to %s", units.Percent(largest)))
	} else if slices.ContainsFunc(s.Cells, (*cell).Modelled) {
		parts = append(parts, "the seconds of modelled cells, whose error is unknown")
	}
	count := func(reason string, has func(*cell) bool) {
		if cells := analysis.Only(s.Cells, has); len(cells) == 1 {
			parts = append(parts, fmt.Sprintf("%s, %s", nameOf(cells[0]), reason))
		} else if len(cells) > 1 {
			parts = append(parts, fmt.Sprintf("%d of %d cells, %s", len(cells), len(s.Cells), reason))
		}
	}
	count(fmt.Sprintf("where the interval of %s is wider than ±%s", metricTitle(s.cost), units.Percent(wide)), func(c *cell) bool {
		return halfWidth(c.Get(s.cost)) > wide
	})
	if m := s.Run.Manifest; m != nil && m.Sweep.Precision > 0 {
		count(fmt.Sprintf("where %s missed the precision of ±%s", metricTitle(s.cost), units.PrecisePercent(m.Sweep.Precision)), func(c *cell) bool {
			return !c.Modelled() && halfWidth(c.Get(s.cost)) > m.Sweep.Precision
		})
	}
	count("where a fork was measured outside a steady state", func(c *cell) bool {
		return slices.ContainsFunc(s.warmups[c], func(w analysis.Warmup) bool { return w.Unsettled })
	})
	var warned []string
	for _, concern := range summary.Concerns(summaries(s.Cells)) {
		warned = append(warned, fmt.Sprintf("%s (%s)", concern.Code, units.Count(len(concern.Cells), "cell")))
	}
	if len(warned) > 0 {
		parts = append(parts, "what is listed under Warnings as "+list(warned))
	}
	if len(parts) == 0 {
		return "What not to trust: no cell carries a warning, but one run cannot show how the host drifts from day to day."
	}
	return "What not to trust: " + strings.Join(parts, "; ") + "."
}

// halfWidth is that of an interval, as a fraction of its value.
func halfWidth(i stats.Interval) float64 { return (i.Hi - i.Value) / i.Value }

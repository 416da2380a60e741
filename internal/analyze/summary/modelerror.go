package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/record"
)

// Extrapolates reports whether the cell is a model's, outside what its error speaks for.
func (c *Cell) Extrapolates() bool { return warning.Extrapolated.In(c.Warnings) }

// StatedError is the median error in GC CPU that the calibration of a modelled cell states, or "".
func (c *Cell) StatedError() string {
	if median := c.Get(record.ModelGCError); median.Known() {
		return percent(median.Value)
	}
	return ""
}

// OnReferenceMachine reports whether the cell is modelled, with the seconds of the built-in calibration's own machine.
func (c *Cell) OnReferenceMachine() bool {
	return c.Basis == record.Modelled && c.Setup.Origin() == record.BuiltInCosts && c.Setup.Machine == ""
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// ModelError says in a few words how far the cell's GC CPU may be from a real collector's, and how
// far it is from its twin's in this run. It is "" for a measured cell.
func (c *Cell) ModelError() string {
	if c.Basis != record.Modelled || len(c.Forks) == 0 {
		return ""
	}
	stated := c.StatedError()
	if factor := c.Get(record.ModelWallFactor); factor.Known() {
		stated = fmt.Sprintf("%.2f× in wall time", factor.Value)
	}
	if c.Extrapolates() {
		stated = "extrapolated"
	}
	switch {
	case c.twin == nil:
		return cmp.Or(stated, "unknown")
	case stated == "":
		return percent(c.errorSeen()) + " here"
	}
	return fmt.Sprintf("%s (%s here)", stated, percent(c.errorSeen()))
}

// ModelErrors returns sentences on the error of the modelled cells, or "" if there are none.
func ModelErrors(cells []*Cell) string {
	var sentences []string
	modelled := lists.Filter(cells, func(c *Cell) bool { return c.ModelError() != "" })
	name := func(c *Cell) string { return c.Collector }
	// say words a sentence about the collectors of some cells, if there are any.
	say := func(format string, has func(*Cell) bool) {
		if names := lists.Distinct(lists.Filter(modelled, has), name); len(names) > 0 {
			sentences = append(sentences, fmt.Sprintf(format, english.WordSeries(names, "and")))
		}
	}
	say("The seconds of %s are those of gcbench's reference machine, and not of the one that ran the sweep.", (*Cell).OnReferenceMachine)
	if machines := lists.Distinct(modelled, func(c *Cell) string { return c.Setup.Machine }); len(machines) > 0 {
		sentences = append(sentences, "The models ran on a described machine: "+strings.Join(machines, "; ")+".")
	}
	say("The unit costs of %s were scaled to the machine that ran the sweep.", func(c *Cell) bool { return c.Setup.Origin() == record.HostCosts })
	sentences = append(sentences, TwinErrors(cells)...)
	known := func(c *Cell) bool { return c.StatedError() != "" }
	errors := lists.Distinct(lists.Filter(modelled, known), func(c *Cell) string {
		return fmt.Sprintf("%s (%s) for %s", c.StatedError(), percent(c.Get(record.ModelGCErrorWorst).Value), c.Collector)
	})
	if len(errors) > 0 {
		sentences = append(sentences, "Against the real collectors, on cells that its calibration never saw, the model's median (worst) error in GC CPU was "+strings.Join(errors, ", ")+".")
	}
	published := func(c *Cell) bool { return c.Get(record.ModelWallFactor).Known() && !c.Extrapolates() }
	factors := lists.Distinct(lists.Filter(modelled, published), func(c *Cell) string {
		return fmt.Sprintf("%.2f for %s", c.Get(record.ModelWallFactor).Value, c.Collector)
	})
	if len(factors) > 0 {
		sentences = append(sentences, "On many cores, the ratios between the model's wall times missed those that DaCapo publishes by a mean factor of "+strings.Join(factors, ", ")+". Only G1 was compared in more than one heap, and GC CPU was not checked.")
	}
	for _, group := range lists.GroupBy(lists.Filter(modelled, func(c *Cell) bool { return c.Get(record.GCCPUDearest).Value > 0 }), name) {
		over := func(m, base record.Metric) float64 {
			return stats.Median(lists.Map(group, func(c *Cell) float64 { return c.Get(m).Value / c.Get(base).Value }))
		}
		sentences = append(sentences, fmt.Sprintf("%s borrows its unit costs. With those of any other model, and its own halved or doubled, the same work takes %.2f to %.2f times its GC CPU, and %.2f to %.2f times its whole CPU, at the median of its cells.",
			group[0].Collector, over(record.GCCPUCheapest, record.GCCPU), over(record.GCCPUDearest, record.GCCPU),
			over(record.ProcessCPUCheapest, record.ProcessCPU), over(record.ProcessCPUDearest, record.ProcessCPU)))
	}
	if extrapolated := lists.Count(modelled, (*Cell).Extrapolates); extrapolated > 0 {
		sentences = append(sentences, fmt.Sprintf("The model extrapolates in %d of its %d cells, where its error is unknown.", extrapolated, len(modelled)))
	}
	say("This run does not state the error of %s: trust the trends, not the seconds.", func(c *Cell) bool { return !c.Extrapolates() && !known(c) && !published(c) && c.twin == nil })
	say(RefinementLeftOut, func(c *Cell) bool { return c.Refinement() == RefinementImplicit })
	return strings.Join(sentences, " ")
}

// RefinementLeftOut is a sentence about the collectors that fill its one verb.
const RefinementLeftOut = "The release that made this run left refinement out of the GC CPU of %s; add refine_cpu_s to it."

// TwinErrors has a sentence for each model whose real twin is among the cells.
func TwinErrors(cells []*Cell) []string {
	paired := lists.Filter(cells, func(c *Cell) bool { return c.twin != nil })
	return lists.Map(lists.GroupBy(paired, func(c *Cell) string { return c.Collector }), func(group []*Cell) string {
		seen := lists.Map(group, (*Cell).errorSeen)
		return fmt.Sprintf("In this run, the GC CPU of %s is %s from that of %s at the median of %s, and %s at the worst.",
			group[0].Collector, percent(stats.Median(seen)), group[0].twin.Collector, units.Count(len(group), "cell"), percent(slices.Max(seen)))
	})
}

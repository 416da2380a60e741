package summary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/record"
)

// Extrapolates reports whether the cell is a model's, outside what its error speaks for.
func (c *Cell) Extrapolates() bool { return warning.Extrapolated.In(c.Warnings) }

// ModelError says in a few words how far the cell's GC CPU may be from a real collector's. It is "" for a measured cell.
func (c *Cell) ModelError() string {
	switch median := c.Get(record.ModelGCError); {
	case c.Basis != record.Modelled || len(c.Forks) == 0:
		return ""
	case c.Extrapolates():
		return "extrapolated"
	case !median.Known():
		return "unknown"
	default:
		return fmt.Sprintf("%.0f%%", 100*median.Value)
	}
}

// ModelErrors returns sentences on the error of the modelled cells, or "" if there are none.
func ModelErrors(cells []*Cell) string {
	var sentences []string
	modelled := lists.Filter(cells, func(c *Cell) bool { return c.ModelError() != "" })
	known := func(c *Cell) bool { return c.Get(record.ModelGCError).Known() }
	errors := lists.Distinct(lists.Filter(modelled, known), func(c *Cell) string {
		return fmt.Sprintf("%.0f%% (%.0f%%) for %s", 100*c.Get(record.ModelGCError).Value, 100*c.Get(record.ModelGCErrorWorst).Value, c.Collector)
	})
	if len(errors) > 0 {
		sentences = append(sentences, "Against the real collectors, on cells that its calibration never saw, the model's median (worst) error in GC CPU was "+strings.Join(errors, ", ")+".")
	}
	if extrapolated := lists.Count(modelled, (*Cell).Extrapolates); extrapolated > 0 {
		sentences = append(sentences, fmt.Sprintf("The model extrapolates in %d of its %d cells, where its error is unknown.", extrapolated, len(modelled)))
	}
	if slices.ContainsFunc(modelled, func(c *Cell) bool { return !c.Extrapolates() && !known(c) }) {
		sentences = append(sentences, "This run does not state the model's error: trust its trends, not its seconds.")
	}
	return strings.Join(sentences, " ")
}

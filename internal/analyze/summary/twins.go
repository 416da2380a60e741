package summary

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/record"
)

// noteSetups gives each cell its collector as the manifest has it.
func noteSetups(cells []*Cell, m *record.Manifest) {
	if m == nil {
		return
	}
	setups := map[string]record.Collector{}
	for _, c := range m.Cells {
		if c.CollectorIndex >= 0 && c.CollectorIndex < len(m.Collectors) {
			setups[c.Key()] = m.Collectors[c.CollectorIndex]
		}
	}
	for _, c := range cells {
		c.Setup = setups[c.Key()]
	}
}

// Twin returns the real cell that a modelled one stands for, or nil if the run has none.
func (c *Cell) Twin() *Cell { return c.twin }

// Imitates returns the built-in collector that this one is, or is a model of. It is "" for any other.
func (c *Cell) Imitates() string {
	// A bare CSV has only the collector's name.
	use := strings.ToLower(cmp.Or(c.Setup.Use, c.Collector))
	if i := slices.IndexFunc(record.Twins, func(t record.Twin) bool { return use == t.Real || use == "model/"+t.Model }); i >= 0 {
		return record.Twins[i].Real
	}
	return ""
}

// twinKey is the same for a model's cell and for that of its real twin. It is "" for a cell that can have none.
func (c *Cell) twinKey() string {
	// A model of another machine is no model of what ran here.
	if c.Imitates() == "" || c.Status != record.OK || c.Setup.Machine != "" {
		return ""
	}
	// These two say how a collector is checked or found, and not how it works.
	options := maps.Clone(c.Setup.Options)
	delete(options, "check")
	delete(options, "java_home")
	cell := c.Cell
	cell.Collector = c.Imitates()
	return fmt.Sprint(cell.Key(), c.ProgramHash, c.HeapBytes, options)
}

// pairTwins finds each modelled cell's real twin, and warns of a model that is further from them than it states.
func pairTwins(cells []*Cell) {
	modelled := lists.Filter(cells, func(c *Cell) bool { return c.Basis == record.Modelled })
	if len(modelled) == 0 {
		return
	}
	measured := map[string]*Cell{}
	for _, c := range slices.Backward(cells) {
		if key := c.twinKey(); key != "" && c.Basis == record.Measured && c.gcCPU().Value > 0 {
			measured[key] = c
		}
	}
	for _, c := range modelled {
		if twin := measured[c.twinKey()]; twin != nil && c.gcCPU().Known() {
			c.twin = twin
		}
	}
	stating := lists.Filter(modelled, func(c *Cell) bool { return c.twin != nil && !c.Extrapolates() && c.Get(record.ModelGCError).Known() })
	for _, group := range lists.GroupBy(stating, func(c *Cell) string { return c.Collector }) {
		stated := group[0].Get(record.ModelGCError).Value
		if stats.Median(lists.Map(group, (*Cell).leastErrorSeen)) <= stated {
			continue
		}
		for _, c := range group {
			c.warn(warn.ModelError(stats.Median(lists.Map(group, (*Cell).errorSeen)), stated, c.twin.Collector, len(group)))
		}
	}
}

func (c *Cell) gcCPU() stats.Interval { return estimate(c.Forks, record.GCCPU) }

// errorSeen is how far a model's GC CPU is from its twin's, as a share of that.
func (c *Cell) errorSeen() float64 { return math.Abs(c.gcCPU().Value/c.twin.gcCPU().Value - 1) }

// leastErrorSeen is the same for the nearest figure in the twin's interval. With no interval, noise may explain it all.
func (c *Cell) leastErrorSeen() float64 {
	modelled, measured := c.gcCPU().Value, c.twin.gcCPU()
	if !measured.Bounded() || measured.Lo <= modelled && modelled <= measured.Hi {
		return 0
	}
	return math.Abs(modelled/min(max(modelled, measured.Lo), measured.Hi) - 1)
}

// Refinement says where a model's rows count G1's refinement.
type Refinement int

// Early releases counted it as an implicit cost.
const (
	NoRefinement Refinement = iota
	RefinementInGC
	RefinementImplicit
)

// Refinement tells that from the rows themselves, by what their implicit cost holds beside barriers and sweeping.
func (c *Cell) Refinement() Refinement {
	if c.Basis != record.Modelled {
		return NoRefinement
	}
	mean := func(m record.Metric) float64 { return stats.MeanOf(ForkValues(c.Forks, m)).Value }
	switch refined := mean(record.RefineCPU); {
	case !(refined > 0):
		return NoRefinement
	case mean(record.ImplicitCPU)-mean(record.BarrierCPU)-mean(record.SweepCPU) > refined/2:
		return RefinementImplicit
	}
	return RefinementInGC
}

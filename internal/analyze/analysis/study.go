// Package analysis sets a run's cells against each other: overheads, ratios,
// frontiers, scaling and warm-up. It yields figures, and writes nothing.
package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// Cell is a cell's summary, and its place among the others.
type Cell struct {
	*summary.Cell
	// Series is its collector, with the varied keys that its group does not share.
	Series string
	// Runtime names what runs the application. Only within one is a difference the collector's.
	Runtime string
	Group   *Group
}

// Fits reports whether every fork ran to the end within its heap. No other cell enters an analysis.
func (c *Cell) Fits() bool { return c.Status == record.OK }

// Modelled reports whether the cell's figures come from the model.
func (c *Cell) Modelled() bool { return c.Basis == record.Modelled }

// Mean estimates a metric from the cell's forks.
func (c *Cell) Mean(m record.Metric) stats.Estimate { return c.meanOf(summary.ForkValues(c.Forks, m)) }

func (c *Cell) meanOf(values []float64) stats.Estimate {
	if c.Modelled() && len(values) == 1 {
		return stats.Exact(values[0])
	}
	return stats.MeanOf(values)
}

// Group is the cells that did the same work on the same CPUs, and so can be set side by side.
type Group struct {
	Workload string
	CPUs     int
	// Shared holds the varied keys that all the workload's cells have.
	Shared []record.Setting
	Cells  []*Cell
}

// Title names the group: "shop, 2 CPUs".
func (g *Group) Title() string { return g.Workload + ", " + g.Conditions() }

// Conditions names the group within its workload.
func (g *Group) Conditions() string {
	parts := []string{units.Count(g.CPUs, "CPU")}
	for _, s := range g.Shared {
		parts = append(parts, s.Key+" "+s.Value)
	}
	return strings.Join(parts, ", ")
}

// Workload is all of one workload's cells.
type Workload struct {
	Name   string
	Cells  []*Cell
	Groups []*Group
}

// Study is a run's cells, in the run's order.
type Study struct {
	Cells     []*Cell
	Groups    []*Group
	Workloads []*Workload
}

// Of summarises a run and groups its cells.
func Of(run *record.Run) *Study {
	s := &Study{}
	collectors := Collectors(run)
	for _, c := range summary.Of(run) {
		s.Cells = append(s.Cells, &Cell{Cell: c, Runtime: runtimeOf(c, collectors[c.Key()])})
	}
	for _, cells := range lists.GroupBy(s.Cells, func(c *Cell) string { return strings.ToLower(c.Workload) }) {
		w := &Workload{Name: cells[0].Workload, Cells: cells}
		shared := slices.DeleteFunc(slices.Clone(run.VaryKeys), func(key string) bool {
			return slices.ContainsFunc(cells, func(c *Cell) bool { return c.Varied(key) == "" })
		})
		byTitle := map[string]*Group{}
		for _, c := range cells {
			g, own := &Group{Workload: w.Name, CPUs: c.CPUs}, record.Cell{}
			for _, setting := range c.Vary {
				if slices.Contains(shared, setting.Key) {
					g.Shared = append(g.Shared, setting)
				} else {
					own.Vary = append(own.Vary, setting)
				}
			}
			if byTitle[g.Title()] == nil {
				byTitle[g.Title()], w.Groups = g, append(w.Groups, g)
			}
			c.Group, c.Series = byTitle[g.Title()], strings.TrimSpace(c.Collector+" "+own.Settings())
			c.Group.Cells = append(c.Group.Cells, c)
		}
		s.Groups = append(s.Groups, w.Groups...)
		s.Workloads = append(s.Workloads, w)
	}
	return s
}

// Collectors returns the collector of each cell in the manifest, by the cell's key, with the runtime that the cell had.
func Collectors(run *record.Run) map[string]record.Collector {
	collectors := map[string]record.Collector{}
	if m := run.Manifest; m != nil {
		for _, c := range m.Cells {
			if c.CollectorIndex >= 0 && c.CollectorIndex < len(m.Collectors) {
				collector := m.Collectors[c.CollectorIndex]
				collector.Runtime = cmp.Or(c.Runtime, collector.Runtime)
				collectors[c.Key()] = collector
			}
		}
	}
	return collectors
}

// runtimeOf tells a cell's runtime by its collector in the manifest, or else by its name and the source of its GC CPU.
func runtimeOf(c *summary.Cell, known record.Collector) string {
	use := strings.ToLower(cmp.Or(known.Use, c.Collector))
	family, _, hasFamily := strings.Cut(use, "/")
	switch {
	case use == "model/go":
		return use // it lays objects out as Go does, and the other models as a JVM does
	case c.Basis == record.Modelled:
		return "model"
	case known.Use != "":
		// Another release compiles the application differently. What follows the version is the collector's.
		version, _, _ := strings.Cut(known.Runtime, "X:")
		return family + " " + strings.TrimRight(version, " -")
	case use == "go" || slices.ContainsFunc(c.Sources(), isGoSource):
		return "go"
	case hasFamily:
		return family
	case c.GCCPUSource != "":
		return "jvm"
	}
	return ""
}

func isGoSource(source string) bool {
	return slices.Contains([]string{record.FromRuntime, record.FromSampler, record.FromLibrary, record.FromTrace}, source)
}

// Curves splits cells by their series.
func Curves(cells []*Cell) [][]*Cell {
	return lists.GroupBy(cells, func(c *Cell) string { return c.Series })
}

// ByBasis keeps measured and modelled cells apart.
func ByBasis(cells []*Cell) [][]*Cell { return lists.GroupBy(cells, (*Cell).Modelled) }

// ByHeap splits cells by their heap, from the smallest to those with no limit.
func ByHeap(cells []*Cell) [][]*Cell {
	heaps := lists.GroupBy(cells, func(c *Cell) string { return strings.ToLower(c.Heap) })
	slices.SortStableFunc(heaps, func(a, b []*Cell) int { return cmp.Compare(HeapSize(a[0]), HeapSize(b[0])) })
	return heaps
}

// HeapSize is the heap in bytes. Failing that, it is the multiple of the live size that a
// bare CSV or a GOGC gives. For a JVM's default it is infinite.
func HeapSize(c *Cell) float64 {
	if c.HeapBytes > 0 {
		return float64(c.HeapBytes)
	}
	if gogc := c.GOGC(); gogc > 0 {
		return 1 + gogc/100
	}
	if number, unit := units.Split(strings.ToLower(c.Heap)); unit == "x" {
		if multiple, err := units.ParseNumber(number); err == nil && multiple > 0 {
			return multiple
		}
	}
	return math.Inf(1)
}

const defaultHeap, defaultGOGC = "default", 100

// GOGC is the cell's, or 0 if its heap has a size or is not Go's.
func (c *Cell) GOGC() float64 {
	if strings.EqualFold(c.Heap, defaultHeap) && (c.Imitates() == "go" || slices.ContainsFunc(c.Sources(), isGoSource)) {
		return defaultGOGC
	}
	if text, found := strings.CutPrefix(strings.ToLower(c.Heap), "gogc="); found {
		gogc, _ := units.ParseNumber(text) // "off" is none
		return gogc
	}
	return 0
}

// IsDefault reports whether the cell has the heap that its runtime takes when it is told nothing.
func (c *Cell) IsDefault() bool {
	return strings.EqualFold(c.Heap, defaultHeap) || c.GOGC() == defaultGOGC
}

// Has reports whether any of the cells has the metric.
func Has(cells []*Cell, m record.Metric) bool {
	return slices.ContainsFunc(cells, func(c *Cell) bool { return c.Get(m).Known() })
}

// CostMetric is what cells are ranked by: process CPU, or the nearest that they have.
func CostMetric(cells []*Cell) record.Metric {
	for _, m := range []record.Metric{record.ProcessCPU, record.Wall, record.GCCPU} {
		if Has(cells, m) {
			return m
		}
	}
	return record.ProcessCPU
}

// usable returns the cells that fit and have a positive figure for the metric.
func usable(cells []*Cell, m record.Metric) []*Cell {
	return lists.Filter(cells, func(c *Cell) bool { return c.Fits() && c.Get(m).Value > 0 })
}

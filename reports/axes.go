package reports

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
)

// axis is something that a sweep varies: the heap, the CPUs or a key of vary.
type axis struct{ key string }

const heapKey, cpusKey = "heap", "cpus"

// value is the cell's, as written. It is empty if the key does not apply to the cell.
func (a axis) value(c *cell) string {
	switch a.key {
	case heapKey:
		return c.Heap
	case cpusKey:
		return strconv.Itoa(c.CPUs)
	}
	return c.Varied(a.key)
}

// number is the cell's value as a quantity, or NaN if it is none.
func (a axis) number(c *cell) float64 {
	if a.key == heapKey {
		if size := analysis.HeapSize(c); !math.IsInf(size, 0) {
			return size
		}
		return math.NaN()
	}
	return quantityOf(a.value(c))
}

// quantityOf reads a number, a size, a time or a rate. Anything else is NaN.
func quantityOf(text string) float64 {
	if n, err := units.ParseShare(text); err == nil {
		return n
	}
	// The "m" of 5m is minutes or mebibytes; either way the values keep their proportions.
	if bytes, err := units.ParseBytes(text); err == nil {
		return float64(bytes)
	}
	if duration, err := units.ParseDuration(text); err == nil {
		return duration.Seconds()
	}
	if rate, err := units.ParseRate(text); err == nil {
		return rate
	}
	return math.NaN()
}

// without returns the cell with the axis's own value blanked.
func (a axis) without(c *cell) record.Cell {
	rest := c.Resolved.Cell
	switch a.key {
	case heapKey:
		rest.Heap = ""
	case cpusKey:
		rest.CPUs = 0
	default:
		rest.Vary = lists.Filter(rest.Vary, func(s record.Setting) bool { return s.Key != a.key })
	}
	return rest
}

// series names the line that a cell lies on, among those of one figure.
func (a axis) series(c *cell) string {
	own := record.Cell{Vary: lists.Filter(a.without(c).Vary, func(s record.Setting) bool { return !slices.Contains(c.Group.Shared, s) })}
	return strings.TrimSpace(c.Collector + " " + own.Settings())
}

// lines returns the sets of cells that differ only along the axis, each in its order.
func (a axis) lines(cells []*cell) [][]*cell {
	cells = lists.Filter(cells, func(c *cell) bool { return a.value(c) != "" })
	_, place := a.layOut(cells)
	lines := lists.GroupBy(cells, func(c *cell) string { return a.without(c).Key() })
	for _, line := range lines {
		slices.SortStableFunc(line, func(x, y *cell) int { return cmp.Compare(place(x), place(y)) })
	}
	return lines
}

func (a axis) variesIn(cells []*cell) bool {
	return slices.ContainsFunc(a.lines(cells), func(line []*cell) bool { return len(line) > 1 })
}

// otherAxes returns those beside the heap that vary within the workload.
func (s *workloadReport) otherAxes() []axis {
	axes := append([]axis{{cpusKey}}, lists.Map(s.Run.VaryKeys, func(key string) axis { return axis{key} })...)
	return lists.Filter(axes, func(a axis) bool { return a.variesIn(s.Cells) })
}

// heldFixed names what stays the same along an axis other than the heap.
func (s *workloadReport) heldFixed(a axis, c *cell) string {
	parts := []string{"heap " + c.Heap}
	if a.key != cpusKey && slices.ContainsFunc(s.Groups, func(g *analysis.Group) bool { return g.CPUs != c.CPUs }) {
		parts = append(parts, units.Count(c.CPUs, "CPU"))
	}
	for _, shared := range c.Group.Shared {
		if shared.Key != a.key {
			parts = append(parts, shared.Key+" "+shared.Value)
		}
	}
	return strings.Join(parts, ", ")
}

// layOut returns the axis to draw, and where a cell lies on it: by its value,
// or by its turn if some value is not a quantity.
func (a axis) layOut(cells []*cell) (x chart.Axis, place func(*cell) float64) {
	x.Label, place = map[string]string{heapKey: "Heap", cpusKey: "CPUs"}[a.key], a.number
	x.Label = cmp.Or(x.Label, a.key)
	label, least, most := a.value, math.Inf(1), math.Inf(-1)
	values := lists.Distinct(cells, a.value)
	for _, c := range cells {
		least, most = min(least, a.number(c)), max(most, a.number(c))
	}
	sized := lists.Count(cells, func(c *cell) bool { return c.HeapBytes > 0 })
	switch {
	case math.IsNaN(least), a.key == heapKey && sized > 0 && sized < len(cells):
		place = func(c *cell) float64 { return float64(slices.Index(values, a.value(c))) }
	case a.key == heapKey && sized > 0:
		x.Label, x.Log = "Heap (MiB, log scale)", true
		label = func(c *cell) string { return units.Short(float64(c.HeapBytes) / units.MiB) }
	case least > 0 && most >= 8*least: // on a linear axis, doublings would crowd at the left
		x.Label, x.Log = x.Label+" (log scale)", true
	}
	x.Ticks = lists.Map(cells, func(c *cell) chart.Tick { return chart.Tick{Value: place(c), Label: label(c)} })
	return x, place
}

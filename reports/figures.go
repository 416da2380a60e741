package reports

import (
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
)

// groupFigures are those of each group of cells, in order. One that returns nil is left out.
var groupFigures = []struct {
	// suffix ends the names of its files.
	suffix, title, caption string
	build                  func(s *workloadReport, g *analysis.Group) *chart.Page
}{
	{"", "cost against heap", bandCaption, (*workloadReport).heapFigure},
	{".overhead", "lower-bound overhead", "Total cost over the least that the same runtime spent outside GC, so 1 is no overhead. The true ratio is at least this.", (*workloadReport).overheadFigure},
	{".frontier", "CPU against memory", "The dotted line is the frontier: below it, no cell was found.", (*workloadReport).frontierFigure},
	{".stack", "where the CPU went", "Whiskers are the 95% intervals of the totals. Costs that a runtime cannot show stay in the application's part.", (*workloadReport).stackFigure},
	{".latency", "request latency", "Percentiles of all the forks' requests together, as far out as their number allows.", (*workloadReport).latencyFigure},
	{".utilisation", "minimum mutator utilisation", "The least share of any window in which the world was not stopped. Assists and stalls are not stops.", (*workloadReport).utilisationFigure},
	{".iterations", "each iteration", "A line for each fork, warm-up included. A long series is averaged in blocks.", (*workloadReport).iterationFigure},
}

const bandCaption = "For one iteration. Bands and bars are 95% intervals over forks; dashed lines with hollow marks are modelled."

// maxFiguresOfKind keeps the page of a sweep with thousands of cells small enough to open.
const maxFiguresOfKind = 12

// pickEvenly picks at most so many items, evenly, with the first and the last.
func pickEvenly[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	picked := make([]T, most)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/(most-1)]
	}
	return picked
}

func (s *workloadReport) figures() (figures []*document.Figure) {
	groups := pickEvenly(s.Groups, maxFiguresOfKind)
	for i, kind := range groupFigures {
		drawn := len(figures)
		for _, g := range groups {
			title := g.Title() + ": " + kind.title
			if page := kind.build(s, g); page != nil {
				figures = append(figures, document.Plot(document.Stem(g.Title())+kind.suffix, title, title+". "+kind.caption, *page))
			}
		}
		if len(figures) > drawn {
			s.leftOut += len(s.Groups) - len(groups)
		}
		if i == 0 {
			figures = append(figures, s.otherAxisFigures()...)
		}
	}
	return figures
}

// measure is what a panel plots of each cell.
type measure struct {
	label string
	unit  record.Unit
	of    func(*cell) stats.Interval
}

func metricMeasure(label string, m record.Metric) measure {
	return measure{label, m.Definition().Unit, func(c *cell) stats.Interval { return c.Get(m) }}
}

func costMeasures() []measure {
	return []measure{
		metricMeasure("Wall time", record.Wall), metricMeasure("Process cores", record.ProcessCores),
		metricMeasure("GC cores", record.GCCores), metricMeasure("GC's share of CPU", record.GCShare),
		metricMeasure("Process CPU", record.ProcessCPU), metricMeasure("GC CPU", record.GCCPU),
	}
}

// styles gives each line its collector's colour, and returns the legend.
func (r *report) styles(lines [][]*cell, name func(*cell) string, stroke chart.Stroke) []chart.Series {
	var legend []chart.Series
	variants := map[string]int{}
	for _, line := range lines {
		c := line[0]
		legend = append(legend, chart.Series{Label: withBasis(name(c), c.Basis), Stroke: stroke, Style: chart.StyleOf(r.hues[c.Collector], variants[c.Collector], c.Modelled())})
		variants[c.Collector]++
	}
	return legend
}

// inUnit scales a panel's values to the unit that suits them. It reports whether there are any.
func inUnit(panel *chart.Panel, unit record.Unit) bool {
	largest, found := 0.0, false
	for _, curve := range panel.Curves {
		for _, p := range curve.Points {
			if p.Y.Known() {
				largest, found = max(largest, math.Abs(p.Y.Value)), true
			}
		}
	}
	suffix, scale := table.UnitFor(unit, largest)
	panel.Y.Label += suffix
	for _, curve := range panel.Curves {
		for i := range curve.Points {
			curve.Points[i].Y = curve.Points[i].Y.Times(scale)
		}
	}
	return found
}

// isSteep reports whether one cell's cliff would flatten all the others on a linear axis.
func isSteep(panel chart.Panel) bool {
	const steep = 20
	least, most := math.Inf(1), 0.0
	for _, curve := range panel.Curves {
		for _, p := range curve.Points {
			if p.Y.Known() && !p.Failed {
				least, most = min(least, p.Y.Value), max(most, p.Y.Value)
			}
		}
	}
	return least > 0 && most > steep*least
}

func pointOf(c *cell, x float64, y stats.Interval) chart.Point {
	return chart.Point{X: x, Y: y, Failed: !c.Fits(), Extrapolated: c.Extrapolates()}
}

func pageOf(f chart.Figure) *chart.Page {
	if len(f.Panels) == 0 {
		return nil
	}
	return new(f.Page())
}

// plotAlong draws a panel for each measure that the cells have, along an axis.
func (s *workloadReport) plotAlong(a axis, cells []*cell, measures []measure) chart.Figure {
	lines := a.lines(cells)
	x, place := a.layOut(cells)
	f := chart.Figure{Legend: s.styles(lines, a.series, chart.Banded)}
	for _, m := range measures {
		panel := chart.Panel{X: x, Y: chart.Axis{Label: m.label}}
		for i, line := range lines {
			points := lists.Map(line, func(c *cell) chart.Point { return pointOf(c, place(c), m.of(c)) })
			panel.Curves = append(panel.Curves, chart.Curve{Style: f.Legend[i].Style, Points: points})
		}
		if inUnit(&panel, m.unit) {
			if m.unit != record.Share && m.unit != record.Cores && isSteep(panel) {
				panel.Y.Log, panel.Y.Label = true, panel.Y.Label+", log scale"
			}
			f.Panels = append(f.Panels, panel)
		}
	}
	return f
}

func (s *workloadReport) heapFigure(g *analysis.Group) *chart.Page {
	if !(axis{heapKey}).variesIn(g.Cells) && len(s.otherAxes()) > 0 {
		return nil
	}
	return pageOf(s.plotAlong(axis{heapKey}, g.Cells, costMeasures()))
}

func (s *workloadReport) overheadFigure(g *analysis.Group) *chart.Page {
	if !(axis{heapKey}).variesIn(g.Cells) {
		return nil
	}
	return pageOf(s.plotAlong(axis{heapKey}, g.Cells, []measure{
		{"CPU ÷ baseline", record.Number, func(c *cell) stats.Interval { return s.cpuOverhead[c].Ratio() }},
		{"Wall time ÷ baseline", record.Number, func(c *cell) stats.Interval { return s.wallOverhead[c].Ratio() }},
	}))
}

// otherAxisFigures plots the costs against the CPUs and each key of vary, with all else held fixed.
func (s *workloadReport) otherAxisFigures() (figures []*document.Figure) {
	for _, a := range s.otherAxes() {
		sets := lists.GroupBy(lists.Filter(s.Cells, func(c *cell) bool { return a.value(c) != "" }), func(c *cell) string { return s.heldFixed(a, c) })
		sets = lists.Filter(sets, a.variesIn)
		s.leftOut += max(0, len(sets)-maxFiguresOfKind)
		for _, cells := range pickEvenly(sets, maxFiguresOfKind) {
			fixed := s.Name + ", " + s.heldFixed(a, cells[0])
			title := fixed + ": cost against " + a.key
			f := s.plotAlong(a, cells, costMeasures())
			if a.key == cpusKey {
				s.addScaling(&f, cells)
			}
			if page := pageOf(f); page != nil {
				figures = append(figures, document.Plot(document.Stem(fixed)+".by-"+document.Stem(a.key), title, title+". "+bandCaption, *page))
			}
		}
	}
	return figures
}

// addScaling adds panels of speed-up, with each line's Amdahl fit, and of idle cores.
func (s *workloadReport) addScaling(f *chart.Figure, cells []*cell) {
	const steps = 32
	a := axis{cpusKey}
	scalings := (&analysis.Workload{Cells: cells}).Scalings()
	speedUp := func(c *cell) stats.Interval {
		for _, scaling := range scalings {
			if slices.Contains(scaling, c) {
				return scaling.SpeedUp(c)
			}
		}
		return stats.Unknown()
	}
	panels := s.plotAlong(a, cells, []measure{{"Speed-up", record.Number, speedUp}, {"Idle cores", record.Cores, analysis.IdleCores}}).Panels
	for i, line := range a.lines(cells) {
		for _, scaling := range scalings {
			if !slices.Contains(line, scaling[0]) {
				continue
			}
			fit, guide := scaling.Fit(record.Wall), chart.Curve{Style: f.Legend[i].Style, Stroke: chart.Guide}
			first, last := float64(scaling[0].CPUs), float64(scaling[len(scaling)-1].CPUs)
			for step := range steps + 1 {
				cores := first * math.Pow(last/first, float64(step)/steps)
				guide.Points = append(guide.Points, chart.Point{X: cores, Y: stats.Point(scaling[0].Get(record.Wall).Value / fit.At(cores))})
			}
			panels[0].Curves = append(panels[0].Curves, guide)
		}
	}
	f.Panels = append(f.Panels, panels...)
	if len(scalings) > 0 {
		f.Legend = append(f.Legend, chart.Series{Label: "Amdahl's law, fitted", Style: chart.Style{Colour: chart.Black}, Stroke: chart.Guide})
	}
}

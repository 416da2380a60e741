package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/render/chart"
	"github.com/gcbench/gcbench/internal/render/table"
)

// xOf is an entry's value of the metric along x, or the geometric mean of its cells'.
func (s *selection) xOf(en *entry) float64 {
	return stat.GeometricMean(lists.Map(en.cells, func(c *cell) float64 { return c.Get(*s.xMetric).Value }), nil)
}

// xAxis returns the axis, and where an entry lies on it. Values that are not quantities of one kind stand in a row.
func (s *selection) xAxis() (x chart.Axis, place func(*entry) float64, inRow bool) {
	if m := s.xMetric; m != nil {
		suffix, scale := table.FittingUnit(m.Definition().Unit, slices.MaxFunc(lists.Map(s.entries, s.xOf), cmp.Compare))
		return chart.Axis{Label: s.label(m.String(), paperTitle(*m)) + suffix}, func(en *entry) float64 { return s.xOf(en) * scale }, false
	}
	key := s.xKeys[0]
	x.Label = s.label(key, cmp.Or(map[string]string{heapKey: "Heap", cpusKey: "CPUs", workloadKey: "Workload", collectorKey: "Collector", runKey: "Run"}[key], key))
	tick := func(en *entry) string { return en.place[key] }
	place = func(en *entry) float64 { return quantityOf(en.place[key]) }
	all := func(is func(*entry) bool) bool { return lists.Count(s.entries, is) == len(s.entries) }
	switch {
	case key != heapKey:
	case all(func(en *entry) bool { return en.cells[0].GOGC() > 0 }):
		x.Label, place = s.label(key, "GOGC"), func(en *entry) float64 { return en.cells[0].GOGC() }
		tick = func(en *entry) string { return units.Short(place(en)) }
	case all(func(en *entry) bool { return strings.HasSuffix(strings.ToLower(en.place[key]), "x") }):
		place = func(en *entry) float64 { return quantityOf(strings.TrimRight(en.place[key], "xX ")) }
	default:
		x.Label, place = s.label(key, "Heap (MiB)"), func(en *entry) float64 { return quantityOf(en.place[key]) / units.MiB }
		tick = func(en *entry) string { return units.Short(place(en)) }
	}
	places := lists.Map(s.entries, place)
	if inRow = slices.ContainsFunc(places, math.IsNaN); inRow {
		valueOf := func(en *entry) string { return en.place[key] }
		values := lists.Map(lists.FirstOfEach(s.entries, valueOf), valueOf)
		place, tick = func(en *entry) float64 { return float64(slices.Index(values, valueOf(en))) }, func(en *entry) string { return cmp.Or(valueOf(en), "unset") }
		x.Named = true
		x.Label, x.Covers = strings.TrimSuffix(x.Label, " (MiB)"), []float64{-0.4, float64(len(values)) - 0.6}
	} else if least := slices.Min(places); least > 0 && slices.Max(places) >= 8*least {
		x.Label, x.Log = x.Label+", log scale", true
	}
	x.Ticks = lists.Map(s.entries, func(en *entry) chart.Tick {
		return chart.Tick{Value: place(en), Label: s.label(en.place[key], tick(en))}
	})
	return x, place, inRow
}

func (s *selection) figure() (page chart.Page, caption string) {
	x, place, inRow := s.xAxis()
	title, scale := s.unit()
	stroke := chart.Banded
	if inRow {
		stroke = chart.Scatter
	}
	f := chart.Figure{Width: chart.Length(s.widthPt), Compact: true}
	placed := lists.Filter(s.entries, func(en *entry) bool { return !math.IsNaN(place(en)) })
	series := lists.GroupBy(placed, func(en *entry) string { return fmt.Sprint(en.at(s.seriesKeys), en.cells[0].Modelled()) })
	if s.log {
		title += ", log scale"
	}
	styles := s.styles(series)
	for i, entries := range series {
		label := s.labelOf(entries[0], s.seriesKeys)
		if lists.Count(series, func(other []*entry) bool { return other[0].at(s.seriesKeys) == entries[0].at(s.seriesKeys) }) > 1 {
			label = strings.TrimPrefix(label+", "+string(entries[0].cells[0].Basis), ", ")
		}
		if label != "" {
			f.Legend = append(f.Legend, chart.Series{Label: label, Style: styles[i], Stroke: stroke})
		}
	}
	for _, shown := range lists.GroupBy(s.entries, func(en *entry) string { return en.at(s.panelKeys) }) {
		panel := chart.Panel{Title: s.labelOf(shown[0], s.panelKeys), X: x, Y: chart.Axis{Label: title, Log: s.log, Relative: s.baseline != nil}}
		for i, entries := range series {
			// In a row, each series stands a little aside, so that none hides another.
			const spread = 0.6
			var aside float64
			if inRow {
				aside = spread * ((float64(i)+0.5)/float64(len(series)) - 0.5)
			}
			entries = lists.Filter(entries, func(en *entry) bool { return slices.Contains(shown, en) })
			slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(place(a), place(b)) })
			panel.Curves = append(panel.Curves, chart.Curve{Style: styles[i], Stroke: stroke, Points: lists.Map(entries, func(en *entry) chart.Point {
				return chart.Point{X: place(en) + aside, Y: en.estimate.Times(scale), Failed: en.failed(), Extrapolated: en.extrapolates()}
			})})
		}
		f.Panels = append(f.Panels, panel)
	}
	along := strings.TrimSuffix(x.Label, ", log scale")
	if len(along) > 1 && unicode.IsLower(rune(along[1])) {
		along = strings.ToLower(along[:1]) + along[1:]
	}
	unplaced := func(en *entry) bool { return math.IsNaN(place(en)) || !en.failed() && !en.estimate.Known() }
	return f.Page(), s.caption(lists.Filter(s.entries, func(en *entry) bool { return !unplaced(en) }), ", against "+along, slices.Concat(
		s.noteIf(func(en *entry) bool { return en.cells[0].Modelled() && slices.Contains(placed, en) }, "Hollow marks are modelled."),
		s.noteIf((*entry).extrapolates, "An asterisk marks where the model extrapolates, so that its error is unknown."),
		s.noteIf(func(en *entry) bool { return en.failed() && !math.IsNaN(place(en)) }, "A cross marks a configuration that failed."),
		s.noteIf(func(en *entry) bool { return s.log && en.estimate.Value <= 0 }, "Values of 0 are left out."),
		s.noteIf(unplaced, "Points that have no figure or no baseline are left out."))...)
}

func (en *entry) failed() bool {
	return slices.ContainsFunc(en.cells, func(c *cell) bool { return !c.Fits() })
}

// styles gives a collector the same look in every figure of the paper.
func (s *selection) styles(series [][]*entry) []chart.Style {
	styles, variants := make([]chart.Style, len(series)), map[string]int{}
	for i, entries := range series {
		c := entries[0].cells[0]
		styles[i] = chart.StyleOf(i, 0, c.Modelled())
		if slices.Contains(s.seriesKeys, collectorKey) {
			styles[i] = chart.StyleOf(s.hues[c.Collector], variants[c.Collector], c.Modelled())
			variants[c.Collector]++
		}
	}
	return styles
}

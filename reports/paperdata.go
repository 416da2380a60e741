package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/record"
)

// The columns that say what a cell is, beside those of axis.
const workloadKey, collectorKey, basisKey, runKey = "workload", "collector", "basis", "run"

const geomeanName = "geometric mean"

// A paper is the cells of some runs.
type paper struct {
	cells []*cell
	runOf map[*cell]string
	// hostOf has that of each measured cell whose run names one.
	hostOf map[*cell]string
	keys   []string
	hues   map[string]int
}

func (p *paper) value(key string, c *cell) string {
	switch key {
	case workloadKey:
		return c.Workload
	case collectorKey:
		return c.Collector
	case basisKey:
		return string(c.Basis)
	case runKey:
		return p.runOf[c]
	}
	return axis{key}.value(c)
}

func (p *paper) choices(key string, cells []*cell) []string {
	return lists.Distinct(cells, func(c *cell) string { return p.value(key, c) })
}

// key resolves a column's name, or notes that there is none.
func (p *paper) key(d *yamldoc.Decoder, n *yamldoc.Node, name string, others ...string) string {
	i := slices.IndexFunc(p.keys, func(key string) bool { return strings.EqualFold(key, name) })
	if i < 0 {
		d.Failf(n, "%s", suggest.Unknown("column", name, slices.Concat(p.keys, others)))
		return ""
	}
	return p.keys[i]
}

// sameValue lets 64MiB be typed as 64 mib, and 2.5x as 2,5X.
func sameValue(a, b string) bool {
	aNumber, aUnit := units.Split(strings.ToLower(a))
	bNumber, bUnit := units.Split(strings.ToLower(b))
	return strings.EqualFold(a, b) || aUnit == bUnit && quantityOf(aNumber) == quantityOf(bNumber)
}

// A selection is the cells of one exhibit, as entries.
type selection struct {
	*paper
	*exhibit
	// xKeys, seriesKeys and panelKeys tell entries apart. With xMetric, xKeys is the heap, along which a line runs.
	xKeys, seriesKeys, panelKeys []string
	xMetric                      *record.Metric
	// baseline holds the value that each key has in the cell that an entry is divided by.
	baseline map[string]string
	// kept are the cells that pass the filters.
	kept    []*cell
	entries []*entry
}

// An entry is a point of a figure or a field of a table: one cell, or the geometric mean of several.
type entry struct {
	// place holds its value of each key that the exhibit shows.
	place     map[string]string
	cells     []*cell
	quotients map[*cell]analysis.Quotient
	estimate  stats.Interval
	// failure says why there is no estimate, if that is known.
	failure string
}

func (en *entry) at(keys []string) string {
	return strings.Join(lists.Map(keys, func(key string) string { return en.place[key] }), "\x00")
}

// involved has its cells and their baselines.
func (en *entry) involved() []*cell {
	baselines := lists.Map(en.cells, func(c *cell) *cell { return en.quotients[c].Baseline })
	return slices.Concat(en.cells, lists.Filter(baselines, func(c *cell) bool { return c != nil }))
}

func (en *entry) extrapolates() bool {
	return en.estimate.Known() && slices.ContainsFunc(en.involved(), (*cell).Extrapolates)
}

// selectFor notes what the runs lack, and then returns nil.
func (p *paper) selectFor(d *yamldoc.Decoder, e *exhibit, isFigure bool) *selection {
	failures, s := d.Failures(), &selection{paper: p, exhibit: e}
	keysOf := func(nodes []*yamldoc.Node, others ...string) []string {
		return lists.Map(nodes, func(n *yamldoc.Node) string { return p.key(d, n, n.Text, others...) })
	}
	if m, found := record.MetricNamed(strings.ToLower(e.x[0].Text)); found && isFigure {
		s.xKeys, s.xMetric = []string{heapKey}, &m
	} else if isFigure {
		s.xKeys = keysOf(e.x, record.PeakRSS.String(), record.PeakHeap.String())
	} else {
		s.xKeys = keysOf(e.x)
	}
	s.seriesKeys, s.panelKeys = keysOf(e.series), keysOf(e.panels)
	cells := p.filter(d, e.where)
	if d.Failures() == failures && e.relativeTo != nil {
		s.readBaseline(d)
	}
	if d.Failures() == failures {
		s.gather(d, cells)
	}
	if d.Failures() > failures {
		return nil
	}
	return s
}

// filter puts the cells in the order in which the filters list their values.
func (p *paper) filter(d *yamldoc.Decoder, where []*yamldoc.Node) []*cell {
	cells := slices.Clone(p.cells)
	for _, n := range where {
		key := p.key(d, n, n.Name)
		if key == "" {
			continue
		}
		wanted := listed(d, n)
		place := func(c *cell) int {
			return slices.IndexFunc(wanted, func(w *yamldoc.Node) bool { return sameValue(w.Text, p.value(key, c)) })
		}
		for i, w := range wanted {
			if !slices.ContainsFunc(cells, func(c *cell) bool { return sameValue(w.Text, p.value(key, c)) }) {
				d.Failf(wanted[i], "no cell is left with %s %q; choose from: %s", key, w.Text, strings.Join(p.choices(key, cells), ", "))
				return nil
			}
		}
		// A key of vary that does not apply to a cell, such as another collector's option, does not rule it out.
		cells = lists.Filter(cells, func(c *cell) bool { return place(c) >= 0 || p.value(key, c) == "" })
		slices.SortStableFunc(cells, func(a, b *cell) int { return place(a) - place(b) })
	}
	return cells
}

// readBaseline takes a map of keys, or one value, whose key it finds.
func (s *selection) readBaseline(d *yamldoc.Decoder) {
	n := s.relativeTo
	s.baseline = map[string]string{}
	has := func(key, value string) bool {
		return slices.ContainsFunc(s.choices(key, s.cells), func(choice string) bool { return sameValue(choice, value) })
	}
	for i, name := range n.Keys {
		key, value := s.key(d, name, name.Text), n.Items[i].Text
		if s.baseline[key] = value; key != "" && !has(key, value) {
			d.Failf(n.Items[i], "%s", suggest.Unknown(key, value, s.choices(key, s.cells)))
		}
	}
	if len(n.Keys) > 0 {
		return
	}
	keys := lists.Distinct(slices.Concat(s.seriesKeys, s.xKeys, s.keys), strings.Clone)
	matching := lists.Filter(keys, func(key string) bool { return has(key, n.Text) })
	switch {
	case n.Kind != yamldoc.Scalar:
		d.Failf(n, "relative_to takes one value, such as go, or a map, such as {collector: go, heap: 6x}")
	case len(matching) == 0:
		d.Failf(n, "%s", suggest.Unknown(keys[0], n.Text, s.choices(keys[0], s.cells)))
	case len(matching) > 1:
		d.Failf(n, "%s is a value of %s; say which, as in {%s: %s}", n.Text, list(matching), matching[0], n.Text)
	default:
		s.baseline[matching[0]] = n.Text
	}
}

func (s *selection) shownKeys() []string {
	return lists.Distinct(slices.Concat(s.panelKeys, s.seriesKeys, s.xKeys), strings.Clone)
}

func (s *selection) gather(d *yamldoc.Decoder, cells []*cell) {
	s.kept = cells
	for _, c := range cells {
		like := s.baselinesOf(c)
		if i := slices.IndexFunc(s.keys, func(key string) bool { return len(s.choices(key, like)) > 1 }); i >= 0 {
			d.Failf(s.relativeTo, "%s has several baselines, with %s %s; add one of those to relative_to, as a map", c.Cell.Cell, s.keys[i], list(s.choices(s.keys[i], like)))
			return
		}
	}
	shown := s.shownKeys()
	apart := slices.Clone(shown)
	if s.geomean {
		apart = append(apart, workloadKey)
	}
	by := func(keys []string) func(*cell) string {
		return func(c *cell) string {
			return strings.ToLower(strings.Join(lists.Map(keys, func(key string) string { return s.value(key, c) }), "\x00"))
		}
	}
	for _, same := range lists.GroupBy(cells, by(apart)) {
		if i := slices.IndexFunc(s.keys, func(key string) bool { return len(s.choices(key, same)) > 1 }); i >= 0 {
			d.Failf(s.node, "%s would show several cells in one place, with %s %s; pick one under where, or show that column too",
				s.name, s.keys[i], list(s.choices(s.keys[i], same)))
			return
		}
		if slices.Contains(shown, workloadKey) || !s.geomean {
			s.entries = append(s.entries, s.newEntry(same[:1], false))
		}
	}
	if workloads := s.choices(workloadKey, cells); s.geomean {
		for _, same := range lists.GroupBy(cells, by(lists.Filter(shown, func(key string) bool { return key != workloadKey }))) {
			en := s.newEntry(same, true)
			// A mean over fewer workloads is not to be set beside the others.
			if len(same) < len(workloads) {
				en.estimate, en.failure = stats.Unknown(), "incomplete"
			}
			s.entries = append(s.entries, en)
		}
	}
	if slices.ContainsFunc(s.entries, func(en *entry) bool { return en.estimate.Known() }) {
		return
	}
	if known := lists.Filter(record.Metrics(), func(m record.Metric) bool { return analysis.Has(cells, m) }); !slices.Contains(known, s.metric) {
		d.Failf(s.node, "none of the cells of %s has %s; choose from: %s", s.name, s.metric, strings.Join(lists.Map(known, record.Metric.String), ", "))
	} else {
		d.Failf(s.node, "%s would be empty, since its cells or their baselines failed or are missing; change where or relative_to", s.name)
	}
}

func (s *selection) newEntry(cells []*cell, isMean bool) *entry {
	en := &entry{place: map[string]string{}, cells: cells, quotients: map[*cell]analysis.Quotient{}, estimate: stats.Unknown()}
	for _, key := range s.shownKeys() {
		en.place[key] = s.value(key, cells[0])
	}
	if isMean {
		en.place[workloadKey] = geomeanName
	}
	m := s.metric
	for _, c := range cells {
		q, baseline := analysis.Quotient{Over: c.Mean(m), Under: stats.Exact(1)}, cmp.Or(s.baselinesOf(c)...)
		switch {
		case !c.Fits():
			en.failure = string(c.Status)
		case s.baseline == nil:
		case baseline == nil || !baseline.Fits():
			en.failure = "no baseline"
		case s.runOf[baseline] == s.runOf[c]:
			q = analysis.QuotientOf(c, baseline, m)
		default:
			q.Under, q.Baseline = baseline.Mean(m), baseline
		}
		en.quotients[c] = q
	}
	switch {
	case en.failure != "":
	case isMean:
		en.estimate = analysis.GeometricMean(cells, en.quotients)
		if slices.ContainsFunc(cells, func(c *cell) bool { return c.Get(m).Value == 0 }) {
			en.estimate, en.failure = stats.Unknown(), "has a 0"
		}
		if m.Definition().Unit == record.Share && s.baseline == nil {
			en.estimate = en.estimate.Within(0, 1)
		}
	case s.baseline != nil:
		en.estimate = en.quotients[cells[0]].Ratio()
	default:
		en.estimate = cells[0].Get(m)
	}
	return en
}

// baselinesOf returns the cells that are like c in all but the baseline's keys. It prefers those of c's own run, and then those that pass the filters.
func (s *selection) baselinesOf(c *cell) []*cell {
	if s.baseline == nil {
		return nil
	}
	like := lists.Filter(s.cells, func(other *cell) bool {
		return !slices.ContainsFunc(s.keys, func(key string) bool {
			own, others := s.value(key, c), s.value(key, other)
			if wanted, fixed := s.baseline[key]; fixed {
				return !sameValue(wanted, others)
			}
			// A key of vary may apply to only one of the two.
			return key != runKey && key != basisKey && own != "" && others != "" && !sameValue(own, others)
		})
	})
	for _, prefers := range []func(*cell) bool{
		func(other *cell) bool { return s.runOf[other] == s.runOf[c] },
		func(other *cell) bool { return slices.Contains(s.kept, other) },
	} {
		if slices.ContainsFunc(like, prefers) {
			like = lists.Filter(like, prefers)
		}
	}
	return like
}

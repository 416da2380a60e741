package reports

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

// labelOf names an entry by some of its keys.
func (s *selection) labelOf(en *entry, keys []string) string {
	return strings.Join(lists.Distinct(keys, func(key string) string {
		value, fallback := en.place[key], en.place[key]
		switch {
		case value == "":
		case key == cpusKey:
			fallback = units.Count(en.cells[0].CPUs, "CPU")
		case en.cells[0].Varied(key) != "":
			fallback = s.label(key, key) + " " + value
		}
		return s.label(value, fallback)
	}), ", ")
}

// paperTitle spells out a metric's column. A report's own titles lean on the table around them.
func paperTitle(m record.Metric) string {
	spelt := map[string]string{
		"s": "", "bytes": "", "gc": "GC", "cpu": "CPU", "rss": "RSS", "jit": "JIT", "mmu": "MMU at", "wall": "wall time", "alloc": "allocated", "p999": "p99.9",
	}
	words := lists.Map(strings.Split(m.String(), "_"), func(word string) string {
		if other, found := spelt[word]; found {
			return other
		}
		return word
	})
	return capitalised(strings.TrimSpace(strings.Join(words, " ")))
}

// unit returns the name of what is shown, and the factor that puts the entries in its unit.
func (s *selection) unit() (title string, scale float64) {
	m := s.metric
	title = s.label(m.String(), paperTitle(m))
	if s.baseline != nil {
		names := lists.Map(slices.Sorted(maps.Keys(s.baseline)), func(key string) string { return s.label(s.baseline[key], s.baseline[key]) })
		return title + " relative to " + strings.Join(names, ", "), 1
	}
	largest := slices.MaxFunc(lists.Map(s.entries, func(en *entry) float64 { return en.estimate.Value }), cmp.Compare)
	suffix, scale := table.FittingUnit(m.Definition().Unit, largest)
	return title + suffix, scale
}

// writeCSV gives every entry unrounded, in the units of summary.csv.
func (s *selection) writeCSV(w io.Writer) error {
	keys, name := s.shownKeys(), s.metric.String()
	if s.baseline != nil {
		name += "_ratio"
	}
	header := slices.Concat(lists.Map(keys, escape.CSV), []string{name, name + "_lo", name + "_hi"})
	if s.xMetric != nil {
		header = append(header, s.xMetric.String())
	}
	if !slices.Contains(keys, basisKey) {
		header = append(header, basisKey)
	}
	rows := [][]string{append(header, "forks", "status", "warnings", "format_version")}
	for _, en := range s.entries {
		row := lists.Map(keys, func(key string) string { return escape.CSV(en.place[key]) })
		row = append(row, record.FormatNumber(en.estimate.Value), record.FormatLimit(en.estimate.Lo), record.FormatLimit(en.estimate.Hi))
		if s.xMetric != nil {
			row = append(row, record.FormatNumber(s.xOf(en)))
		}
		if !slices.Contains(keys, basisKey) {
			row = append(row, string(en.cells[0].Basis))
		}
		codes := lists.Map(summary.Concerns(summaries(en.involved())), func(c *summary.Concern) string { return c.Code })
		forks := slices.Min(lists.Map(en.cells, func(c *cell) int { return len(c.Forks) }))
		rows = append(rows, append(row, strconv.Itoa(forks), escape.CSV(cmp.Or(en.failure, string(record.OK))), escape.CSV(strings.Join(codes, " ")), strconv.Itoa(record.FormatVersion)))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// caption gives what is shown, the forks and the interval, then how to read the marks, and then the warnings.
func (s *selection) caption(shown []*entry, along string, marks ...string) string {
	title, _ := s.unit()
	sentences := []string{title + along}
	fixed := lists.Filter(s.where, func(n *yamldoc.Node) bool { return n.Kind == yamldoc.Scalar || len(n.Items) == 1 })
	if len(fixed) > 0 {
		sentences[0] += ", with " + list(lists.Map(fixed, func(n *yamldoc.Node) string {
			value := n.Text
			if len(n.Items) == 1 {
				value = n.Items[0].Text
			}
			return n.Name + " " + s.label(value, value)
		}))
	}
	sentences[0] += "."
	var cells []*cell
	for _, en := range shown {
		cells = append(cells, en.involved()...)
	}
	cells = lists.FirstOfEach(cells, func(c *cell) *cell { return c })
	for _, same := range analysis.ByBasis(cells) {
		names := list(lists.Distinct(same, func(c *cell) string { return s.label(c.Collector, c.Collector) }))
		forks := lists.Map(same, func(c *cell) int { return len(c.Forks) + len(c.Failed) })
		switch errors := lists.Filter(lists.Map(same, func(c *cell) float64 { return c.Get(record.ModelGCError).Value }), func(e float64) bool { return e > 0 }); {
		case same[0].Modelled() && len(errors) > 0:
			sentences = append(sentences, fmt.Sprintf("The figures for %s are modelled, with a median error in GC CPU of up to %s.", names, units.Percent(slices.Max(errors))))
		case same[0].Modelled():
			sentences = append(sentences, fmt.Sprintf("The figures for %s are modelled, and state no error.", names))
		case slices.Max(forks) < 2:
			sentences = append(sentences, "Each measured figure is from one fork, and so has no interval.")
		default:
			sentences = append(sentences, fmt.Sprintf("Measured figures are %s, with 95%% intervals over %s.", pooling(s.metric), between(forks, "fork")))
		}
	}
	sentences = append(sentences, summary.TwinErrors(summaries(cells))...)
	if len(lists.Distinct(cells, func(c *cell) string { return s.hostOf[c] })) > 1 {
		sentences = append(sentences, "They were measured on unlike hosts.")
	}
	if s.geomean {
		sentences = append(sentences, "The geometric mean is over "+units.Count(len(s.choices(workloadKey, cells)), "workload")+".")
	}
	sentences = append(sentences, marks...)
	// Failures and extrapolation have their marks.
	warned := lists.Filter(summary.Concerns(summaries(lists.Filter(cells, (*cell).Fits))), func(c *summary.Concern) bool { return c.Code != string(warning.Extrapolated) })
	sentences = append(sentences, lists.Map(warned, warningSentence)...)
	return strings.Join(sentences, " ")
}

// pooling says what a figure of the metric is.
func pooling(m record.Metric) string {
	return cmp.Or(map[record.Pooling]string{
		record.ByMax: "the mean of each fork's greatest", record.ByMin: "the mean of each fork's least", record.ByQuantile: "of all the forks' requests together",
	}[m.Definition().Pooling], "for one iteration")
}

// noteIf returns the sentence if some entry is of that kind.
func (s *selection) noteIf(is func(*entry) bool, sentence string) []string {
	if slices.ContainsFunc(s.entries, is) {
		return []string{sentence}
	}
	return nil
}

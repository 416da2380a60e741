package reports

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
)

func (s *selection) table() (t *table.Table, caption string) {
	rows := lists.GroupBy(s.entries, func(en *entry) string { return en.at(s.xKeys) })
	best := s.best()
	title, scale := s.unit()
	t = &table.Table{Keys: len(s.xKeys)}
	for _, key := range s.xKeys {
		t.Columns = append(t.Columns, table.Text(s.label(key, key), rows, func(row []*entry) string { return s.label(row[0].place[key], row[0].place[key]) }))
	}
	for _, entries := range lists.GroupBy(s.entries, func(en *entry) string { return en.at(s.seriesKeys) }) {
		column := table.Column{Title: cmp.Or(s.labelOf(entries[0], s.seriesKeys), title)}
		for _, row := range rows {
			en := &entry{estimate: stats.Unknown(), failure: "not run"}
			if i := slices.IndexFunc(row, func(en *entry) bool { return slices.Contains(entries, en) }); i >= 0 {
				en = row[i]
			}
			var mark string
			if !en.estimate.Known() {
				mark = cmp.Or(en.failure, "unavailable")
			} else if en.extrapolates() {
				mark = "†"
			}
			column.Values, column.Marks, column.Best = append(column.Values, en.estimate.Times(scale)), append(column.Marks, mark), append(column.Best, best[en])
		}
		t.Columns = append(t.Columns, column)
	}
	return t, s.caption(s.entries, "", slices.Concat(
		s.noteIf(func(en *entry) bool { return best[en] }, "Bold marks a value that is shown to be the best."),
		s.noteIf((*entry).extrapolates, "A dagger marks where the model extrapolates, so that its error is unknown."))...)
}

// best finds the entries that beat all their rivals: those of their row, or of their column if the columns are workloads.
func (s *selection) best() map[*entry]bool {
	best, together, apart := map[*entry]bool{}, s.xKeys, s.seriesKeys
	if slices.Contains(apart, workloadKey) || len(apart) == 0 {
		together, apart = apart, together
	}
	if !s.marksBest || slices.Contains(apart, workloadKey) {
		return best
	}
	for _, rivals := range lists.GroupBy(s.entries, func(en *entry) string { return en.at(together) }) {
		// A model is no rival of a real collector.
		if measured := lists.Filter(rivals, func(en *entry) bool { return !en.cells[0].Modelled() }); len(measured) > 0 {
			rivals = measured
		}
		rivals = lists.Filter(rivals, func(en *entry) bool { return !en.failed() })
		for _, en := range rivals {
			best[en] = len(rivals) > 1 && lists.Count(rivals, func(other *entry) bool { return other != en && s.beats(en, other, len(rivals)) }) == len(rivals)-1
		}
	}
	return best
}

// beats allows for the number of rivals, any two of which might have come first and second.
func (s *selection) beats(en, other *entry, rivals int) bool {
	if !(en.estimate.Value > 0 && other.estimate.Value > 0) || en.extrapolates() || other.extrapolates() {
		return false
	}
	var gaps []stats.Estimate
	var modelError float64
	for _, c := range en.cells {
		i := slices.IndexFunc(other.cells, func(rival *cell) bool { return strings.EqualFold(rival.Workload, c.Workload) })
		if i < 0 {
			return false
		}
		rival := other.cells[i]
		gap := s.gap(c, rival)
		// One baseline under both cancels.
		if under, rivalUnder := en.quotients[c].Baseline, other.quotients[rival].Baseline; under != rivalUnder {
			gap = gap.Minus(s.gap(under, rivalUnder))
		}
		if gaps = append(gaps, gap); c.Modelled() {
			modelError = max(modelError, c.Get(record.ModelGCError).Value+rival.Get(record.ModelGCError).Value)
		}
	}
	gap := analysis.Gap{Estimate: stats.Average(gaps...)}
	return (gap.Value < 0) == s.highestBest && gap.Shown(rivals*(rivals-1)/2) && math.Abs(gap.Value) > math.Log1p(modelError)
}

// gap pairs rounds of turns only within one run.
func (s *selection) gap(from, to *cell) stats.Estimate {
	if s.runOf[from] == s.runOf[to] {
		return analysis.GapBetween(from, to, s.metric).Estimate
	}
	return to.Mean(s.metric).Log().Minus(from.Mean(s.metric).Log())
}

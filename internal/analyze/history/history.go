// Package history follows each cell through a folder of runs, and finds the
// runs at which its cost stepped to a new level.
package history

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/archive"
	"github.com/gcbench/gcbench/internal/analyze/benchfile"
	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// Point is one metric of one cell in one run.
type Point struct {
	// Run is an index into the history's runs.
	Run    int
	Status record.Status
	Value  stats.Interval
	// noise is the standard error of the value, as a fraction of it, or NaN.
	noise float64
	setup setup
}

// setup is what else than the code under test can move a cost.
type setup struct{ host, runtime, collector, program, base, gcCPU string }

func setupOf(c *summary.Cell, m *record.Manifest, collectors map[string]record.Collector) setup {
	collector, planned := collectors[c.Key()]
	if !planned {
		return setup{program: c.ProgramHash}
	}
	s := setup{program: c.ProgramHash, runtime: collector.Runtime, collector: collector.Setup()}
	if refinement := c.Refinement(); refinement != summary.NoRefinement {
		s.gcCPU = fmt.Sprint(refinement)
	}
	if c.Basis == record.Measured {
		s.host = fmt.Sprint(m.Host.CPUModel, m.Host.CPUs, m.Host.QuotaCPUs, m.Host.Kernel)
	}
	if m.Against != nil && c.Side() != "" {
		s.base = m.Against.Commit
	}
	return s
}

func (s setup) changesFrom(was setup) (changes []string) {
	for _, part := range [][3]string{
		{"the host", was.host, s.host}, {"the runtime", was.runtime, s.runtime},
		{"the collector's options", was.collector, s.collector}, {"the workload", was.program, s.program},
		{"the base commit", was.base, s.base}, {"what counts as GC CPU", was.gcCPU, s.gcCPU},
	} {
		if part[1] != part[2] && part[1] != "" && part[2] != "" {
			changes = append(changes, part[0])
		}
	}
	return changes
}

// Series is one metric of one cell over the runs that have the cell.
type Series struct {
	record.Resolved
	Metric record.Metric
	Points []Point
	// Levels are the stretches between its change points.
	Levels []Level
	// IsRatio says that the runs were against another commit, and the points are the new side over the base.
	IsRatio bool

	// operations is the first run's count, to which the others are scaled.
	operations float64
}

// Level is a stretch of runs with one cost.
type Level struct {
	FirstRun, LastRun int
	Mean              float64
}

// Change is a step in a series, or a cell's starting or ceasing to fail.
type Change struct {
	*Series
	// Run is the first that shows it.
	Run           int
	Before, After float64
	// Relative is After ÷ Before − 1. It is unknown for a change of status.
	Relative stats.Interval
	OfStatus bool
	Note     string
}

// History is the trends of a folder of runs.
type History struct {
	Runs      []archive.Entry
	Metrics   []record.Metric
	Threshold float64
	Series    []*Series
	Changes   []Change
	Warnings  []string
	// ModelErrors says how far the latest run's modelled cells may be from real ones.
	ModelErrors string
}

// Read reads the runs one at a time, so that years of them fit in memory. Steps under the threshold are not changes.
// With no metrics it follows the default ones of the first run.
func Read(dir string, metrics []record.Metric, threshold float64) (*History, error) {
	if _, err := record.ReadManifest(dir); err == nil {
		return nil, fault.Inputf("%s is one run; give the folder that holds it and the others", dir)
	}
	entries, err := archive.List(dir)
	if err != nil {
		return nil, err
	}
	h := &History{Metrics: metrics, Threshold: threshold}
	byCell := map[string][]*Series{}
	spellings := sync.OnceValue(func() record.Spellings { return spellingsOf(entries) })
	for _, e := range entries {
		run, err := benchfile.Open(e.Path)
		if err != nil {
			h.Warnings = append(h.Warnings, "left out: "+err.Error())
			continue
		}
		h.Runs, h.Warnings = append(h.Runs, e), append(h.Warnings, run.Damage...)
		if h.Metrics == nil {
			h.Metrics = defaultMetrics(run)
		}
		if run.VariesVariable() {
			run = spellings().Respell(run)
		}
		h.add(run, byCell)
	}
	if len(h.Runs) == 0 {
		return nil, fault.Inputf("no run in %s can be read; %s", dir, h.Warnings[0])
	}
	if note := archive.OrderWarning(dir, entries); note != "" {
		h.Warnings = append(h.Warnings, note)
	}
	if !slices.ContainsFunc(h.Series, func(s *Series) bool { return len(s.Usable()) > 0 }) {
		return nil, fault.Inputf("no run in %s has a figure for %s; pick another column with --metric", dir, h.Metrics[0])
	}
	for _, s := range h.Series {
		if s.Metric == h.Metrics[0] {
			h.Changes = append(h.Changes, s.statusChanges()...)
		}
		// All the series together may show a false step once in twenty histories.
		h.Changes = append(h.Changes, s.findSteps(threshold, (1-stats.Confidence)/float64(len(h.Series)))...)
	}
	slices.SortStableFunc(h.Changes, func(a, b Change) int { return b.Run - a.Run })
	return h, nil
}

// defaultMetrics has all that another tool's file can hold, since a later one may have more than the first.
func defaultMetrics(first *record.Run) []record.Metric {
	if first.Imported != nil {
		return compare.ImportedMetrics()
	}
	return compare.DefaultMetrics()
}

func (h *History) warnOfImported(about *record.Imported) {
	warnings := slices.Clone(about.Caveats)
	if slices.Contains(h.Metrics, record.Wall) {
		warnings = append(warnings, "the time in the files of "+about.Tool+" is wall time, and the runs were not paired, so a step in it may be the host's")
	}
	for _, warning := range warnings {
		if !slices.Contains(h.Warnings, warning) {
			h.Warnings = append(h.Warnings, warning)
		}
	}
}

// spellingsOf reads every run ahead, since it is the later ones that spell the earlier ones' labels.
func spellingsOf(entries []archive.Entry) record.Spellings {
	spellings := record.Spellings{}
	for _, e := range entries {
		if run, err := record.Open(e.Path); err == nil { // Read reports a bad one
			spellings.Learn(run)
		}
	}
	return spellings
}

func (h *History) add(run *record.Run, byCell map[string][]*Series) {
	if run.Imported != nil {
		h.warnOfImported(run.Imported)
	}
	collectors := analysis.Collectors(run)
	cells, bases := summary.Of(run), map[string]*summary.Cell{}
	h.ModelErrors = summary.ModelErrors(cells)
	for _, c := range cells {
		if c.Side() == record.BaseSide {
			bases[c.Sideless().Key()] = c
		}
	}
	for _, c := range cells {
		cell, base := c.Resolved, bases[c.Sideless().Key()]
		cell.Cell = c.Sideless()
		if c.Side() != "" && (base == nil || base == c) {
			continue // it has no ratio, or is the denominator of one
		}
		key := fmt.Sprint(cell.Key(), c.Basis == record.Modelled, base != nil)
		if byCell[key] == nil {
			for _, m := range h.Metrics {
				byCell[key] = append(byCell[key], &Series{Resolved: cell, Metric: m, IsRatio: base != nil, operations: c.BenchmarkN()})
			}
			h.Series = append(h.Series, byCell[key]...)
		}
		for _, s := range byCell[key] {
			mean := stats.MeanOf(c.ForkValuesAt(c.BenchmarkN(), s.Metric))
			p := Point{Status: c.Status, Value: c.Get(s.Metric), noise: math.Sqrt(mean.Variance) / mean.Value}
			s.operations = cmp.Or(s.operations, c.BenchmarkN())
			if s.IsRatio {
				p = ratioPoint(base, c, s.Metric)
			} else if c.ProgramHash == s.ProgramHash {
				p.Value = c.At(s.operations, s.Metric)
			}
			p.Run = len(h.Runs) - 1
			p.setup = setupOf(c, run.Manifest, collectors)
			if run.Imported != nil {
				p.setup.host = run.Imported.Setup
			}
			s.Points = append(s.Points, p)
		}
	}
}

// Usable returns the points that ran well and have a figure.
func (s *Series) Usable() []Point {
	return lists.Filter(s.Points, func(p Point) bool { return p.Status == record.OK && p.Value.Known() })
}

func (s *Series) statusChanges() (changes []Change) {
	for i, p := range s.Points[1:] {
		if was := s.Points[i]; was.Status != p.Status {
			changes = append(changes, Change{
				Series: s, Run: p.Run, Before: math.NaN(), After: math.NaN(), Relative: stats.Unknown(), OfStatus: true,
				Note: strings.TrimSuffix(fmt.Sprintf("was %s, is %s; %s", was.Status, p.Status, setupChangeNote(was, p)), "; "),
			})
		}
	}
	return changes
}

func setupChangeNote(was, now Point) string {
	if changes := now.setup.changesFrom(was.setup); len(changes) > 0 {
		return strings.Join(changes, " and ") + " changed too"
	}
	return ""
}

// findSteps sets the series' levels, and returns the steps between them.
func (s *Series) findSteps(threshold, level float64) (changes []Change) {
	points := s.Usable()
	values := lists.Map(points, func(p Point) float64 { return p.Value.Value })
	noises := slices.DeleteFunc(lists.Map(points, func(p Point) float64 { return p.noise * p.noise }), math.IsNaN)
	if len(points) == 0 || slices.Max(values) == 0 {
		return nil
	}
	// Noise grows with the cost, so steps are sought in its logarithm, if it has one.
	scaled := stats.Logs(values)
	if slices.Min(values) <= 0 {
		scaled = lists.Map(values, func(value float64) float64 { return value / slices.Max(values) })
	}
	// Runs cannot agree better than their own forks do. A model's agree to the last digit.
	leastNoise := 1e-9
	if len(noises) > 0 && s.Basis != record.Modelled {
		leastNoise = max(leastNoise, math.Sqrt(stat.Mean(noises, nil)))
	}
	first := 0
	ends := append(stats.Steps(scaled, leastNoise, level), len(points))
	for i, at := range ends {
		before := stats.MeanOf(values[first:at])
		if at < len(points) {
			after := stats.MeanOf(values[at:ends[i+1]])
			relative := stats.Ratio(after, before).Within(0, math.Inf(1)).Map(func(ratio float64) float64 { return ratio - 1 })
			if math.Abs(relative.Value) <= threshold {
				continue // small steps count once they add up
			}
			changes = append(changes, Change{
				Series: s, Run: points[at].Run, Before: before.Value, After: after.Value, Relative: relative,
				Note: setupChangeNote(points[at-1], points[at]),
			})
		}
		s.Levels, first = append(s.Levels, Level{points[first].Run, points[at-1].Run, before.Value}), at
	}
	return changes
}

// ratioPoint is a metric of the new side over that of the base, paired by round.
// Hosts that differ from night to night leave it alone.
func ratioPoint(base, now *summary.Cell, m record.Metric) Point {
	mean, _ := summary.LogRatio(base, now, m)
	p := Point{Status: now.Status, Value: mean.Interval().Map(math.Exp), noise: math.Sqrt(mean.Variance)}
	if p.Status == record.OK {
		p.Status = base.Status
	}
	return p
}

// Quantity names what the series follows.
func (s *Series) Quantity() string {
	if s.IsRatio {
		return s.Metric.String() + " new/base"
	}
	return s.Metric.String()
}

// Unit is that of the points.
func (s *Series) Unit() record.Unit {
	if s.IsRatio {
		return record.Number
	}
	return s.Metric.Definition().Unit
}

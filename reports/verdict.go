package reports

import (
	"io"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/results"
)

// Outcome is what a comparison shows.
type Outcome string

// The outcomes, from the most urgent down.
const (
	Regressed    Outcome = "regressed"    // shown to be worse by more than the threshold, or now failing
	Inconclusive Outcome = "inconclusive" // a change past the threshold is neither shown nor ruled out
	Improved     Outcome = "improved"     // shown to be better by more than the threshold, or no longer failing
	Unchanged    Outcome = "unchanged"    // the whole interval lies within the threshold
)

// Verdict is the result of [Compare].
type Verdict struct {
	// Outcome is the most urgent of the changes'.
	Outcome Outcome
	// Changes has those of the cells, and then those of the heap curves.
	Changes []Change
	// Warnings say what else differs between the runs, such as the host.
	Warnings []string

	result *compare.Result
	// repeat is the command that comes to this verdict again, and dir is where the run was read from.
	repeat, dir string
}

// Change is one metric of one cell, or of a whole heap curve, which has no Heap.
type Change struct {
	Workload, Collector, Heap string
	CPUs                      int
	// Vary holds the varied keys that apply to the cell.
	Vary map[string]string
	// Basis is "measured" or "modelled".
	Basis string
	// Metric is a column of iterations.csv, or "status" for whether the cell runs.
	Metric  string
	Outcome Outcome
	// Relative is new ÷ base − 1. Its value is NaN where there is no figure, as for a status.
	Relative results.Estimate
	Note     string
	// Sites say where the cell grew, if a run against another commit found it to have regressed.
	// They are the same for each of its metrics.
	Sites []Site
}

// CompareOption changes what [Compare] does.
type CompareOption func(*compareSettings)

type compareSettings struct {
	columns   []string
	threshold float64
	basePath  string
	lastRuns  int
}

// Metrics names the columns of iterations.csv to compare. The default is process_cpu_s and gc_cpu_s,
// and for a file of go test or JMH alloc_bytes, alloc_objects and wall_s.
func Metrics(columns ...string) CompareOption {
	return func(s *compareSettings) { s.columns = columns }
}

// Threshold sets the least change that matters, as a fraction. The default is 0.05.
func Threshold(fraction float64) CompareOption {
	return func(s *compareSettings) { s.threshold = fraction }
}

// BaseFrom reads the base from path, in place of a nil one. That may be a run, or a folder of runs:
// then the last few before the new run are the base, and their drift from run to run is allowed for.
func BaseFrom(path string, last int) CompareOption {
	return func(s *compareSettings) { s.basePath, s.lastRuns = path, last }
}

// Compare says which cells of run cost more than in base. It returns an error if nothing can be tested.
//
// With a nil base and no [BaseFrom], run must have been made with --against. Its two sides are
// then compared, by default on the metrics and at the threshold that it was started with.
func Compare(base, run *results.Run, options ...CompareOption) (*Verdict, error) {
	return newVerdict(base, recordsOf(run), options)
}

func newVerdict(base *results.Run, run *record.Run, options []CompareOption) (*Verdict, error) {
	s := settle(base, run, options)
	result, err := compareRuns(base, run, s)
	if err != nil {
		return nil, err
	}
	v := &Verdict{Outcome: Outcome(result.Verdict()), Warnings: result.Warnings, result: result, repeat: repeatCommand(result, run, s), dir: run.Source}
	for _, c := range slices.Concat(result.Cells, result.Curves) {
		v.Changes = append(v.Changes, Change{
			Workload: c.Workload, Collector: c.Collector, Heap: c.Heap, CPUs: c.CPUs, Vary: c.VaryMap(), Basis: string(c.Basis),
			Metric: c.Metric, Outcome: Outcome(c.Verdict), Relative: results.Estimate(c.Relative), Note: c.Note,
			Sites: sitesOf(result.SitesOf(c.Cell)),
		})
	}
	return v, nil
}

// settle applies the options to the defaults, which for the two sides of a run are its own.
func settle(base *results.Run, run *record.Run, options []CompareOption) compareSettings {
	over := func(defaults compare.Options) compareSettings {
		s := compareSettings{columns: compare.Columns(defaults.Metrics), threshold: defaults.Threshold}
		for _, option := range options {
			option(&s)
		}
		return s
	}
	s := over(compare.Options{Metrics: compare.DefaultMetricsOf(run), Threshold: compare.DefaultThreshold})
	if base == nil && s.basePath == "" {
		return over(compare.SideOptions(run))
	}
	return s
}

func compareRuns(base *results.Run, run *record.Run, s compareSettings) (*compare.Result, error) {
	ofSides := base == nil && s.basePath == ""
	metrics, err := compare.ParseMetrics(s.columns)
	gate := compare.Options{Metrics: metrics, Threshold: s.threshold}
	switch {
	case err != nil:
		return nil, err
	case s.threshold < 0 || math.IsNaN(s.threshold):
		return nil, fault.Inputf("--threshold: %v is out of range; give a fraction such as 0.05", s.threshold)
	case ofSides && !compare.HasSides(run):
		return nil, fault.Inputf("nothing to compare: %s was not made with --against; give a base too", run.Source)
	case ofSides:
		return compare.Sides(run, gate)
	case s.basePath == "":
		return compare.Runs([]*record.Run{recordsOf(base)}, run, gate)
	case base != nil:
		return nil, fault.Inputf("there are two bases, a run and %s; give one of them", s.basePath)
	case s.lastRuns < 1:
		return nil, fault.Inputf("--last: %d is not a count of runs; give 1 or more", s.lastRuns)
	}
	return compare.WithPath(s.basePath, run, s.lastRuns, gate)
}

// Count returns how many changes have an outcome.
func (v *Verdict) Count(o Outcome) int { return v.result.Count(compare.Verdict(o)) }

// WriteJSON writes the verdict as one object. Changes are fractions, and what is unknown is null.
func (v *Verdict) WriteJSON(w io.Writer) error { return v.result.WriteJSON(w) }

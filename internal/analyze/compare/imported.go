package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// ImportedMetrics are all that the files of go test and JMH can have. Their time is wall time.
func ImportedMetrics() []record.Metric {
	return []record.Metric{record.AllocBytes, record.AllocObjects, record.Wall}
}

// DefaultMetricsOf returns the metrics that a run is judged on, unless the user says.
func DefaultMetricsOf(run *record.Run) []record.Metric {
	if run.Imported == nil {
		return DefaultMetrics()
	}
	// Time stays in any case, so that the list is never empty.
	return lists.Filter(ImportedMetrics(), func(m record.Metric) bool {
		return m == record.Wall || slices.ContainsFunc(run.Forks, func(f *record.Fork) bool { return len(f.Measured(m)) > 0 })
	})
}

// isCounted reports whether a metric is an imported benchmark's allocation, which is counted and so nearly exact.
func (r *Result) isCounted(m record.Metric) bool {
	return r.imported != nil && (m == record.AllocBytes || m == record.AllocObjects)
}

// loneCount gives an error to a count of which there is one sample: that of one sample of the other side, or none.
func loneCount(own, other stats.Estimate) stats.Estimate {
	switch {
	case own.Testable():
		return own
	case !other.Testable(), other.Variance == 0:
		return stats.Exact(own.Value)
	}
	samples := other.DegreesOfFreedom + 1
	return stats.Estimate{Value: own.Value, Variance: other.Variance * samples, DegreesOfFreedom: other.DegreesOfFreedom}
}

// excuseFewBytes keeps a change that is large as a share, and next to nothing in bytes, from deciding the gate.
func (r *Result) excuseFewBytes(c *Change) {
	const (
		// roundingBytes is the step of a figure that is cut to a whole number.
		roundingBytes = 1
		// wordBytes is about the least object. One sample cannot tell less from set-up that is spread over the operations.
		wordBytes = 8
		slack     = 1e-6 // the error of going through logarithms
	)
	if r.imported == nil || c.Metric != record.AllocBytes.String() || c.Verdict != Regressed && c.Verdict != Improved {
		return
	}
	switch bytes := math.Abs(c.New - c.Base); {
	case bytes < roundingBytes+slack:
		c.Verdict, c.Note = Inconclusive, "one byte may be rounding"
	case c.contrast.direct && bytes < wordBytes-slack:
		c.Verdict, c.Note = Inconclusive, fmt.Sprintf("one sample cannot show a change of under %d bytes", wordBytes)
	}
}

// lacking judges a cell that only the base has.
func (r *Result) lacking(cell record.Resolved) *Change {
	// A panic or a failed build names no benchmark, and takes all the rest of its package with it.
	if r.imported != nil && slices.Contains(r.imported.FailedPackages, cell.Varied(record.PackageKey)) {
		return newChange(cell, statusMetric, Regressed, "its package failed, and it has no result")
	}
	return newChange(cell, statusMetric, Inconclusive, "the new run lacks it")
}

// warnOfImported says what the files of another tool cannot show.
func (r *Result) warnOfImported(was, now *record.Imported) {
	for _, caveat := range slices.Concat(was.Caveats, now.Caveats) {
		r.warnf("%s", caveat)
	}
	if was.Setup != now.Setup && was.Setup != "" && now.Setup != "" {
		r.warnf("unlike hosts or runtimes: the base ran on %s, and the new run on %s", was.Setup, now.Setup)
	}
	if slices.Contains(r.Metrics, record.Wall) {
		r.warnf("the runs were not paired, and their time is wall time, so a slower or busier host can pass for a regression; " +
			"gate on --metric alloc_bytes alone, or measure both sides with gcbench run --against")
	}
}

func noBenchmarkInCommon(base, newRun *record.Run) error {
	return fault.Inputf("nothing to compare: the runs have no benchmark in common. %s has such as %q, and %s such as %q; "+
		"give both from one tool, with the same go test -cpu and the pkg: lines kept, or with the same mode and threads of JMH",
		base.Source, base.Forks[0].Cell, newRun.Source, newRun.Forks[0].Cell)
}

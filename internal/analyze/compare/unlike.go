package compare

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/record"
)

func (r *Result) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

func (r *Result) warnOfCells(cells []record.Cell, lead string) {
	if len(cells) > 0 {
		r.warnf("%s %s, such as %s", lead, units.Count(len(cells), "cell"), cells[0])
	}
}

// warnOfGaps says what of a run is damaged or missing.
func (r *Result) warnOfGaps(run *record.Run) {
	r.Warnings = append(r.Warnings, run.Damage...)
	if gap := summary.Incomplete(run); gap != "" {
		r.warnf("%s: %s", run.Source, gap)
	}
}

// warnOfUnlikeRuns says what else differs between the sides than the code under test.
func (r *Result) warnOfUnlikeRuns(base []*record.Run, newRun *record.Run) {
	for _, run := range append(slices.Clip(base), newRun) {
		r.warnOfGaps(run)
	}
	for _, run := range base {
		switch {
		case run.Manifest != nil && newRun.Manifest != nil:
			r.warnOfManifests(run.Manifest, newRun.Manifest)
		case run.Imported != nil && newRun.Imported != nil:
			r.warnOfImported(run.Imported, newRun.Imported)
		default:
			r.warnf("a bare %s does not name its host or toolchain, so make sure that the sides share them", record.IterationsFile)
		}
	}
}

func (r *Result) warnOfUnlikeCells(pairs []pair) {
	var resized, resourced, recounted, disturbed []record.Cell
	for _, p := range pairs {
		differs := func(field func(*summary.Cell) string) bool {
			return slices.ContainsFunc(p.base, func(c *summary.Cell) bool {
				return c != nil && field(c) != "" && field(p.new) != "" && field(c) != field(p.new)
			})
		}
		if differs(func(c *summary.Cell) string { return c.ProgramHash }) {
			r.warnf("unlike workloads: %s is not the same program on both sides, so its change is not the collector's alone", p.new.Workload)
		}
		if was := p.latestBase().HeapBytes; was != p.new.HeapBytes && was > 0 && p.new.HeapBytes > 0 {
			resized = append(resized, p.new.Cell)
		}
		if was := p.latestBase(); was.ProgramHash == p.new.ProgramHash && was.ScaleTo(p.new.BenchmarkN(), record.Wall) != 1 {
			recounted = append(recounted, p.new.Cell)
		}
		if differs(func(c *summary.Cell) string { return c.GCCPUSource }) {
			resourced = append(resourced, p.new.Cell)
		}
		warnings := slices.Concat(p.new.Warnings, p.latestBase().Warnings)
		if slices.ContainsFunc(warnings, warning.IsHostNoise) && !r.allInTurns(p) {
			disturbed = append(disturbed, p.new.Cell)
		}
		for _, w := range warnings {
			if r.Paired && (warning.FixedLayout.Matches(w) || warning.NoTurns.Matches(w)) {
				r.warnf("%s: %s", p.new.Workload, w.Message)
			}
		}
	}
	r.warnOfCells(resized, "unlike heaps: the same words come to another size in")
	r.warnOfCells(recounted, "b.N or the load's work differs, so the base is scaled to the new run's count of operations in")
	r.warnOfCells(resourced, "unlike methods: GC CPU has another source in")
	r.warnOfCells(disturbed, "a busy or throttled host disturbed")
}

// warnIfOtherwiseAlone holds a change in turns against the pairs that ran alone. A fork refills
// its caches at each turn, which costs the sides unequally if their working sets differ.
func (r *Result) warnIfOtherwiseAlone(p pair, m record.Metric, c *Change) {
	const strictLevel = 0.01
	alone, _ := summary.LogRatio(p.latestBase().Alone(), p.new.Alone(), m)
	if gap := alone.Minus(c.contrast.Estimate); gap.Testable() && gap.P() < strictLevel && math.Abs(gap.Value) > math.Log1p(r.Threshold) {
		r.warnf("%s of %s is %s times the base's in turns, and %s times alone; for the size of this change, use --schedule alone",
			m, p.new.Cell, units.Short(1+c.Relative.Value), units.Short(math.Exp(alone.Value)))
	}
}

// allInTurns reports whether the cell is judged on no fork that ran alone. A busy host hits both sides alike in turns.
func (r *Result) allInTurns(p pair) bool {
	return r.Paired && !slices.ContainsFunc(r.Metrics, func(m record.Metric) bool {
		pairs, inTurns := summary.Paired(p.latestBase(), p.new, m)
		return len(pairs) > 0 && !inTurns
	})
}

func (r *Result) warnOfManifests(was, now *record.Manifest) {
	if !was.Host.Like(now.Host) || was.Host.Kernel != now.Host.Kernel {
		r.warnf("unlike hosts: the base ran on %s, and the new run on %s; measure both on one machine", was.Host, now.Host)
	}
	if was.Gcbench != now.Gcbench {
		r.warnf("unlike toolchains: gcbench was %s, and is %s", was.Gcbench, now.Gcbench)
	}
	if was.OtherBuild(now) {
		r.warnf("unlike toolchains: the sides come from two builds of gcbench %s", now.Gcbench)
	}
	for _, c := range now.Collectors {
		// A varied option gives several collectors one name.
		peers := slices.DeleteFunc(slices.Clone(was.Collectors), func(other record.Collector) bool { return !strings.EqualFold(other.Name, c.Name) })
		if len(peers) == 0 {
			continue
		}
		if !slices.ContainsFunc(peers, func(other record.Collector) bool { return other.Runtime == c.Runtime }) {
			r.warnf("unlike toolchains: %s was %s, and is %s", c.Name, peers[0].Runtime, c.Runtime)
		}
		if !slices.ContainsFunc(peers, func(other record.Collector) bool { return other.Setup() == c.Setup() }) {
			r.warnf("unlike collectors: %s was %s, and is %s", c.Name, peers[0].Setup(), c.Setup())
		}
	}
	for _, setting := range [][3]string{
		{"iterations", fmt.Sprint(was.Sweep.Iterations), fmt.Sprint(now.Sweep.Iterations)},
		{"warmup", was.Sweep.Warmup, now.Sweep.Warmup},
		{"seed", fmt.Sprint(was.Sweep.Seed), fmt.Sprint(now.Sweep.Seed)},
		{"profile", fmt.Sprint(was.Sweep.Profile), fmt.Sprint(now.Sweep.Profile)},
	} {
		if setting[1] != setting[2] {
			r.warnf("unlike sweeps: %s was %s, and is %s", setting[0], setting[1], setting[2])
		}
	}
}

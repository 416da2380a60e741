package goruntime

import (
	"fmt"
	"slices"

	"github.com/gcbench/gcbench/internal/harness/goruntime/driver"
	"github.com/gcbench/gcbench/internal/harness/target"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/units"
)

// The runtime counts wall time on a P, not CPU time, so a busy host inflates
// its figures. Its classes are still comparable with each other: GC's share of
// them, times the CPU time that the OS reports, is the estimate. docs/method.md
// has the evidence.

// window is the runtime's time by class, between the ends of two cycles.
type window struct{ dedicatedNs, idleNs, assistNs, pauseNs, otherNs float64 }

func windowOf(r driver.Report) window {
	ns := func(n int64) float64 { return float64(max(n, 0)) }
	return window{ns(r.DedicatedNs), ns(r.IdleMarkNs), ns(r.AssistNs), ns(r.PauseCPUNs), ns(r.UserNs) + ns(r.ScavengeNs)}
}

func (w window) gcNs() float64    { return w.dedicatedNs + w.idleNs + w.assistNs + w.pauseNs }
func (w window) totalNs() float64 { return w.gcNs() + w.otherNs }

// attribute gives each iteration the window to take its share from. The
// counters move only when a cycle ends, so an iteration with none takes the
// next window, which covers it, and those after the last cycle take the last.
func attribute(reports []driver.Report) []window {
	windows := make([]window, len(reports))
	var latest window
	waiting := 0
	for i, r := range reports {
		// The start of a cycle adds its pause and nothing else, which alone would be a share of 100%.
		if w := windowOf(r); w.otherNs > 0 {
			for latest = w; waiting <= i; waiting++ {
				windows[waiting] = w
			}
		}
	}
	for ; waiting < len(windows); waiting++ {
		windows[waiting] = latest
	}
	return windows
}

func convert(r driver.Report, w window, fork target.Fork, it *record.Iteration) {
	v := &it.Values
	seconds := func(m record.Metric, ns int64) { v.Set(m, float64(ns)/1e9) }
	count := func(m record.Metric, n int64) {
		if n >= 0 {
			v.Set(m, float64(n))
		}
	}
	// With no window, no cycle ended in the whole fork: there was no GC to pay for.
	estimate := func(m record.Metric, classNs float64) { v.Set(m, r.CPUSeconds()*classNs/max(w.totalNs(), 1)) }

	it.Checksum = record.FormatChecksum(r.Checksum)
	seconds(record.Wall, r.WallNs)
	seconds(record.ProcessCPU, r.ProcessCPUNs)
	if r.MutatorCPUNs > 0 {
		seconds(record.MutatorCPU, r.MutatorCPUNs)
	}
	estimate(record.GCCPU, w.gcNs())
	estimate(record.GCPauseCPU, w.pauseNs)
	estimate(record.GCAssistCPU, w.assistNs)
	estimate(record.GCConcurrentCPU, w.dedicatedNs+w.idleNs)
	estimate(record.GCDedicatedCPU, w.dedicatedNs)
	estimate(record.GCIdleCPU, w.idleNs)
	own := windowOf(r)
	v.Set(record.GCCPURuntime, own.gcNs()/1e9)
	v.Set(record.RuntimeCPURatio, own.totalNs()/float64(r.ProcessCPUNs))
	seconds(record.IdleCores, max(0, int64(fork.CPUs)*r.WallNs-r.ProcessCPUNs))

	count(record.GCCycles, r.Cycles)
	count(record.AllocBytes, r.AllocBytes)
	count(record.AllocObjects, r.AllocObjects)
	count(record.LiveBytes, r.LiveBytes)
	count(record.PeakHeap, r.PeakHeapBytes)
	count(record.PeakRSS, r.PeakRSSBytes)
	count(record.HeapGoal, r.HeapGoalBytes)
	count(record.GCLimiter, r.LimiterOn)
	if r.MemoryLimitBytes > 0 {
		count(record.MemoryLimit, r.MemoryLimitBytes)
	}
	convertPauses(r, it)
	if r.Cycles < target.MinCycles && fork.Program.Loop == nil {
		it.Warnings = append(it.Warnings, target.FewCycles)
	}
}

// pausesPerCycle are those at the start and at the end of marking.
const pausesPerCycle = 2

func convertPauses(r driver.Report, it *record.Iteration) {
	v := &it.Values
	v.Set(record.Pauses, float64(r.PauseCount))
	v.Set(record.PauseTotal, float64(r.PauseTotalNs)/1e9)
	// The runtime gives only a cycle's end and the sum of its pauses, so they count as one stop there.
	var stops []record.Pause
	var longestCycleNs int64
	for _, cycle := range r.CyclePauses {
		stops = append(stops, record.Pause{cycle[0] - cycle[1], cycle[1]})
		longestCycleNs = max(longestCycleNs, cycle[1])
	}
	// The edge of a histogram bucket and a cycle's sum are both upper bounds.
	v.Set(record.PauseMax, float64(min(r.PauseMaxNs, longestCycleNs))/1e9)
	if int64(len(stops)) >= r.Cycles {
		target.RecordStops(it, stops)
		v.Set(record.PausesPerRequest, pausesPerCycle*float64(r.CyclesMet)/float64(r.RequestsLogged))
		v.Set(record.PausesPerRequestMax, pausesPerCycle*float64(r.MaxCyclesMet))
	}
}

const (
	// Above this ratio of the runtime's time to the OS's, its threads were kept off their CPUs.
	maxRuntimeCPURatio = 1.1
	// A pause is charged to every P, busy or not, so above this part of GC CPU it may overstate.
	maxPauseShare = 0.1
	// rangeSlack widens the range from the estimate to the raw figure, which then holds a profile's share.
	rangeSlack = 0.03
)

func warnOfEstimate(o *record.Outcome, fork target.Fork) {
	cycles := o.Measured(record.GCCycles)
	if fewest := slices.Min(cycles); fewest < target.MinCycles {
		target.WarnFewCycles(o, fork, o.Sum(record.GCCycles)/float64(len(cycles)), fmt.Sprintf(
			"an iteration with %s is too short to attribute, though the sum over iterations holds to within a cycle", units.Count(int(fewest), "GC cycle")))
	}
	cpu, gc, raw := o.Sum(record.ProcessCPU), o.Sum(record.GCCPU), o.Sum(record.GCCPURuntime)
	if ratio := o.Sum(record.RuntimeCPURatio) / float64(len(cycles)); ratio > maxRuntimeCPURatio && o.Sum(record.GCCycles) >= target.MinCycles {
		o.Warnf("off_cpu", "the runtime counted %.2f times the CPU that the OS gave it, so GC's share is estimated at %.0f%% but may be from %.0f%% to %.0f%%; use a quiet host",
			ratio, 100*gc/cpu, 100*max(0, min(gc, raw)/cpu-rangeSlack), 100*min(1, max(gc, raw)/cpu+rangeSlack))
	}
	if pause := o.Sum(record.GCPauseCPU); pause > maxPauseShare*gc {
		o.Warnf("pause_cpu", "pauses are %.0f%% of GC CPU, and the runtime charges them to every CPU, so it may overstate by up to %.1f points of the share; check with profile: true",
			100*pause/gc, 100*pause/cpu)
	}
}

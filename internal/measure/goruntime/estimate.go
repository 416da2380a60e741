package goruntime

import (
	"slices"

	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

func windowOf(r driver.Report) gocpu.Window {
	ns := func(n int64) float64 { return float64(max(n, 0)) }
	return gocpu.Window{
		DedicatedNs: ns(r.DedicatedNs), IdleNs: ns(r.IdleMarkNs), AssistNs: ns(r.AssistNs), PauseNs: ns(r.PauseCPUNs),
		OtherNs: ns(r.UserNs) + ns(r.ScavengeNs),
	}
}

// attribute gives each iteration the window to take its share from. The
// counters move only when a cycle ends, so an iteration with none takes the
// next window, which covers it, and those after the last cycle take the last.
func attribute(reports []driver.Report) []gocpu.Window {
	windows := make([]gocpu.Window, len(reports))
	var latest gocpu.Window
	waiting := 0
	for i, r := range reports {
		// The start of a cycle adds its pause and nothing else, which alone would be a share of 100%.
		if w := windowOf(r); w.OtherNs > 0 {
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

func convert(r driver.Report, w gocpu.Window, fork target.Fork, it *record.Iteration) {
	v := &it.Values
	seconds := func(m record.Metric, ns int64) { v.Set(m, float64(ns)/1e9) }
	count := func(m record.Metric, n int64) { v.SetKnown(m, n, 1) }

	it.Checksum = record.FormatChecksum(r.Checksum)
	seconds(record.Wall, r.WallNs)
	seconds(record.ProcessCPU, r.ProcessCPUNs)
	if r.MutatorCPUNs > 0 {
		seconds(record.MutatorCPU, r.MutatorCPUNs)
	}
	// With no window, no cycle ended in the whole fork: there was no GC to pay for.
	target.SetGoCPU(v, w, r.CPUSeconds(), max(w.TotalNs(), 1))
	own := windowOf(r)
	v.Set(record.GCCPURuntime, own.GCNs()/1e9)
	v.Set(record.RuntimeCPURatio, own.TotalNs()/float64(r.ProcessCPUNs))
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
		it.Warnings = append(it.Warnings, string(warning.FewCycles))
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

func warnOfCycles(o *record.Outcome, fork target.Fork) {
	cycles := o.Measured(record.GCCycles)
	if fewest := slices.Min(cycles); fewest < target.MinCycles {
		target.WarnFewCycles(o, fork, warn.FewCyclesInIteration, int(fewest), o.Sum(record.GCCycles)/float64(len(cycles)))
	}
}

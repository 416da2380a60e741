package diagnose

import (
	"context"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// minHeapBytes is the least heap goal of Go at the default GOGC.
const minHeapBytes = 4 * units.MiB

// forcedPeriod is how long Go's runtime goes without a collection before it starts one.
const forcedPeriod = 2 * time.Minute

// defaultHeadroom is what Go lets a program allocate between cycles when it is told nothing.
func defaultHeadroom(liveBytes, rootBytes float64) float64 {
	return max(liveBytes+rootBytes, minHeapBytes-liveBytes)
}

// addLog reads the files as one gctrace, or as one JVM's log.
func (e *evidence) addLog(ctx context.Context, paths []string) error {
	var inputs []gclog.Input
	for _, path := range paths {
		inputs = append(inputs, gclog.Input{Name: path})
	}
	var goLog goCycles
	var jvmLog jvmCycles
	current := 0
	report, err := logreport.Analyse(ctx, inputs, logreport.Options{Observe: func(event *gclog.Event, process int) {
		if process != current { // each process has a clock and numbers of its own
			current = process
			goLog.previous, goLog.previousLive = gclog.Stamp{}, 0
			jvmLog.lastID = gclog.Maybe[int64]{}
			jvmLog.numbering = gclog.Numbering{}
		}
		goLog.add(event)
		jvmLog.add(event)
	}})
	if err != nil {
		return err
	}
	isGo := slices.Contains(report.Collectors, gclog.Go)
	if isGo && len(report.Collectors) > 1 {
		return fault.Inputf("%s: the log is of both Go and a JVM; give the files of one program", strings.Join(paths, ", "))
	}
	e.Warnings = append(e.Warnings, report.Warnings...)
	if report.Processes > 1 {
		e.warnf("the log holds %d processes, which are taken together", report.Processes)
	}
	e.Runtime = jvmRuntime
	source := "GC log"
	if isGo {
		e.Runtime = goRuntime
		source = "gctrace"
	}
	if a := report.Allocation; a != nil {
		e.Allocation.BytesPerSecond = &Figure{a.BytesPerSecond, Estimated, source}
	}
	if report.Pauses != nil && report.Span != nil && *report.Span > 0 {
		e.CPU.Paused = &Figure{float64(report.Pauses.Total) / float64(*report.Span), Measured, source}
	}
	if cpu := report.CPU; cpu != nil && cpu.Cores != nil {
		e.CPU.Cores = &Figure{*cpu.Cores, Basis(cpu.Basis), source}
		if !isGo {
			e.CPU.Cores.Source += ": in pauses only"
		}
	}
	if cpu := report.CPU; cpu != nil && cpu.ProcessShare != nil {
		e.CPU.Share = &Figure{*cpu.ProcessShare, Basis(cpu.Basis), source}
		e.CPU.Explicit = e.CPU.Share
	}
	if isGo {
		e.addGoCycles(&goLog)
	} else {
		e.addJVMCycles(&jvmLog, report)
	}
	return nil
}

// goCycles sums a gctrace. Each cycle weighs what it cost, so that the many cheap ones of start-up count for little.
type goCycles struct {
	count int
	// previous is the end of the cycle before, and previousLive what that found.
	previous     gclog.Stamp
	previousLive float64
	// costAtDefault is what the prompted cycles would have cost with the default headroom.
	cost, unpromptedCost, costAtDefault float64
	live, headroom, scanned             weighted
}

func (g *goCycles) add(e *gclog.Event) {
	if e.Kind != gclog.Cycle || e.Trace == nil || !e.Heap.LiveBytes.Known {
		return
	}
	// gctrace rounds its sizes down.
	const rounding = units.MiB / 2
	cost, live := e.Trace.Total().Seconds(), float64(e.Heap.LiveBytes.Value+rounding)
	gap, follows := e.At.Sub(g.previous)
	g.count++
	g.cost += cost
	g.live.add(live, cost)
	if scanned := e.Trace.ScannedBytes; scanned.Known {
		g.scanned.add(float64(scanned.Value), float64(scanned.Value))
	}
	switch {
	case e.Cause == "forced", follows && gap >= forcedPeriod-time.Second:
		g.unpromptedCost += cost
	case follows && e.Trace.GoalBytes.Known:
		// A program that is over its limit allocates past the goal.
		end := e.Heap.BeforeBytes.Value + e.Heap.AllocatedBytes.Value
		headroom := max(float64(max(e.Trace.GoalBytes.Value, end)+rounding)-g.previousLive, rounding)
		g.headroom.add(headroom, cost)
		g.costAtDefault += cost * headroom / defaultHeadroom(g.previousLive, float64(e.Trace.StackBytes.Value+e.Trace.GlobalBytes.Value))
	}
	g.previous, g.previousLive = e.At.Add(e.Duration.Value), live
}

func (e *evidence) addGoCycles(g *goCycles) {
	const source = "gctrace"
	if g.cost == 0 {
		return
	}
	e.CPU.Cycles = &Figure{float64(g.count), Measured, source}
	e.CPU.Unprompted = &Figure{g.unpromptedCost / g.cost, Estimated, source}
	// What stays is the floor of the live size once the program is under way. A tenth may lie below it, as at the end.
	const floor = 0.1
	e.liveSizeVaries = g.liveSizeVaries()
	lasting := stat.Quantile(floor, stat.Empirical, slices.Sorted(slices.Values(g.live.values[g.count/2:])), nil)
	e.Live.Bytes = &Figure{g.live.median(), Estimated, source + ": a typical cycle, ± 0.5 MiB"}
	e.Live.Lasting = &Figure{min(lasting, e.Live.Bytes.Value), Estimated, source}
	// gctrace is too coarse to divide by a smaller heap.
	if live := e.Live.Bytes.Value; len(g.scanned.values) > 0 && live >= minHeapBytes {
		e.Live.Scanned = &Figure{min(1, g.scanned.median()/live), Estimated, "gcpacertrace"}
	}
	if g.costAtDefault > 0 {
		e.Live.Headroom = &Figure{g.headroom.median(), Estimated, source}
		e.cycleRatio = floats.Sum(g.headroom.weights) / g.costAtDefault
	}
}

// liveSizeVaries reports whether another run could well show another floor of the live size. It needs the cycles in order.
func (g *goCycles) liveSizeVaries() bool {
	// The floor is a tenth of the later half, so with fewer cycles than this it is one or two of them.
	const enoughCycles, maxSwing = 40, 1.25
	// The first third is left to start-up.
	late := g.live.values[g.count/3:]
	return g.count < enoughCycles && slices.Max(late) >= minHeapBytes && slices.Max(late) > maxSwing*slices.Min(late)
}

type weighted struct{ values, weights []float64 }

func (w *weighted) add(value, weight float64) {
	w.values, w.weights = append(w.values, value), append(w.weights, weight)
}

// median is the value below which half of the weight lies. It sorts the values, of which there must be one.
func (w *weighted) median() float64 {
	stat.SortWeighted(w.values, w.weights)
	return stat.Quantile(0.5, stat.Empirical, w.values, w.weights)
}

// jvmCycles sorts a JVM's collecting time by what it was spent on.
type jvmCycles struct {
	count                   int
	numbering               gclog.Numbering
	lastID                  gclog.Maybe[int64]
	young, rest, unprompted time.Duration
	concurrent              time.Duration
	failures                int64
	capacity                weighted
	after                   []float64
}

func (j *jvmCycles) add(e *gclog.Event) {
	if e.Kind == gclog.Stall || e.Failure != "" || e.Name == "Degenerated GC" {
		j.failures++
	}
	// Taking a histogram or a dump collects the heap, which is not the program's doing.
	if gclog.HasAnyPrefix(e.Cause, "Heap Inspection", "Heap Dump") {
		return
	}
	// ZGC's cycles hold its pauses and phases, and only they give a cause.
	if e.Collector == gclog.ZGC && e.Kind != gclog.Cycle || e.Nested || e.Kind != gclog.Pause && e.Kind != gclog.Concurrent && e.Kind != gclog.Cycle {
		return
	}
	if id := j.numbering.Of(e); e.Kind != gclog.Concurrent && (!j.lastID.Known || id.Value > j.lastID.Value || e.Kind == gclog.Cycle) {
		j.count++
		j.lastID = id
	}
	d := e.Duration.Value
	if e.Kind == gclog.Concurrent {
		j.concurrent += d
	}
	if e.Generation == "young" || strings.HasPrefix(e.Name, "Young") || strings.HasPrefix(e.Name, "Minor") {
		j.young += d
	} else {
		j.rest += d
	}
	switch e.Cause {
	case "System.gc()", "Timer", "Proactive", "G1 Periodic Collection", "Diagnostic Command":
		j.unprompted += d
	}
	if e.Heap.CapacityBytes.Known && e.Heap.AfterBytes.Known {
		j.capacity.add(float64(e.Heap.CapacityBytes.Value), d.Seconds())
		j.after = append(j.after, float64(e.Heap.AfterBytes.Value))
	}
}

func (e *evidence) addJVMCycles(j *jvmCycles, report *logreport.Report) {
	const source = "GC log"
	e.failures = j.failures
	if report.Span != nil && *report.Span > 0 {
		e.concurrentShare = float64(j.concurrent) / float64(*report.Span)
	}
	e.CPU.Cycles = &Figure{float64(j.count), Measured, source}
	if total := float64(j.young + j.rest); total > 0 {
		e.CPU.Unprompted = &Figure{float64(j.unprompted) / total, Measured, source}
		if j.young > 0 {
			e.CPU.Old = &Figure{float64(j.rest) / total, Measured, source}
		}
	}
	if len(j.after) > 0 {
		e.capacityBytes = j.capacity.median()
	}
	// After a young collection the heap still holds the old generation's garbage.
	if l := report.Live; l != nil && l.Source != "after_any_collection" {
		e.Live.Bytes = &Figure{float64(l.LastBytes), Estimated, source + ": after the last old collection"}
	} else if len(j.after) > 0 && e.CPU.Old.or(1) > 0.5 {
		// The old generation is collected all the time, so the heap's low point is near its live size.
		e.Live.Bytes = &Figure{slices.Min(j.after[len(j.after)/2:]), Estimated, source + ": the least after a late collection"}
	}
	e.setJVMHeadroom()
}

func (e *evidence) setJVMHeadroom() {
	live := e.Live.Bytes.or(0)
	if live == 0 || e.capacityBytes <= live {
		e.Live.Headroom, e.cycleRatio = nil, 0
		return
	}
	e.Live.Headroom = &Figure{e.capacityBytes - live, Estimated, "GC log: the heap's size, less what is live"}
	e.cycleRatio = live / e.Live.Headroom.Value
}

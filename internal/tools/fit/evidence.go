package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// figures are what a log and a run of the workload are compared by. Unknown is NaN.
type figures struct {
	bytesPerSecond, liveBytes float64
	// promoted is a share of the bytes allocated, good to promotedResolution.
	promoted, promotedResolution float64
	// The rest are for each GB allocated, and times are in seconds.
	cycles, cpu, pauses, youngPauses, concurrent float64
}

const bytesPerGB = 1e9

// evidence is what a log says of a program.
type evidence struct {
	figures
	collector      string
	cycleCount     int64
	allocatedBytes float64
	spanSeconds    float64
	// liveSeen says that the live size follows marking or an old collection, and not just young ones.
	liveSeen bool
	// liveCounted says that it is the total of a class histogram instead.
	liveCounted bool
	// growth is the bytes by which the live size rose for each byte allocated, or 0.
	growth float64
	heap   target.Heap
	// procs and busyProcs are 0 where the log does not say.
	procs, busyProcs int
	warnings         []string
}

// steadyCycles is the number below which one odd collection moves a mean by more than a few percent.
const steadyCycles = 20

// minPauseCPU is twenty of the steps that a JVM rounds each pause's CPU time to. A smaller sum is mostly rounding.
const minPauseCPU = 200 * time.Millisecond

// readLog refuses a log that no workload can be drawn from.
func readLog(ctx context.Context, inputs []gclog.Input, window logreport.Options) (*evidence, error) {
	var t tally
	window.Observe = t.add
	report, err := logreport.Analyse(ctx, inputs, window)
	if err != nil {
		return nil, err
	}
	if problem := unusable(report, &t); problem != "" {
		return nil, fault.Inputf("%s: %s", strings.Join(report.Files, ", "), problem)
	}
	e := &evidence{
		cycleCount: t.cycles, spanSeconds: t.span.Seconds(), warnings: report.Warnings,
		procs: int(min(t.procs, program.MaxThreads)), busyProcs: min(t.busyProcs(), program.MaxThreads),
	}
	if len(report.Collectors) > 0 {
		e.collector = report.Collectors[0]
	}
	e.bytesPerSecond = report.Allocation.BytesPerSecond
	e.allocatedBytes = e.bytesPerSecond * e.spanSeconds
	perGB := func(n float64, known bool) float64 {
		if !known || n <= 0 {
			return math.NaN()
		}
		return n / e.allocatedBytes * bytesPerGB
	}
	e.cycles, e.cpu = perGB(float64(t.cycles), true), perGB(t.cpu.Seconds(), t.cpu >= minPauseCPU && e.pausesDoTheWork() || e.isGo())
	e.pauses, e.youngPauses = perGB(t.pauses.Seconds(), true), perGB(t.youngPauses.Seconds(), true)
	e.concurrent = perGB(t.concurrent.Seconds(), !e.isGo())
	e.promoted, e.promotedResolution = t.promotion()
	e.readLive(report.Live, &t)
	e.readHeap(&t)
	if t.cycles < steadyCycles {
		e.warnf("the log holds only %s, so its figures are rough; give one with %d or more", units.Count(t.cycles, "collection"), steadyCycles)
	}
	if 4*t.forced > t.cycles {
		e.warnf("the program forced %d of its %d collections and the workload forces none, so it will collect less often; add collect_every to it if that matters",
			t.forced, t.cycles)
	}
	return e, nil
}

func unusable(r *logreport.Report, t *tally) string {
	switch {
	case len(r.Collectors) > 1:
		return fmt.Sprintf("the log holds runs on %s; keep one run in the file, or pick one by date with --since and --until", strings.Join(r.Collectors, " and "))
	case t.peakBytes == 0:
		return "the log has no heap sizes, so it cannot show what was allocated. " + logreport.HowToLog
	case r.Live == nil && r.Span == nil && r.Processes > 1:
		return "several processes write to this log at once, so their sizes cannot be told apart; give the log of one. GODEBUG and JAVA_TOOL_OPTIONS reach child processes too"
	case t.cycles < target.MinCycles:
		return fmt.Sprintf("the log is too short: it has %s after the first, and a fit needs %d; let the program run longer, or in a smaller heap",
			units.Count(t.cycles, "collection"), target.MinCycles)
	case t.span <= 0:
		return "the log has no time stamps, so it cannot show how fast the program allocates. " + logreport.HowToLog
	case r.Allocation == nil || r.Live == nil:
		return "the heap does not grow between the log's collections, so the program allocates too little to fit; give a log of it under load"
	case t.peakBytes > program.MaxHeapBytes || r.Live.MaxBytes > program.MaxHeapBytes:
		return fmt.Sprintf("the log's heap is over %s, the limit for a workload", units.Bytes(program.MaxHeapBytes))
	}
	return ""
}

func (e *evidence) warnf(format string, args ...any) {
	e.warnings = append(e.warnings, fmt.Sprintf(format, args...))
}

func (e *evidence) isGo() bool { return e.collector == gclog.Go }

// pausesDoTheWork reports whether the collector copies its young objects in pauses.
func (e *evidence) pausesDoTheWork() bool {
	return !slices.Contains([]string{gclog.Go, gclog.ZGC, gclog.Shenandoah}, e.collector)
}

// format is how the program's heap laid objects out.
func (e *evidence) format() program.Format {
	const maxCompressedBytes = 32 * units.GiB
	switch {
	case e.isGo():
		return program.Go
	case e.collector == gclog.ZGC || e.heap.LimitBytes >= maxCompressedBytes:
		return program.JVMWide
	}
	return program.JVMCompressed
}

// roundingBytes is what a log loses, on average, by rounding a size down to a MiB.
const roundingBytes = units.MiB / 2

func (e *evidence) readLive(live *logreport.Live, t *tally) {
	// A trend counts if it explains half the variance, and adds a quarter of the mean.
	const minRSquared, minRise = 0.5, 0.25
	e.liveBytes, e.liveSeen = live.MeanBytes+roundingBytes, live.Source != "after_any_collection"
	if !e.liveSeen {
		// Garbage piles up in the old generation, so the lowest point after the start is the nearest.
		if n := len(t.afterBytes); n > 0 {
			e.liveBytes = float64(slices.Min(t.afterBytes[n/2:])) + roundingBytes
		}
		return
	}
	if live.RSquared == nil || *live.RSquared < minRSquared {
		return
	}
	if rise := *live.BytesPerSecond * float64(*live.Over) / 1e9; rise > max(minRise*e.liveBytes, 2*units.MiB) {
		e.growth = *live.BytesPerSecond / e.bytesPerSecond
		e.warnf("the live size is still growing, from %s to %s, and the workload holds its mean; if that is start-up, leave it out with --since",
			units.Bytes(live.FirstBytes), units.Bytes(live.LastBytes))
	}
}

// readHeap finds the setting that gives the workload the room that the program had.
func (e *evidence) readHeap(t *tally) {
	e.heap.GOGC = t.gogc()
	if e.heap.GOGC > 0 {
		return
	}
	bytes := float64(t.peakBytes)
	if t.capacities > 0 {
		bytes = t.capacityBytes / t.capacities
	}
	// These leave a survivor space out of the capacity that they log. By default
	// the young generation is a third of the heap, and that space a tenth of it.
	if slices.Contains([]string{gclog.Serial, gclog.Parallel, gclog.CMS}, e.collector) {
		bytes = (bytes + roundingBytes) * 30 / 29
	}
	step := float64(2 * units.MiB) // HotSpot aligns its heap so
	if e.isGo() {
		step = units.MiB
	}
	e.heap.LimitBytes = min(int64(max(2, math.Round(bytes/step))*step), program.MaxHeapBytes)
}

// title names the collector for a sentence.
func (e *evidence) title() string {
	if e.isGo() {
		return "Go"
	}
	return cmp.Or(e.collector, "a JVM")
}

// heapWord writes a heap as a sweep does.
func heapWord(h target.Heap) string {
	if h.GOGC > 0 {
		return fmt.Sprint("gogc=", h.GOGC)
	}
	return fmt.Sprintf("%dMiB", (h.LimitBytes+units.MiB-1)/units.MiB)
}

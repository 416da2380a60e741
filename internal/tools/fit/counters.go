package fit

import (
	"errors"
	"fmt"
	"math"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/tools/intake"
)

// Counted returns the evidence in a runtime's counters, and in any samples of the same time. Its error does not name the source.
func Counted(sources *intake.Sources) (*Evidence, error) {
	span := sources.Span
	v, o := &span.Values, Observation{Figures: Unknown(), Collector: span.Collector, CPUs: int(min(span.Or(counters.CPUs, 0), program.MaxThreads))}
	bytes, cpuSeconds := v[counters.AllocatedBytes], v[counters.CPUSeconds]-span.Or(counters.JITSeconds, 0)
	if file := sources.CPU.Latest; file != nil && math.IsNaN(cpuSeconds) {
		cpuSeconds = float64(gostack.CountProfile(file.Profile).Total()*file.Profile.Period) / 1e9
	}
	// A saved scrape need not say when it was taken. One busy thread then stands for the program.
	seconds := span.Or(counters.Seconds, cpuSeconds)
	o.Heap, o.Figures[Live] = heapIn(span, sources.Memory.Latest)
	o.Figures[Floor] = v[counters.UsedBytes]
	if problem := unusable(span, &o, seconds); problem != "" {
		return nil, errors.New(problem)
	}
	f := &o.Figures
	f[Rate] = bytes / seconds
	f.setPerGB(Cycles, v[counters.Cycles], bytes)
	f.setPerGB(ProcessCPU, cpuSeconds, bytes)
	f.setPerGB(GCCPU, span.Or(counters.GCThreadSeconds, cpuSeconds*v[counters.GCClassSeconds]/span.Or(counters.BusyClassSeconds, cpuSeconds)), bytes)
	if o.pausesDoTheWork() {
		f.setPerGB(Pauses, v[counters.PauseSeconds], bytes)
		// The difference of two equal sums need not be quite 0.
		f.setPerGB(YoungPauses, math.Round(1e6*(v[counters.PauseSeconds]-v[counters.OldPauseSeconds]))/1e6, bytes)
		f[Promoted] = v[counters.PromotedBytes] / bytes
	} else {
		f.setPerGB(Concurrent, v[counters.ConcurrentSeconds], bytes)
	}
	e := &Evidence{allocatedBytes: bytes, Source: fmt.Sprintf("The counters are of %s: %s and %s allocated in %s", o.title(),
		units.Count(int64(v[counters.Cycles]), "collection"), units.Bytes(bytes), units.Seconds(seconds))}
	e.warnIfForced(int64(span.Or(counters.ForcedCycles, 0)), int64(v[counters.Cycles]))
	if o.has(ProcessCPU) {
		e.cpuFrom = "the process's CPU time"
	}
	var counts gostack.Counts
	if sources.Samples != nil {
		counts = sources.Samples.Counts
	} else if sources.CPU.Latest != nil {
		counts = gostack.CountProfile(sources.CPU.Latest.Profile)
	}
	if counts.Explicit() >= minGCSamples {
		perSample := f[ProcessCPU] / float64(counts.Total())
		f[GCCPU], f[BarrierCPU], e.barrierFrom = perSample*float64(counts.Explicit()), perSample*float64(counts[gostack.Barrier]), "the samples"
	}
	e.Observations = []Observation{o}
	return e, nil
}

func unusable(span *intake.Span, o *Observation, seconds float64) string {
	switch v := &span.Values; {
	case !span.Has(counters.Cycles) || !span.Has(counters.AllocatedBytes) || !(seconds > 0):
		return "its counters do not give its cycles, its allocation and the time; give a GC log"
	case v[counters.Cycles] < target.MinCycles || v[counters.AllocatedBytes] == 0:
		return fmt.Sprintf("it had %s, and a fit needs %d; watch it for longer, or under load", units.Count(int64(v[counters.Cycles]), "collection"), target.MinCycles)
	case !(o.liveBytes() > 0) || o.Heap == (target.Heap{}):
		return "its counters do not give its heap's size and what is live; give a GC log"
	case o.Heap.LimitBytes > program.MaxHeapBytes || o.liveBytes() > program.MaxHeapBytes:
		return fmt.Sprintf("its heap is over %s, the limit for a workload", units.Bytes(program.MaxHeapBytes))
	}
	return ""
}

// heapIn returns the setting that gives a workload the program's room, and the live size or NaN. memory may be nil.
func heapIn(span *intake.Span, memory *profiles.File) (heap target.Heap, liveBytes float64) {
	if !span.IsGo() {
		const alignment = 2 * units.MiB
		bytes := span.Or(counters.HeapBytes, 0)
		// These pace themselves by the most that they may take.
		if span.Collector == gclog.ZGC || span.Collector == gclog.Shenandoah {
			bytes = span.Or(counters.LimitBytes, bytes)
		}
		return target.Heap{LimitBytes: int64(math.Ceil(bytes/alignment)) * alignment}, span.Values[counters.LiveBytes]
	}
	pace := span.Pace(memory)
	if pace.GOGC > 0 {
		return target.Heap{GOGC: int(pace.GOGC)}, pace.LiveBytes
	}
	return target.Heap{LimitBytes: int64(min(orZero(pace.LiveBytes+pace.HeadroomBytes), intake.NoLimitBytes)) &^ (units.MiB - 1)}, pace.LiveBytes
}

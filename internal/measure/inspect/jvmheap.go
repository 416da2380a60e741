package inspect

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// Names of counters. Collector 0 is the young one, 1 collects the whole heap, and 2 has the pauses of concurrent cycles.
const (
	invocations  = "collector.%d.invocations"
	pausedTicks  = "collector.%d.time"
	enteredTicks = "collector.%d.lastEntryTime"
	oldUsed      = "generation.%d.space.0.used"
	maxCapacity  = "generation.%d.maxCapacity"
)

// A cycle of ZGC has three pauses, and those are what it counts.
const zgcPauses = 3

// A heapWatch turns readings of hsperfdata into counters. The JVM keeps no total of what it has
// allocated, only what its threads took between the last two collections.
type heapWatch struct {
	last                          perfData
	allocatedBytes, promotedBytes float64
	liveBytes                     float64
	causes                        causeWatch
}

func (w *heapWatch) read(d perfData, r *counters.Reading) {
	names := lists.Map([]int{0, 1, 2}, func(i int) string { return d.texts[fmt.Sprintf("sun.gc.collector.%d.name", i)] })
	r.Collector = counters.CollectorNamed("|" + strings.Join(names, "|") + "|")
	v, ticks := &r.Values, d.numbers["sun.os.hrt.frequency"]
	const wordBytes = 8
	cycles := func(d perfData) float64 {
		switch r.Collector {
		case gclog.ZGC:
			return math.Floor(d.sum(invocations, 0, 1, 2) / zgcPauses)
		case gclog.Shenandoah:
			return math.NaN()
		}
		return d.sum(invocations, 0, 1)
	}
	used := d.sum(oldUsed, 1)
	switch r.Collector {
	case gclog.ZGC:
		used = math.NaN() // it moves all the time
		w.causes.read(d, 2)
		v[counters.ForcedCycles] = math.Floor(w.causes.forcedPauses / zgcPauses)
	case gclog.Shenandoah:
		used = math.NaN()
	default:
		v[counters.PauseSeconds], v[counters.OldPauseSeconds] = d.sum(pausedTicks, 0, 1, 2)/ticks, d.sum(pausedTicks, 1, 2)/ticks
		w.causes.read(d, 1)
		v[counters.ForcedCycles], v[counters.ForcedSeconds] = w.causes.forcedPauses, w.causes.forcedTicks/ticks
	}
	if w.last.numbers != nil {
		w.allocatedBytes += (cycles(d) - cycles(w.last)) * d.numbers["sun.gc.tlab.alloc"] * wordBytes
		if grown := used - w.last.sum(oldUsed, 1); grown < 0 || d.sum(pausedTicks, 1) > w.last.sum(pausedTicks, 1) {
			w.liveBytes = used
		} else if grown > 0 {
			w.promotedBytes += grown
		}
	}
	w.last = d
	v[counters.Cycles], v[counters.AllocatedBytes], v[counters.PromotedBytes] = cycles(d), w.allocatedBytes+0*cycles(d), w.promotedBytes+0*used
	v[counters.HeapBytes], v[counters.LimitBytes] = d.sum("generation.%d.capacity", 0, 1), d.sum(maxCapacity, 0, 1)
	// Either generation of these may take the whole heap.
	if r.Collector == gclog.G1 || r.Collector == gclog.ZGC {
		v[counters.LimitBytes] = d.sum(maxCapacity, 1)
	}
	if cycles(d) > 0 {
		v[counters.UsedBytes] = used + d.sum("generation.0.space.%d.used", 1, 2)
	}
	if w.liveBytes > 0 {
		v[counters.LiveBytes] = w.liveBytes
	}
}

// A causeWatch counts the forced collections of the whole heap. The JVM shows only the latest cause, which
// a young collection soon replaces, so those that were missed are taken to be like one that was seen.
type causeWatch struct {
	forcedPauses, forcedTicks float64
	// sorted is the reading up to which all have been counted.
	sorted perfData
	// forced is of the last that was seen.
	seen, forced bool
}

func (w *causeWatch) read(d perfData, collector int) {
	if w.sorted.numbers == nil {
		w.sorted = d
	}
	const none = "No GC"
	cause := d.texts["sun.gc.cause"]
	if cause == none {
		cause = d.texts["sun.gc.lastCause"]
	}
	isForced := slices.Contains(gclog.UnpromptedCauses(), cause)
	if isForced || cause != none && d.sum(enteredTicks, collector) > d.sum(enteredTicks, 0) {
		w.seen, w.forced = true, isForced
	}
	if !w.seen {
		return
	}
	if w.forced {
		w.forcedPauses += d.sum(invocations, collector) - w.sorted.sum(invocations, collector)
		w.forcedTicks += d.sum(pausedTicks, collector) - w.sorted.sum(pausedTicks, collector)
	}
	w.sorted = d
}

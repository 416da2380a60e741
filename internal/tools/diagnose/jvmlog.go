package diagnose

import (
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// jvmCycles sorts a JVM's collecting time by what it was spent on.
type jvmCycles struct {
	count                   int
	lastID                  gclog.Maybe[int64]
	young, rest, unprompted time.Duration
	concurrent              time.Duration
	failures                int64
	capacity, after         []weighted
}

func (j *jvmCycles) add(e *gclog.Event) {
	if e.Kind == gclog.Begin {
		j.lastID = gclog.Maybe[int64]{} // each process numbers its own
	}
	if e.Kind == gclog.Stall || e.Failure != "" || e.Name == "Degenerated GC" {
		j.failures++
	}
	// Taking a histogram or a dump collects the heap, which is not the program's doing.
	if strings.HasPrefix(e.Cause, "Heap Inspection") || strings.HasPrefix(e.Cause, "Heap Dump") {
		return
	}
	// ZGC's cycles hold its pauses and phases, and only they give a cause.
	if e.Collector == gclog.ZGC && e.Kind != gclog.Cycle || e.Nested || e.Kind != gclog.Pause && e.Kind != gclog.Concurrent && e.Kind != gclog.Cycle {
		return
	}
	if e.Kind != gclog.Concurrent && (!e.ID.Known || !j.lastID.Known || e.ID.Value > j.lastID.Value || e.Kind == gclog.Cycle) {
		j.count++
		j.lastID = e.ID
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
		j.capacity = append(j.capacity, weighted{float64(e.Heap.CapacityBytes.Value), d.Seconds()})
		j.after = append(j.after, weighted{float64(e.Heap.AfterBytes.Value), 1})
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
	if len(j.capacity) > 0 {
		e.capacityBytes = quantile(j.capacity, 0.5)
	}
	// After a young collection the heap still holds the old generation's garbage.
	if l := report.Live; l != nil && l.Source != "after_any_collection" {
		e.Live.Bytes = &Figure{float64(l.LastBytes), Estimated, source + ": after the last old collection"}
	} else if len(j.after) > 0 && e.CPU.Old.or(1) > 0.5 {
		// The old generation is collected all the time, so the heap's low point is near its live size.
		e.Live.Bytes = &Figure{quantile(j.after[len(j.after)/2:], 0), Estimated, source + ": the least after a late collection"}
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

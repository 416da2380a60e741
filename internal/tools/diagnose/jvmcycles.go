package diagnose

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// jvmCycles sorts a JVM's collecting time by what it was spent on.
type jvmCycles struct {
	count                   int
	numbering               gclog.Numbering
	lastID                  gclog.Maybe[int64]
	young, rest, unprompted time.Duration
	// untimed says that some concurrent work was logged with no length.
	untimed bool
	// unsplit says that a major cycle of ZGC did not say how much of it was young.
	unsplit bool
	// atWork runs from each process's first collection to its last, which was at last.
	atWork   time.Duration
	last     gclog.Stamp
	failures int64
	capacity weighted
	after    []float64
}

func (j *jvmCycles) add(e *gclog.Event) {
	if e.Kind == gclog.Stall || e.Failure != "" || e.Name == gclog.Degenerated {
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
	if id := j.numbering.Of(e); e.Kind != gclog.Concurrent && e.Name != gclog.InConcurrentCycle && (!j.lastID.Known || id.Value > j.lastID.Value || e.Kind == gclog.Cycle) {
		j.count++
		j.lastID = id
	}
	if gap, follows := e.At.Sub(j.last); follows && gap > 0 {
		j.atWork += gap
	}
	j.last = e.At
	d := e.Duration.Value
	if e.Kind != gclog.Pause {
		j.untimed = j.untimed || !e.Duration.Known
	}
	if e.Generation == "young" || strings.HasPrefix(e.Name, "Young") || strings.HasPrefix(e.Name, "Minor") {
		j.young += d
	} else {
		j.unsplit = j.unsplit || strings.HasPrefix(e.Name, "Major") && !e.YoungPart.Known
		j.young += e.YoungPart.Value
		j.rest += d - e.YoungPart.Value
	}
	if slices.Contains(gclog.UnpromptedCauses(), e.Cause) {
		j.unprompted += d
	}
	if e.Heap.CapacityBytes.Known && e.Heap.AfterBytes.Known {
		j.capacity.add(float64(e.Heap.CapacityBytes.Value), max(d, time.Microsecond).Seconds())
		j.after = append(j.after, float64(e.Heap.AfterBytes.Value))
	}
}

func (e *evidence) addJVMCycles(j *jvmCycles, report *logreport.Report) {
	const source = "GC log"
	e.failures, e.limitBytes = j.failures, float64(report.MaxHeapBytes)
	// A JVM may wait long for its work, and that time would hide what the work costs.
	if j.count > 1 && j.atWork > 0 {
		e.collectingShare = float64(j.young+j.rest) / float64(j.atWork)
	} else if report.Span != nil && *report.Span > 0 {
		e.collectingShare = float64(j.young+j.rest) / float64(*report.Span)
	}
	if j.untimed {
		e.collectingShare = math.NaN()
	}
	// jstat counts the pauses of concurrent cycles, and not the cycles.
	if j.count > 0 || report.Pauses == nil {
		e.CPU.Cycles = &Figure{float64(j.count), Measured, source}
	}
	if total := float64(j.young + j.rest); total > 0 {
		e.CPU.Unprompted = &Figure{float64(j.unprompted) / total, Measured, source}
		if j.young > 0 && !j.unsplit {
			e.CPU.Old = &Figure{float64(j.rest) / total, Measured, source}
		}
	}
	if len(j.after) > 0 {
		e.capacityBytes = j.capacity.median()
	}
	if report.Live != nil {
		e.mostLiveBytes = float64(report.Live.MaxBytes)
	}
	// After a young collection the heap still holds the old generation's garbage.
	if l := report.Live; l != nil && l.Source != "after_any_collection" {
		e.Live.Bytes = &Figure{float64(l.LastBytes), Estimated, source + ": after the last old collection"}
		if l.Source != "marked" {
			e.Live.Notes = append(e.Live.Notes, "What that collection left holds some garbage, so the live size is too high. A class histogram gives the true one.")
		}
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
	e.Live.Headroom = &Figure{e.capacityBytes - live, Estimated, "the heap's size, less what is live"}
	e.cycleRatio = live / e.Live.Headroom.Value
}

package logreport

import (
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// The readings that can stand for the live size, from the truest down. Each
// holds those before it.
const (
	afterMarking = iota
	afterOld
	afterAny
	liveSources
)

var liveSourceNames = [liveSources]string{"marked", "after_old_collection", "after_any_collection"}

// minTrendSamples is the fewest points that can disagree with a line.
const minTrendSamples = 3

// A heapTracker derives the allocation rate and the live size from readings of the heap.
type heapTracker struct {
	timeline *timeline

	// previous is the last reading, while nothing has freed memory unseen since.
	previous   gclog.Maybe[int64]
	previousAt time.Duration
	// sweeping says that CMS is freeing memory between the readings.
	sweeping, phasesLogged bool
	// oldCollected says that the next reading follows a collection of the old generation.
	oldCollected bool

	allocatedBytes float64
	allocatedOver  time.Duration

	current, best [liveSources]trend
}

func (h *heapTracker) add(e *gclog.Event, clock *processClock) {
	if e.Heap.AfterBytes.Known {
		start, placed := clock.position(e.At)
		end := start + e.Duration.Value
		if placed {
			h.addAllocation(e, start, end)
			h.timeline.add(heapBefore, end, e.Heap.BeforeBytes.Value)
			h.timeline.add(heapAfter, end, e.Heap.AfterBytes.Value)
		}
		h.addLive(e, end, placed)
	}
	switch {
	case e.Collector == gclog.CMS && e.Kind == gclog.Concurrent:
		h.phasesLogged = true
		if strings.EqualFold(e.Name, "sweep") {
			h.sweeping, h.oldCollected, h.previous.Known = false, true, false
		}
	case e.Collector == gclog.CMS && e.Kind == gclog.Pause && strings.HasSuffix(e.Name, "Remark"):
		h.sweeping, h.previous.Known = h.phasesLogged, false
	case e.Full:
		h.sweeping = false
	case e.Collector == gclog.Shenandoah && strings.HasPrefix(e.Name, "Final Update Refs"):
		h.oldCollected = true
	}
}

func (h *heapTracker) addAllocation(e *gclog.Event, start, end time.Duration) {
	before, after := e.Heap.BeforeBytes.Value, e.Heap.AfterBytes.Value
	// Sizes are rounded down to whole mebibytes, and stamps to milliseconds.
	const sizeRounding, stampRounding = 1 << 20, time.Millisecond
	grown := before - h.previous.Value
	if h.previous.Known && !h.sweeping && grown >= -sizeRounding && start >= h.previousAt-stampRounding {
		h.allocatedBytes += float64(grown)
		h.allocatedOver += start - h.previousAt
		// A pause allocates nothing, but its time belongs to the rate.
		if e.Kind == gclog.Pause {
			h.allocatedOver += end - start
		}
	}
	// What a concurrent cycle hides is left out, with its time.
	if during := e.Heap.AllocatedBytes; during.Known {
		h.allocatedBytes += float64(during.Value)
		h.allocatedOver += end - start
	} else if e.Kind == gclog.Concurrent && after >= before {
		h.allocatedBytes += float64(after - before)
		h.allocatedOver += end - start
	}
	// A cycle with no known start would be charged to the gap before it.
	h.previous, h.previousAt = gclog.Maybe[int64]{Value: after, Known: e.Duration.Known}, end
}

func (h *heapTracker) addLive(e *gclog.Event, at time.Duration, placed bool) {
	bytes, source := e.Heap.AfterBytes.Value, afterAny
	switch {
	case e.Heap.LiveBytes.Known:
		bytes, source = e.Heap.LiveBytes.Value, afterMarking
	case e.Full:
		source = afterMarking
	case h.oldCollected, e.Name == "Mixed", e.Name == "Degenerated GC", e.Kind == gclog.Cycle && e.Generation == "":
		source = afterOld
	case e.Kind == gclog.Concurrent, e.Name != "Initial Mark" && !strings.HasPrefix(e.Name, "Young") && e.Kind == gclog.Pause,
		e.Name == "Initial Mark" && e.Collector == gclog.CMS:
		return // it collected nothing, or little
	}
	h.oldCollected = false
	for ; source < liveSources; source++ {
		h.current[source].add(at, placed, bytes)
	}
}

// endProcess keeps the process with the most readings: no trend spans a restart.
func (h *heapTracker) endProcess() {
	if h.current[afterAny].count >= h.best[afterAny].count {
		h.best = h.current
	}
	*h = heapTracker{timeline: h.timeline, allocatedBytes: h.allocatedBytes, allocatedOver: h.allocatedOver, best: h.best}
}

func (h *heapTracker) allocation() *Allocation {
	if h.allocatedOver <= 0 || h.allocatedBytes <= 0 {
		return nil
	}
	return &Allocation{estimated, h.allocatedBytes / h.allocatedOver.Seconds(), Seconds(h.allocatedOver)}
}

// live takes the truest readings that cover at least half of the process.
func (h *heapTracker) live() *Live {
	all := &h.best[afterAny]
	for source := range h.best {
		t := &h.best[source]
		if t.count > 0 && (t.count == all.count || t.count >= minTrendSamples && 2*t.span() >= all.span()) {
			return t.describe(liveSourceNames[source])
		}
	}
	return nil
}

// A trend fits a line to sizes as they come, by Welford's updates.
type trend struct {
	count                 int64
	first, last, min, max int64
	from, to              time.Duration
	placed                float64
	meanX, meanY          float64
	sumXX, sumXY, sumYY   float64
}

func (t *trend) add(at time.Duration, placed bool, bytes int64) {
	if t.count == 0 {
		t.first, t.min = bytes, bytes
	}
	t.count++
	t.last, t.min, t.max = bytes, min(t.min, bytes), max(t.max, bytes)
	if !placed {
		return
	}
	if t.placed == 0 {
		t.from = at
	}
	t.placed++
	t.to = at
	x, y := float64(at)/float64(time.Second), float64(bytes)
	dx, dy := x-t.meanX, y-t.meanY
	t.meanX += dx / t.placed
	t.meanY += dy / t.placed
	t.sumXX += dx * (x - t.meanX)
	t.sumXY += dx * (y - t.meanY)
	t.sumYY += dy * (y - t.meanY)
}

func (t *trend) span() time.Duration { return t.to - t.from }

func (t *trend) describe(source string) *Live {
	live := &Live{Basis: estimated, Source: source, Samples: t.count, FirstBytes: t.first, LastBytes: t.last, MinBytes: t.min, MaxBytes: t.max, MeanBytes: t.meanY}
	if t.placed >= minTrendSamples && t.sumXX > 0 {
		live.BytesPerSecond, live.Over = new(t.sumXY/t.sumXX), new(Seconds(t.span()))
		live.RSquared = ifKnown(t.sumXY*t.sumXY/(t.sumXX*t.sumYY), t.sumYY > 0)
	}
	return live
}

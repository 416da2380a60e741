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
	lastAfterBytes gclog.Maybe[int64]
	timeline       *timeline

	growth gclog.Growth
	// oldCollected and youngCollected say that the next reading follows a concurrent collection of that generation.
	oldCollected, youngCollected bool

	allocatedBytes float64
	allocatedOver  time.Duration

	current, best [liveSources]trend
}

func (h *heapTracker) add(e *gclog.Event, clock *processClock) {
	start, placed := clock.position(e.At)
	if placed || !e.Heap.AfterBytes.Known {
		h.growth.Add(e, start, h.addStretch)
	}
	if e.Heap.AfterBytes.Known {
		end := start + e.Duration.Value
		if placed {
			h.timeline.add(heapBefore, end, e.Heap.BeforeBytes.Value)
			h.timeline.add(heapAfter, end, e.Heap.AfterBytes.Value)
		}
		h.addLive(e, end, placed)
		h.lastAfterBytes = e.Heap.AfterBytes
	}
	// A cycle of Shenandoah that need move nothing ends so, once it has freed the empty regions.
	if e.Collector == gclog.Shenandoah && strings.HasPrefix(e.Name, "Final Roots") && e.Generation != "young" && h.lastAfterBytes.Known {
		h.addLive(&gclog.Event{Kind: gclog.Concurrent, Name: gclog.WholeCycle, Heap: gclog.Heap{AfterBytes: h.lastAfterBytes}}, start, placed)
		h.lastAfterBytes.Known = false
	}
	swept := e.Collector == gclog.CMS && e.Kind == gclog.Concurrent && strings.EqualFold(e.Name, "sweep")
	if swept || e.Collector == gclog.Shenandoah && strings.HasPrefix(e.Name, "Final Update Refs") {
		h.oldCollected, h.youngCollected = e.Generation != "young", e.Generation == "young"
	}
}

func (h *heapTracker) addStretch(s gclog.Stretch) {
	h.allocatedBytes += float64(s.Bytes)
	h.allocatedOver += s.To - s.From
}

func (h *heapTracker) addLive(e *gclog.Event, at time.Duration, placed bool) {
	bytes, source := e.Heap.AfterBytes.Value, afterAny
	switch {
	case e.Heap.LiveBytes.Known:
		bytes, source = e.Heap.LiveBytes.Value, afterMarking
	case e.Full:
		source = afterMarking
	case h.youngCollected, e.Generation == "young" && (e.Name == gclog.WholeCycle || e.Name == gclog.Degenerated):
	case h.oldCollected, e.Name == "Mixed", e.Kind == gclog.Concurrent && e.Name == gclog.WholeCycle, e.Name == gclog.Degenerated, e.Kind == gclog.Cycle && e.Generation == "":
		source = afterOld
	case e.Kind == gclog.Concurrent, e.Name != "Initial Mark" && !strings.HasPrefix(e.Name, "Young") && e.Kind == gclog.Pause,
		e.Name == "Initial Mark" && e.Collector == gclog.CMS:
		return // it collected nothing, or little
	}
	h.oldCollected, h.youngCollected = false, false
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

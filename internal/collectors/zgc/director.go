package zgc

import (
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/collectors/hotspot"
	"github.com/gcbench/gcbench/internal/collectors/regions"
)

// From ZGC's director.
const (
	// oneInThousand is the deviations that a normal variable passes that rarely.
	oneInThousand = 3.290527
	minFreeShare  = 0.05
	// The first three cycles start at 10, 20 and 30% of the heap, to learn their length.
	warmupCycles    = 3
	warmupHeapShare = 0.1
	proactiveGap    = 49
)

// director decides when each kind of cycle starts.
type director struct {
	minorWanted, majorWanted                bool
	majorsStarted, majorsEnded, youngsEnded int
	// progress is signalled when a page is freed or a cycle ends.
	progress   collectors.Signal
	rate       hotspot.AllocationRate
	pagesTaken int
	stalls     []stall
	// wasted is the young cycles' time that old garbage has caused, by leaving them less room.
	wasted time.Duration
	// oldBytes is the size of the old pages, and oldLiveBytes what the last old cycle left.
	oldBytes, oldLiveBytes int64
	oldEndedAt             time.Duration
}

// stall is how things stood when a thread last saw the application get a page.
type stall struct{ pagesTaken, majorsStarted, youngsEnded int }

func (c *collector) want(t *collectors.Thread, major bool) {
	if major {
		c.majorWanted = true
	} else {
		c.minorWanted = true
	}
	t.Wake(&c.young.due)
}

func (c *collector) pageTaken(t *collectors.Thread, bytes int64) {
	c.pagesTaken++
	heap, free := c.machine.LimitBytes(), float64(c.pages.FreeBytes())
	if c.rate.Allocated(t, bytes, heap); c.young.running {
		return
	}
	mean := c.rate.Padded(0)
	worstRate := mean*spikeTolerance.Float(c.machine) + c.rate.Padded(oneInThousand) - mean
	usedBytes := heap - c.pages.FreeBytes()
	nearlyFull, youngIsSmall := free <= minFreeShare*float64(heap), float64(usedBytes-c.oldBytes) <= minFreeShare*float64(heap)
	warming := c.majorsStarted < warmupCycles && float64(usedBytes) >= warmupHeapShare*float64(c.majorsStarted+1)*float64(heap)
	// A proactive cycle is one that costs under 2% of the time, after the heap has grown by a tenth.
	proactive := c.old.seconds.Known() && c.oldBytes > c.oldLiveBytes+heap/10 &&
		(t.Now()-c.oldEndedAt).Seconds() > proactiveGap*c.old.seconds.Padded(oneInThousand)
	switch {
	case !c.old.running && (warming || proactive || nearlyFull && youngIsSmall):
		c.want(t, true)
	case youngIsSmall:
	case nearlyFull, free <= worstRate*c.young.seconds.Padded(oneInThousand):
		// An old cycle is due once old garbage has cost more than collecting it would.
		c.want(t, !c.old.running && c.wasted.Seconds() > c.old.seconds.Padded(0))
	}
}

func (c *collector) countOld() {
	c.oldBytes = 0
	for _, page := range c.pages.Select(func(page *regions.Region) bool { return page.Old }) {
		c.oldBytes += page.SizeBytes()
	}
}

func (c *collector) youngEnded(t *collectors.Thread, took time.Duration) {
	c.young.seconds.AddTime(took)
	c.youngsEnded++
	c.countOld()
	if garbage := c.oldBytes - c.oldLiveBytes; garbage > 0 {
		c.wasted += time.Duration(float64(took) * float64(garbage) / float64(c.machine.LimitBytes()-c.oldLiveBytes))
	}
	if !c.generational {
		c.majorsEnded++
	}
	t.Wake(&c.progress)
}

func (c *collector) oldEnded(t *collectors.Thread, took time.Duration) {
	c.old.seconds.AddTime(took)
	c.countOld()
	c.majorsEnded, c.wasted, c.oldLiveBytes, c.oldEndedAt = c.majorsEnded+1, 0, c.oldBytes, t.Now()
	t.Wake(&c.progress)
	t.Wake(&c.young.due)
}

// Reclaim is an allocation stall. It asks for a young cycle, then for a whole
// one, and gives up when such a cycle has come and gone and no thread got a page.
func (c *collector) Reclaim(t *collectors.Thread, _ collectors.Allocation, attempt int) bool {
	s := &c.stalls[t.ID()]
	if attempt == 0 || s.pagesTaken != c.pagesTaken {
		*s = stall{c.pagesTaken, c.majorsStarted, c.youngsEnded}
	}
	switch {
	case c.majorsEnded > s.majorsStarted:
		return false
	case c.majorsStarted > s.majorsStarted || c.young.running:
	default:
		c.want(t, c.youngsEnded > s.youngsEnded)
	}
	t.Stall(&c.progress, 0)
	return true
}

func (c *collector) Collect(t *collectors.Thread) {
	started := c.majorsStarted
	for c.want(t, true); c.majorsEnded <= started; {
		t.Wait(&c.progress, 0)
	}
}

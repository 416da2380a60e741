package zgc

import (
	"time"

	"github.com/gcbench/gcbench/collectors"
)

// From ZDirector.
const (
	tickInterval = 10 * time.Millisecond
	// The heap is nearly full with this share free, and the young generation is not worth collecting at this share.
	smallShare = 0.05
	// A cycle starts when it would end with less than this share of the time left to spare.
	spareTimeShare = 0.05
	// The first three cycles start at 10, 20 and 30% of the heap, to learn their length.
	warmupCycles    = 3
	warmupHeapShare = 0.1
	// A proactive cycle may cost 1% of throughput, if it halves it while it runs. The heap must have grown, or time passed.
	proactiveGap       = 49
	proactiveHeapShare = 0.1
	proactiveWait      = 5 * time.Minute
)

func (c *collector) tick(t *collectors.Thread) {
	for {
		t.Wait(nil, tickInterval)
		c.direct(t)
	}
}

// direct starts a collection if one is due. It runs on a timer, as pages are taken, and after each minor collection.
func (c *collector) direct(t *collectors.Thread) {
	now := t.Now()
	switch {
	case !c.major.busy && c.warmupDue():
		c.startMajor(t, warmup)
	case !c.major.busy && c.proactiveDue(now):
		c.startMajor(t, heuristic)
	case c.minor.busy || c.major.busy && !c.old.running || !c.minorDue(now):
		c.adjustWorkers(now)
	case !c.major.busy && (!c.generational || c.majorIsCheaper()):
		c.startMajor(t, heuristic)
	default:
		c.askMinor(t, c.workersBesideOld(c.youngWorkers(now)))
	}
}

// share returns that share of the heap, in bytes.
func (c *collector) share(of float64) float64 { return of * float64(c.pages.CapacityBytes()) }

// roomBytes is what the application can allocate before relocation runs short.
func (c *collector) roomBytes() float64 {
	return float64(max(0, int64(c.freePages())*smallPageBytes-c.headroomBytes))
}

func (c *collector) warmupDue() bool {
	return c.warmups < warmupCycles && float64(c.takenBytes()) >= c.share(warmupHeapShare*float64(c.warmups+1))
}

func (c *collector) proactiveDue(now time.Duration) bool {
	since := now - c.whole().endedAt
	grown := float64(c.takenBytes()-c.takenAfterMajor) >= c.share(proactiveHeapShare)
	return c.warmups >= warmupCycles && (grown || since >= proactiveWait) &&
		since.Seconds() >= proactiveGap*(c.young.worstSeconds()+c.old.worstSeconds())
}

func (c *collector) minorDue(now time.Duration) bool {
	if float64(c.youngBytes()) <= c.share(smallShare) {
		return false
	}
	if c.roomBytes() <= c.share(smallShare) {
		return true
	}
	// At the usual rate a cycle may be due for fewer workers, though not at the worst rate for more.
	_, dueAtUsual := c.plan(now, c.rate.mean, 0, 0)
	_, dueAtWorst := c.plan(now, c.worstRate(), 0, 0)
	return (dueAtUsual || dueAtWorst) && !c.stalledForOld()
}

func (c *collector) worstRate() float64 {
	return max(c.rate.mean, c.rate.next)*spikeTolerance.Float(c.machine) + oneInThousand*c.rate.deviation
}

// majorIsCheaper reports whether a minor collection that is due should be a major one.
func (c *collector) majorIsCheaper() bool {
	if c.warmups == 0 {
		return false
	}
	youngSeconds, oldSeconds := c.young.worstSeconds(), c.old.worstSeconds()
	youngBytes, oldBytes := c.young.reclaimedBytes.Mean(), c.old.reclaimedBytes.Mean()
	// Old garbage leaves each young cycle less to free. Will that cost more than
	// collecting it, over as many young cycles again as there have been?
	garbageBytes, youngs := float64(c.oldBytes-c.old.liveBytes), float64(c.young.started-c.youngsAtMajor)
	return youngBytes == 0 || youngSeconds*garbageBytes*youngs > oldSeconds*youngBytes || oldSeconds*youngBytes < youngSeconds*oldBytes
}

package zgc

import (
	"math"
	"time"

	"github.com/gcbench/gcbench/collectors"
)

// plan returns the fewest workers that would end a young cycle before the heap
// fills at that rate, and whether they must start now. The seconds are those that the cycle has had already.
func (c *collector) plan(now time.Duration, bytesPerSecond, serialSpent, workerSpent float64) (workers int, due bool) {
	if c.warmups == 0 {
		return c.maxWorkers, false
	}
	g := &c.young
	left := c.roomBytes() / (bytesPerSecond + 1) / (1 + c.rate.deviation/(c.rate.mean+1))
	serial, shared := math.Abs(g.serialSeconds.Padded(oneInThousand)-serialSpent), math.Abs(g.workerSeconds.Padded(oneInThousand)-workerSpent)
	const leastSeconds, hysteresis = 0.001, 0.5
	needed := func(seconds float64) float64 { return shared / max(seconds-serial, leastSeconds) }
	workers = c.wholeWorkers(needed(left))
	if c.warmups < warmupCycles {
		workers = c.maxWorkers
	} else if fewer := float64(workers); fewer < g.lastWorkers {
		// Fewer take longer, which leaves the next cycle less time. Keep those that it would need.
		nextLeft := left + (now - g.endedAt).Seconds() - (shared/fewer - shared/g.lastWorkers)
		workers = c.wholeWorkers(min(max(needed(nextLeft)+hysteresis, fewer), g.lastWorkers))
	}
	return workers, serial+shared/float64(workers) >= (1-spareTimeShare)*left
}

func (c *collector) wholeWorkers(n float64) int {
	return max(1, int(math.Ceil(min(n, float64(c.maxWorkers)))))
}

func (c *collector) youngWorkers(now time.Duration) int {
	usual, _ := c.plan(now, c.rate.mean, 0, 0)
	worst, _ := c.plan(now, c.worstRate(), 0, 0)
	return max(usual, worst)
}

// divide gives the old generation workers by how much it frees in a second, beside the young one.
// If that would be too many in all, it shares them out. A stall gives both all that they can have.
func (c *collector) divide(wanted int) (young, old int) {
	if len(c.stalled) > 0 {
		return c.maxWorkers, c.maxWorkers
	}
	if c.young.running && c.old.running && c.young.workers+c.old.workers > c.maxWorkers {
		return c.young.workers, c.old.workers
	}
	ratio := 1.0
	oldYield, youngYield := c.old.reclaimedBytes.Mean()*c.young.worstSeconds(), c.young.reclaimedBytes.Mean()*c.old.worstSeconds()
	if c.warmups > 0 && oldYield+youngYield > 0 {
		ratio = min(oldYield/youngYield, float64(c.maxWorkers))
	}
	old = max(1, int(float64(wanted)*ratio))
	if wanted+old <= c.maxWorkers {
		return wanted, old
	}
	young = max(1, int(float64(c.maxWorkers)/(1+ratio)))
	return young, max(1, c.maxWorkers-young)
}

func (c *collector) startMajor(t *collectors.Thread, why cause) {
	wanted := c.youngWorkers(t.Now())
	_, old := c.divide(wanted)
	if !c.generational && len(c.stalled) == 0 {
		old = 0
	}
	// The old cycle has to wait for the young one, which therefore gets no fewer.
	c.major.ask(t, why, max(wanted, old), old)
}

// workersBesideOld returns the workers that a young cycle may have, and resizes an old cycle to suit.
func (c *collector) workersBesideOld(wanted int) int {
	if !c.old.running && len(c.stalled) == 0 {
		return wanted
	}
	young, old := c.divide(wanted)
	c.old.resize(old)
	return young
}

// adjustWorkers adds twice the workers that a running young cycle lacks.
func (c *collector) adjustWorkers(now time.Duration) {
	g := &c.young
	if !g.running {
		return
	}
	sharedFor, workerTime := g.spent(now)
	if needed, due := c.plan(now, c.rate.mean, (now - g.startedAt - sharedFor).Seconds(), workerTime.Seconds()); due {
		g.resize(c.workersBesideOld(min(g.workers+2*max(0, needed-g.workers), c.maxWorkers)))
	}
}

// workerPool is a generation's workers, and the time that they have had in this cycle.
type workerPool struct {
	workers int
	resized bool
	// working is how many are at work, since workingSince.
	working               int
	workingSince          time.Duration
	sharedFor, workerTime time.Duration
}

func (w *workerPool) resize(workers int) {
	w.resized, w.workers = w.resized || workers != w.workers, workers
}

func (w *workerPool) spent(now time.Duration) (sharedFor, workerTime time.Duration) {
	if w.working == 0 {
		return w.sharedFor, w.workerTime
	}
	elapsed := max(0, now-w.workingSince)
	return w.sharedFor + elapsed, w.workerTime + elapsed*time.Duration(w.working)
}

// run has each worker do work, which must return when it sees resized. It then starts again with the new number.
func (w *workerPool) run(t *collectors.Thread, work func(t *collectors.Thread)) {
	for again := true; again; again = w.resized {
		w.resized, w.working, w.workingSince = false, w.workers, t.Now()
		t.Parallel(w.working, work)
		w.sharedFor, w.workerTime = w.spent(t.Now())
		w.working = 0
	}
}

// schedulerTick is how often Linux takes a core from a thread that does not block, at the usual CONFIG_HZ of 250.
const schedulerTick = 4 * time.Millisecond

// yield blocks while other threads do a step of the cycle. With a core to spare that takes no time.
// With none, the application keeps the one that it is given until the next tick, or until it stalls.
// These waits are most of a short cycle's length, and so decide when the next one starts. A sleeping thread is not waited for.
func (c *collector) yield(t *collectors.Thread) {
	start := t.Now()
	if start < c.owedUntil {
		return
	}
	// Ticks keep no step with cycles. Multiples of the golden ratio spread the waits evenly, and always alike.
	c.waits++
	_, phase := math.Modf(float64(c.waits) * math.Phi)
	for until := start + time.Duration(phase*float64(schedulerTick)); c.asleep < c.machine.Threads(); {
		before := t.Now()
		t.Wait(nil, time.Nanosecond)
		if t.Now() >= until || t.Now()-before < time.Microsecond {
			break
		}
	}
	// A fair scheduler then owes the collector as long, and lets it straight back in.
	// That is no help when the wait is for one application thread to give way to another.
	if c.machine.Threads() == 1 {
		c.owedUntil = 2*t.Now() - start
	}
}

package shenandoah

import (
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
)

// HotSpot's defaults, under the names of their flags.
const (
	cycleSlack = 0.1  // ShenandoahPacingCycleSlack
	idleSlack  = 0.02 // ShenandoahPacingIdleSlack
	surcharge  = 1.1  // ShenandoahPacingSurcharge
)

// pacer lets the application allocate only as the collector gets on: with a
// phase's work or, between cycles, with seeing what has been allocated.
type pacer struct {
	// budgetBytes may be allocated. It grows by one for every tax bytes of progress.
	budgetBytes, tax float64
	// unseenBytes have been allocated since the control thread last looked.
	unseenBytes int64
	allocating  collectors.Signal
	buffers     hotspot.Buffers
}

func (p *pacer) credit(progressBytes int64) { p.budgetBytes += float64(progressBytes) / p.tax }

// enter starts a phase, and spreads the free memory over that many bytes of progress.
func (c *collector) enter(p phase, workBytes int64) {
	c.phase = p
	if p != updating {
		c.buffers.Retire(c.regions.CapacityBytes()-c.lastLiveBytes, c.regions.RegionBytes)
	}
	if p == idle {
		c.budgetBytes, c.tax = idleSlack*c.heapBytes(), 1
		return
	}
	free := float64(c.availableBytes())
	c.budgetBytes, c.tax = cycleSlack*free, float64(max(1, workBytes))/max(1, (1-cycleSlack)*free)
	if p != marking {
		c.tax = max(1, c.tax)
	}
	c.tax *= surcharge
}

// pace holds a thread back, when it needs a new buffer, until the budget covers that.
func (c *collector) pace(t *collectors.Thread, a collectors.Allocation) {
	wanted := c.buffers.Need(t, a)
	c.buffers.Use(t, a, wanted)
	if wanted == 0 {
		return
	}
	// Before JDK 24 a thread took its buffer at once, and then slept until the debt of all threads was paid.
	const firstPollingJDK, pollInterval = 24, time.Millisecond
	if c.machine.JDK() < firstPollingJDK {
		c.budgetBytes -= float64(wanted)
		c.awaitNotice(t)
	} else {
		for left := maxPacing.Duration(c.machine); left > 0 && c.budgetBytes < float64(wanted); left -= pollInterval {
			t.Stall(nil, min(pollInterval, left))
		}
		c.budgetBytes -= float64(wanted)
	}
	c.unseenBytes += wanted
	c.sampleBytes += wanted
	t.Wake(&c.allocating)
}

// awaitNotice sleeps while the budget is in debt. Only a periodic task wakes a sleeper before its limit.
func (c *collector) awaitNotice(t *collectors.Thread) {
	const period = 10 * time.Millisecond // PeriodicTask::min_interval
	for end := t.Now() + maxPacing.Duration(c.machine); c.budgetBytes < 0 && t.Now() < end; {
		t.Stall(nil, min(period-t.Now()%period, end-t.Now()))
	}
}

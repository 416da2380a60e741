package shenandoah

import (
	"time"

	"github.com/gcbench/gcbench/collectors"
)

// HotSpot's defaults, under the names of their flags.
const (
	cycleSlack = 0.1  // ShenandoahPacingCycleSlack
	idleSlack  = 0.02 // ShenandoahPacingIdleSlack
	surcharge  = 1.1  // ShenandoahPacingSurcharge
	refills    = 50   // the buffers that a thread takes in a cycle, by TLABWasteTargetPercent
)

// pacer lets the application allocate only as the collector gets on: with a
// phase's work or, between cycles, with seeing what has been allocated.
type pacer struct {
	// budgetBytes may be allocated. It grows by one for every tax bytes of progress.
	budgetBytes, tax float64
	// unseenBytes have been allocated since the control thread last looked.
	unseenBytes int64
	allocating  collectors.Signal
	// bufferedBytes is what is left of each thread's allocation buffer.
	bufferedBytes []int64
}

func (p *pacer) credit(progressBytes int64) { p.budgetBytes += float64(progressBytes) / p.tax }

// enter starts a phase, and spreads the free memory over that many bytes of progress.
func (c *collector) enter(p phase, workBytes int64) {
	c.phase = p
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
func (c *collector) pace(t *collectors.Thread, bytes int64) {
	const pollInterval = time.Millisecond
	buffered := &c.bufferedBytes[t.ID()]
	*buffered -= bytes
	if *buffered >= 0 {
		return
	}
	wanted := max(-*buffered, min(c.regions.RegionBytes, c.machine.LimitBytes()/int64(refills*c.machine.Threads())))
	for left := maxPacing.Duration(c.machine); left > 0 && c.budgetBytes < float64(wanted); left -= pollInterval {
		t.Stall(nil, min(pollInterval, left))
	}
	*buffered += wanted
	c.budgetBytes, c.unseenBytes, c.sampleBytes = c.budgetBytes-float64(wanted), c.unseenBytes+wanted, c.sampleBytes+wanted
	t.Wake(&c.allocating)
}

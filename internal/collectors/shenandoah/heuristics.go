package shenandoah

import (
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/collectors/hotspot"
)

// HotSpot's defaults, under the names of their flags.
const (
	learningSteps = 5    // ShenandoahLearningSteps
	initialFree   = 0.7  // ShenandoahInitFreeThreshold
	spikeReserve  = 0.05 // ShenandoahAllocSpikeFactor
	marginOfError = 1.8  // ShenandoahAdaptiveInitialConfidence
	pacingSlack   = 0.1  // ShenandoahPacingCycleSlack
	surcharge     = 1.1  // ShenandoahPacingSurcharge

	// A failure makes later cycles start earlier, by these shares of the heap.
	degeneratedPenalty = 0.1
	fullPenalty        = 0.2
	successReward      = 0.01
)

// heuristics decides when a cycle starts, and paces the application during one.
type heuristics struct {
	rate          hotspot.AllocationRate
	cycleSeconds  hotspot.Average
	learned       int
	penalty       float64
	lastLiveBytes int64

	// A phase may use phaseBudgetBytes, as phaseDone approaches phaseWork.
	phaseBudgetBytes, phaseAllocatedBytes int64
	phaseDone, phaseWork                  int64
	// unpacedBytes is what each thread has allocated since it last asked the pacer.
	unpacedBytes []int64
}

func (h *heuristics) penalise(share float64) { h.penalty = min(max(h.penalty+share, 0), 1) }

func (h *heuristics) learn(took time.Duration) {
	h.cycleSeconds.AddTime(took)
	h.learned++
	h.penalise(-successReward)
}

func (c *collector) availableBytes() int64 {
	return int64(max(0, c.regions.Free-c.reserve)) * c.regions.RegionBytes
}

func (c *collector) shouldStart() bool {
	free, heap := float64(c.availableBytes()), float64(c.machine.LimitBytes())
	headroom := free - (spikeReserve+c.penalty)*heap
	return free < minFree.Float(c.machine)*heap ||
		c.learned < learningSteps && free < initialFree*heap ||
		c.cycleSeconds.Padded(marginOfError)*c.rate.Padded(marginOfError) > headroom
}

// enter starts a phase that expects that much work. It gets an even part of
// the free memory among the phases that are left.
func (c *collector) enter(p phase, work int64) {
	c.phase, c.phaseWork, c.phaseDone, c.phaseAllocatedBytes = p, max(work, 1), 0, 0
	c.phaseBudgetBytes = c.availableBytes() / int64(updating-p+1)
}

// pace holds a thread back while it allocates faster than the phase advances.
func (c *collector) pace(t *collectors.Thread, bytes int64) {
	// A real thread asks only when it needs a new allocation buffer.
	const buffersInRegion, nap = 8, time.Millisecond
	if c.unpacedBytes[t.ID()] += bytes; c.unpacedBytes[t.ID()] < c.regions.RegionBytes/buffersInRegion {
		return
	}
	c.unpacedBytes[t.ID()] = 0
	for left := maxPacing.Duration(c.machine); left > 0 && c.phase != idle; left -= nap {
		allowed := pacingSlack + (1-pacingSlack)/surcharge*float64(c.phaseDone)/float64(c.phaseWork)
		if float64(c.phaseAllocatedBytes) <= allowed*float64(c.phaseBudgetBytes) {
			return
		}
		t.Stall(nil, min(nap, left))
	}
}

package shenandoah

import (
	"math"
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
)

// HotSpot's defaults, under the names of their flags.
const (
	controlInterval = time.Millisecond // ShenandoahControlIntervalMin
	learningSteps   = 5                // ShenandoahLearningSteps
	initialFree     = 0.7              // ShenandoahInitFreeThreshold
	spikeReserve    = 0.05             // ShenandoahAllocSpikeFactor
	initialMargin   = 1.8              // ShenandoahAdaptiveInitialConfidence and ShenandoahAdaptiveInitialSpikeThreshold
	sampleInterval  = time.Second / 10 // ShenandoahAdaptiveSampleFrequencyHz
	rateSamples     = 100              // that, for ShenandoahAdaptiveSampleSizeSeconds
	decay           = 0.5              // ShenandoahAdaptiveDecayFactor
)

// The constants of its heuristics.
const (
	cycleSamples            = 10
	leastMargin, mostMargin = 0.319, 3.291
	// A failure makes later cycles start earlier: by these shares of the heap, and as many deviations.
	degeneratedPenalty = 0.1
	fullPenalty        = 0.2
	successReward      = 0.01
	// From that release on, a cycle that started within this many checks gets no penalty for starting late.
	penaltyFreeDeclines, firstForgivingJDK = 16, 25
)

// heuristics decides when a cycle starts.
type heuristics struct {
	rate, meanRate, cycleSeconds hotspot.Average
	rates, leftBytes             hotspot.Window
	// sampleBytes have been allocated since sampleStart.
	sampleStart time.Duration
	sampleBytes int64

	learned int
	// declinedTriggers counts the checks that started no cycle since the last one began, and lastDeclinedTriggers those before it.
	declinedTriggers, lastDeclinedTriggers int
	penalty                                float64
	// margin and spikeMargin are in standard deviations. A cycle's outcome moves the one that started it.
	margin, spikeMargin float64
	byRate, bySpike     bool
}

// control looks at the heap at intervals, and runs a cycle when one is due.
func (c *collector) control(t *collectors.Thread, workers int) {
	for {
		if c.unseenBytes == 0 {
			t.Wait(&c.allocating, 0)
		}
		t.Wait(nil, controlInterval)
		c.credit(c.unseenBytes)
		c.unseenBytes = 0
		if c.shouldStart(t.Now()) {
			c.declinedTriggers, c.lastDeclinedTriggers = 0, c.declinedTriggers
			c.runConcurrently(t, workers)
		} else {
			c.declinedTriggers++
		}
	}
}

// spareRegions returns how many the application must leave. Once evacuation is over, it may have them all.
func (c *collector) spareRegions() int {
	if c.phase == updating {
		return 0
	}
	return c.reserve
}

func (c *collector) availableBytes() int64 {
	bytes := int64(max(0, c.regions.Free-c.spareRegions())) * c.regions.RegionBytes
	if c.current != nil {
		bytes += c.current.FreeBytes()
	}
	return bytes
}

func (c *collector) heapBytes() float64 { return float64(c.regions.CapacityBytes()) }

// sample returns the rate of allocation, or 0 if it is too soon to tell. Each cycle starts
// the interval again, so while they come faster than that, the rate stays stale.
func (h *heuristics) sample(now time.Duration) (bytesPerSecond float64) {
	if now-h.sampleStart <= sampleInterval {
		return 0
	}
	bytesPerSecond = float64(h.sampleBytes) / (now - h.sampleStart).Seconds()
	h.addRate(bytesPerSecond)
	h.sampleStart, h.sampleBytes = now, 0
	return bytesPerSecond
}

// relearn takes in a cycle that the program asked for, which is the first of a new round of learning.
// A real JVM needs longer than an interval to start and set up, so by then it has a sample of that.
func (h *heuristics) relearn(now time.Duration, liveBytes int64) {
	if !h.rate.Known() {
		h.addRate(float64(liveBytes) / max(now, sampleInterval).Seconds())
	}
	h.learned, h.sampleStart, h.sampleBytes = 1, now, 0
}

func (h *heuristics) addRate(bytesPerSecond float64) {
	h.rate.AddDecaying(bytesPerSecond, decay)
	h.rates.Add(bytesPerSecond, rateSamples)
	h.meanRate.AddDecaying(meanOf(h.rates), decay)
}

func (c *collector) shouldStart(now time.Duration) bool {
	free, heap, latestRate := float64(c.availableBytes()), c.heapBytes(), c.sample(now)
	c.byRate, c.bySpike = false, false
	if free < minFree.Float(c.machine)*heap || c.learned < learningSteps && free < initialFree*heap {
		return true
	}
	headroom := max(0, free-(spikeReserve+c.penalty)*heap)
	seconds := c.cycleSeconds.Padded(c.margin)
	c.byRate = seconds*(c.rate.Mean()+c.margin*c.meanRate.Deviation()) > headroom
	c.bySpike = !c.byRate && seconds*latestRate > headroom && zScore(c.rates, latestRate) > c.spikeMargin
	return c.byRate || c.bySpike
}

func (c *collector) penalise(share float64) {
	if c.lastDeclinedTriggers > penaltyFreeDeclines || c.machine.JDK() < firstForgivingJDK {
		c.penalty = min(c.penalty+share, 1)
	}
	c.margin, c.spikeMargin = clampMargin(c.margin+share), clampMargin(c.spikeMargin-share)
}

func clampMargin(margin float64) float64 { return min(max(margin, leastMargin), mostMargin) }

// learn takes in a cycle that went well. One that left unusually little free makes its trigger keener.
func (h *heuristics) learn(took time.Duration, leftBytes int64) {
	const usualScore, stepForScore = 0.5, 0.01
	h.cycleSeconds.AddDecaying(took.Seconds(), decay)
	h.learned, h.penalty = h.learned+1, max(0, h.penalty-successReward)
	score := zScore(h.leftBytes, float64(leftBytes))
	h.leftBytes.Add(float64(leftBytes), cycleSamples)
	switch {
	case math.Abs(score) <= usualScore:
	case h.byRate:
		h.margin = clampMargin(h.margin - stepForScore*score)
	case h.bySpike:
		h.spikeMargin = clampMargin(h.spikeMargin + stepForScore*score)
	}
}

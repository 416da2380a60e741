package g1

import (
	"math"
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/collectors/hotspot"
	"github.com/gcbench/gcbench/internal/collectors/regions"
)

// HotSpot's defaults, under the names of their flags.
const (
	confidence     = 0.5 // G1ConfidencePercent: the deviations added to a prediction
	initialSamples = 3   // G1AdaptiveIHOPNumInitialSamples
	maxMixedShare  = 0.1 // G1OldCSetRegionThresholdPercent
)

// policy is what G1 has learnt, and the sizes that it has chosen from that.
type policy struct {
	edenTarget, minMixed int
	markings             int

	secondsPerRegion, markingSeconds, oldBytesPerSecond hotspot.Average
	markingStart, lastPauseEnd                          time.Duration
}

func (c *collector) regionsIn(o collectors.Option) float64 {
	return o.Float(c.machine) * float64(c.regions.Count)
}

// oldBytes returns the size of the old and humongous regions.
func (c *collector) oldBytes() int64 {
	return int64(c.regions.Count-c.regions.Free-c.edenRegions-c.survivorRegions) * c.regions.RegionBytes
}

func (c *collector) afterPause(t *collectors.Thread) {
	c.oldBytesPerSecond.Add(float64(c.promotedBytes) / (t.Now() - c.lastPauseEnd).Seconds())
	c.lastPauseEnd = t.Now()
	if c.phase == mixing && !c.worthMixing() {
		c.endMixing()
	}
	c.sizeYoung(c.survivorRegions)
	room := hotspot.TargetSurvivor.Float(c.machine) * float64(int64(c.maxSurvivors)*c.regions.RegionBytes)
	c.threshold = c.ages.Threshold(int64(room), hotspot.MaxTenuring.Int(c.machine))
	c.markingWanted = c.phase == idle && c.oldBytes() > c.startThresholdBytes()
}

// sizeYoung makes eden as large as the pause goal and the free regions allow.
func (c *collector) sizeYoung(survivors int) {
	young := min(c.regionsIn(minYoung), c.regionsIn(maxYoung))
	if c.secondsPerRegion.Known() {
		young = min(max(young, pauseGoal.Float(c.machine)/c.secondsPerRegion.Padded(confidence)), c.regionsIn(maxYoung))
	}
	// Beyond the reserve, leave room for as much to survive as did last time.
	room := c.regions.Free - int(math.Ceil(c.regionsIn(reserve))) - survivors
	c.edenTarget, c.survivorRegions = max(1, min(int(young)-survivors, room)), survivors
	c.maxSurvivors = int(math.Ceil(float64(c.edenTarget+survivors) / hotspot.SurvivorRatio.Float(c.machine)))
}

// startThresholdBytes returns the old size at which marking must start, to end before the heap fills.
func (c *collector) startThresholdBytes() int64 {
	regionBytes := float64(c.regions.RegionBytes)
	if c.markings < initialSamples || !adaptiveStart.Bool(c.machine) {
		return int64(c.regionsIn(startAt) * regionBytes)
	}
	usable := float64(c.regions.Count) - c.regionsIn(reserve) - c.regionsIn(heapWaste) - float64(c.edenTarget+c.survivorRegions)
	return int64(usable*regionBytes - c.oldBytesPerSecond.Padded(confidence)*c.markingSeconds.Padded(confidence))
}

func (c *collector) worthMixing() bool {
	var garbageBytes int64
	for _, r := range c.candidates {
		garbageBytes += r.SizeBytes() - r.LiveBytes
	}
	return float64(garbageBytes) > c.regionsIn(heapWaste)*float64(c.regions.RegionBytes)
}

// takeMixed returns the old regions for the next pause: its even share of the
// candidates, and more while the goal leaves time.
func (c *collector) takeMixed() []*regions.Region {
	if c.phase != mixing {
		return nil
	}
	spare := pauseGoal.Float(c.machine)/c.secondsPerRegion.Padded(confidence) - float64(c.edenRegions+c.survivorRegions)
	most := math.Ceil(maxMixedShare * float64(c.regions.Count))
	count := min(max(c.minMixed, int(max(0, min(spare, most)))), len(c.candidates))
	taken := c.candidates[:count]
	c.candidates = c.candidates[count:]
	return taken
}

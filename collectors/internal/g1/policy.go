package g1

import (
	"math"
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

// HotSpot's defaults, under the names of their flags.
const (
	confidence     = 0.5 // G1ConfidencePercent: the deviations added to a prediction
	initialSamples = 3   // G1AdaptiveIHOPNumInitialSamples
	maxMixedShare  = 0.1 // G1OldCSetRegionThresholdPercent
	bufferWaste    = 0.1 // TargetPLABWastePct
)

// policy is what G1 has learnt, and the sizes that it has chosen from that.
type policy struct {
	edenTarget, minMixed int
	// wantedYoung is the young generation's size in regions, before the reserve cut it down.
	wantedYoung int
	// markings counts those that led to a mixed collection. timingMarking holds until the latest has.
	markings      int
	timingMarking bool
	// survival is the share of an eden region that survives, newest region first.
	survival []hotspot.Average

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
	if c.phase == preparing {
		c.phase, c.timingMarking = mixing, true
	} else if c.phase == mixing && len(c.candidates) == 0 {
		c.endMixing()
	}
	c.sizeYoung(c.survivorRegions)
	c.threshold = c.ages.Threshold(c.machine, int64(c.maxSurvivors)*c.regions.RegionBytes)
	c.markingWanted = c.phase == idle && c.oldBytes() > c.startThresholdBytes()
}

// sizeYoung makes eden as large as the pause goal and the free regions allow.
func (c *collector) sizeYoung(survivors int) {
	young := min(c.regionsIn(minYoung), c.regionsIn(maxYoung))
	if c.secondsPerRegion.Known() {
		young = min(max(young, pauseGoal.Float(c.machine)/c.secondsPerRegion.Padded(confidence)), c.regionsIn(maxYoung))
	}
	least := max(1, int(min(c.regionsIn(minYoung), c.regionsIn(maxYoung))))
	eden := max(1, least-survivors, c.edenThatFits(int(young)-survivors))
	// Eden may take up to half of the reserve.
	reserved := int(math.Ceil(c.regionsIn(reserve)))
	room := max(0, c.regions.Free-reserved) + min(least, (reserved+1)/2)
	c.edenTarget, c.wantedYoung, c.survivorRegions = min(eden, max(1, room)), eden+survivors, survivors
	c.buffers.Refill(int64(c.edenTarget) * c.regions.RegionBytes)
	c.maxSurvivors = int(math.Ceil(float64(c.edenTarget+survivors) / hotspot.SurvivorRatio.Float(c.machine)))
}

// learnSurvival takes in what was copied out of each eden region. They were handed out from the top down.
func (c *collector) learnSurvival(chosen []*regions.Region) {
	age := 0
	for _, r := range chosen {
		if r.Old || r.Age > 0 {
			continue
		}
		if age == len(c.survival) {
			c.survival = append(c.survival, hotspot.Average{})
		}
		c.survival[age].Add(float64(r.LiveBytes) / float64(r.SizeBytes()))
		age++
	}
	// Ages that this eden did not reach take the last that it did (fill_in_last_surv_rates), or start-up would hold eden down for good.
	for older := age; age > 0 && older < len(c.survival); older++ {
		c.survival[older].Add(c.survival[age-1].Mean())
	}
}

// edenThatFits returns the largest eden, up to most regions, that leaves ample room for its survivors.
func (c *collector) edenThatFits(most int) int {
	const safety = (1 + bufferWaste) / confidence
	var copiedRegions, share float64
	for eden := 1; eden <= most; eden++ {
		if eden <= len(c.survival) {
			share = min(1, c.survival[eden-1].Padded(confidence))
		}
		copiedRegions += share
		if eden >= c.regions.Free || safety*copiedRegions > float64(c.regions.Free-eden) {
			return eden - 1
		}
	}
	return most
}

// startThresholdBytes returns the old size at which marking must start, to end before the heap fills.
func (c *collector) startThresholdBytes() int64 {
	regionBytes := float64(c.regions.RegionBytes)
	if c.markings < initialSamples || !adaptiveStart.Bool(c.machine) {
		return int64(c.regionsIn(startAt) * regionBytes)
	}
	usable := float64(c.regions.Count) - c.regionsIn(reserve) - c.regionsIn(heapWaste) - float64(c.wantedYoung)
	return int64(usable*regionBytes - c.oldBytesPerSecond.Padded(confidence)*c.markingSeconds.Padded(confidence))
}

// prune drops the fullest candidates, as far as the allowed waste goes, but leaves enough for one mixed collection.
func (c *collector) prune() {
	count := mixedCount.Int(c.machine)
	share := func() int { return (len(c.candidates) + count - 1) / count }
	wasteBytes := int64(c.regionsIn(heapWaste) * float64(c.regions.RegionBytes))
	for least := share(); len(c.candidates) > least; {
		last := c.candidates[len(c.candidates)-1]
		wasteBytes -= last.SizeBytes() - last.LiveBytes
		if wasteBytes < 0 {
			break
		}
		last.Candidate, c.candidates = false, c.candidates[:len(c.candidates)-1]
	}
	c.minMixed = share()
}

// takeMixed returns the old regions for the next pause: its even share of the
// candidates, and more while the goal leaves time.
func (c *collector) takeMixed(t *collectors.Thread) []*regions.Region {
	if c.phase != mixing {
		return nil
	}
	if c.timingMarking {
		c.markingSeconds.Add((t.Now() - c.markingStart).Seconds())
		c.markings, c.timingMarking = c.markings+1, false
	}
	spare := pauseGoal.Float(c.machine)/c.secondsPerRegion.Padded(confidence) - float64(c.edenRegions+c.survivorRegions)
	most := math.Ceil(maxMixedShare * float64(c.regions.Count))
	count := min(max(c.minMixed, int(max(0, min(spare, most)))), len(c.candidates))
	taken := c.candidates[:count]
	c.candidates = c.candidates[count:]
	return taken
}

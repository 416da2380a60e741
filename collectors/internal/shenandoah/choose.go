package shenandoah

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

// HotSpot's defaults, under the names of their flags.
const (
	immediateThreshold = 0.7 // ShenandoahImmediateThreshold
	evacuationWaste    = 1.2 // ShenandoahEvacWaste
)

func garbageBytes(r *regions.Region) int64 { return r.UsedBytes - r.LiveBytes }

// finishMarking frees the regions with nothing live, and starts evacuation or ends the cycle.
func (c *collector) finishMarking(t *collectors.Thread) {
	c.machine.EndMarking(c.tracer, c.sparedBytes)
	c.lastLiveBytes = 0
	_, fields := c.tracer.Progress()
	c.updateWork.fields += fields
	var movable []*regions.Region
	var immediateBytes, allBytes int64
	t.Share(c.gang, func() {
		for _, r := range c.snapshot {
			c.regions.Sweep(r, c.tracer)
			allBytes, c.lastLiveBytes = allBytes+garbageBytes(r), c.lastLiveBytes+r.LiveBytes
			c.updateWork.objects += int64(len(r.Objects))
			if r.LiveBytes == 0 {
				immediateBytes += r.UsedBytes
				c.retire(r)
				c.trashed += c.regions.Drop(r)
			} else if !r.Large {
				movable = append(movable, r)
			}
		}
	})
	// When whole regions hold most of the garbage, moving anything is not worth it.
	if float64(immediateBytes) <= immediateThreshold*float64(allBytes) {
		c.choose(movable)
	}
	var chosenBytes int64
	for _, r := range c.chosen {
		chosenBytes += r.UsedBytes
	}
	c.updateWork.bytes = c.regions.UsedBytes() - chosenBytes
	// Evacuation gets half of the free memory, and leaves the rest to updating.
	c.enter(evacuating, 2*chosenBytes)
	if len(c.chosen) == 0 {
		c.finish(t)
	}
}

// choose takes the regions with most garbage that the reserve can hold. It goes
// under the threshold only if the next cycle would otherwise be due at once.
func (c *collector) choose(movable []*regions.Region) {
	slices.SortStableFunc(movable, func(a, b *regions.Region) int { return cmp.Compare(garbageBytes(b), garbageBytes(a)) })
	room := float64(int64(c.reserve)*c.regions.RegionBytes) / evacuationWaste
	short := minFree.Float(c.machine)*c.heapBytes() + room - float64(c.regions.FreeBytes())
	for _, r := range movable {
		room -= float64(r.LiveBytes)
		if room < 0 {
			break
		}
		garbage := float64(garbageBytes(r))
		short -= garbage
		if garbage > garbageThreshold.Float(c.machine)*float64(r.SizeBytes()) || short > 0 && garbage > 0 {
			c.retire(r)
			r.Chosen, c.chosen = true, append(c.chosen, r)
		}
	}
}

// retire stops the filling of a region that is about to be emptied.
func (c *collector) retire(r *regions.Region) {
	if c.current == r {
		c.current = nil
	}
	if c.target == r {
		c.target = nil
	}
}

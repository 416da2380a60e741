package shenandoah

import (
	"cmp"
	"slices"
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/collectors/regions"
)

type phase uint8

const (
	idle phase = iota
	marking
	evacuating
	updating
)

// HotSpot's defaults, under the names of their flags.
const (
	immediateThreshold = 0.7 // ShenandoahImmediateThreshold
	evacuationWaste    = 1.2 // ShenandoahEvacWaste
)

// fieldsPerStep is how many references are updated between two polls.
const fieldsPerStep = 1024

// cycle is the state of a collection. It goes forward in small steps, so that
// a pause can take it over from the concurrent workers at any point.
type cycle struct {
	tracer *collectors.Tracer
	phase  phase
	// number changes when a cycle starts or ends.
	number       uint32
	startedAt    time.Duration
	degenerating bool
	// snapshot holds the regions in use when marking began. The rest are taken to be live.
	snapshot    []*regions.Region
	sparedBytes int64

	chosen                 []*regions.Region
	nextRegion, nextObject int
	fieldsLeft             int64
}

func (c *collector) runConcurrently(t *collectors.Thread, workers int) {
	for c.advance(t); c.phase != idle; c.advance(t) {
		number := c.number
		t.Parallel(workers, func(t *collectors.Thread) {
			for c.number == number && c.step(t) {
				t.Poll()
			}
		})
		if c.number != number {
			return
		}
	}
}

// step does a little of the current phase, and reports whether there was any to do.
func (c *collector) step(t *collectors.Thread) bool {
	switch c.phase {
	case marking:
		before := c.tracer.MarkedBytes()
		found := c.tracer.Step(t)
		c.phaseDone += c.tracer.MarkedBytes() - before
		return found
	case evacuating:
		for c.nextRegion < len(c.chosen) && c.nextObject == len(c.chosen[c.nextRegion].Objects) {
			c.nextRegion, c.nextObject = c.nextRegion+1, 0
		}
		if c.nextRegion == len(c.chosen) {
			return false
		}
		r := c.chosen[c.nextRegion].Objects[c.nextObject]
		if c.nextObject++; c.regions.Of(r).Chosen {
			c.evacuate(t, r)
		}
		c.phaseDone += c.heap.Bytes(r)
		return true
	case updating:
		fields := min(c.fieldsLeft, fieldsPerStep)
		t.Charge(collectors.ScanRef, fields)
		t.Charge(collectors.UpdateRef, fields)
		c.fieldsLeft, c.phaseDone = c.fieldsLeft-fields, c.phaseDone+fields
		return fields > 0
	}
	return false
}

// evacuate leaves the object where it is if there is no room, and its region is then kept.
func (c *collector) evacuate(t *collectors.Thread, r collectors.Ref) {
	if !c.regions.Copy(t, c.target, r) {
		next := c.regions.Take(t, 1, 0)
		if !c.regions.Copy(t, next, r) {
			return
		}
		c.target = next
	}
	c.heap.Header(r).Word = c.number
}

var pauseNames = [...]string{idle: "init mark", marking: "final mark", evacuating: "init update refs", updating: "final update refs"}

// advance ends the current phase and starts the next, in a pause.
func (c *collector) advance(t *collectors.Thread) {
	t.Pause(pauseNames[c.phase], func() {
		for c.step(t) {
		}
		switch c.phase {
		case idle:
			c.number, c.startedAt, c.sparedBytes, c.fieldsLeft = c.number+1, t.Now(), 0, 0
			c.snapshot, c.current, c.target = c.regions.Select(regions.Any), nil, nil
			c.tracer.Begin()
			c.enter(marking, cmp.Or(c.lastLiveBytes, c.regions.UsedBytes()))
		case marking:
			c.finishMarking(t)
		case evacuating:
			c.enter(updating, c.fieldsLeft)
		case updating:
			c.finish(t)
		}
	})
	// Stacks are scanned after the pause, before any thread can change its own.
	if c.phase == marking {
		c.tracer.ShadeRoots(t)
	}
}

func (c *collector) finishMarking(t *collectors.Thread) {
	c.machine.EndMarking(c.tracer, c.sparedBytes)
	c.lastLiveBytes = c.tracer.MarkedBytes()
	var sparse []*regions.Region
	var immediateBytes, garbageBytes int64
	t.Share(c.gang, func() {
		for _, r := range c.snapshot {
			c.regions.Sweep(r, c.tracer)
			garbage := r.SizeBytes() - r.LiveBytes
			garbageBytes += garbage
			if r.LiveBytes == 0 {
				immediateBytes += garbage
				c.regions.Release(t, r)
			} else if !r.Large && float64(garbage) > garbageThreshold.Float(c.machine)*float64(r.SizeBytes()) {
				sparse = append(sparse, r)
			}
		}
	})
	slices.SortStableFunc(sparse, func(a, b *regions.Region) int { return cmp.Compare(a.LiveBytes, b.LiveBytes) })
	var liveBytes int64
	room := float64(int64(min(c.reserve, c.regions.Free))*c.regions.RegionBytes) / evacuationWaste
	for _, r := range sparse {
		// When whole regions hold most of the garbage, moving anything is not worth it.
		if float64(immediateBytes) > immediateThreshold*float64(garbageBytes) || float64(liveBytes+r.LiveBytes) > room {
			break
		}
		r.Chosen, c.chosen, liveBytes = true, append(c.chosen, r), liveBytes+r.LiveBytes
	}
	if c.enter(evacuating, liveBytes); len(c.chosen) == 0 {
		c.finish(t)
	}
}

// finish frees the evacuated regions, which nothing points into any more.
func (c *collector) finish(t *collectors.Thread) {
	t.Share(c.gang, func() {
		for _, r := range c.chosen {
			if c.regions.DropMoved(r); len(r.Objects) == 0 {
				c.regions.Release(t, r)
			}
			r.Chosen = false
		}
	})
	if c.degenerating {
		c.degenerated++
		c.penalise(degeneratedPenalty)
	} else {
		c.degenerated = 0
		c.learn(t.Now() - c.startedAt)
	}
	c.machine.EndCycle(collectors.Cycle{Full: true, Failed: c.degenerating})
	c.cycle = cycle{tracer: c.tracer, number: c.number + 1}
}

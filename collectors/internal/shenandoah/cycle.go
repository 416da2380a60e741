package shenandoah

import (
	"cmp"
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

type phase uint8

const (
	idle phase = iota
	marking
	evacuating
	updating
)

// updateWork is what is left of reference updating. It reads the mark bits of the regions that stay,
// every object that they mark or that was allocated during marking, and all its fields.
type updateWork struct{ bytes, objects, fields int64 }

// take cuts off as much as is done between two polls.
func (w *updateWork) take() updateWork {
	const perStep = 1024
	steps := 1 + (w.objects+w.fields)/perStep
	part := updateWork{w.bytes / steps, w.objects / steps, w.fields / steps}
	*w = updateWork{w.bytes - part.bytes, w.objects - part.objects, w.fields - part.fields}
	return part
}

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
	updateWork             updateWork
}

func (c *collector) runConcurrently(t *collectors.Thread, workers int) {
	unloaded := false
	for c.advance(t); c.phase != idle; c.advance(t) {
		number := c.number
		// Nothing is freed, and so the pacer gives no credit, until the code has been unloaded.
		if !unloaded && c.phase != marking {
			unloaded = true
			hotspot.WalkCode(c.machine, t, workers, hotspot.UnloadPasses)
		}
		t.Parallel(workers, func(t *collectors.Thread) {
			for c.number == number && c.step(t) {
				t.Poll()
			}
		})
		if c.number != number {
			return
		}
	}
	t.Spend(collectors.ClearByte, c.regions.CapacityBytes())
}

// step does a little of the current phase, and reports whether there was any to do.
func (c *collector) step(t *collectors.Thread) bool {
	switch c.phase {
	case marking:
		before := c.tracer.MarkedBytes()
		const steps = 256
		found := c.tracer.Run(t, steps)
		c.credit(c.tracer.MarkedBytes() - before)
		return found
	case evacuating:
		for c.nextRegion < len(c.chosen) && c.nextObject == len(c.chosen[c.nextRegion].Objects) {
			c.credit(c.chosen[c.nextRegion].UsedBytes)
			c.nextRegion, c.nextObject = c.nextRegion+1, 0
		}
		if c.nextRegion == len(c.chosen) {
			return false
		}
		r := c.chosen[c.nextRegion].Objects[c.nextObject]
		c.nextObject++
		if c.regions.Of(r).Chosen {
			c.evacuate(t, r)
		}
		return true
	case updating:
		part := c.updateWork.take()
		t.Charge(collectors.SweepByte, part.bytes)
		t.Charge(collectors.VisitObject, part.objects)
		t.Charge(collectors.UpdateRef, part.fields)
		c.credit(part.bytes)
		return part != updateWork{}
	}
	return false
}

// evacuate leaves the object where it is if there is no room, and its region is then kept.
func (c *collector) evacuate(t *collectors.Thread, r collectors.Ref) {
	if c.regions.Evacuate(t, &c.target, r) {
		c.heap.Header(r).Word = c.number
	}
}

var pauseNames = [...]string{idle: "init mark", marking: "final mark", evacuating: "init update refs", updating: "final update refs"}

// advance ends the current phase and starts the next, in a pause.
func (c *collector) advance(t *collectors.Thread) {
	unloads := c.phase == marking
	t.Pause(pauseNames[c.phase], func() {
		for c.step(t) {
		}
		switch c.phase {
		case idle:
			c.number, c.startedAt, c.sampleStart, c.sampleBytes = c.number+1, t.Now(), t.Now(), 0
			c.snapshot = c.regions.Select(regions.Any)
			c.tracer.Begin()
			c.enter(marking, cmp.Or(c.lastLiveBytes, c.regions.UsedBytes()))
		case marking:
			c.finishMarking(t)
		case evacuating:
			c.enter(updating, c.regions.UsedBytes())
		case updating:
			c.finish(t)
		}
	})
	// Classes are unloaded once marking has ended.
	if unloads {
		t.Charge(collectors.MarkCycle, 1)
	}
	// Stacks are scanned after the pause, before any thread can change its own.
	if c.phase == marking {
		c.tracer.ShadeRoots(t)
	}
	// The pause only flags the regions that are done with.
	t.Charge(collectors.ManageRegion, c.trashed)
	c.trashed = 0
}

// finish frees the evacuated regions, which nothing points into any more.
func (c *collector) finish(t *collectors.Thread) {
	t.Share(c.gang, func() {
		for _, r := range c.chosen {
			c.regions.DropMoved(r)
			if len(r.Objects) == 0 {
				c.trashed += c.regions.Drop(r)
			}
			r.Chosen = false
		}
	})
	c.enter(idle, 0)
	if c.degenerating {
		c.degenerated++
		c.penalise(degeneratedPenalty)
	} else {
		c.degenerated = 0
		c.learn(t.Now()-c.startedAt, c.availableBytes())
	}
	c.machine.EndCycle(collectors.Cycle{Full: true, Failed: c.degenerating})
	c.cycle = cycle{tracer: c.tracer, number: c.number + 1}
}

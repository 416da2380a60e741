package zgc

import (
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

// generation is the state of one generation's cycle. With one generation, all is young.
type generation struct {
	tracer *collectors.Tracer
	// garbageLimit is the share of a page that may be garbage without its being relocated.
	garbageLimit                 float64
	running, marking, relocating bool
	// started counts its markings.
	started   int
	startedAt time.Duration
	// snapshot holds its pages as marking began. Later ones are left alone, with all that is in them.
	snapshot                []*regions.Region
	sparedBytes, freedBytes int64
	workerPool
	history
}

// whole returns the generation whose cycle ends a major collection.
func (c *collector) whole() *generation {
	if c.generational {
		return &c.old
	}
	return &c.young
}

func (g *generation) begin(t *collectors.Thread) {
	g.running, g.startedAt, g.freedBytes, g.sharedFor, g.workerTime = true, t.Now(), 0, 0, 0
}

// end lets the director learn from the cycle, if it was a typical one.
func (g *generation) end(t *collectors.Thread, typical bool) {
	g.running, g.endedAt, g.lastWorkers = false, t.Now(), float64(g.workerTime)/float64(max(1, g.sharedFor))
	if typical {
		g.serialSeconds.AddDecaying((g.endedAt - g.startedAt - g.sharedFor).Seconds(), decay)
		g.workerSeconds.AddDecaying(g.workerTime.Seconds(), decay)
		g.reclaimedBytes.AddDecaying(float64(g.freedBytes), decay)
	}
}

// flipColours is a pause, which does nothing else and so does not grow with the heap.
func flipColours(t *collectors.Thread, name string, colour *uint8) {
	t.Pause(name, func() {
		if colour != nil {
			flip(colour)
		}
	})
}

// youngCycle says what a young cycle is for.
type youngCycle struct{ startsOld, promotesAll, typical bool }

func (c *collector) collectYoung(t *collectors.Thread, kind youngCycle) (promotedBytes int64) {
	g := &c.young
	g.begin(t)
	if c.machine.Threads() > 1 {
		// A thread that the collector displaced is queued behind another, and the pause needs it to run.
		c.yield(t)
	}
	beforeBytes := c.youngBytes()
	c.markYoung(t, kind.startsOld)
	allocatedBytes := c.youngBytes() - beforeBytes
	survivors := c.sweep(t, g)
	chosen := c.choose(g, survivors)
	if kind.promotesAll {
		promotedBytes = c.age(t, survivors, 0)
	} else if c.generational {
		promotedBytes = c.age(t, survivors, c.threshold(survivors, beforeBytes-g.liveBytes, allocatedBytes))
	}
	t.Poll()
	c.startRelocating(t, g, chosen)
	c.relocateAll(t, g, chosen)
	g.end(t, kind.typical)
	return promotedBytes
}

func (c *collector) startMarking(t *collectors.Thread, g *generation) {
	g.snapshot = c.pages.Select(func(page *regions.Region) bool { return page.Old == (g == &c.old) })
	g.marking, g.sparedBytes, g.started = true, 0, g.started+1
	// Stacks are scanned after the pause, before any thread can change its own.
	g.tracer.Begin()
	g.tracer.ShadeRoots(t)
}

func (c *collector) markYoung(t *collectors.Thread, startsOld bool) {
	g := &c.young
	if c.generational {
		flipColours(t, "mark start", &c.marked)
	} else {
		// Marking is then the load barrier's job, so every field must fail its test again.
		flipColours(t, "mark start", &c.remapped)
	}
	// However little is in the pages being filled, nothing more goes into them.
	clear(c.eden)
	clear(c.barrierTargets[:oldAge])
	c.edenMedium, c.rootingOld = nil, startsOld
	c.remembered, c.previous = c.previous, c.remembered
	c.startMarking(t, g)
	if startsOld {
		c.barrierTargets[oldAge], c.youngsAtMajor = openPages{}, g.started
		c.startMarking(t, &c.old)
	}
	if c.generational {
		c.patchCode(t)
	}
	// The remembered set is a bitmap over the old pages, all of which is searched and cleared.
	bitmapBytes := c.oldBytes
	passes := int64(hotspot.PatchPasses)
	if !c.generational {
		passes = hotspot.UnloadPasses
	}
	c.walkCode(t, g, passes)
	g.run(t, func(t *collectors.Thread) {
		for !g.resized && (g.tracer.Step(t) || c.scanRemembered(t)) {
			t.Poll()
		}
		for !g.resized && bitmapBytes > 0 {
			bitmapBytes -= smallPageBytes
			t.Spend(collectors.ClearByte, smallPageBytes)
		}
	})
	if !c.generational {
		t.Spend(collectors.MarkCycle, 1)
	}
	c.endMarking(t, g)
	c.rootingOld = false
	if !c.generational {
		c.machine.EndMarking(g.tracer, g.sparedBytes)
	}
}

// patchCode gives the barriers in compiled code their new colours. Nearly all its cost is in cache misses.
func (c *collector) patchCode(t *collectors.Thread) {
	if c.codeIsCold {
		c.codeIsCold = false
		t.Spend(collectors.PatchCode, 1)
	}
}

// walkCode shares some passes over the program's compiled methods among a generation's workers.
func (c *collector) walkCode(t *collectors.Thread, g *generation, passes int64) {
	const visitsInStep = 64
	left := passes * c.machine.CompiledMethods()
	if left == 0 {
		return
	}
	g.run(t, func(t *collectors.Thread) {
		for !g.resized && left > 0 {
			left -= visitsInStep
			t.Spend(collectors.VisitMethod, visitsInStep)
		}
	})
}

func (c *collector) scanRemembered(t *collectors.Thread) bool {
	slot, target, ok := c.previous.Pop()
	if ok {
		// The field is as cold as a dirty card, and has to be remapped by a table.
		t.Charge(collectors.ScanCard, 1)
		c.young.tracer.Shade(t, target)
		if target != collectors.Nil && !c.isOld(target) {
			c.remembered.Add(slot.Holder, int(slot.Field))
		}
	}
	return ok
}

// endMarking first catches up with what the barriers have shaded, so that the pause has nothing to do.
// Each thread must run to hand that over.
func (c *collector) endMarking(t *collectors.Thread, g *generation) {
	c.yield(t)
	g.tracer.Drain(t)
	flipColours(t, "mark end", nil)
	g.marking = false
}

func (c *collector) collectOld(t *collectors.Thread) {
	g := &c.old
	g.begin(t)
	g.run(t, func(t *collectors.Thread) {
		for !g.resized && g.tracer.Step(t) {
			t.Poll()
		}
	})
	t.Spend(collectors.MarkCycle, 1)
	c.endMarking(t, g)
	c.machine.EndMarking(g.tracer, 0)
	c.walkCode(t, g, hotspot.UnloadPasses)
	for _, set := range []*collectors.RememberedSet{c.remembered, c.previous} {
		set.Keep(func(slot collectors.Slot, _ collectors.Ref) bool { return g.tracer.IsMarked(slot.Holder) })
	}
	chosen := c.choose(g, c.sweep(t, g))
	// Between two young cycles, their roots are remapped, so that no pointer is stale for both generations.
	c.lock(t)
	for range c.machine.Roots(t) {
		t.Charge(collectors.UpdateRef, 1)
	}
	c.patchCode(t)
	c.walkCode(t, g, hotspot.PatchPasses)
	t.Spend(collectors.UpdateRef, int64(c.remembered.Len()))
	c.startRelocating(t, g, chosen)
	c.unlock(t)
	c.relocateAll(t, g, chosen)
	g.end(t, true)
}

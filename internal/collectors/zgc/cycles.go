package zgc

import (
	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/collectors/hotspot"
	"github.com/gcbench/gcbench/internal/collectors/regions"
)

// generation is the state of one generation's cycle. With one generation, all is young.
type generation struct {
	tracer                       *collectors.Tracer
	running, marking, relocating bool
	due                          collectors.Signal
	sparedBytes                  int64
	seconds                      hotspot.Average
}

// flipColours is a pause, which does nothing else and so does not grow with the heap.
func flipColours(t *collectors.Thread, name string, colour *uint8) {
	t.Pause(name, func() {
		if colour != nil {
			flip(colour)
		}
	})
}

func (c *collector) youngCycles(t *collectors.Thread) {
	for {
		for !c.minorWanted && (!c.majorWanted || c.old.running) {
			t.Wait(&c.young.due, 0)
		}
		major := !c.generational || c.majorWanted && !c.old.running
		c.minorWanted, c.majorWanted, c.young.running = false, c.majorWanted && !major, true
		if major {
			c.majorsStarted++
		}
		start := t.Now()
		snapshot := c.markYoung(t, major && c.generational)
		chosen := c.choose(t, snapshot, c.young.tracer)
		promotedBytes := c.age(snapshot)
		c.relocateAll(t, &c.young, chosen)
		c.young.running = false
		c.machine.EndCycle(collectors.Cycle{Full: !c.generational, PromotedBytes: promotedBytes})
		c.youngEnded(t, t.Now()-start)
	}
}

// markYoung returns the pages that were young when marking began. What is allocated later lives.
func (c *collector) markYoung(t *collectors.Thread, startsOld bool) []*regions.Region {
	g := &c.young
	if c.generational {
		flipColours(t, "mark start", &c.marked)
	} else {
		// Marking is then the load barrier's job, so every field must fail its test again.
		flipColours(t, "mark start", &c.remapped)
	}
	snapshot := c.pages.Select(func(page *regions.Region) bool { return !page.Old })
	clear(c.filling[:oldAge])
	c.remembered, c.previous = c.previous, c.remembered
	g.marking, g.sparedBytes, c.rootingOld = true, 0, startsOld
	// Stacks are scanned after the pause, before any thread can change its own.
	g.tracer.Begin()
	g.tracer.ShadeRoots(t)
	if startsOld {
		c.old.running, c.old.marking = true, true
		c.old.tracer.Begin()
		c.old.tracer.ShadeRoots(t)
	}
	t.Parallel(c.workers, func(t *collectors.Thread) {
		for g.tracer.Step(t) || c.scanRemembered(t) {
			t.Poll()
		}
	})
	c.endMarking(t, g)
	if c.rootingOld = false; startsOld {
		t.Wake(&c.old.due)
	}
	if !c.generational {
		c.machine.EndMarking(g.tracer, g.sparedBytes)
	}
	return snapshot
}

func (c *collector) scanRemembered(t *collectors.Thread) bool {
	slot, target, ok := c.previous.Pop()
	if ok {
		t.Charge(collectors.ScanRef, 1)
		t.Charge(collectors.UpdateRef, 1)
		if c.young.tracer.Shade(t, target); target != collectors.Nil && !c.isOld(target) {
			c.remembered.Add(slot.Holder, int(slot.Field))
		}
	}
	return ok
}

// endMarking first catches up with what the barriers have shaded, so that the pause has nothing to do.
func (c *collector) endMarking(t *collectors.Thread, g *generation) {
	g.tracer.Drain(t)
	flipColours(t, "mark end", nil)
	g.marking = false
}

// age makes the surviving pages a cycle older, and promotes those that are old enough.
func (c *collector) age(pages []*regions.Region) (promotedBytes int64) {
	var promoted []collectors.Ref
	for _, page := range pages {
		if !c.generational {
			page.Age = 1
		} else if page.Age++; int(page.Age) > tenuring.Int(c.machine) {
			page.Age, page.Old = oldAge, true
			promoted, promotedBytes = append(promoted, page.Objects...), promotedBytes+page.LiveBytes
		}
	}
	for _, r := range promoted {
		if c.heap.Header(r).Space = hotspot.Old; c.old.marking {
			c.old.tracer.Blacken(r)
		}
	}
	for _, holder := range promoted {
		for field, target := range c.heap.Fields(holder) {
			if target != collectors.Nil && !c.isOld(target) {
				c.remembered.Add(holder, field)
			}
		}
	}
	return promotedBytes
}

func (c *collector) oldCycles(t *collectors.Thread) {
	for g := &c.old; ; {
		t.Wait(&g.due, 0)
		start := t.Now()
		t.Parallel(c.workers, g.tracer.Drain)
		// A page that is being promoted cannot be swept until it has been emptied.
		for g.tracer.Drain(t); c.promoting(); g.tracer.Drain(t) {
			t.Wait(&c.progress, 0)
		}
		c.endMarking(t, g)
		c.machine.EndMarking(g.tracer, 0)
		for _, set := range []*collectors.RememberedSet{c.remembered, c.previous} {
			set.Keep(func(slot collectors.Slot, _ collectors.Ref) bool { return g.tracer.IsMarked(slot.Holder) })
		}
		c.filling[oldAge] = [sharedSizes]*regions.Region{}
		c.relocateAll(t, g, c.choose(t, c.pages.Select(func(page *regions.Region) bool { return page.Old }), g.tracer))
		g.running = false
		c.machine.EndCycle(collectors.Cycle{Full: true})
		c.oldEnded(t, t.Now()-start)
	}
}

func (c *collector) promoting() bool { return c.young.running && !c.young.marking }

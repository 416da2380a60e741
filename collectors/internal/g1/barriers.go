package g1

import (
	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

// Store is both barriers. The first logs what a store overwrites while marking
// runs. The second queues a store from an old region into another region.
func (c *collector) Store(t *collectors.Thread, holder collectors.Ref, field int, old, stored collectors.Ref) {
	if !c.barrier {
		return
	}
	t.Charge(collectors.MarkBarrierFast, 1)
	if c.phase == marking && c.markingBarrier && old != collectors.Nil {
		t.Charge(collectors.MarkBarrierSlow, 1)
		c.marks.Shade(t, old)
	}
	// Two filters, for the region and for a young card, against Serial's one card mark.
	t.Charge(collectors.StoreBarrierFast, 2)
	if stored == collectors.Nil || !c.isOld(holder) || c.regions.Of(holder) == c.regions.Of(stored) {
		return
	}
	t.Charge(collectors.StoreBarrierSlow, 1)
	c.remember(holder, field, stored)
	// A thread hands over its cards a buffer at a time.
	if c.cards.Dirty(collectors.Slot{Holder: holder, Field: uint32(field)}) && c.excessCards() >= min(cardsInBuffer, max(1, c.cardsTarget)) {
		t.Wake(&c.refinementDue)
	}
}

// reclaimsEagerly reports whether a region holds a humongous object with no
// references in it. Each young pause frees those that nothing points at.
func (c *collector) reclaimsEagerly(r *regions.Region) bool {
	return r.Large && (len(r.Objects) == 0 || len(c.heap.Fields(r.Objects[0])) == 0)
}

// setFor returns the set for an old field that holds target, or nil if it needs none.
func (c *collector) setFor(target collectors.Ref) *collectors.RememberedSet {
	if target == collectors.Nil {
		return nil
	}
	switch r := c.regions.Of(target); {
	case !r.Old || c.reclaimsEagerly(r):
		return c.toYoung
	case r.Candidate:
		return c.toCandidates
	}
	return nil
}

func (c *collector) remember(holder collectors.Ref, field int, target collectors.Ref) {
	if set := c.setFor(target); set != nil && c.regions.Of(holder) != c.regions.Of(target) {
		set.Add(holder, field)
	}
}

// rememberAll files every field of some old objects, and returns how many there were.
func (c *collector) rememberAll(objects []collectors.Ref) (fields int64) {
	for _, holder := range objects {
		for field, target := range c.heap.Fields(holder) {
			c.remember(holder, field, target)
			fields++
		}
	}
	return fields
}

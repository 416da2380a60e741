package zgc

import "github.com/gcbench/gcbench/collectors"

// colours are the good ones: a field that has another takes a barrier's slow
// path once, and is healed. remapped changes as relocation starts, and marked
// as marking does. Each runs from 1 to 15, in half of a field's colour byte.
// A field that has never been stored into has 0, and is good.
//
// They decide only what a barrier costs. What it does is done every time, so a
// colour that comes round again can lose nothing.
type colours struct{ remapped, marked uint8 }

const remappedBits = 0x0f

func flip(colour *uint8) { *colour = *colour%remappedBits + 1 }

func (c colours) good() uint8 { return c.marked<<4 | c.remapped }

// heal remaps the fields that a marker has scanned.
func (c *collector) heal(_ *collectors.Thread, holder collectors.Ref, from, to int) {
	colours := c.heap.Colours(holder)
	for i := from; i < to; i++ {
		colours[i] = colours[i]&^remappedBits | c.remapped
	}
}

func (c *collector) scannedYoung(t *collectors.Thread, holder collectors.Ref, from, to int) {
	c.heal(t, holder, from, to)
	if c.rootingOld {
		for _, target := range c.heap.Fields(holder)[from:to] {
			c.old.tracer.Shade(t, target)
		}
	}
}

// Load lets the application see only an object's new address: it relocates the
// object itself if no worker has. With one generation it also marks what it loads.
func (c *collector) Load(t *collectors.Thread, holder collectors.Ref, field int, loaded collectors.Ref) {
	if !c.barrier {
		return
	}
	t.Charge(collectors.LoadBarrierFast, 1)
	if loaded == collectors.Nil {
		return
	}
	if colour := &c.heap.Colours(holder)[field]; *colour&remappedBits != c.remapped {
		t.Charge(collectors.LoadBarrierSlow, 1)
		*colour = *colour&^remappedBits | c.remapped
	}
	if !c.generational && c.young.marking && c.markingBarrier {
		c.young.tracer.Shade(t, loaded)
	}
	if c.young.relocating || c.old.relocating {
		if page := c.pages.Of(loaded); page.Chosen {
			c.relocate(t, page, loaded, &c.barrierTargets[page.Age][c.sizeFor(c.heap.Bytes(loaded))])
		}
	}
}

// Store marks what a store overwrites, and remembers an old field.
func (c *collector) Store(t *collectors.Thread, holder collectors.Ref, field int, old, _ collectors.Ref) {
	colour := &c.heap.Colours(holder)[field]
	stale := *colour != 0 && *colour != c.good()
	*colour = c.good()
	if !c.generational || !c.barrier {
		return
	}
	t.Charge(collectors.StoreBarrierFast, 1)
	if stale {
		t.Charge(collectors.StoreBarrierSlow, 1)
	}
	if c.young.marking && c.markingBarrier {
		c.young.tracer.Shade(t, old)
	}
	if c.old.marking && c.markingBarrier {
		c.old.tracer.Shade(t, old)
	}
	if c.isOld(holder) {
		c.remembered.Add(holder, field)
	}
}

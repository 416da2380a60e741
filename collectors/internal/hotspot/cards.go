package hotspot

import "github.com/gcbench/gcbench/collectors"

// cardTable knows what lies on each card of the old generation. A dirty card
// says only that something on it was stored into, so all of it is searched.
type cardTable struct {
	heap     *collectors.Heap
	refBytes int64
	cards    []card
	// pass numbers the scavenges from 1.
	pass uint32
	// dirty lists the cards of this pass.
	dirty []int64
}

type card struct {
	scannedIn     uint32
	objects, refs uint8
}

func (c *cardTable) at(addr int64) *card {
	index := int(addr / collectors.CardBytes)
	if index+1 > len(c.cards) {
		c.cards = append(c.cards, make([]card, max(index+1-len(c.cards), len(c.cards)))...)
	}
	return &c.cards[index]
}

// place counts an object that has come to the old generation. One that is freed
// without a compaction is not taken off, so the counts stop at what a card holds.
func (c *cardTable) place(r collectors.Ref) {
	const minObjectBytes = 16
	addr := c.heap.Header(r).Addr
	first := c.at(addr)
	first.objects = min(first.objects+1, collectors.CardBytes/minObjectBytes)
	for left := int64(len(c.heap.Fields(r))); left > 0; {
		on, here := c.at(addr), min(left, (collectors.CardBytes-addr%collectors.CardBytes)/c.refBytes)
		on.refs = uint8(min(int64(on.refs)+here, collectors.CardBytes/c.refBytes))
		left, addr = left-here, addr+here*c.refBytes
	}
}

// scan charges for the card that a slot lies on, once in a pass.
func (c *cardTable) scan(t *collectors.Thread, slot collectors.Slot) {
	addr := c.heap.Header(slot.Holder).Addr + int64(slot.Field)*c.refBytes
	if on := c.at(addr); on.scannedIn != c.pass {
		on.scannedIn, c.dirty = c.pass, append(c.dirty, addr/collectors.CardBytes)
		t.Charge(collectors.VisitObject, int64(on.objects))
		t.Charge(collectors.ScanRef, int64(on.refs))
	}
}

// endPass charges for reaching the cards. Neighbours are searched as one run, with one first object to find.
func (c *cardTable) endPass(t *collectors.Thread) {
	for _, index := range c.dirty {
		if index == 0 || c.cards[index-1].scannedIn != c.pass {
			t.Charge(collectors.ScanCard, 1)
		}
	}
	c.dirty = c.dirty[:0]
}

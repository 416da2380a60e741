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
	// scanned lists the cards of this pass.
	scanned []int64
}

type card struct {
	scannedIn     uint32
	objects, refs uint8
}

func newCardTable(m *collectors.Machine) cardTable {
	return cardTable{heap: m.Heap(), refBytes: int64(collectors.CompressedRefs.Format(m.LimitBytes()).RefBytes())}
}

// indexOf returns the card that a slot lies on.
func (c *cardTable) indexOf(slot collectors.Slot) int64 {
	return (c.heap.Header(slot.Holder).Addr + int64(slot.Field)*c.refBytes) / collectors.CardBytes
}

func (c *cardTable) at(index int64) *card { return element(&c.cards, int(index)) }

// element returns a table's entry, and at least doubles a table that is too short for it.
func element[T any](table *[]T, index int) *T {
	if length := len(*table); index >= length {
		*table = append(*table, make([]T, max(index+1-length, length))...)
	}
	return &(*table)[index]
}

// Place counts an object that has come to the old generation. One that is freed
// without a compaction is not taken off, so the counts stop at what a card holds.
func (c *cardTable) Place(r collectors.Ref) {
	const minObjectBytes = 16
	addr := c.heap.Header(r).Addr
	first := c.at(addr / collectors.CardBytes)
	first.objects = min(first.objects+1, collectors.CardBytes/minObjectBytes)
	for left := int64(len(c.heap.Fields(r))); left > 0; {
		on, here := c.at(addr/collectors.CardBytes), min(left, (collectors.CardBytes-addr%collectors.CardBytes)/c.refBytes)
		on.refs = uint8(min(int64(on.refs)+here, collectors.CardBytes/c.refBytes))
		left, addr = left-here, addr+here*c.refBytes
	}
}

// Scan charges for the card that a slot lies on, once in a pass.
func (c *cardTable) Scan(t *collectors.Thread, slot collectors.Slot) {
	if index := c.indexOf(slot); c.at(index).scannedIn != c.pass {
		c.scanCard(t, index)
	}
}

func (c *cardTable) scanCard(t *collectors.Thread, index int64) {
	c.at(index).scannedIn = c.pass
	c.scanned = append(c.scanned, index)
	c.at(index).charge(t)
}

func (c *card) charge(t *collectors.Thread) {
	t.Charge(collectors.VisitObject, int64(c.objects))
	t.Charge(collectors.ScanRef, int64(c.refs))
}

// EndScan charges for reaching the cards. Neighbours are searched as one run, with one first object to find.
func (c *cardTable) EndScan(t *collectors.Thread) {
	for _, index := range c.scanned {
		if index == 0 || c.cards[index-1].scannedIn != c.pass {
			t.Charge(collectors.ScanCard, 1)
		}
	}
	c.scanned = c.scanned[:0]
}

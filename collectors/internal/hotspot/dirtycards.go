package hotspot

import "github.com/gcbench/gcbench/collectors"

// DirtyCards is G1's card table: a card is queued as it turns dirty, and is
// clean again once it has been refined, or searched in a pause. It only counts
// and charges. The collector keeps the fields themselves in remembered sets.
type DirtyCards struct {
	table cardTable
	dirty []bool
	queue []int32
}

// NewDirtyCards returns a machine's cards, all clean.
func NewDirtyCards(m *collectors.Machine) *DirtyCards {
	return &DirtyCards{table: cardTable{heap: m.Heap(), refBytes: int64(collectors.CompressedRefs.Format(m.LimitBytes()).RefBytes())}}
}

// Len returns how many cards are queued.
func (d *DirtyCards) Len() int { return len(d.queue) }

// Place counts an object that has come to an old region.
func (d *DirtyCards) Place(r collectors.Ref) { d.table.place(r) }

// Forget empties the cards of a stretch of heap that has been freed.
func (d *DirtyCards) Forget(start, end int64) {
	known := int64(len(d.table.cards))
	clear(d.table.cards[min(start/collectors.CardBytes, known):min(end/collectors.CardBytes, known)])
}

// Dirty queues the card that a slot lies on, and reports whether it was clean.
func (d *DirtyCards) Dirty(slot collectors.Slot) bool {
	index := int((d.table.heap.Header(slot.Holder).Addr + int64(slot.Field)*d.table.refBytes) / collectors.CardBytes)
	if index >= len(d.dirty) {
		d.dirty = append(d.dirty, make([]bool, max(index+1-len(d.dirty), len(d.dirty)))...)
	}
	if d.dirty[index] {
		return false
	}
	d.dirty[index], d.queue = true, append(d.queue, int32(index))
	return true
}

// Refine charges for the card that has waited longest. The queue must not be empty.
func (d *DirtyCards) Refine(t *collectors.Thread) {
	index := d.queue[0]
	d.dirty[index], d.queue = false, d.queue[1:]
	d.search(t, index)
	t.Charge(collectors.RefineCard, 1)
}

// ScanQueued begins a pause's search, and charges for every queued card.
func (d *DirtyCards) ScanQueued(t *collectors.Thread) {
	d.table.pass++
	for _, index := range d.queue {
		d.search(t, index).scannedIn = d.table.pass
		d.dirty[index], d.table.dirty = false, append(d.table.dirty, int64(index))
	}
	d.queue = d.queue[:0]
	d.EndScan(t)
}

// Scan charges for the card that a slot lies on, unless this pause has searched it.
func (d *DirtyCards) Scan(t *collectors.Thread, slot collectors.Slot) { d.table.scan(t, slot) }

// EndScan charges for reaching the cards that Scan has searched.
func (d *DirtyCards) EndScan(t *collectors.Thread) { d.table.endPass(t) }

// Clear cleans and empties every card, as before a compaction.
func (d *DirtyCards) Clear() {
	clear(d.table.cards)
	clear(d.dirty)
	d.queue = nil
}

func (d *DirtyCards) search(t *collectors.Thread, index int32) *card {
	on := d.table.at(int64(index) * collectors.CardBytes)
	t.Charge(collectors.VisitObject, int64(on.objects))
	t.Charge(collectors.ScanRef, int64(on.refs))
	return on
}

package hotspot

import "github.com/gcbench/gcbench/collectors"

// DirtyCards is G1's card table: a card is queued as it turns dirty, and is
// clean again once it has been refined, or searched in a pause. It only counts
// and charges. The collector keeps the fields themselves in remembered sets.
type DirtyCards struct {
	cardTable
	dirty []bool
	queue []int32
}

// NewDirtyCards returns a machine's cards, all clean.
func NewDirtyCards(m *collectors.Machine) *DirtyCards { return &DirtyCards{cardTable: newCardTable(m)} }

// Len returns how many cards are queued.
func (d *DirtyCards) Len() int { return len(d.queue) }

// Forget empties the cards of a stretch of heap that has been freed.
func (d *DirtyCards) Forget(start, end int64) {
	known := int64(len(d.cards))
	clear(d.cards[min(start/collectors.CardBytes, known):min(end/collectors.CardBytes, known)])
}

// Dirty queues the card that a slot lies on, and reports whether it was clean.
func (d *DirtyCards) Dirty(slot collectors.Slot) bool {
	index := d.indexOf(slot)
	dirty := element(&d.dirty, int(index))
	if *dirty {
		return false
	}
	*dirty = true
	d.queue = append(d.queue, int32(index))
	return true
}

// Refine charges for the card that has waited longest. The queue must not be empty.
func (d *DirtyCards) Refine(t *collectors.Thread) {
	index := d.queue[0]
	d.dirty[index], d.queue = false, d.queue[1:]
	d.at(int64(index)).charge(t)
	t.Charge(collectors.RefineCard, 1)
}

// ScanQueued begins a pause's search, and charges for every queued card.
func (d *DirtyCards) ScanQueued(t *collectors.Thread) {
	d.pass++
	for _, index := range d.queue {
		d.scanCard(t, int64(index))
		d.dirty[index] = false
	}
	d.queue = d.queue[:0]
	d.EndScan(t)
}

// Clear cleans and empties every card, as before a compaction.
func (d *DirtyCards) Clear() {
	clear(d.cards)
	clear(d.dirty)
	d.queue = nil
}

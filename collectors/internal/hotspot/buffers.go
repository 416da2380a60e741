package hotspot

import "github.com/gcbench/gcbench/collectors"

// HotSpot's defaults, under the names of their flags.
const (
	refills        = 50      // the buffers that a thread takes between collections, by TLABWasteTargetPercent
	minBufferBytes = 2 << 10 // MinTLABSize
	wasteFraction  = 64      // TLABRefillWasteFraction
)

// Buffers are the threads' own pieces of the heap, from which they allocate with no lock. The heap counts
// a buffer as used from when it is taken, so what is left in one when a collection comes is wasted.
type Buffers struct {
	// SizeBytes is that of a new one.
	SizeBytes int64
	leftBytes []int64
}

// NewBuffers returns those of a machine's threads, which have none yet.
func NewBuffers(m *collectors.Machine) Buffers {
	return Buffers{SizeBytes: minBufferBytes, leftBytes: make([]int64, m.Threads())}
}

// Retire drops every buffer, and sizes the next for a space of that capacity.
func (b *Buffers) Retire(capacityBytes, mostBytes int64) {
	clear(b.leftBytes)
	b.SizeBytes = min(max(capacityBytes/int64(refills*len(b.leftBytes)), minBufferBytes), mostBytes)
}

// Need returns what an allocation takes from the heap: nothing while it fits the thread's buffer.
func (b *Buffers) Need(t *collectors.Thread, a collectors.Allocation) (bytes int64) {
	switch left := b.leftBytes[t.ID()]; {
	case a.Bytes <= left:
		return 0
	case a.Count > 1:
		// A run of small objects goes on from one buffer into the next.
		return (a.Bytes - left + b.SizeBytes - 1) / b.SizeBytes * b.SizeBytes
	case left > b.SizeBytes/wasteFraction:
		return a.Bytes // too much is left to throw away, so the object goes outside
	}
	return a.Bytes + b.SizeBytes
}

// Use takes an allocation out of the thread's buffer, once the heap has given what Need asked for.
func (b *Buffers) Use(t *collectors.Thread, a collectors.Allocation, givenBytes int64) {
	left := &b.leftBytes[t.ID()]
	if a.Count == 1 && givenBytes > a.Bytes {
		*left = 0
	}
	*left += givenBytes - a.Bytes
}

// A Budget is a space's capacity, of which the threads take a buffer at a time.
type Budget struct {
	Buffers
	freeBytes, mostBufferBytes int64
}

// NewBudget returns one that is used up. No buffer will be over that size.
func NewBudget(m *collectors.Machine, mostBufferBytes int64) Budget {
	return Budget{Buffers: NewBuffers(m), mostBufferBytes: mostBufferBytes}
}

// Refill starts again, with that much free.
func (b *Budget) Refill(freeBytes int64) {
	b.freeBytes = freeBytes
	b.Retire(freeBytes, b.mostBufferBytes)
}

// Take reports whether there is room for an allocation, and counts it if so. The last buffer may be a short one.
func (b *Budget) Take(t *collectors.Thread, a collectors.Allocation) bool {
	if left := &b.leftBytes[t.ID()]; a.Bytes <= *left {
		*left -= a.Bytes
		return true
	}
	if a.Bytes > b.freeBytes {
		return false
	}
	bytes := min(b.Need(t, a), b.freeBytes)
	b.freeBytes -= bytes
	b.Use(t, a, bytes)
	return true
}

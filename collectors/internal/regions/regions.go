// Package regions is a heap cut into equal regions, for the models of G1, ZGC
// and Shenandoah. Like them, it uses only the plug-in interface.
package regions

import (
	"math/bits"
	"slices"

	"github.com/gcbench/gcbench/collectors"
)

// Region is one region, or a run of them that is filled as one.
type Region struct {
	collectors.Space
	// Large says that it holds one large object, which never moves.
	Large bool
	// Old, Age and Candidate are for the collector to use.
	Old       bool
	Age       uint8
	Candidate bool
	// Chosen says that its objects are being moved out.
	Chosen bool
	// LiveBytes is as of its last Sweep.
	LiveBytes int64
}

// SizeBytes returns the room that the region takes from the heap.
func (r *Region) SizeBytes() int64 { return r.End - r.Start }

// Heap hands out regions, lowest first.
type Heap struct {
	RegionBytes int64
	// Count is how many regions the heap has, and Free how many are unused.
	Count, Free int

	objects *collectors.Heap
	shift   int
	// at holds the region at each place, or nil. It grows to places.
	at     []*Region
	places int
	// No place below firstFree or above lastFree is free.
	firstFree, lastFree int
	usedBytes           int64
	// spareLists lets a new region reuse an old one's list of objects.
	spareLists [][]collectors.Ref
}

// newHeap rounds the regions' size up to a power of two.
func newHeap(m *collectors.Machine, regionBytes int64) *Heap {
	shift := bits.Len64(uint64(regionBytes - 1))
	count := int(m.LimitBytes() >> shift)
	return &Heap{RegionBytes: 1 << shift, Count: count, Free: count, objects: m.Heap(), shift: shift, places: count, lastFree: count - 1}
}

// NewContiguous cuts a machine's heap into regions as G1 and Shenandoah do. On a real JVM
// that heap is a multiple of 2 MiB, and the JVM's archived objects fill 1 MiB of it.
func NewContiguous(m *collectors.Machine, regionBytes int64) *Heap {
	const alignmentBytes, archivedBytes = 2 << 20, 1 << 20
	h := newHeap(m, regionBytes)
	h.Count -= int(h.CapacityBytes() % alignmentBytes / h.RegionBytes)
	h.Free = max(0, h.Count-int(archivedBytes/h.RegionBytes))
	m.SetUsableBytes(h.CapacityBytes())
	return h
}

// NewMapped cuts it as ZGC does: a run of regions can always be mapped, however the free ones lie.
func NewMapped(m *collectors.Machine, regionBytes int64) *Heap {
	const virtualRatio = 16
	h := newHeap(m, regionBytes)
	h.places *= virtualRatio
	m.SetUsableBytes(h.CapacityBytes())
	return h
}

// CapacityBytes returns the size of all the regions.
func (h *Heap) CapacityBytes() int64 { return int64(h.Count) * h.RegionBytes }

// UsedBytes returns how far the regions are filled.
func (h *Heap) UsedBytes() int64 { return h.usedBytes }

// FreeBytes returns the size of the unused regions.
func (h *Heap) FreeBytes() int64 { return int64(h.Free) * h.RegionBytes }

// Of returns the region that an object lies in.
func (h *Heap) Of(r collectors.Ref) *Region { return h.at[h.objects.Header(r).Addr>>h.shift] }

// Select returns the regions in use for which keep is true, by address.
func (h *Heap) Select(keep func(r *Region) bool) []*Region {
	var selected []*Region
	for place, r := range h.at {
		if r != nil && r.Start>>h.shift == int64(place) && keep(r) {
			selected = append(selected, r)
		}
	}
	return selected
}

// Any selects every region.
func Any(*Region) bool { return true }

// Take returns an empty region that holds at least that many bytes, or nil if
// that would leave fewer than reserve free.
func (h *Heap) Take(t *collectors.Thread, bytes int64, reserve int) *Region {
	wanted := int((bytes + h.RegionBytes - 1) >> h.shift)
	if wanted > h.Free-reserve {
		return nil
	}
	for h.firstFree < len(h.at) && h.at[h.firstFree] != nil {
		h.firstFree++
	}
	first := h.firstFree
	for place := first; place < min(first+wanted, len(h.at)); place++ {
		if h.at[place] != nil {
			first = place + 1
		}
	}
	if first+wanted > h.places {
		return nil
	}
	return h.takeAt(t, first, wanted)
}

// TakeLast returns the highest free region, or nil. Taking young regions so keeps the low ones free for large objects.
func (h *Heap) TakeLast(t *collectors.Thread) *Region {
	if h.Free == 0 {
		return nil
	}
	for h.lastFree < len(h.at) && h.at[h.lastFree] != nil {
		h.lastFree--
	}
	return h.takeAt(t, h.lastFree, 1)
}

func (h *Heap) takeAt(t *collectors.Thread, first, wanted int) *Region {
	r := &Region{Space: collectors.Space{Start: int64(first) << h.shift, End: int64(first+wanted) << h.shift}}
	if last := len(h.spareLists) - 1; last >= 0 {
		r.Objects, h.spareLists = h.spareLists[last], h.spareLists[:last]
	}
	h.at = append(h.at, make([]*Region, max(0, first+wanted-len(h.at)))...)
	for place := first; place < first+wanted; place++ {
		h.at[place] = r
	}
	h.Free -= wanted
	t.Charge(collectors.ManageRegion, int64(wanted))
	return r
}

// Release frees a region whose objects have all been freed or moved.
func (h *Heap) Release(t *collectors.Thread, r *Region) { t.Charge(collectors.ManageRegion, h.Drop(r)) }

// Drop is Release for a collector that pays later. It returns how many regions that was.
func (h *Heap) Drop(r *Region) int64 {
	first, end := int(r.Start>>h.shift), int(r.End>>h.shift)
	clear(h.at[first:end])
	h.Free, h.firstFree, h.usedBytes = h.Free+end-first, min(h.firstFree, first), h.usedBytes-r.UsedBytes
	h.lastFree = max(h.lastFree, end-1)
	h.spareLists, r.Objects = append(h.spareLists, r.Objects[:0]), nil
	return int64(end - first)
}

// Allocate places an allocation in a region, if it is not nil and has room.
func (h *Heap) Allocate(t *collectors.Thread, in *Region, a collectors.Allocation) bool {
	if in == nil || !in.Allocate(t, a) {
		return false
	}
	h.usedBytes += a.Bytes
	return true
}

// Copy moves an object to a region, if it is not nil and has room.
func (h *Heap) Copy(t *collectors.Thread, to *Region, r collectors.Ref) bool {
	if to == nil || !to.Copy(t, r) {
		return false
	}
	h.usedBytes += h.objects.Bytes(r)
	return true
}

// Evacuate copies an object to the region being filled, which it replaces when that is full.
// It reports whether there was room.
func (h *Heap) Evacuate(t *collectors.Thread, to **Region, r collectors.Ref) bool {
	if h.Copy(t, *to, r) {
		return true
	}
	next := h.Take(t, 1, 0)
	if !h.Copy(t, next, r) {
		return false
	}
	*to = next
	return true
}

// Waste fills up to that much of a region with nothing.
func (h *Heap) Waste(r *Region, bytes int64) {
	bytes = min(bytes, r.FreeBytes()) &^ 7
	r.UsedBytes += bytes
	h.usedBytes += bytes
}

// DropMoved takes the objects that have moved out off a region's list.
func (h *Heap) DropMoved(r *Region) {
	r.Objects = slices.DeleteFunc(r.Objects, func(object collectors.Ref) bool { return !r.Holds(h.objects.Header(object).Addr) })
}

// Sweep frees a region's white objects, and sets its LiveBytes.
func (h *Heap) Sweep(r *Region, tracer *collectors.Tracer) {
	kept, liveBytes := r.Objects[:0], int64(0)
	for _, object := range r.Objects {
		if tracer.IsMarked(object) {
			kept = append(kept, object)
			liveBytes += h.objects.Bytes(object)
		} else {
			h.objects.Free(object)
		}
	}
	r.Objects, r.LiveBytes = kept, liveBytes
}

// Slide packs a region's objects at its start.
func (h *Heap) Slide(t *collectors.Thread, r *Region) {
	objects := r.Objects
	h.usedBytes -= r.UsedBytes
	r.Reset()
	for _, object := range objects {
		h.Copy(t, r, object)
	}
}

// Compact is a full collection: it marks the heap, and slides what lives into
// the lowest regions, which it leaves as new. Call it in a pause.
func (h *Heap) Compact(t *collectors.Thread, tracer *collectors.Tracer) {
	t.Charge(collectors.MarkCycle, 1)
	tracer.Trace(t)
	var to *Region
	for _, r := range h.Select(Any) {
		t.Charge(collectors.SweepByte, r.UsedBytes)
		live := slices.Clone(tracer.Sweep(r.Objects))
		t.Charge(collectors.CompactObject, int64(len(live)))
		for _, object := range live {
			t.Charge(collectors.UpdateRef, int64(len(h.objects.Fields(object))))
		}
		if r.Large && len(live) > 0 {
			r.Chosen, r.Candidate = false, false
			continue
		}
		// With this region free there is always room for its objects, at or below where they are.
		h.Release(t, r)
		for _, object := range live {
			if to == nil || to.FreeBytes() < h.objects.Bytes(object) {
				to = h.Take(t, 1, 0)
			}
			to.Slide(t, object)
			h.usedBytes += h.objects.Bytes(object)
		}
	}
}

// PackLarge moves each large object as low as it can go, so that the free regions come together. It follows Compact.
func (h *Heap) PackLarge(t *collectors.Thread) {
	for _, r := range h.Select(func(r *Region) bool { return r.Large }) {
		object := r.Objects[0]
		h.Release(t, r)
		to := h.Take(t, r.SizeBytes(), 0)
		to.Large = true
		h.Copy(t, to, object)
	}
}

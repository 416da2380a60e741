package collectors

import (
	"fmt"
	"math"
	"slices"

	"github.com/gcbench/gcbench/collectors/internal/reserve"
)

// Ref names an object. It stays the same when the object moves, and means
// nothing once the object is freed. Refs are reused, so a collector's choices
// must not depend on their order.
type Ref uint32

// Nil is the reference to no object.
const Nil Ref = 0

// Header is the part of an object that belongs to the collector. It starts at zero.
type Header struct {
	// Addr is where the object lies. Live objects must not overlap.
	Addr int64
	// Word, Space and Age are the collector's to use as it likes.
	Word       uint32
	Space, Age uint8

	// marks holds, for each Tracer, the last cycle that reached the object.
	marks [maxTracers]uint8
}

type object struct {
	Header
	// bytes is 0 once the object is freed.
	bytes uint32
	// first and fields locate its references in Heap.fields.
	first, fields uint32
	value         uint32
}

// Heap holds the objects, in flat arrays with no Go pointers in them.
type Heap struct {
	objects []object
	fields  []Ref
	// tags holds a byte for each field, and colours likewise once a collector asks for them.
	tags, colours []uint8
	coloured      bool
	// freeSmall and freeLarge hold freed objects by their number of fields, which they keep for their next life.
	freeSmall [smallFields]freeSet
	freeLarge map[uint32][]Ref
	// quarantine holds freed objects until the checker has seen that nothing reaches them.
	quarantine   []Ref
	quarantining bool
	unfreedBytes int64
	refBytes     int64
	// headerless says that an object is marked without being read, as in Go.
	headerless bool
	tracers    int
	sets       int
	reserved   reserve.Set
}

const smallFields = 64

func newHeap(refBytes int, quarantining bool) *Heap {
	h := &Heap{freeLarge: map[uint32][]Ref{}, refBytes: int64(refBytes), quarantining: quarantining}
	h.objects = extend(reserve.Array[object](&h.reserved), 1) // Nil's
	h.fields, h.tags = reserve.Array[Ref](&h.reserved), reserve.Array[uint8](&h.reserved)
	return h
}

func (h *Heap) close() {
	h.reserved.Release()
	*h = Heap{}
}

// Header returns the object's header. The pointer is good until the thread next polls or waits.
func (h *Heap) Header(r Ref) *Header { return &h.objects[r].Header }

// Bytes returns the object's size.
func (h *Heap) Bytes(r Ref) int64 { return int64(h.objects[r].bytes) }

// Fields returns the object's references, to read only. The slice is good until the thread next polls or waits.
func (h *Heap) Fields(r Ref) []Ref {
	o := &h.objects[r]
	return h.fields[o.first : o.first+o.fields]
}

// Colours returns a byte for each of the object's fields, for a collector
// that keeps state in its pointers. They start at zero.
func (h *Heap) Colours(r Ref) []uint8 {
	if !h.coloured {
		h.coloured, h.colours = true, extend(reserve.Array[uint8](&h.reserved), len(h.fields))
	}
	o := &h.objects[r]
	return h.colours[o.first : o.first+o.fields]
}

// Move gives an object a new address, and charges t for the copy.
func (h *Heap) Move(t *Thread, r Ref, addr int64) {
	t.Charge(CopyObject, 1)
	if o := &h.objects[r]; o.Addr != addr {
		t.Charge(CopyByte, int64(o.bytes))
		o.Addr = addr
	}
}

// Free ends an object's life. It costs nothing: charge whatever the real collector would do.
func (h *Heap) Free(r Ref) {
	o := &h.objects[r]
	if o.bytes == 0 {
		panic(modelFault("the collector freed " + h.describe(r) + " twice"))
	}
	h.unfreedBytes -= int64(o.bytes)
	o.bytes = 0
	if h.quarantining {
		h.quarantine = append(h.quarantine, r)
		return
	}
	h.recycle(r)
}

func (h *Heap) recycle(r Ref) {
	if fields := h.objects[r].fields; fields < smallFields {
		h.freeSmall[fields].put(r)
	} else {
		h.freeLarge[fields] = append(h.freeLarge[fields], r)
	}
}

func (h *Heap) endQuarantine() {
	for _, r := range h.quarantine {
		h.recycle(r)
	}
	h.quarantine = h.quarantine[:0]
}

// create makes an object that has no address yet.
func (h *Heap) create(bytes, fields uint32) Ref {
	h.unfreedBytes += int64(bytes)
	var r Ref
	if fields < smallFields {
		r = h.freeSmall[fields].take()
	} else if spare := h.freeLarge[fields]; len(spare) > 0 {
		r, h.freeLarge[fields] = spare[len(spare)-1], spare[:len(spare)-1]
	}
	if r == Nil {
		return h.grow(bytes, fields)
	}
	o := &h.objects[r]
	o.Header, o.bytes = Header{}, bytes
	for i := o.first; i < o.first+fields; i++ {
		h.fields[i], h.tags[i] = Nil, 0
		if h.coloured {
			h.colours[i] = 0
		}
	}
	return r
}

func (h *Heap) grow(bytes, fields uint32) Ref {
	if uint64(len(h.objects)) >= math.MaxUint32 || uint64(len(h.fields))+uint64(fields) >= math.MaxUint32 {
		panic(modelFault("the model is over its limit of 2³² objects or references; use a smaller heap"))
	}
	h.objects = extend(h.objects, 1)
	h.objects[len(h.objects)-1] = object{bytes: bytes, first: uint32(len(h.fields)), fields: fields}
	h.fields, h.tags = extend(h.fields, int(fields)), extend(h.tags, int(fields))
	if h.coloured {
		h.colours = extend(h.colours, int(fields))
	}
	return Ref(len(h.objects) - 1)
}

// extend adds n zeros. It doubles the array, where append would copy a large one every quarter.
func extend[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		s = slices.Grow(s, max(n, len(s)))
	}
	return s[:len(s)+n]
}

// modelFault is the panic with which the model reports a collector's fault.
type modelFault string

func (h *Heap) describe(r Ref) string {
	return fmt.Sprintf("object #%d (%d fields, at address %#x)", r, h.objects[r].fields, h.objects[r].Addr)
}

func (h *Heap) lost(r Ref, how string) modelFault {
	return modelFault("the collector lost a live object: it freed " + h.describe(r) + ", " + how)
}

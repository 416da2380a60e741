package collectors

import (
	"fmt"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/simulation"
)

// maxReclaims ends an allocation whose collector never gives up and never makes room.
const maxReclaims = 100_000

// mutator is an application thread: the operations that a program is made of,
// with the collector's barriers on them.
//
// A reference in a Go variable is not a root. That is safe because a new object
// is linked or rooted before the next poll, and no thread unlinks another's.
type mutator struct {
	*Thread
	*model
	id int
	// held, kept and scratch are this thread's roots: a request's structures,
	// its pools' tables and chains, and what it is in the middle of.
	held, kept, scratch []Ref
	heldBytes           []int64
	turns               []int
	loop                loop
	// queues are those of the groups that have one, and queueOf has an item or nil for every group.
	queues, queueOf []*queue
	sequence        program.Sequence

	rand program.Rand
	hash uint64
}

// layout is an object's size and fields in this machine's format.
type layout struct{ bytes, fields uint32 }

func layoutOf(f program.Format, l program.Layout) layout {
	return layout{uint32(f.Size(l)), uint32(l.Refs)}
}

func (u *mutator) allocate(a Allocation) {
	m := u.machine
	if !m.collector.Allocate(u.Thread, a) {
		u.reclaim(a)
	}
	if u.stalledPs != 0 {
		m.report.StallNs.Add(u.stalledPs / psPerNs)
		u.stalledPs = 0
	}
	u.Charge(buildObject, int64(a.Count))
	u.Charge(zeroByte, a.Bytes)
}

func (u *mutator) reclaim(a Allocation) {
	m := u.machine
	for attempt := range maxReclaims {
		m.notePeak()
		if !m.collector.Reclaim(u.Thread, a, attempt) {
			break
		}
		if m.collector.Allocate(u.Thread, a) {
			return
		}
	}
	panic(fmt.Errorf("%w: no room for %s with %s live in a heap of %s",
		simulation.ErrOutOfMemory, units.Bytes(a.Bytes), units.Bytes(m.liveBytes), units.Bytes(m.usableBytes)))
}

// create returns a new object, which the caller must link or root before it polls.
func (u *mutator) create(l layout, value uint32) Ref {
	r := u.heap.create(l.bytes, l.fields)
	u.allocate(Allocation{Object: r, Bytes: int64(l.bytes), Count: 1})
	u.heap.objects[r].value = value
	u.machine.liveBytes += int64(l.bytes)
	return r
}

func (u *mutator) store(holder Ref, field int, r Ref) (old Ref) {
	slot := &u.heap.fields[int(u.used(holder).first)+field]
	old, *slot = *slot, r
	u.Charge(storeRef, 1)
	if u.storeBarrier != nil {
		u.storeBarrier.Store(u.Thread, holder, field, old, r)
	}
	return old
}

func (u *mutator) load(holder Ref, field int) Ref {
	r := u.heap.fields[int(u.used(holder).first)+field]
	u.Charge(loadRef, 1)
	if r != Nil {
		u.used(r)
	}
	if u.loadBarrier != nil {
		u.loadBarrier.Load(u.Thread, holder, field, r)
	}
	return r
}

// used returns an object that the program is using, which must not have been freed.
func (u *mutator) used(r Ref) *object {
	o := &u.heap.objects[r]
	if o.bytes == 0 {
		panic(usedAfterFree{u.heap, r})
	}
	return o
}

func (u *mutator) root(slot *Ref, r Ref) (old Ref) {
	old, *slot = *slot, r
	if u.rootBarrier != nil {
		u.rootBarrier.StoreRoot(u.Thread, old, r)
	}
	return old
}

// dropped records that the program has let go of a structure of that size.
func (u *mutator) dropped(r Ref, bytes int64) {
	u.machine.liveBytes -= bytes
	if u.deathWatcher != nil && r != Nil {
		u.deathWatcher.Died(u.Thread, r)
	}
}

func (u *mutator) fold(value uint32) { u.hash = program.Fold(u.hash, value) }

// usedAfterFree is a panic that is put into words later, which keeps used small enough to inline.
type usedAfterFree struct {
	heap   *Heap
	object Ref
}

package collectors

import (
	"time"

	"github.com/gcbench/gcbench/internal/model/program"
)

// loop is one thread's part of the program's loop.
type loop struct {
	// table and object are roots: the slots, and the node that loads go on from or the leaf of old stores.
	table, object *Ref
	// base stands for the contents of an array of integers, which the heap does not hold.
	base uint32
	slot int
}

func (u *mutator) fillLoop(p *program.Loop) {
	l := &u.loop
	l.base = u.rand.Value()
	u.root(l.table, u.create(layoutOf(u.format, p.Table()), 0))
	switch p.Operation {
	case program.Chase, program.Reread:
		for i := range p.Slots {
			node := u.create(layoutOf(u.format, program.RingNode), program.ValueOf(l.base, i))
			u.store(*l.table, i, node)
			u.store(node, 0, node)
			u.Poll()
		}
		u.root(l.object, u.load(*l.table, 0))
	case program.StoreYoung:
		for i := range p.Slots {
			u.store(*l.table, i, u.create(u.leaf, program.ValueOf(l.base, i)))
			u.Poll()
		}
	case program.StoreOld:
		u.root(l.object, u.create(u.leaf, l.base))
	}
}

// shuffleRing joins the nodes into one ring, by Sattolo's algorithm.
func (u *mutator) shuffleRing() {
	table := *u.loop.table
	for i := u.machine.job.Program.Loop.Slots - 1; i > 0; i-- {
		a, b := u.load(table, i), u.load(table, u.rand.Below(i))
		afterA, afterB := u.load(a, 0), u.load(b, 0)
		u.store(a, 0, afterB)
		u.store(b, 0, afterA)
		u.Poll()
	}
}

// runLoop does a request's operations, and returns the value to fold.
func (u *mutator) runLoop(p *program.Loop) (value uint32) {
	l, base := &u.loop, u.rand.Value()
	for i := range p.Count {
		switch p.Operation {
		case program.Chase:
			u.root(l.object, u.follow(*l.object, 0))
			value = u.used(*l.object).value
		case program.Sum:
			value += program.ValueOf(l.base, l.slot)
			l.slot = (l.slot + 1) % p.Slots
			u.Charge(loadRef, 1)
		case program.Reread:
			value += u.used(u.load(*l.object, 0)).value
		default:
			l.slot = (l.slot + p.Stride()) % p.Slots
			value = u.storeInLoop(p.Operation, base+uint32(i))
		}
		u.Poll()
	}
	return value
}

func (u *mutator) storeInLoop(operation program.Operation, value uint32) (stored uint32) {
	l := &u.loop
	switch operation {
	case program.StorePrimitive:
		u.Charge(storeRef, 1)
		return value
	case program.StoreYoung:
		u.dropped(u.store(*l.table, l.slot, u.create(u.leaf, value)), int64(u.leaf.bytes))
	default:
		u.store(*l.table, l.slot, *l.object)
	}
	if r := u.heap.fields[int(u.used(*l.table).first)+l.slot]; r != Nil {
		return u.used(r).value
	}
	return 0
}

// forceCycles is a thread that asks for one collection after another.
func forceCycles(t *Thread) {
	for m := t.machine; ; {
		t.Wait(nil, time.Duration(m.job.Program.CollectEveryNs))
		m.collector.Collect(t)
	}
}

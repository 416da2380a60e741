package driver

import (
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gcbench/gcbench/internal/model/program"
)

// loop is one thread's part of the program's loop. Each operation has a
// function of its own, so that the compiler keeps its state in registers.
type loop struct {
	*program.Loop
	refs []ref
	ints []uint32
	// object is the node that loads go on from, or the leaf of old stores.
	object ref
	slot   int
}

func (l *loop) fill(rand *program.Rand) {
	base := rand.Value()
	if l.Primitive() {
		l.ints = unsafe.Slice(valueOf(newBytes(l.Table().Bytes)), l.Slots)
		for i := range l.ints {
			l.ints[i] = program.ValueOf(base, i)
		}
		return
	}
	l.refs = newRefs(l.Slots)
	switch l.Operation {
	case program.Chase, program.Reread:
		node := allocatorOf(program.RingNode)
		for i := range l.refs {
			l.refs[i] = node()
			*valueOf(l.refs[i]), *fieldOf(l.refs[i], 0) = program.ValueOf(base, i), l.refs[i]
		}
		// Nothing moves here, so the shuffle need not wait for the collection.
		for i := len(l.refs) - 1; i > 0; i-- {
			a, b := fieldOf(l.refs[i], 0), fieldOf(l.refs[rand.Below(i)], 0)
			*a, *b = *b, *a
		}
		l.object = l.refs[0]
	case program.StoreYoung:
		for i := range l.refs {
			l.refs[i] = newLeaf(program.ValueOf(base, i))
		}
	case program.StoreOld:
		l.object = newLeaf(base)
	}
}

// run does a request's operations, and returns the value to fold.
func (l *loop) run(base uint32) uint32 {
	switch l.Operation {
	case program.Chase:
		l.object = chase(l.object, l.Count)
		return *valueOf(l.object)
	case program.Sum:
		return l.sum()
	case program.Reread:
		return reread(fieldOf(l.object, 0), l.Count)
	case program.StorePrimitive:
		l.slot = storePrimitive(l.ints, l.slot, l.Stride(), l.Count, base)
		return l.ints[l.slot]
	case program.StoreYoung:
		l.slot = storeYoung(l.refs, l.slot, l.Stride(), l.Count, base)
	default:
		l.slot = storeSame(l.refs, l.slot, l.Stride(), l.Count, l.object)
	}
	if stored := l.refs[l.slot]; stored != nil {
		return *valueOf(stored)
	}
	return 0
}

//go:noinline
func chase(node ref, count int) ref {
	for range count {
		node = *fieldOf(node, 0)
	}
	return node
}

//go:noinline
func (l *loop) sum() (total uint32) {
	for left := l.Count; left > 0; {
		run := l.ints[l.slot:min(l.slot+left, l.Slots)]
		for _, value := range run {
			total += value
		}
		left, l.slot = left-len(run), (l.slot+len(run))%l.Slots
	}
	return total
}

// reread loads atomically, so that the load cannot be lifted out of the loop.
//
//go:noinline
func reread(field *ref, count int) (total uint32) {
	for range count {
		total += *valueOf(atomic.LoadPointer(field))
	}
	return total
}

func nextSlot(slot, stride, slots int) int {
	slot += stride
	if slot >= slots {
		slot -= slots
	}
	return slot
}

//go:noinline
func storePrimitive(ints []uint32, slot, stride, count int, base uint32) int {
	for i := range count {
		slot = nextSlot(slot, stride, len(ints))
		ints[slot] = base + uint32(i)
	}
	return slot
}

//go:noinline
func storeYoung(refs []ref, slot, stride, count int, base uint32) int {
	for i := range count {
		slot = nextSlot(slot, stride, len(refs))
		refs[slot] = newLeaf(base + uint32(i))
	}
	return slot
}

//go:noinline
func storeSame(refs []ref, slot, stride, count int, object ref) int {
	for range count {
		slot = nextSlot(slot, stride, len(refs))
		refs[slot] = object
	}
	return slot
}

// forceCycles collects for ever, with that gap between cycles.
func forceCycles(gapNs int64) {
	for {
		time.Sleep(time.Duration(gapNs))
		runtime.GC()
	}
}

// touchHeap has the kernel supply the pages that a loop will allocate in. Their
// first use costs several times a store, and only an idle collector would pay it.
func touchHeap(bytes int64) {
	const pageBytes, blockBytes = 4096, 1 << 20
	for range bytes / blockBytes {
		block := unsafe.Slice((*byte)(newBytes(blockBytes)), blockBytes)
		for i := 0; i < blockBytes; i += pageBytes {
			block[i] = 1
		}
	}
}

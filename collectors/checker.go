package collectors

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

// checker walks the heap from the roots, with no code or state in common with
// any collector, to see that nothing reachable was freed.
//
// A freed object is not reused until a walk has passed. So a walk may wait, and
// still cannot mistake a lost object for the one that took its place.
type checker struct {
	level simulation.Check
	// reached counts the objects of the last walk.
	reached int
}

// minFreedPerWalk keeps a tiny heap from being walked after every request.
const minFreedPerWalk = 1 << 14

// whenDue walks once more objects have been freed than the last walk reached,
// which bounds the checker's cost by the collector's.
func (c *checker) whenDue(m *Machine) {
	if len(m.heap.quarantine) > max(minFreedPerWalk, c.reached) {
		c.walk(m)
	}
}

func (c *checker) afterCycle(m *Machine) {
	if c.level == simulation.CheckAlways {
		c.walk(m)
	}
	c.whenDue(m)
}

// reachable yields every object that the roots reach, and fails if one has been freed.
// It goes depth first with a bit for each object, so it needs little memory.
func (m *Machine) reachable() iter.Seq[Ref] {
	type frame struct {
		holder Ref // Nil for the roots
		unread []Ref
	}
	return func(yield func(Ref) bool) {
		h := m.heap
		seen := make([]uint64, len(h.objects)/64+1)
		seen[0] = 1 << Nil
		for stack := []frame{{Nil, m.roots}}; len(stack) > 0; {
			top := &stack[len(stack)-1]
			r := top.unread[0]
			top.unread = top.unread[1:]
			if len(top.unread) == 0 {
				stack = stack[:len(stack)-1]
			}
			if seen[r/64]&(1<<(r%64)) != 0 {
				continue
			}
			seen[r/64] |= 1 << (r % 64)
			if h.Bytes(r) == 0 {
				panic(h.lostFrom(top.holder, r))
			}
			if !yield(r) {
				return
			}
			if fields := h.Fields(r); len(fields) > 0 {
				stack = append(stack, frame{r, fields})
			}
		}
	}
}

func (h *Heap) lostFrom(holder, r Ref) modelFault {
	if holder == Nil {
		return h.lost(r, "which a root holds")
	}
	return h.lost(r, fmt.Sprintf("which field %d of the live %s holds", slices.Index(h.Fields(holder), r), h.describe(holder)))
}

func (c *checker) walk(m *Machine) {
	if c.level == simulation.CheckOff {
		return
	}
	h := m.heap
	var bytes int64
	c.reached = 0
	for r := range m.reachable() {
		bytes += h.Bytes(r)
		c.reached++
	}
	if bytes != m.liveBytes {
		panic(modelFault(fmt.Sprintf("the roots reach %d bytes and the program holds %d: the collector changed a reference", bytes, m.liveBytes)))
	}
	if used := m.collector.UsedBytes(); used < bytes {
		panic(modelFault(fmt.Sprintf("the collector counts %d bytes in use, and %d are live", used, bytes)))
	}
	if c.level == simulation.CheckAlways {
		checkAddresses(h, m.reachable())
	}
	h.endQuarantine()
}

func checkAddresses(h *Heap, objects iter.Seq[Ref]) {
	sorted := slices.SortedFunc(objects, func(a, b Ref) int { return cmp.Compare(h.objects[a].Addr, h.objects[b].Addr) })
	for i := 1; i < len(sorted); i++ {
		if low, high := sorted[i-1], sorted[i]; h.objects[low].Addr+h.Bytes(low) > h.objects[high].Addr {
			panic(modelFault("the collector put two live objects in one place: " + h.describe(low) + " and " + h.describe(high)))
		}
	}
}

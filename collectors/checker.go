package collectors

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

// checker walks the heap from the roots, with no code or state in common with
// any collector, to see that nothing reachable was freed.
//
// A freed object is not reused until a walk has passed. So a walk may wait, and
// still cannot mistake a lost object for the one that took its place.
type checker struct {
	level   simulation.Check
	seen    []bool
	reached []Ref
}

// minFreedPerWalk keeps a tiny heap from being walked after every request.
const minFreedPerWalk = 1 << 14

// whenDue walks once more objects have been freed than the last walk reached,
// which bounds the checker's cost by the collector's.
func (c *checker) whenDue(m *Machine) {
	if len(m.heap.quarantine) > max(minFreedPerWalk, len(c.reached)) {
		c.walk(m)
	}
}

func (c *checker) afterCycle(m *Machine) {
	if c.level == simulation.CheckAlways {
		c.walk(m)
	}
	c.whenDue(m)
}

// reach returns every object that the roots reach, and fails if one has been freed.
func (c *checker) reach(m *Machine) []Ref {
	h := m.heap
	c.seen = slices.Grow(c.seen[:0], len(h.objects))[:len(h.objects)]
	clear(c.seen)
	c.seen[Nil], c.reached = true, c.reached[:0]
	reach := func(r, holder Ref, field int) {
		c.seen[r], c.reached = true, append(c.reached, r)
		switch {
		case h.objects[r].bytes > 0:
		case holder == Nil:
			panic(h.lost(r, "which a root holds"))
		default:
			panic(h.lost(r, fmt.Sprintf("which field %d of the live %s holds", field, h.describe(holder))))
		}
	}
	for _, r := range m.roots {
		if !c.seen[r] {
			reach(r, Nil, 0)
		}
	}
	for next := 0; next < len(c.reached); next++ {
		holder := c.reached[next]
		o := &h.objects[holder]
		for field, r := range h.fields[o.first : o.first+o.fields] {
			if !c.seen[r] {
				reach(r, holder, field)
			}
		}
	}
	return c.reached
}

func (c *checker) walk(m *Machine) {
	if c.level == simulation.CheckOff {
		return
	}
	h := m.heap
	var bytes int64
	for _, r := range c.reach(m) {
		bytes += int64(h.objects[r].bytes)
	}
	if bytes != m.liveBytes {
		panic(broken(fmt.Sprintf("the roots reach %d bytes and the program holds %d: the collector changed a reference", bytes, m.liveBytes)))
	}
	if used := m.collector.UsedBytes(); used < bytes {
		panic(broken(fmt.Sprintf("the collector counts %d bytes in use, and %d are live", used, bytes)))
	}
	if c.level == simulation.CheckAlways {
		c.checkAddresses(h)
	}
	h.endQuarantine()
}

func (c *checker) checkAddresses(h *Heap) {
	slices.SortFunc(c.reached, func(a, b Ref) int { return cmp.Compare(h.objects[a].Addr, h.objects[b].Addr) })
	for i := 1; i < len(c.reached); i++ {
		if low, high := c.reached[i-1], c.reached[i]; h.objects[low].Addr+int64(h.objects[low].bytes) > h.objects[high].Addr {
			panic(broken("the collector put two live objects in one place: " + h.describe(low) + " and " + h.describe(high)))
		}
	}
}

// Package refcount models reference counting: every store updates two counts,
// an object is freed with all that only it held when its count reaches zero,
// and a tracing collector behind it finds the cycles.
package refcount

import (
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/option"
)

var cycleCollector = option.Switch("cycle_collector", "trace for dead cycles when the heap is full; without it they leak")

// Definition is model/refcount.
var Definition = collectors.Definition{
	Name:       "refcount",
	Summary:    "A count update on every store, cascading frees, and a backup trace for cycles",
	Properties: collectors.Properties{Layout: collectors.SizeClasses, FreesAtOnce: true},
	Options:    []collectors.Option{cycleCollector},
	New: func(m *collectors.Machine) collectors.Collector {
		return &collector{machine: m, heap: m.Heap(), tracer: m.Heap().NewTracer()}
	},
}

// An object's count is its Word.
type collector struct {
	machine   *collectors.Machine
	heap      *collectors.Heap
	tracer    *collectors.Tracer
	slabs     collectors.Slabs
	usedBytes int64
	// objects lists them all for the backup trace, and place finds one in it by its Ref.
	objects []collectors.Ref
	place   []uint32
	zeroed  []collectors.Ref
}

func (c *collector) UsedBytes() int64 { return c.usedBytes }

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	// Each object of a dead run is freed before the next is allocated.
	if c.usedBytes+a.Bytes/int64(a.Count) > c.machine.LimitBytes() {
		return false
	}
	t.Charge(collectors.FreeListAllocate, int64(a.Count))
	if a.Object == collectors.Nil {
		t.Charge(collectors.CountUpdate, int64(a.Count))
		t.Assist(func() { t.Charge(collectors.FreeObject, int64(a.Count)) })
		return true
	}
	c.heap.Header(a.Object).Addr = c.slabs.Take(a.Bytes)
	c.usedBytes += a.Bytes
	for int(a.Object) >= len(c.place) {
		c.place = append(c.place, 0)
	}
	c.place[a.Object], c.objects = uint32(len(c.objects)), append(c.objects, a.Object)
	return true
}

func (c *collector) Store(t *collectors.Thread, _ collectors.Ref, _ int, old, stored collectors.Ref) {
	c.StoreRoot(t, old, stored)
}

func (c *collector) StoreRoot(t *collectors.Thread, old, stored collectors.Ref) {
	// Raising first keeps an object alive that is stored over itself.
	if stored != collectors.Nil {
		t.Charge(collectors.CountUpdate, 1)
		c.heap.Header(stored).Word++
	}
	c.lower(t, old)
	if len(c.zeroed) > 0 {
		t.Assist(func() { c.cascade(t) })
	}
}

func (c *collector) lower(t *collectors.Thread, r collectors.Ref) {
	if r == collectors.Nil {
		return
	}
	t.Charge(collectors.CountUpdate, 1)
	header := c.heap.Header(r)
	header.Word--
	if header.Word == 0 {
		c.zeroed = append(c.zeroed, r)
	}
}

func (c *collector) cascade(t *collectors.Thread) {
	for next := 0; next < len(c.zeroed); next++ {
		r := c.zeroed[next]
		t.Charge(collectors.ScanRef, int64(len(c.heap.Fields(r))))
		for _, target := range c.heap.Fields(r) {
			c.lower(t, target)
		}
		c.free(t, r)
	}
	c.zeroed = c.zeroed[:0]
}

func (c *collector) free(t *collectors.Thread, r collectors.Ref) {
	last := c.objects[len(c.objects)-1]
	c.objects[c.place[r]], c.place[last] = last, c.place[r]
	c.objects = c.objects[:len(c.objects)-1]

	t.Charge(collectors.FreeObject, 1)
	c.usedBytes -= c.heap.Bytes(r)
	c.slabs.Give(c.heap.Header(r).Addr, c.heap.Bytes(r))
	c.heap.Free(r)
}

func (c *collector) Reclaim(t *collectors.Thread, _ collectors.Allocation, attempt int) bool {
	if attempt == 0 {
		c.Collect(t)
	}
	return attempt == 0
}

func (c *collector) Collect(t *collectors.Thread) {
	if !cycleCollector.Bool(c.machine) {
		return
	}
	t.Pause("cycle collection", func() {
		c.tracer.Trace(t)
		t.Charge(collectors.SweepByte, c.usedBytes)
		dead := slices.DeleteFunc(slices.Clone(c.objects), c.tracer.IsMarked)
		for _, r := range dead {
			for _, target := range c.heap.Fields(r) {
				if target != collectors.Nil && c.tracer.IsMarked(target) {
					c.lower(t, target)
				}
			}
		}
		for _, r := range dead {
			c.free(t, r)
		}
		c.machine.EndCycle(collectors.Cycle{Full: true})
	})
}

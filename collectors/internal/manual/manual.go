// Package manual models malloc and free: each object is freed when the program
// is done with it, and nothing is ever traced. It is the floor under the collectors.
package manual

import "github.com/gcbench/gcbench/collectors"

// Definition is model/manual.
var Definition = collectors.Definition{
	Name:       "manual",
	Summary:    "Frees each object at its death, for the cost of a free: the floor",
	Properties: collectors.Properties{Layout: collectors.SizeClasses, FreesAtOnce: true},
	New: func(m *collectors.Machine) collectors.Collector {
		return &collector{heap: m.Heap(), limitBytes: m.LimitBytes()}
	},
}

// dying, as an object's Word, stops a destructor from going round a cycle.
const dying = 1

type collector struct {
	heap                  *collectors.Heap
	slabs                 collectors.Slabs
	usedBytes, limitBytes int64
	dead                  []collectors.Ref
}

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	if c.usedBytes+a.Bytes/int64(a.Count) > c.limitBytes {
		return false
	}
	t.Charge(collectors.FreeListAllocate, int64(a.Count))
	if a.Object == collectors.Nil {
		t.Assist(func() { t.Charge(collectors.FreeObject, int64(a.Count)) })
		return true
	}
	c.heap.Header(a.Object).Addr = c.slabs.Take(a.Bytes)
	c.usedBytes += a.Bytes
	return true
}

func (c *collector) Died(t *collectors.Thread, object collectors.Ref) {
	c.heap.Header(object).Word, c.dead = dying, append(c.dead[:0], object)
	for next := 0; next < len(c.dead); next++ {
		for _, r := range c.heap.Fields(c.dead[next]) {
			if r != collectors.Nil && c.heap.Header(r).Word != dying {
				c.heap.Header(r).Word, c.dead = dying, append(c.dead, r)
			}
		}
	}
	for _, r := range c.dead {
		c.usedBytes -= c.heap.Bytes(r)
		c.slabs.Give(c.heap.Header(r).Addr, c.heap.Bytes(r))
		c.heap.Free(r)
	}
	t.Assist(func() { t.Charge(collectors.FreeObject, int64(len(c.dead))) })
}

func (*collector) Reclaim(*collectors.Thread, collectors.Allocation, int) bool { return false }
func (*collector) Collect(*collectors.Thread)                                  {}
func (c *collector) UsedBytes() int64                                          { return c.usedBytes }

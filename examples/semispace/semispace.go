package main

import "github.com/gcbench/gcbench/collectors"

var workers = collectors.Option{
	Name: "workers", Unit: collectors.Count, Default: 1, Min: 1, Max: 1024,
	Help: "threads that share the copying",
}

var semispace = collectors.Definition{
	Name:       "semispace",
	Summary:    "Fills one half of the heap, then copies what lives to the other",
	Properties: collectors.Properties{Moving: true},
	Options:    []collectors.Option{workers},
	New:        newCollector,
}

type collector struct {
	machine  *collectors.Machine
	tracer   *collectors.Tracer
	from, to collectors.Space
}

func newCollector(m *collectors.Machine) collectors.Collector {
	half := m.LimitBytes() / 2 &^ 7
	c := &collector{
		machine: m,
		tracer:  m.Heap().NewTracer(),
		from:    collectors.Space{Start: 0, End: half},
		to:      collectors.Space{Start: half, End: 2 * half},
	}
	// What fitted in one half fits in the other, so the copy cannot fail.
	c.tracer.Marked = func(t *collectors.Thread, r collectors.Ref) { c.to.Copy(t, r) }
	return c
}

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	return c.from.Allocate(t, a)
}

// Reclaim collects once. If that made no room, a second time would not either.
func (c *collector) Reclaim(t *collectors.Thread, _ collectors.Allocation, attempt int) bool {
	if attempt > 0 {
		return false
	}
	c.Collect(t)
	return true
}

func (c *collector) Collect(t *collectors.Thread) {
	t.Pause("copy", func() {
		t.Share(collectors.Gang{Workers: workers.Int(c.machine)}, func() { c.tracer.Trace(t) })
		// A copying collector never visits the dead, so freeing them is charged to nobody.
		c.tracer.Sweep(c.from.Objects)
		c.from.Reset()
		c.from, c.to = c.to, c.from
		c.machine.EndCycle(collectors.Cycle{Full: true})
	})
}

func (c *collector) UsedBytes() int64 { return c.from.UsedBytes }

// Package serial models HotSpot's Serial collector: one thread copies the
// young generation, and marks and compacts the whole heap, with the world stopped.
package serial

import (
	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
)

// Definition is model/serial.
var Definition = collectors.Definition{
	Name:       "serial",
	Summary:    "Copying young generation and compacting old, on one thread with the world stopped",
	Properties: collectors.Properties{Moving: true, Generational: true},
	Options: []collectors.Option{
		hotspot.NewRatio, hotspot.SurvivorRatio, hotspot.MaxTenuring, hotspot.TargetSurvivor, collectors.BarrierOption,
	},
	New: func(m *collectors.Machine) collectors.Collector {
		c := &collector{machine: m, tracer: m.Heap().NewTracer()}
		c.Nursery = hotspot.NewNursery(m, c.old.Copy)
		c.old.End = c.OldBytes
		return c
	},
}

type collector struct {
	*hotspot.Nursery
	machine *collectors.Machine
	old     collectors.Space
	tracer  *collectors.Tracer
	// compacted says that the last collection was a full one.
	compacted bool
}

func (c *collector) UsedBytes() int64 { return c.Nursery.UsedBytes() + c.old.UsedBytes }

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	return c.Eden.Allocate(t, a) || c.TooLarge(a) && c.AllocateOld(t, a, &c.old)
}

func (c *collector) Reclaim(t *collectors.Thread, _ collectors.Allocation, attempt int) bool {
	switch {
	case attempt == 0 && c.Safe(c.old.FreeBytes()):
		t.Pause("young", func() { c.scavenge(t) })
	case attempt == 0 || !c.compacted:
		c.compact(t)
	default:
		return false
	}
	return true
}

func (c *collector) scavenge(t *collectors.Thread) {
	result := c.Scavenge(t, c.old.UsedBytes)
	c.compacted = false
	c.AimSurvivors()
	c.machine.EndCycle(collectors.Cycle{PromotedBytes: result.PromotedBytes, Failed: result.Failed})
	if result.Failed {
		c.compact(t)
	}
}

func (c *collector) Collect(t *collectors.Thread) { c.compact(t) }

func (c *collector) compact(t *collectors.Thread) {
	t.Pause("full", func() {
		c.Compact(t, c.tracer, &c.old)
		c.compacted = true
		c.machine.EndCycle(collectors.Cycle{Full: true})
	})
}

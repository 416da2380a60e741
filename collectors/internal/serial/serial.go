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
		return &collector{Generations: hotspot.NewGenerations(m), machine: m}
	},
}

type collector struct {
	*hotspot.Generations
	machine *collectors.Machine
	fulls   int
}

func (c *collector) Reclaim(t *collectors.Thread, _ collectors.Allocation, attempt int) bool {
	return c.MakeRoom(t, attempt, c.Old.FreeBytes(), c.scavenge, c.makeRoomByCompacting)
}

func (c *collector) scavenge(t *collectors.Thread) {
	result := c.Scavenge(t, c.Old.UsedBytes)
	c.AdjustThreshold()
	c.machine.EndCycle(result.Cycle())
	if result.Failed {
		c.makeRoomByCompacting(t)
	}
}

func (c *collector) Collect(t *collectors.Thread) { c.compact(t, 0) }

func (c *collector) makeRoomByCompacting(t *collectors.Thread) {
	// MarkSweepDeadRatio and MarkSweepAlwaysCompactCount.
	const deadShare, wholeEvery = 0.05, 4
	if c.fulls++; c.LastResort || c.fulls%wholeEvery == 0 {
		c.compact(t, 0)
	} else {
		c.compact(t, deadShare)
	}
}

func (c *collector) compact(t *collectors.Thread, deadShare float64) {
	t.Pause("full", func() {
		beforeBytes := c.Old.UsedBytes
		c.Compact(t, c.Marks, &c.Old, hotspot.Compaction{WalksDead: true, DeadShare: deadShare})
		// So a forecast that makes every scavenge look unsafe comes down again.
		c.CountPromotion(c.Old.UsedBytes - beforeBytes)
		c.machine.EndCycle(collectors.Cycle{Full: true})
	})
}

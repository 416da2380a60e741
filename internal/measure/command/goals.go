package command

import (
	"cmp"
	"math"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/target"
)

// goalCheck finds a Go program that overrides what was set from outside, by
// holding each cycle's heap goal against what the cycle before it left.
type goalCheck struct {
	settings target.Settings
	// lastID and lastLiveBytes are those of the cycle before.
	lastID, lastLiveBytes int64
	cycles, offGoal       int
}

func (c *goalCheck) add(e *gclog.Event) {
	follows, live := e.ID.Value == c.lastID+1, float64(c.lastLiveBytes)
	c.lastID, c.lastLiveBytes = e.ID.Value, e.Heap.LiveBytes.Value
	if !follows || e.Trace == nil || !e.Trace.GoalBytes.Known {
		return
	}
	// The trace rounds each size down to whole MiB, and the pacer moves a goal a little.
	const roundingBytes, slack = 2 * units.MiB, 1.25
	least, most := 0.0, math.Inf(1)
	if growth := float64(cmp.Or(c.settings.GOGC, 100)) / 100; growth > 0 {
		const smallestHeapBytes = 4 * units.MiB
		roots := float64(e.Trace.StackBytes.Value + e.Trace.GlobalBytes.Value)
		least, most = live*(1+growth), max(smallestHeapBytes, live+roots+roundingBytes)*(1+growth)
	}
	if limit := float64(c.settings.MemoryLimitBytes); limit > 0 {
		least, most = 0, min(most, max(limit, live))
	}
	// One large allocation takes the goal with it.
	most = max(most, float64(e.Heap.BeforeBytes.Value)/slack)
	c.cycles++
	if goal := float64(e.Trace.GoalBytes.Value); goal > most*slack+roundingBytes || goal < least/slack-roundingBytes {
		c.offGoal++
	}
}

// overridden reports whether most goals were not those that the settings give.
func (c *goalCheck) overridden() bool {
	return (c.settings.GOGC != 0 || c.settings.MemoryLimitBytes != 0) && 2*c.offGoal > c.cycles
}

// Package none models a heap that is never collected, like the JVM's Epsilon.
package none

import (
	"math"

	"github.com/gcbench/gcbench/collectors"
)

// Definition is model/none.
var Definition = collectors.Definition{
	Name:       "none",
	Summary:    "Allocates and never frees",
	Properties: collectors.Properties{NeverFrees: true},
	New: func(m *collectors.Machine) collectors.Collector {
		c := &collector{space: collectors.Space{End: m.LimitBytes()}}
		if c.space.End == 0 {
			c.space.End = math.MaxInt64
		}
		return c
	},
}

type collector struct{ space collectors.Space }

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	c.space.Objects = c.space.Objects[:0] // nothing will ever look for them
	return c.space.Allocate(t, a)
}

func (*collector) Reclaim(*collectors.Thread, collectors.Allocation, int) bool { return false }
func (*collector) Collect(*collectors.Thread)                                  {}
func (c *collector) UsedBytes() int64                                          { return c.space.UsedBytes }

package goruntime

import (
	"cmp"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
)

func (*collector) Runtime() string { return "go" }

// Settings cannot fit the limit to the heap as the driver does, so the rough allowance stays.
func (c *collector) Settings(heap target.Heap) target.Settings {
	if heap.LimitBytes == 0 {
		return target.Settings{GOGC: cmp.Or(heap.GOGC, c.gogc)}
	}
	return target.Settings{GOGC: cmp.Or(c.gogc, target.GOGCOff), MemoryLimitBytes: startingLimit(heap.LimitBytes), HeapBytes: heap.LimitBytes}
}

func (c *collector) Provider() *yamldoc.Node { return cmp.Or(c.build.experiment, c.build.toolchain) }

func (c *collector) Toolchain() (target.Toolchain, error) { return c.build.resolve() }

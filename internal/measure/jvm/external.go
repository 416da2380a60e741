package jvm

import (
	"slices"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
)

func (*collector) Runtime() string { return "jvm" }

func (c *collector) Settings(heap target.Heap) target.Settings {
	return target.Settings{JVMFlags: slices.Concat(c.selection(), c.flags, heapFlags(heap)), HeapBytes: heap.LimitBytes}
}

func (c *collector) Provider() *yamldoc.Node { return c.options.Get("java_home") }

package summary

import "github.com/gcbench/gcbench/internal/record"

// Unsimulated reports whether a model's fork ran out of the host's time, which says nothing of the collector.
func (c *Cell) Unsimulated() bool { return c.Basis == record.Modelled && c.Status == record.Timeout }

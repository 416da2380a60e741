// Package minheap finds the smallest heap in which a workload completes.
package minheap

import (
	"context"
	"fmt"
	"io"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/plan"
)

// Find searches for that of each of a sweep's cells, and prints it. A package's benchmarks are a cell each.
func Find(ctx context.Context, sweep *yamldoc.Node, w io.Writer, note func(message string)) error {
	e := &executor.Executor{Machine: host.Probe(), Task: "running minheap", Note: note}
	p, err := plan.Decode(sweep, catalog.Kinds(), e.Machine)
	if err != nil {
		return err
	}
	defer p.Close()
	if err := p.Prepare(ctx, e.Notef); err != nil {
		return err
	}
	if err := p.Size(ctx, e); err != nil {
		return err
	}
	for _, c := range p.Cells {
		found, err := p.FindMinheap(ctx, e, c, p.Iterations)
		if err != nil {
			return fmt.Errorf("%s on %s: %w", c.Workload, c.Collector.Name, err)
		}
		fmt.Fprintln(w, escape.Terminal(describe(c, p.Iterations, found)))
	}
	return nil
}

func describe(c *plan.Cell, iterations int, found plan.Minheap) string {
	conditions := units.Count(c.Threads, "thread") + ", " + units.Count(iterations, "iteration")
	if c.Own != nil {
		conditions = units.Count(c.CPUs, "CPU")
	}
	text := fmt.Sprintf("%s on %s, %s: %s (%d bytes, %s)", c.Workload, c.Collector.Name, conditions, units.Bytes(found.Bytes), found.Bytes, c.Basis)
	if found.FailedBytes > 0 {
		text += fmt.Sprintf("; %s ends in %s", units.Bytes(found.FailedBytes), found.Failure)
	}
	return text
}

package plan

import (
	"context"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/record"
)

// Size runs the pilots that fix each benchmark's b.N, and what a heap of 1x is where
// that must be measured. The plan must be prepared.
//
// Cells that will be compared share both. They come from a program's first
// cell, which is on the base side if it has one.
func (p *Plan) Size(ctx context.Context, e *executor.Executor) error {
	for _, c := range p.Cells {
		if c.Own == nil || c.Forks == 0 {
			continue
		}
		if c.NeedsOperations() {
			if err := p.countOperations(ctx, e, c); err != nil {
				return err
			}
		}
		if c.NeedsBasis() && p.HeapBasis == "live" {
			if err := p.measureLive(ctx, e, c); err != nil {
				return err
			}
		}
	}
	return p.measureMinheaps(ctx, e)
}

func (p *Plan) peers(c *Cell, alike func(*Cell) bool) []*Cell {
	return slices.DeleteFunc(slices.Clone(p.Cells), func(other *Cell) bool {
		return other.Own == nil || other.Own.Workload != c.Own.Workload || other.Workload != c.Workload || !alike(other)
	})
}

func (p *Plan) countOperations(ctx context.Context, e *executor.Executor, c *Cell) error {
	operations, err := c.Own.Operations(ctx, e, p.Fork(c, 0))
	if err != nil {
		return err
	}
	e.Notef("%s: a pilot fixed b.N at %d", c.Workload, operations)
	for _, peer := range p.peers(c, (*Cell).NeedsOperations) {
		peer.Operations = operations
	}
	return nil
}

func (p *Plan) measureLive(ctx context.Context, e *executor.Executor, c *Cell) error {
	live, err := c.Own.LiveBytes(ctx, e, c.Resolved, p.Fork(c, 0))
	if err != nil {
		return err
	}
	// A whole number of steps is more often the same from night to night.
	step := int64(units.MiB)
	for step*16 < live {
		step *= 2
	}
	basis := max(MinBasisBytes, (live+step-1)/step*step)
	e.Notef("%s on %s: a pilot found up to %s live, so 1x is %s", c.Workload, units.Count(c.CPUs, "CPU"), units.Bytes(live), units.Bytes(basis))
	// With more CPUs a program often has more under way.
	for _, peer := range p.peers(c, func(other *Cell) bool { return other.NeedsBasis() && other.CPUs == c.CPUs }) {
		peer.SetBasis(basis)
	}
	return nil
}

// SizeAs gives the plan what the pilots of an earlier start found: a second one could end elsewhere.
func (p *Plan) SizeAs(was *record.Manifest) {
	for i, c := range p.Cells[:min(len(p.Cells), len(was.Cells))] {
		if c.NeedsBasis() {
			c.SetBasis(was.Cells[i].BasisBytes)
		}
		if c.NeedsOperations() {
			c.Operations = was.Cells[i].Operations
		}
	}
	if was.Pilot != nil && p.NeedsPilot() {
		p.SetPilot(was.Pilot)
		p.AloneEvery = was.Sweep.AloneEvery
	}
}

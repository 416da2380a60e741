package runner

import (
	"context"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

// SizeOwn runs the pilots of the user's own programs, which fix each benchmark's
// b.N, and what a heap of 1x is. The plan must be prepared.
//
// Cells that will be compared share both. They come from a program's first
// cell, which is on the base side if it has one.
func (r *Runner) SizeOwn(ctx context.Context) error {
	for _, c := range r.Plan.Cells {
		if c.Own == nil || c.Forks == 0 {
			continue
		}
		if c.NeedsOperations() {
			if err := r.countOperations(ctx, c); err != nil {
				return err
			}
		}
		if c.NeedsBasis() && r.Plan.HeapBasis == "live" {
			if err := r.measureLive(ctx, c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Runner) peers(c *plan.Cell, alike func(*plan.Cell) bool) []*plan.Cell {
	return slices.DeleteFunc(slices.Clone(r.Plan.Cells), func(other *plan.Cell) bool {
		return other.Own == nil || other.Own.Workload != c.Own.Workload || other.Workload != c.Workload || !alike(other)
	})
}

func (r *Runner) countOperations(ctx context.Context, c *plan.Cell) error {
	order := r.Plan.Fork(c, 0)
	release, err := r.hold(ctx, c, order)
	if err != nil {
		return err
	}
	defer release()
	operations, err := c.Own.Operations(ctx, order)
	if err != nil {
		return err
	}
	r.notef("%s: a pilot fixed b.N at %d", c.Workload, operations)
	for _, peer := range r.peers(c, (*plan.Cell).NeedsOperations) {
		peer.Operations = operations
	}
	return nil
}

func (r *Runner) measureLive(ctx context.Context, c *plan.Cell) error {
	order := r.Plan.Fork(c, 0)
	release, err := r.hold(ctx, c, order)
	if err != nil {
		return err
	}
	defer release()
	live, err := c.Own.LiveBytes(ctx, c.Operations, order)
	if err != nil {
		return err
	}
	// A whole number of steps is more often the same from night to night.
	step := int64(units.MiB)
	for step*16 < live {
		step *= 2
	}
	basis := max(plan.MinBasisBytes, (live+step-1)/step*step)
	r.notef("%s on %s: a pilot found up to %s live, so 1x is %s", c.Workload, units.Count(c.CPUs, "CPU"), units.Bytes(live), units.Bytes(basis))
	// With more CPUs a program often has more under way.
	for _, peer := range r.peers(c, func(other *plan.Cell) bool { return other.NeedsBasis() && other.CPUs == c.CPUs }) {
		peer.SetBasis(basis)
	}
	return nil
}

// sidesTogether moves the second side of each cell to just after the first, so
// that the two meet the same host. Which of them comes first stays random.
func sidesTogether(cells []*plan.Cell, order []int) []int {
	twins := map[string][]int{}
	for _, i := range order {
		key := cells[i].Sideless().Key()
		twins[key] = append(twins[key], i)
	}
	var together []int
	for _, i := range order {
		if pair := twins[cells[i].Sideless().Key()]; pair[0] == i {
			together = append(together, pair...)
		}
	}
	return together
}

// keepPilots gives the cells what the pilots of an earlier start found: a second one could end elsewhere.
func keepPilots(cells []*plan.Cell, was []record.PlannedCell) {
	for i, c := range cells[:min(len(cells), len(was))] {
		if c.NeedsBasis() {
			c.SetBasis(was[i].BasisBytes)
		}
		if c.NeedsOperations() {
			c.Operations = was[i].Operations
		}
	}
}

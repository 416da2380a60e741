package runner

import (
	"context"

	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

// RunOnce runs one fork of a cell, and keeps no journal. The plan must be prepared.
func (r *Runner) RunOnce(ctx context.Context, c *plan.Cell, index int) (*record.Fork, error) {
	return r.runFork(ctx, c, r.Plan.Fork(c, index))
}

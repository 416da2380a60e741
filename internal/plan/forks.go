package plan

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/record"
)

// NeedsPilot reports whether the number of forks is yet to be found.
func (p *Plan) NeedsPilot() bool { return p.Precision > 0 && p.Pilot == nil }

// MostForks returns how many forks the limits of a sweep allow.
func (p *Plan) MostForks() int {
	return min(maxForks, maxRows/(len(p.Cells)*p.iterationsInFork()))
}

// SetPilot gives every measured cell the number of forks that a pilot chose.
func (p *Plan) SetPilot(pilot *record.Pilot) {
	p.Pilot, p.Forks = pilot, pilot.Forks
	for _, c := range p.Cells {
		if c.Basis == record.Measured && c.Forks > 0 {
			c.Forks = pilot.Forks
		}
	}
}

// Trial returns a plan with that many forks of the measured cells alone.
func (p *Plan) Trial(forks int) *Plan {
	trial := *p
	trial.Cells, trial.Forks, trial.Precision, trial.BudgetSeconds = nil, forks, 0, 0
	for _, c := range p.Cells {
		if c.Basis == record.Measured && c.Forks > 0 {
			cell := *c
			cell.Forks = forks
			trial.Cells = append(trial.Cells, &cell)
		}
	}
	return &trial
}

// Run runs one of a cell's forks, whose files go into dir unless that is empty. The plan must be prepared.
func (p *Plan) Run(ctx context.Context, e *executor.Executor, c *Cell, index int, dir string) (*record.Fork, error) {
	order := p.Fork(c, index)
	order.Dir, order.Stem = dir, stem(c.Cell, index)
	order.Profile, order.Timeline = p.Profile, p.Timeline
	return e.Run(ctx, c.Resolved, c.Target, order)
}

func stem(c record.Cell, fork int) string {
	parts := []string{c.Workload, c.Collector, c.Heap, fmt.Sprint(c.CPUs, "cpu")}
	for _, s := range c.Vary {
		parts = append(parts, s.Key, s.Value)
		// A variable's values may differ only in their letter case, which the name loses.
		if record.IsVariable(s.Key) && s.Value != strings.ToLower(s.Value) {
			parts = append(parts, fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(s.Value))))
		}
	}
	return fmt.Sprintf("%s-fork%d", escape.FileName(strings.ToLower(strings.Join(parts, "-"))), fork)
}

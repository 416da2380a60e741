package plan

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/record"
)

// NeedsPilot reports whether the number of forks is yet to be found.
func (p *Plan) NeedsPilot() bool { return p.BudgetSeconds > 0 && p.Pilot == nil }

func (p *Plan) measuredCells() []*Cell {
	return lists.Filter(p.Cells, func(c *Cell) bool { return c.Basis == record.Measured && c.Forks > 0 })
}

// MostForks returns how many forks the limits of a sweep allow.
func (p *Plan) MostForks() int {
	return min(maxForks, maxRows/(len(p.Cells)*p.iterationsInFork()))
}

// SetPilot gives every measured cell the number of forks that a pilot chose.
func (p *Plan) SetPilot(pilot *record.Pilot) {
	p.Pilot = pilot
	p.SetRounds(pilot.Forks)
	for _, c := range p.measuredCells() {
		if c.Block != "" && !p.FillsBudget() {
			c.Forks *= 2
		}
	}
}

// Trial returns a plan with that many forks of the measured cells, each alone.
func (p *Plan) Trial(forks int) *Plan {
	trial := *p
	trial.Precision, trial.BudgetSeconds = 0, 0
	trial.Cells = lists.Map(p.measuredCells(), func(c *Cell) *Cell {
		cell := *c
		cell.Block = ""
		return &cell
	})
	trial.SetRounds(forks)
	return &trial
}

// Job returns one of a cell's forks, whose files go into dir unless that is empty. The plan must be prepared.
func (p *Plan) Job(c *Cell, index int, dir string) executor.Job {
	order := p.Fork(c, index)
	order.Dir, order.Stem = dir, stem(c.Cell, index)
	order.Profile, order.Timeline = p.Profile, p.Timeline
	return executor.Job{Cell: c.Resolved, Target: c.Target, Fork: order}
}

// Run runs such a fork, alone.
func (p *Plan) Run(ctx context.Context, e *executor.Executor, c *Cell, index int, dir string) (*record.Fork, error) {
	job := p.Job(c, index, dir)
	return e.Run(ctx, job.Cell, job.Target, job.Fork)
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

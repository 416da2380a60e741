package plan

import (
	"fmt"
	"slices"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/measure/turns"
	"github.com/gcbench/gcbench/internal/record"
)

// formBlocks decides which cells take turns with each other. Those get their forks twice: in turns
// for their ratios, and alone for their own figures and for all that turns spoil.
func (s *Draft) formBlocks() {
	var able []*Cell
	for _, c := range s.measuredCells() {
		switch why := whyAlone(c); {
		case !s.wantsTurns(c):
			s.TurnsUntried = s.TurnsUntried || s.Schedule == "" && c.Side() != "" && why == ""
		case why == "":
			able = append(able, c)
		case s.Schedule == record.Turns:
			s.warnf("%s on %s runs alone, since %s", c.Workload, c.Collector.Name, why)
		}
	}
	for _, block := range s.blocksOf(able) {
		if len(block) < 2 {
			continue
		}
		s.AloneEvery = 2
		for _, c := range block {
			c.Block = block[0].Sideless().String()
			c.Forks *= 2
		}
	}
	if s.Schedule == record.Turns && s.AloneEvery == 0 && len(able) > 0 {
		s.warnf("no cell takes turns, since none has another of its workload and CPUs to be compared with")
	}
}

// wantsTurns leaves a command alone unless the user asks, since two copies might share a file or a port.
func (s *Draft) wantsTurns(c *Cell) bool {
	if s.Against != nil && c.Side() == "" {
		return false
	}
	return s.Schedule == record.Turns || s.Schedule == "" && s.Against != nil && c.Own.IsBenchmark()
}

// whyAlone says why turns would not give a cell a true ratio, or returns "".
func whyAlone(c *Cell) string {
	switch {
	case c.Own != nil:
		return c.Own.Command.WhyAlone()
	case !turns.Supported:
		return turns.WhyUnsupported
	case c.Program.Sleeps() || c.Program.CollectEveryNs > 0:
		return "its rate, wait or collect_every goes by the clock, which runs on while it is stopped"
	}
	return ""
}

// blocksOf groups the cells that will be compared: a cell's two sides, or else a workload's cells
// on one count of CPUs. Where those are too many, each heap's stand together.
func (s *Draft) blocksOf(cells []*Cell) (blocks [][]*Cell) {
	if s.Against != nil {
		return lists.GroupBy(cells, func(c *Cell) string { return c.Sideless().Key() })
	}
	for _, group := range lists.GroupBy(cells, func(c *Cell) string { return fmt.Sprint(c.CPUs, " ", c.Workload) }) {
		parts := lists.GroupBy(group, func(c *Cell) string { return c.Heap })
		if len(group) <= turns.MaxSeats || len(parts) == len(group) {
			parts = [][]*Cell{group}
		}
		for _, part := range parts {
			count := (len(part) + turns.MaxSeats - 1) / turns.MaxSeats
			blocks = slices.AppendSeq(blocks, slices.Chunk(part, (len(part)+count-1)/count))
		}
	}
	return blocks
}

// InTurns reports whether a cell's fork of that round is meant to take turns.
func (p *Plan) InTurns(c *Cell, round int) bool { return c.Block != "" && round%p.AloneEvery != 0 }

package summary

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/record"
)

func forkOf(heap string, round int, cpuSeconds float64, block string) *record.Fork {
	fork := &record.Fork{Fork: round}
	fork.Heap, fork.Status, fork.Iterations = heap, record.OK, make([]record.Iteration, 1)
	fork.Iterations[0].Values.Set(record.ProcessCPU, cpuSeconds)
	fork.Iterations[0].Values.Set(record.Wall, cpuSeconds)
	if block != "" {
		fork.TakeTurns(block)
	}
	return fork
}

func TestTheTwoKindsOfForkAreNeverPooled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		run := &record.Run{}
		for round := range rapid.IntRange(4, 20).Draw(t, "rounds") {
			if round%2 == 0 {
				run.Forks = append(run.Forks, forkOf("a", round, 1, ""), forkOf("b", round, 3, ""))
				continue
			}
			host := rapid.Float64Range(1, 5).Draw(t, "host")
			run.Forks = append(run.Forks, forkOf("a", round, host, "w"), forkOf("b", round, 2*host, "w"))
		}
		cells := Of(run)
		if own := cells[1].Get(record.ProcessCPU).Value; own != 3 {
			t.Errorf("a cell's own CPU is %g, and 3 when it runs alone", own)
		}
		for m, want := range map[record.Metric]float64{record.ProcessCPU: 2, record.Wall: 3} {
			logs, inTurns := LogRatio(cells[0], cells[1], m)
			if got := math.Exp(logs.Value); math.Abs(got-want) > 1e-9 || logs.Variance > 1e-18 || inTurns != (m == record.ProcessCPU) {
				t.Errorf("the ratio of %s is %g with a variance of %g, in turns: %v; want exactly %g", m, got, logs.Variance, inTurns, want)
			}
		}
	})
}

func TestForksOfTwoBlocksAreNoPair(t *testing.T) {
	run := &record.Run{}
	for round := range 6 {
		blocks := [][2]string{{"", ""}, {"one", "other"}}[round%2]
		run.Forks = append(run.Forks, forkOf("a", round, 1, blocks[0]), forkOf("b", round, 1, blocks[1]))
	}
	cells := Of(run)
	if pairs, inTurns := Paired(cells[0], cells[1], record.ProcessCPU); inTurns || len(pairs) != 3 {
		t.Errorf("got %d pairs, in turns: %v; want the 3 that ran alone", len(pairs), inTurns)
	}
}

package compare_test

import (
	"math"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/record"
)

// underFixedTime is a server whose forks each use a second of CPU, whatever work they get done.
func underFixedTime(work ...float64) *record.Run {
	run := &record.Run{}
	for i, done := range work {
		fork := &record.Fork{Fork: i, Outcome: record.Outcome{Status: record.OK, Iterations: make([]record.Iteration, 1)}}
		v := &fork.Iterations[0].Values
		v.Set(record.ProcessCPU, 1)
		v.Set(record.LoadLatency, 0.005)
		v.Set(record.Operations, done)
		run.Forks = append(run.Forks, fork)
	}
	return run
}

func TestAServerIsJudgedForEachUnitOfItsWork(t *testing.T) {
	options := compare.Options{Metrics: []record.Metric{record.ProcessCPU, record.LoadLatency}, Threshold: 0.05}
	r, err := compare.Runs([]*record.Run{underFixedTime(1000, 1020, 980)}, underFixedTime(800, 816, 784), options)
	if err != nil {
		t.Fatal(err)
	}
	cpu, latency := r.Cells[0], r.Cells[1]
	if cpu.Verdict != compare.Regressed || math.Abs(cpu.Relative.Value-0.25) > 1e-9 || cpu.Relative.Hi < 0.27 {
		t.Errorf("want +25%% with the forks' spread in its interval, got %+v", cpu)
	}
	if latency.Verdict != compare.Unchanged {
		t.Errorf("a latency was scaled: %+v", latency)
	}
}

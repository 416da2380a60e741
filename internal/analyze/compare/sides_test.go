package compare

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/record"
)

func benchmarkFork(side string, round int, operations, cpuSeconds float64) *record.Fork {
	fork := &record.Fork{Fork: round, Outcome: record.Outcome{Status: record.OK, Iterations: []record.Iteration{{}}}}
	fork.Resolved = record.Resolved{Cell: record.Cell{Workload: "parse", Collector: "go", Heap: "2x", CPUs: 1}, ProgramHash: "same", Basis: record.Measured}
	if side != "" {
		fork.Vary = []record.Setting{{Key: record.SideKey, Value: side}}
	}
	fork.Iterations[0].Values.Set(record.Operations, operations)
	fork.Iterations[0].Values.Set(record.ProcessCPU, cpuSeconds)
	return fork
}

func TestPairingTakesOutTheHostsDrift(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for factor, want := range map[float64]Verdict{1: Unchanged, 1.1: Regressed, 0.9: Improved} {
			run := &record.Run{VaryKeys: []string{record.SideKey}}
			for round := range 6 {
				host, noise := rapid.Float64Range(1, 3).Draw(t, "host"), rapid.Float64Range(0.995, 1.005).Draw(t, "noise")
				run.Forks = append(run.Forks, benchmarkFork(record.BaseSide, round, 100, host), benchmarkFork(record.NewSide, round, 100, host*factor*noise))
			}
			result, err := Sides(run, SideOptions(run))
			if err != nil || result.Verdict() != want {
				t.Fatalf("at %v times the cost: got %+v, %v; want %s", factor, result, err, want)
			}
		}
	})
}

func TestOnePairGivesNoVerdict(t *testing.T) {
	run := &record.Run{Forks: []*record.Fork{benchmarkFork(record.BaseSide, 0, 100, 1), benchmarkFork(record.NewSide, 0, 100, 2)}}
	if result, err := Sides(run, SideOptions(run)); err == nil {
		t.Errorf("got the verdict %s from one pair", result.Verdict())
	}
}

func TestNightsWithAnotherCountAreComparedByTheOperation(t *testing.T) {
	night := func(operations, secondsEach float64) *record.Run {
		run := &record.Run{}
		for round := range 4 {
			run.Forks = append(run.Forks, benchmarkFork("", round, operations, operations*secondsEach*(1+0.001*float64(round))))
		}
		return run
	}
	result, err := Runs([]*record.Run{night(1000, 0.001)}, night(500, 0.0012), Options{Metrics: []record.Metric{record.ProcessCPU}, Threshold: DefaultThreshold})
	if err != nil {
		t.Fatal(err)
	}
	if c := result.Cells[0]; c.Verdict != Regressed || math.Abs(c.Relative.Value-0.2) > 1e-9 {
		t.Errorf("got %s at %v, want regressed at 0.2", c.Verdict, c.Relative.Value)
	}
}

func TestABaseThatCrashesIsNoImprovement(t *testing.T) {
	for status, passes := range map[record.Status]bool{record.Crashed: false, record.OOM: true} {
		run := &record.Run{}
		for round := range 3 {
			base := benchmarkFork(record.BaseSide, round, 100, 1)
			base.Status, base.Iterations = status, []record.Iteration{{}}
			run.Forks = append(run.Forks, base, benchmarkFork(record.NewSide, round, 100, 2))
		}
		if result, err := Sides(run, SideOptions(run)); (err == nil) != passes {
			t.Errorf("a base that is %s gave %+v, %v", status, result, err)
		}
	}
}

func TestAFailureInTurnsAloneIsNotHidden(t *testing.T) {
	run := &record.Run{VaryKeys: []string{record.SideKey}}
	for round := range 8 {
		for _, side := range []string{record.BaseSide, record.NewSide} {
			fork := benchmarkFork(side, round, 100, 1)
			if round%2 == 1 {
				fork.TakeTurns("parse")
			}
			run.Forks = append(run.Forks, fork)
		}
	}
	run.Forks[len(run.Forks)-1].Status = record.Crashed
	result, err := Sides(run, SideOptions(run))
	if err != nil {
		t.Fatal(err)
	}
	if c := result.Cells[0]; c.Metric != statusMetric || c.Verdict != Inconclusive {
		t.Errorf("got %s for %s, want an inconclusive status", c.Verdict, c.Metric)
	}
}

func TestAChangeThatTurnsDistortIsWarnedOf(t *testing.T) {
	for aloneFactor, want := range map[float64]bool{1.5: false, 2: true} {
		run := &record.Run{VaryKeys: []string{record.SideKey}}
		for round := range 8 {
			factor := []float64{aloneFactor, 1.5}[round%2] + 0.001*float64(round)
			base, now := benchmarkFork(record.BaseSide, round, 100, 1), benchmarkFork(record.NewSide, round, 100, factor)
			if round%2 == 1 {
				base.TakeTurns("parse")
				now.TakeTurns("parse")
			}
			run.Forks = append(run.Forks, base, now)
		}
		result, err := Sides(run, SideOptions(run))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Contains(strings.Join(result.Warnings, " "), "times alone"); got != want {
			t.Errorf("at %v times alone, the warnings are %q", aloneFactor, result.Warnings)
		}
	}
}

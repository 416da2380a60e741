package goruntime

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

func converted(reports []driver.Report) []record.Iteration {
	iterations := make([]record.Iteration, len(reports))
	for i, w := range attribute(reports) {
		convert(reports[i], w, target.Fork{CPUs: 2, Program: &program.Program{}}, &iterations[i])
		iterations[i].Values.Derive(nil)
	}
	return iterations
}

func TestTheShareNeverExceedsOneAndItsPartsAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ns := func() int64 { return rapid.Int64Range(-5, 1e10).Draw(t, "ns") }
		r := driver.Report{
			ProcessCPUNs: rapid.Int64Range(1, 1e9).Draw(t, "cpu"),
			DedicatedNs:  ns(), IdleMarkNs: ns(), AssistNs: ns(), PauseCPUNs: ns(), UserNs: ns(), ScavengeNs: ns(),
		}
		v := converted([]driver.Report{r})[0].Values
		parts := v.Get(record.GCDedicatedCPU) + v.Get(record.GCIdleCPU) + v.Get(record.GCAssistCPU) + v.Get(record.GCPauseCPU)
		if share := v.Get(record.GCShare); !(share >= 0 && share <= 1) || math.Abs(parts-v.Get(record.GCCPU)) > 1e-9 {
			t.Fatalf("the share is %v, and its parts come to %v of %v", share, parts, v.Get(record.GCCPU))
		}
	})
}

func TestABusyHostInflatesOnlyTheRawFigure(t *testing.T) {
	v := converted([]driver.Report{{ProcessCPUNs: 1e9, AssistNs: 15e8, UserNs: 15e8, Cycles: 9}})[0].Values
	if v.Get(record.GCCPU) != 0.5 || v.Get(record.GCCPURuntime) != 1.5 || v.Get(record.RuntimeCPURatio) != 3 {
		t.Errorf("GC CPU %v, raw %v, ratio %v", v.Get(record.GCCPU), v.Get(record.GCCPURuntime), v.Get(record.RuntimeCPURatio))
	}
}

func TestIterationsWithNoCycleTakeTheWindowThatCoversThem(t *testing.T) {
	// Cycles end in the third and fifth iterations, at shares of 0.2 and 0.5.
	reports := slices.Repeat([]driver.Report{{ProcessCPUNs: 1e9}}, 6)
	reports[2].Cycles, reports[2].AssistNs, reports[2].UserNs = 1, 6e8, 24e8
	reports[4].Cycles, reports[4].AssistNs, reports[4].UserNs = 1, 1e9, 1e9
	// A cycle that has only begun has added its first pause, and is no window.
	reports[5].PauseCPUNs = 1e4
	for i, it := range converted(reports) {
		if want := []float64{0.2, 0.2, 0.2, 0.5, 0.5, 0.5}[i]; it.Values.Get(record.GCShare) != want || !slices.Contains(it.Warnings, "few_cycles") {
			t.Errorf("iteration %d has share %v and warnings %q", i, it.Values.Get(record.GCShare), it.Warnings)
		}
	}
}

package builtin

import (
	"fmt"
	"testing"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

func churningShenandoah(t *testing.T, compute int) cell {
	t.Helper()
	text := fmt.Sprintf(`{name: w, requests: 1500, threads: 1, compute: %d, objects: {count: 100, size: 1KiB, temporary: 0.99},
  pools: {size: 2MiB, entry: {count: 8, size: 64, refs: 2, shape: tree}}}`, compute)
	return cell{collector: "shenandoah", workload: parse(t, text), cores: 2, heapMiB: 16}
}

func TestShenandoahHeedsTheRateOnlyOnceItHasASample(t *testing.T) {
	t.Parallel()
	// With no least share free, only the rate can start a cycle before the heap is full.
	failures := func(compute int) int64 {
		c := churningShenandoah(t, compute)
		c.options = map[string]float64{"min_free": 0, "max_pacing": 0}
		return c.run(t).Failures
	}
	if fast, slow := failures(0), failures(1_000_000); fast == 0 || slow != 0 {
		t.Errorf("%d cycles degenerated when they came within 100 ms of each other, and %d when they did not", fast, slow)
	}
}

func TestShenandoahsPacingKeepsCyclesFromDegenerating(t *testing.T) {
	t.Parallel()
	c := churningShenandoah(t, 0)
	paced := c.run(t)
	c.options = map[string]float64{"max_pacing": 0}
	if free := c.run(t); paced.Failures >= free.Failures || paced.Seconds(simulation.Stall) == 0 {
		t.Errorf("%d failures with pacing, for %v s of stalls, and %d without", paced.Failures, paced.Seconds(simulation.Stall), free.Failures)
	}
}

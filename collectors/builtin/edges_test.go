package builtin

import (
	"errors"
	"testing"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/model/simulation"
)

// Set-up promotes whole edens, and HotSpot then expects as much of every scavenge. Each full collection lowers Serial's forecast.
func TestATightNurseryGetsOverItsSetUp(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 6000, objects: {count: 1000, size: 64, temporary: 1}, pools: {size: 16MiB, entry: {size: 4KiB}}}")
	for _, collector := range []string{"serial", "parallel", "cms"} {
		r := cell{collector: collector, workload: w, cores: 2, heapMiB: 32}.run(t)
		if r.Failures > 0 || r.Cycles < 20 || 4*r.FullCycles > r.Cycles {
			t.Errorf("%s: with nothing surviving, %d of %d cycles were full", collector, r.FullCycles, r.Cycles)
		}
	}
}

func TestAnObjectLargerThanTheHeapIsSoonOutOfMemory(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 1, objects: {size: 20MiB}, pools: {size: 4MiB, entry: {size: 64}}}")
	for _, d := range collectors.Registered() {
		if _, err := (cell{collector: d.Name, workload: w, cores: 2, heapMiB: 16}).try(t); !d.Properties.SoftLimit && !errors.Is(err, simulation.ErrOutOfMemory) {
			t.Errorf("%s gave %v", d.Name, err)
		}
	}
}

func TestAStallDoesNotCountThePausesWithinIt(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 2000, threads: 1, objects: {size: 100kB}, pools: {size: 512KiB, entry: {size: 24}}}")
	r := cell{collector: "zgc", workload: w, cores: 2, heapMiB: 6, options: map[string]float64{"generational": 0}}.run(t)
	if pause, _ := paused(r); r.StallNs.Total == 0 || r.StallNs.Total+pause.Nanoseconds()+r.AccountPs[simulation.Mutator]/1000 > r.WallPs/1000 {
		t.Errorf("one thread ran for %v s, stalled for %d ns and was paused for %v, in %d ns", r.Seconds(simulation.Mutator), r.StallNs.Total, pause, r.WallPs/1000)
	}
}

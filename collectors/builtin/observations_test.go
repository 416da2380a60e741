package builtin

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

// These tests hold the model to the direction of what is known of real
// collectors. None of them holds it to a figure.

// store is one thread that churns sessions over a live graph.
const store = `
name: store
requests: 1000
threads: 1
compute: 20000
objects: {count: 400, size: 256, refs: 2, shape: tree, temporary: 0.95}
pools:
  - {name: graph, size: 4MiB, entry: {count: 100, size: 48, refs: 2, shape: tree}, loads: 50}
  - {name: sessions, size: 6MiB, entry: {count: 4, size: 4KiB}, replace: 2}
`

func gcCPU(r simulation.Report) float64 {
	return r.Seconds(simulation.Pause, simulation.Concurrent, simulation.IdleMarking, simulation.Assist)
}

func paused(r simulation.Report) (total, longest time.Duration) {
	for _, stop := range r.Stops {
		if stop.GC {
			length := time.Duration(stop.EndNs - stop.StoppedNs)
			total, longest = total+length, max(longest, length)
		}
	}
	return total, longest
}

func within(a, b, factor float64) bool { return a < b*factor && b < a*factor }

func TestMemoryBuysThroughputWithDiminishingReturns(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"serial", "parallel", "cms", "g1", "zgc", "shenandoah", "go"} {
		var costs []float64
		for _, heap := range []float64{20, 44, 68} {
			w := parse(t, store)
			if name == "parallel" {
				w.Requests *= 3 // its policy waits five collections, and then moves a step in each
			}
			costs = append(costs, gcCPU(cell{collector: name, workload: w, cores: 2, heapMiB: heap}.run(t)))
		}
		if first, second := costs[0]-costs[1], costs[1]-costs[2]; second <= 0 || first <= second {
			t.Errorf("%s: GC CPU over equal steps of heap is %.4f, which does not fall ever more slowly", name, costs)
		}
	}
}

func TestParallelShortensThePauseForTheSameCPU(t *testing.T) {
	t.Parallel()
	c := cell{collector: "serial", workload: parse(t, store), cores: 2, heapMiB: 24}
	serial := c.run(t)
	c.collector, c.options = "parallel", map[string]float64{"adaptive": 0}
	parallel := c.run(t)
	serialPause, _ := paused(serial)
	parallelPause, _ := paused(parallel)
	if ratio := parallelPause.Seconds() / serialPause.Seconds(); !within(ratio, 0.5, 1.3) {
		t.Errorf("two workers paused for %.2f of one's time", ratio)
	}
	if !within(gcCPU(parallel), gcCPU(serial), 1.2) {
		t.Errorf("GC CPU is %.4f s with two workers and %.4f s with one", gcCPU(parallel), gcCPU(serial))
	}
	if idle, busy := parallel.Seconds(simulation.Idle), parallel.Seconds(simulation.Mutator); idle < busy {
		t.Errorf("the second core was idle for %.4f s, while the one thread ran for %.4f s", idle, busy)
	}
}

func TestMostOfG1sCPUCanBeConcurrent(t *testing.T) {
	t.Parallel()
	largerGraph := strings.Replace(store, "size: 4MiB", "size: 8MiB", 1)
	r := cell{collector: "g1", workload: parse(t, largerGraph), cores: 2, heapMiB: 32}.run(t)
	if r.Seconds(simulation.Concurrent) <= r.Seconds(simulation.Pause) || r.FloatingBytes.Total == 0 {
		t.Errorf("%.4f s concurrent, %.4f s in pauses, %d bytes floating", r.Seconds(simulation.Concurrent), r.Seconds(simulation.Pause), r.FloatingBytes.Total)
	}
}

func TestZGCsPausesSayNothingOfItsCPU(t *testing.T) {
	t.Parallel()
	small := cell{collector: "zgc", workload: parse(t, store), cores: 2, heapMiB: 26}
	large := cell{collector: "zgc", workload: builtIn(t, "petclinic", 60), cores: 2, heapMiB: 70}
	for _, c := range []cell{small, large} {
		for _, generational := range []float64{1, 0} {
			c.options = map[string]float64{"generational": generational}
			r := c.run(t)
			if total, longest := paused(r); longest == 0 || longest >= time.Millisecond || gcCPU(r) < 3*total.Seconds() {
				t.Errorf("%s: paused %v, at most %v, for %.4f s of GC CPU", c.workload.Name, total, longest, gcCPU(r))
			}
		}
	}
}

func TestFrequentCyclesChainPausesAndShowTheSafepoint(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: churn, requests: 40, threads: 4, objects: {count: 4000, size: 512, temporary: 0.999}}")
	tight := cell{collector: "serial", workload: w, cores: 4, heapMiB: 4}.run(t)
	roomy := cell{collector: "serial", workload: w, cores: 4, heapMiB: 128}.run(t)
	if tight.PausesMet.Total < 3*tight.PausesMet.Count || roomy.PausesMet.Max != 1 {
		t.Errorf("requests met %+v pauses in the tight heap and %+v in the roomy one", tight.PausesMet, roomy.PausesMet)
	}
	if tight.Seconds(simulation.Safepoint) < 10*roomy.Seconds(simulation.Safepoint) || tight.Seconds(simulation.Safepoint) == 0 {
		t.Errorf("cores waited %v s for safepoints in the tight heap, and %v s in the roomy one", tight.Seconds(simulation.Safepoint), roomy.Seconds(simulation.Safepoint))
	}
}

func TestZGCNeedsMoreHeadroomAndThenMatches(t *testing.T) {
	t.Parallel()
	wall := func(name string, heapMiB float64) (float64, error) {
		r, err := cell{collector: name, workload: builtIn(t, "xalan", 200), cores: 4, heapMiB: heapMiB}.try(t)
		return float64(r.WallPs), err
	}
	if _, err := wall("zgc", 9); !errors.Is(err, simulation.ErrOutOfMemory) {
		t.Errorf("ZGC in 9 MiB gave %v, not out of memory", err)
	}
	zgc, err := wall("zgc", 96)
	for _, name := range []string{"parallel", "g1"} {
		_, tightErr := wall(name, 9)
		other, roomyErr := wall(name, 96)
		if err := errors.Join(err, tightErr, roomyErr); err != nil || !within(zgc, other, 1.25) {
			t.Errorf("in 96 MiB ZGC takes %.2f times as long as %s (error: %v)", zgc/other, name, err)
		}
	}
}

func TestAStallStormCapsZGCsCPUUse(t *testing.T) {
	t.Parallel()
	c := cell{collector: "zgc", workload: builtIn(t, "xalan", 200), cores: 8, heapMiB: 18}
	tight := c.run(t)
	c.heapMiB = 256
	roomy := c.run(t)
	cores := func(r simulation.Report) float64 { return r.CPUSeconds() / (float64(r.WallPs) / 1e12) }
	pause, _ := paused(tight)
	if tight.StallNs.Count < 100 || tight.StallNs.Total < 10*pause.Nanoseconds() || roomy.StallNs.Count > 0 {
		t.Errorf("stalls: %+v in the tight heap beside %v of pauses, and %+v in the roomy one", tight.StallNs, pause, roomy.StallNs)
	}
	if cores(tight) >= cores(roomy) {
		t.Errorf("the process used %.1f cores in the tight heap and %.1f in the roomy one", cores(tight), cores(roomy))
	}
}

func TestCostFollowsPointersNotBytes(t *testing.T) {
	t.Parallel()
	cost := func(name string) float64 {
		w := builtIn(t, name, 300)
		w.Pools[0].SizeBytes, w.Pools[0].Entry.Sizes[0].Bytes = 12<<20, min(w.Pools[0].Entry.Sizes[0].Bytes, 12<<20)
		return gcCPU(cell{collector: "go", workload: w, cores: 2, heapMiB: 28}.run(t))
	}
	if small, buffer := cost("many-small"), cost("one-buffer"); small < 5*buffer {
		t.Errorf("many-small costs %.5f s and one-buffer %.5f s", small, buffer)
	}
}

func TestCyclesLeakWithoutTheCycleCollector(t *testing.T) {
	t.Parallel()
	for shape, leaks := range map[string]bool{"cycle": true, "list": false} {
		c := cell{collector: "refcount", workload: parse(t, "{name: w, requests: 200, objects: {count: 50, size: 200, shape: "+shape+"}}"), cores: 2, heapMiB: 1}
		if r := c.run(t); (r.Cycles > 0) != leaks {
			t.Errorf("%s: the cycle collector ran %d times", shape, r.Cycles)
		}
		c.options = map[string]float64{"cycle_collector": 0}
		if _, err := c.try(t); errors.Is(err, simulation.ErrOutOfMemory) != leaks {
			t.Errorf("%s: without the cycle collector: %v", shape, err)
		}
	}
}

func TestALoopWithNoPollDelaysEveryone(t *testing.T) {
	t.Parallel()
	const text = "{name: w, requests: 400, threads: 4, objects: {count: 100, size: 4096, temporary: 1}, "
	reaching := func(extra string) time.Duration {
		r := cell{collector: "parallel", workload: parse(t, text+extra+"}"), cores: 4, heapMiB: 8}.run(t)
		slowest := slices.MaxFunc(r.Stops, func(a, b simulation.Stop) int { return int(a.StoppedNs - a.RequestedNs - b.StoppedNs + b.RequestedNs) })
		return time.Duration(slowest.StoppedNs - slowest.RequestedNs)
	}
	if polled, unpolled := reaching("compute: 3000000"), reaching("unpolled: {rounds: 3000000, every: 41}"); unpolled < 50*polled {
		t.Errorf("the slowest safepoint took %v to reach with polls, and %v without", polled, unpolled)
	}
}

func TestOtherStopsDelayRequestsAndAreNotPauses(t *testing.T) {
	t.Parallel()
	c := cell{collector: "manual", workload: parse(t, "{name: w, requests: 500, rate: 5000/s, compute: 20000, objects: {size: 64}}"), cores: 2, heapMiB: 8}
	calm := c.run(t)
	c.tweak = func(job *simulation.Job) { job.StopEveryNs, job.StopForNs = 20e6, 5e6 }
	stopped := c.run(t)
	if total, _ := paused(stopped); total != 0 || gcCPU(stopped) != gcCPU(calm) || len(stopped.Stops) < 3 {
		t.Errorf("%d stops counted as %v of GC pauses", len(stopped.Stops), total)
	}
	// In open loop the requests that arrive during a stop wait for it too, so it shows far below the maximum.
	if before, after := calm.Latency.QuantileSeconds(0.9), stopped.Latency.QuantileSeconds(0.9); after < 10*before {
		t.Errorf("the 90th percentile went from %v s to %v s", before, after)
	}
}

func TestEachCollectorHasItsFailureMode(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"cms", "g1", "shenandoah"} {
		c := cell{collector: name, workload: builtIn(t, "xalan", 100), cores: 8, heapMiB: 10}
		tight := c.run(t)
		c.heapMiB = 200
		if roomy := c.run(t); tight.Failures == 0 || roomy.Failures > 0 {
			t.Errorf("%s failed %d times in a tight heap and %d in a roomy one", name, tight.Failures, roomy.Failures)
		}
	}
}

func TestCompactionWinsLocality(t *testing.T) {
	t.Parallel()
	// Sizes differ within an entry, so a heap of size classes puts its objects far apart.
	w := parse(t, "{name: w, requests: 200, pools: {size: 4MiB, entry: {count: 20, size: {32: 1, 64: 1, 128: 1}, shape: list}, loads: 500}}")
	misses := func(name string) float64 {
		return cell{collector: name, workload: w, cores: 1, heapMiB: 16, tweak: func(job *simulation.Job) { job.CacheBytes = 1 << 20 }}.run(t).Seconds(simulation.Cache)
	}
	if packed, scattered := misses("serial"), misses("go"); scattered <= 2*packed {
		t.Errorf("misses cost %v s after compaction and %v s without", packed, scattered)
	}
}

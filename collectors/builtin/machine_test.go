package builtin

import (
	"testing"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

func on(m simulation.Machine) func(*simulation.Job) {
	return func(job *simulation.Job) { job.Machine = m }
}

func TestHardwareThreadsShareTheirCore(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 1600, threads: cpus, compute: 100000, objects: {size: 64}}")
	wall := func(cpus int, m simulation.Machine) float64 {
		return float64(cell{collector: "serial", workload: w, cores: cpus, heapMiB: 256, tweak: on(m)}.run(t).WallPs)
	}
	paired := simulation.Machine{Cores: 4, ThreadsPerCore: 2, SharedThroughput: 1.25}
	four := wall(4, simulation.Machine{})
	for name, c := range map[string]struct{ got, want float64 }{
		"eight cores":           {wall(8, simulation.Machine{}), 2},
		"a thread on each core": {wall(4, paired), 1},
		"two on each":           {wall(8, paired), 1.25},
	} {
		if !within(four/c.got, c.want, 1.03) {
			t.Errorf("%s: %.2f times as fast as four cores, want %v", name, four/c.got, c.want)
		}
	}
}

func TestMemoryBandwidthCapsTheAllocationRate(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 3200, threads: cpus, objects: {count: 16, size: 4KiB, temporary: 1}}")
	rate := func(bytesPerSecond int64) float64 {
		r := cell{collector: "parallel", workload: w, cores: 16, heapMiB: 1024, tweak: on(simulation.Machine{MemoryBytesPerSecond: bytesPerSecond})}.run(t)
		return float64(r.AllocBytes) / float64(r.WallPs) * 1e12
	}
	// A new line is read, and later written back.
	if free, capped := rate(0), rate(4e9); free < 8e9 || !within(capped, 2e9, 1.1) {
		t.Errorf("%.3g bytes a second with no limit, and %.3g with 4 GB/s", free, capped)
	}
}

func TestMemoryBandwidthCapsALoneWorkersCopying(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 2000, threads: 1, objects: {count: 16, size: 4KiB, lifetime: 4MiB}}")
	r := cell{collector: "serial", workload: w, cores: 2, heapMiB: 256, tweak: on(simulation.Machine{MemoryBytesPerSecond: 1e9})}.run(t)
	if rate := float64(r.CopiedBytes) / float64(r.PauseNs) * 1e9; !(rate > 0 && rate < 0.4e9) {
		t.Errorf("it copied %.3g bytes a second", rate)
	}
}

func TestZGCHasOneGenerationBeforeJDK21(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 4000, threads: 2, objects: {count: 16, size: 4KiB, lifetime: 4MiB}}")
	if r := (cell{collector: "zgc", workload: w, cores: 2, heapMiB: 64, tweak: on(simulation.Machine{JDK: 17})}).run(t); r.Cycles == 0 || r.FullCycles != r.Cycles {
		t.Errorf("%d of %d cycles were of the whole heap", r.FullCycles, r.Cycles)
	}
}

func TestManyWorkersCostMoreThanTheySave(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 3000, threads: 2, objects: {count: 200, size: 64, refs: 2, shape: tree, lifetime: {0: 0.98, 8MiB: 0.02}}}")
	cpu := func(cores int) float64 {
		return cell{collector: "parallel", workload: w, cores: cores, heapMiB: 24}.run(t).Seconds(simulation.GCAccounts...)
	}
	if two, many := cpu(2), cpu(32); many < 1.5*two {
		t.Errorf("the same small pauses cost %v s on 2 cores and %v s on 32", two, many)
	}
}

func TestThreadsLeaveTheirBuffersPartEmpty(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 25600, compute: 20000, objects: {count: 100, size: 64, temporary: 1}}")
	cycles := func(threads int) int64 {
		w.Threads = threads
		return cell{collector: "g1", workload: w, cores: threads, heapMiB: 8}.run(t).Cycles
	}
	if one, many := cycles(1), cycles(256); many <= one {
		t.Errorf("the same bytes take %d cycles on one thread, and %d on 256", one, many)
	}
}

func TestG1RunsHumongousObjectsInATightHeap(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 200, threads: 2, objects: {size: 3MiB}, pools: {size: 4MiB, entry: {size: 4KiB}}}")
	if r := (cell{collector: "g1", workload: w, cores: 2, heapMiB: 24}).run(t); r.Cycles == 0 || r.CopiedBytes > r.AllocBytes/10 {
		t.Errorf("%d cycles copied %d of %d bytes", r.Cycles, r.CopiedBytes, r.AllocBytes)
	}
}

func TestCompiledCodeCostsEveryHotSpotCollectorOnADescribedMachine(t *testing.T) {
	t.Parallel()
	for _, collector := range []string{"serial", "parallel", "g1", "zgc", "shenandoah"} {
		cpu := func(methods int, m simulation.Machine) float64 {
			w := parse(t, "{name: w, requests: 6000, threads: 2, compute: 20000, objects: {count: 20, size: 1KiB, lifetime: {0: 0.5, 24MiB: 0.5}}}")
			w.CompiledMethods = methods
			return cell{collector: collector, workload: w, cores: 4, heapMiB: 40, tweak: on(m)}.run(t).Seconds(simulation.GCAccounts...)
		}
		described := simulation.Machine{Cores: 4}
		if bare, large := cpu(0, described), cpu(20000, described); large < 1.3*bare {
			t.Errorf("%s: %v s with no code, and %v s with much", collector, bare, large)
		}
		if bare, large := cpu(0, simulation.Machine{}), cpu(20000, simulation.Machine{}); large != bare {
			t.Errorf("%s: beside its twin, %v s with no code, and %v s with much", collector, bare, large)
		}
	}
}

func TestG1MarksARealProgramWhoseOldDataTakesAThirdOfTheHeap(t *testing.T) {
	t.Parallel()
	markings := func(methods int) int64 {
		w := parse(t, "{name: w, requests: 8000, threads: 2, objects: {count: 10, size: 4KiB, temporary: 1}, pools: {size: 20MiB, entry: {size: 4KiB}}}")
		w.CompiledMethods = methods
		return cell{collector: "g1", workload: w, cores: 4, heapMiB: 60, tweak: on(simulation.Machine{Cores: 4})}.run(t).FullCycles
	}
	if driver, program := markings(0), markings(1000); driver > 0 || program == 0 {
		t.Errorf("%d markings with the threshold at 45%%, and %d once it has adapted", driver, program)
	}
}

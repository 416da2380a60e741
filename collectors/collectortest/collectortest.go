// Package collectortest is the conformance suite that every collector must pass.
package collectortest

import (
	"errors"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/random"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/workloads"
)

var seeds = flag.Uint64("collectortest.seeds", 8, "how many random workloads each collector runs")

const (
	iterations = 3
	// roomyBytes holds any random workload, even with half of it in reserve and in pages of 2 MiB.
	roomyBytes = 32 * units.MiB
)

// Setting is the value of one of a collector's options.
type Setting struct {
	option string
	value  float64
}

// With sets an option for the whole suite.
func With(option string, value float64) Setting { return Setting{option, value} }

// configured is the collector under test, with its settings.
type configured struct {
	collectors.Definition
	settings []Setting
}

// Run holds a collector to what the model asks of them all, on seeded random
// workloads: nothing live is freed or overlaid, all garbage is freed in the
// end, the accounts add up, the checksum is that of the real Go runtime, the
// same job gives the same result, and a heap that is too small ends in
// out-of-memory. If the collector lists [collectors.BarrierOption], it must
// lose an object without its barrier.
//
// Give go test -collectortest.seeds=N for more workloads.
func Run(t *testing.T, definition collectors.Definition, settings ...Setting) {
	t.Helper()
	d := configured{definition, settings}
	var seen simulation.Report
	for seed := range *seeds {
		t.Run(fmt.Sprint("workload-", seed), func(t *testing.T) {
			for _, r := range conform(t, d, seed) {
				seen.CopiedBytes += r.CopiedBytes
				seen.Cycles, seen.FullCycles = seen.Cycles+r.Cycles, seen.FullCycles+r.FullCycles
				seen.AccountPs[simulation.Concurrent] += r.AccountPs[simulation.Concurrent]
			}
		})
	}
	t.Run("properties", func(t *testing.T) {
		if seen.CopiedBytes > 0 && !d.Properties.Moving {
			t.Error("it moved objects, and does not say that it is Moving")
		}
		if seen.AccountPs[simulation.Concurrent] > 0 && !d.Properties.Concurrent {
			t.Error("it worked beside the application, and does not say that it is Concurrent")
		}
		if seen.Cycles > seen.FullCycles && !d.Properties.Generational {
			t.Error("some of its cycles were not Full, and it does not say that it is Generational")
		}
	})
	t.Run("too-small", func(t *testing.T) {
		job := jobFor(shuffling(), 2, 2*units.MiB)
		if _, _, err := simulate(d, job); !d.Properties.SoftLimit && !errors.Is(err, simulation.ErrOutOfMemory) {
			t.Errorf("in a heap under the live size it gave %v, not out of memory", err)
		}
	})
	for _, o := range d.Options {
		if strings.HasSuffix(o.Name, collectors.BarrierOption.Name) {
			t.Run("without-"+o.Name, func(t *testing.T) { losesWithout(t, d, o) })
		}
	}
}

func jobFor(w *workloads.Workload, cores int, limitBytes int64) *simulation.Job {
	p, _ := compile.Program(w, cores)
	return &simulation.Job{Program: p, Seed: 1, Cores: cores, LimitBytes: limitBytes, Check: simulation.CheckAlways, CacheBytes: units.MiB}
}

// simulate runs a job, and then collects until nothing more is freed.
func simulate(d configured, job *simulation.Job) (reports []simulation.Report, end simulation.Usage, err error) {
	job.Options = map[string]float64{}
	for _, s := range d.settings {
		job.Options[s.option] = s.value
	}
	model, err := d.Simulate(job)
	if err != nil {
		return nil, end, err
	}
	defer model.Close()
	for i := range iterations {
		r, err := model.Iterate(i, true)
		if err != nil {
			return nil, end, err
		}
		reports = append(reports, r)
	}
	// Garbage may float through one cycle, and dead old objects may hold young ones through another.
	const maxCollections = 4
	for range maxCollections {
		end, err = model.Collect()
		if err != nil || end.UnfreedBytes == end.LiveBytes {
			break
		}
	}
	return reports, end, err
}

func conform(t *testing.T, d configured, seed uint64) []simulation.Report {
	job := jobFor(random.Workload(seed), []int{2, 1, 4, 12}[seed%4], roomyBytes)
	if d.Properties.NeverFrees {
		job.LimitBytes = 0
	}
	// Every other workload gets a tight heap, where it may run out but must lose nothing.
	tight := seed/4%2 == 1 && !d.Properties.NeverFrees
	if tight {
		live := job.Program.Footprint(program.JVMWide).Live.Bytes
		job.LimitBytes = int64(live*(1.2+0.3*float64(seed%5)))&^7 + int64(seed%3+1)*2*units.MiB
	}
	reports, end, err := simulate(d, job)
	if tight && errors.Is(err, simulation.ErrOutOfMemory) {
		return nil
	}
	if err != nil {
		t.Fatal(err)
	}

	want := driver.Checksums(&driver.Job{Program: job.Program, Seed: job.Seed}, iterations)
	for i, r := range reports {
		if r.Checksum != want[i] {
			t.Errorf("iteration %d has checksum %#x, and on Go %#x", i, r.Checksum, want[i])
		}
		var totalPs int64
		for _, ps := range r.AccountPs {
			totalPs += ps
		}
		if totalPs != r.WallPs*int64(job.Cores) || slices.Min(r.AccountPs[:]) < 0 {
			t.Errorf("iteration %d: the accounts %v do not come to %d cores × %d ps", i, r.AccountPs, job.Cores, r.WallPs)
		}
		if job.LimitBytes > 0 && r.PeakHeapBytes > job.LimitBytes && !d.Properties.SoftLimit {
			t.Errorf("iteration %d used %d bytes of a heap of %d", i, r.PeakHeapBytes, job.LimitBytes)
		}
	}
	if end.UnfreedBytes != end.LiveBytes && !d.Properties.NeverFrees {
		t.Errorf("%d bytes of garbage were never freed", end.UnfreedBytes-end.LiveBytes)
	}

	// With the checker off, Refs are reused sooner, which must change nothing.
	job.Check = simulation.CheckOff
	if again, _, err := simulate(d, job); err != nil || !reflect.DeepEqual(again, reports) {
		t.Errorf("a second run gave other results (error: %v); does the collector depend on the order of Refs, or of a map?", err)
	}
	return reports
}

// shuffling is a workload that gives a marker every chance to miss an object:
// it moves references between old objects all the time, and keeps the old generation filling.
func shuffling() *workloads.Workload {
	sized := func(count, bytes int) workloads.Objects {
		return workloads.Objects{Count: count, Sizes: []workloads.Size{{Bytes: bytes, Share: 1}}, Shape: "flat"}
	}
	return &workloads.Workload{
		Name: "shuffling", Requests: 600, ComputeRounds: 50_000,
		Objects: []workloads.Group{{Objects: sized(8, 4096), Temporary: 1}},
		Pools: []workloads.Pool{
			{Name: "moved", SizeBytes: 2 * units.MiB, Entry: sized(1, 24), Evict: "fifo", Stores: workloads.Stores{Young: 1, Swap: 40}},
			{Name: "churned", SizeBytes: 10 * units.MiB, Entry: sized(1, 16384), Evict: "random", Replace: 2},
		},
	}
}

func losesWithout(t *testing.T, d configured, barrier collectors.Option) {
	job := jobFor(shuffling(), 4, roomyBytes)
	if _, _, err := simulate(d, job); err != nil {
		t.Fatalf("with the barrier: %v", err)
	}
	d.settings = append(slices.Clip(d.settings), With(barrier.Name, 0))
	if _, _, err := simulate(d, job); err == nil || !strings.Contains(err.Error(), "lost a live object") {
		t.Errorf("without it, the checker should have found a lost object, and gave: %v", err)
	}
}

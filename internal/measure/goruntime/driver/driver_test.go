package driver

import (
	"encoding/json"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/measure/wire"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/random"
	"github.com/gcbench/gcbench/workloads"
)

func allocatedBy(work func()) (bytes, objects float64) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc), float64(after.Mallocs - before.Mallocs)
}

func TestRealObjectsHaveThePredictedSizes(t *testing.T) {
	layouts := []program.Layout{program.Leaf, program.Refs(1), program.Refs(64), program.Refs(128), program.Refs(5000), {Kind: program.ByteArray, Bytes: 100_000}}
	for _, refs := range program.NodeRefs {
		for _, bytes := range program.NodeBytes {
			if bytes >= program.MinNodeBytes(refs) {
				layouts = append(layouts, program.Layout{Kind: program.Node, Refs: refs, Bytes: bytes})
			}
		}
	}
	for _, l := range layouts {
		const count = 2000
		a := allocatorOf(l)
		bytes, _ := allocatedBy(func() {
			for range count {
				a()
			}
		})
		// The runtime allocates a little of its own when a cycle starts.
		if want := float64(program.Go.Size(l)); math.Abs(bytes/count-want) > max(4, want/1000) {
			t.Errorf("%+v takes %v bytes, not %d", l, bytes/count, program.Go.Size(l))
		}
	}
}

func started(t *testing.T, w *workloads.Workload) *driver {
	t.Helper()
	p, _ := compile.Program(w, 2)
	d, _, err := setUp(&Job{Program: p, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestNoCompilerRemovesAnAllocation(t *testing.T) {
	w, err := compile.Load("xalan")
	if err != nil {
		t.Fatal(err)
	}
	w.Requests = 50
	d := started(t, w)
	bytes, objects := allocatedBy(func() { d.iterate(0) })
	want := d.job.Program.Footprint(program.Go).Allocated
	if math.Abs(bytes/50/want.Bytes-1) > 0.01 || math.Abs(objects/50/want.Objects-1) > 0.01 {
		t.Errorf("a request allocated %v bytes in %v objects, want %+v", bytes/50, objects/50, want)
	}
}

func TestQueuesAllocateOnlyTheProgramsObjects(t *testing.T) {
	lifetimes := []workloads.Lifetime{{Bytes: 0, Share: 0.5}, {Bytes: 1 << 16, Share: 0.25}, {Bytes: 1 << 20, Share: 0.25}}
	d := started(t, &workloads.Workload{Requests: 100, Objects: []workloads.Group{{
		Objects: workloads.Objects{Count: 8, Sizes: []workloads.Size{{Bytes: 64, Share: 1}}, Refs: 1, Shape: "list"}, Lifetimes: lifetimes,
	}}})
	if count := testing.AllocsPerRun(10, func() { d.iterate(0) }); count != 800 {
		t.Errorf("an iteration allocates %v objects", count)
	}
}

func TestTheDriverAllocatesNothingOfItsOwn(t *testing.T) {
	d := started(t, &workloads.Workload{
		Requests: 20, RatePerSecond: 2000, PoissonArrivals: true, SerialShare: 0.5,
		Kinds:  []workloads.Kind{{Name: "a", ComputeRounds: 1000, Wait: time.Microsecond}, {Name: "b"}},
		Phases: []workloads.Phase{{Share: 1}, {Share: 1}},
	})
	if count := testing.AllocsPerRun(10, func() { d.line = d.iterate(0).appendMessage(d.line[:0]) }); count > 0 {
		t.Errorf("an iteration allocates %v objects", count)
	}
}

func TestTheChecksumFollowsTheSeedAndTheGraphButNotTheSchedule(t *testing.T) {
	for seed := range uint64(4) {
		w := random.Workload(seed)
		w.RatePerSecond, w.Pools[0].Loads = 0, 50
		d := started(t, w)
		want := Checksums(d.job, 3)
		first := d.iterate(0).Checksum
		if got := []uint64{first, d.iterate(1).Checksum}; !slices.Equal(got, want[:2]) || got[0] == got[1] {
			t.Errorf("threads gave %x, and one after another %x", got, want)
		}
		if other := Checksums(&Job{Program: d.job.Program, Seed: 2}, 1); other[0] == want[0] {
			t.Error("another seed gave the same checksum")
		}
		slices.Reverse(d.threads[0].pools[0].table)
		if d.iterate(2).Checksum == want[2] {
			t.Error("a damaged pool gave the same checksum")
		}
	}
}

func TestEveryFieldOfAReportIsSent(t *testing.T) {
	sent := Report{Checksum: math.MaxUint64, Latency: [][2]int64{{1, 2}, {3, 4}}, CyclePauses: [][2]int64{{5, 6}}}
	sent.KindLatency = []histogram.Sparse{{{7, 8}}, {}}
	sent.Phases = []Progress{{1, 2, 3, 4, 5, 6}, {}}
	for i, fields := 0, reflect.ValueOf(&sent).Elem(); i < fields.NumField(); i++ {
		if fields.Field(i).CanInt() {
			fields.Field(i).SetInt(int64(i + 1))
		}
	}
	var message wire.Message[Ready, Report]
	if err := json.Unmarshal(sent.appendMessage(nil), &message); err != nil || !reflect.DeepEqual(*message.Iteration, sent) {
		t.Errorf("sent %+v, and got %+v (error: %v)", sent, message.Iteration, err)
	}
}

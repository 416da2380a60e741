package jvm

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/goruntime"
	"github.com/gcbench/gcbench/internal/measure/modelled"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

var operations = []string{"chase", "sum", "reread", "store_young", "store_old", "store_null", "store_primitive"}

func oneOf(t *rapid.T, values ...string) string { return rapid.SampledFrom(values).Draw(t, "word") }

func drawObjects(t *rapid.T) string {
	shape, refs := oneOf(t, "flat", "list", "tree", "tree", "cycle"), oneOf(t, "1", "2", "2", "3", "5", "8", "20")
	if shape == "flat" && rapid.Bool().Draw(t, "bytes") {
		refs = "0"
	}
	return fmt.Sprintf("count: %s, shape: %s, refs: %s, size: %s", oneOf(t, "1", "2", "7", "33", "100"), shape, refs,
		oneOf(t, "16", "64", "{24: 5, 48: 3, 208: 2}", "{32: 9, 1000: 1}"))
}

// drawWorkload gives one workload many parts, since each costs a JVM's start.
func drawWorkload(t *rapid.T) string {
	var w strings.Builder
	fmt.Fprintf(&w, "name: w\nrequests: 60\nthreads: %s\ncompute: 1500\nunpolled: {rounds: 10, every: 7}\nobjects:\n", oneOf(t, "1", "2", "3"))
	for range 12 {
		fmt.Fprintf(&w, "- {%s, temporary: %s}\n", drawObjects(t), oneOf(t, "0", "0.5", "0.9", "1"))
	}
	w.WriteString("pools:\n")
	for range 12 {
		fmt.Fprintf(&w, "- {size: %s, entry: {%s}, replace: %s, evict: %s, loads: %s, stores: %s}\n",
			oneOf(t, "30KiB", "200KiB"), drawObjects(t), oneOf(t, "0", "0.5", "2"), oneOf(t, "fifo", "random", "zipf", "never"),
			oneOf(t, "1", "2", "40"), oneOf(t, "{}", "{young: 3, old: 2, clear: 1, primitive: 2, swap: 2}"))
	}
	return w.String()
}

func drawLasting(t *rapid.T) string {
	return fmt.Sprintf("{%s, lifetime: %s}",
		strings.Replace(drawObjects(t), ",", oneOf(t, "", ".25", ".9")+",", 1),
		oneOf(t, "1KiB", "400KiB", "{0: 5, request: 1, 4 requests: 1, 300KiB: 2, 3MiB: 1}", "{0: 99, 40MiB: 1}"))
}

// drawMix gives one workload every key that says which requests come, and how long objects live.
func drawMix(t *rapid.T) string {
	var w strings.Builder
	fmt.Fprintf(&w, "name: w\nrequests: 150\nthreads: %s\nserial: %s\n%s\nkinds:\n",
		oneOf(t, "1", "2", "3", "7"), oneOf(t, "0.2", "1"), oneOf(t, "", "rate: 20000/s", "rate: 20000/s\narrivals: poisson"))
	for _, name := range []string{"a", "b", "c"} {
		fmt.Fprintf(&w, "- {name: %s, weight: %s, compute: 900, wait: %s, objects: [%s, %s, {count: 0.3, size: 9000, temporary: 0.5}]}\n",
			name, oneOf(t, "1", "9"), oneOf(t, "0", "20us"), drawLasting(t), drawLasting(t))
	}
	fmt.Fprintf(&w, "phases: [{name: p, share: 5, restart: %s}, {name: q, share: 2, weights: {a: 0}}, {name: r, share: 0.1, restart: %s}]\n",
		oneOf(t, "false", "false", "true"), oneOf(t, "false", "false", "true"))
	fmt.Fprintf(&w, "pools: {size: 200KiB, entry: {%s}, replace: 0.5, loads: 3, stores: {young: 1}}\n", drawObjects(t))
	return w.String()
}

func TestAnyMixHasOneChecksumOnGoTheJVMAndEveryModel(t *testing.T) {
	for seed, name := range []string{"serial", "parallel", "g1", "zgc", "shenandoah", "epsilon"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			workload := rapid.Custom(drawMix).Example(seed)
			t.Log(workload)
			fork := forkOf(t, workload, 128)
			want := sameChecksums(t, fork, prepared(t, name, ""))
			hasItsParts(t, name, want)
			hasItsParts(t, "go", run(t, preparedKind(t, goruntime.Kind), fork))
			for _, kind := range modelled.Kinds() {
				o := run(t, preparedKind(t, kind), fork)
				if got := o.Iterations[1].Checksum; got != want.Iterations[1].Checksum {
					t.Errorf("%s: checksum %s, and the JVM's is %s", kind.Name, got, want.Iterations[1].Checksum)
				}
				hasItsParts(t, kind.Name, o)
			}
		})
	}
}

func hasItsParts(t *testing.T, name string, o *record.Outcome) {
	t.Helper()
	var requests int64
	for _, kind := range o.Kinds {
		requests += kind.Latency.Count()
	}
	if len(o.Kinds) != 3 || requests != o.Latency.Count() {
		t.Errorf("%s: %d kinds have %d of %d requests", name, len(o.Kinds), requests, o.Latency.Count())
	}
	it := o.Iterations[1]
	for _, m := range []record.Metric{record.Wall, record.ProcessCPU, record.GCCPU, record.AllocBytes} {
		var sum float64
		for _, phase := range it.Phases {
			sum += phase.Values.Get(m)
		}
		if whole := it.Values.Get(m); len(it.Phases) != 3 || !(math.Abs(sum-whole) <= 0.01*whole) {
			t.Errorf("%s: %d phases have %v of the iteration's %v in %s", name, len(it.Phases), sum, whole, m)
		}
	}
}

func preparedKind(t *testing.T, kind target.Kind) target.Collector {
	c := kind.Configure(&yamldoc.Decoder{}, nil)
	must(c.Prepare(t.Context(), nil))
	return c
}

// sameChecksums holds a collector to Go's checksums, and returns its outcome.
func sameChecksums(t *testing.T, fork target.Fork, c *collector) *record.Outcome {
	t.Helper()
	want, got := run(t, preparedKind(t, goruntime.Kind), fork), run(t, c, fork)
	for i, it := range want.Iterations {
		if it.Checksum == "" || got.Iterations[i].Checksum != it.Checksum {
			t.Errorf("iteration %d: checksum %s, and Go's is %s", i, got.Iterations[i].Checksum, it.Checksum)
		}
	}
	return got
}

func TestAnyWorkloadHasGosChecksum(t *testing.T) {
	for seed, name := range []string{"serial", "parallel", "g1", "zgc", "shenandoah", "epsilon"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			workload := rapid.Custom(drawWorkload).Example(seed)
			t.Log(workload)
			sameChecksums(t, forkOf(t, workload, 128), prepared(t, name, ""))
		})
	}
}

func loopFork(t *testing.T, operation string) target.Fork {
	// The count is no multiple of the slots, so a request must go on from where the last stopped.
	return forkOf(t, fmt.Sprintf("{name: w, requests: 40, threads: 2, collect_every: 1ms, loop: {operation: %s, count: 7001, slots: 5003}}", operation), 32)
}

func TestLoopsAgreeOnGoAndTheModel(t *testing.T) {
	for _, operation := range operations {
		t.Run(operation, func(t *testing.T) {
			t.Parallel()
			fork := loopFork(t, operation)
			fork.Program.Kinds[0].ComputeRounds = 1_000_000 // long enough for forced cycles
			want := run(t, preparedKind(t, goruntime.Kind), fork)
			for _, kind := range modelled.Kinds() {
				o := run(t, preparedKind(t, kind), fork)
				if got := o.Iterations[1].Checksum; got != want.Iterations[1].Checksum {
					t.Errorf("%s: checksum %s, and Go's is %s", kind.Name, got, want.Iterations[1].Checksum)
				}
				if traces := kind.Name != "model/none" && kind.Name != "model/manual"; traces && o.Sum(record.GCCycles) < 2 {
					t.Errorf("%s: %v cycles were forced", kind.Name, o.Sum(record.GCCycles))
				}
			}
		})
	}
}

func TestLoopsAgreeOnTheJVM(t *testing.T) {
	c := prepared(t, "serial", "")
	for _, operation := range operations {
		t.Run(operation, func(t *testing.T) {
			t.Parallel()
			v := sameChecksums(t, loopFork(t, operation), c).Iterations[1].Values
			if v.Get(record.Operations) != 40*7001 || v.Get(record.CPUPerOperation) != v.Get(record.MutatorCPU)/(40*7001) {
				t.Errorf("%v operations of %v s in %v s", v.Get(record.Operations), v.Get(record.CPUPerOperation), v.Get(record.MutatorCPU))
			}
		})
	}
}

func TestEveryLayoutHasItsPredictedSize(t *testing.T) {
	var sizes []string
	for _, bytes := range append([]int{1000}, program.NodeBytes...) {
		sizes = append(sizes, fmt.Sprint(bytes, ": 1"))
	}
	// A count of one whole tape draws each size exactly by its share.
	workload := "name: w\nrequests: 4\nthreads: 1\nobjects:\n"
	for _, refs := range []int{0, 1, 2, 4, 7, 9} {
		workload += fmt.Sprintf("- {count: 16384, refs: %d, size: {%s}, temporary: 1}\n", refs, strings.Join(sizes, ", "))
	}
	for _, options := range []string{"", "flags: -XX:-UseCompressedOops"} {
		c, fork := prepared(t, "serial", options), forkOf(t, workload, 32)
		if options != "" && c.jdk.release < 15 {
			continue // there, wide references widen the header too
		}
		got := run(t, c, fork).Iterations[1].Values.Get(record.AllocBytes)
		if want := 4 * fork.Program.Footprint(c.Format(0)).Allocated.Bytes; math.Abs(got/want-1) > 1e-4 {
			t.Errorf("with %q the JVM allocated %.0f bytes, and the layouts come to %.0f", options, got, want)
		}
	}
}

func TestCompiledCodeKeepsEveryTemporary(t *testing.T) {
	const workload = "{name: w, requests: 3000, threads: 1, objects: [{count: 1000, size: 32, refs: 2, temporary: 1}, {count: 1000, size: 24, temporary: 1}]}"
	// -Xbatch waits for the compiler, so the second iteration runs its best code.
	o := run(t, prepared(t, "serial", "flags: -Xbatch"), forkOf(t, workload, 32))
	if got, want := o.Iterations[1].Values.Get(record.AllocBytes), 3000.*1000*(32+24); math.Abs(got/want-1) > 1e-3 {
		t.Errorf("allocated %.0f bytes, want %.0f", got, want)
	}
	o = run(t, prepared(t, "serial", "flags: -XX:ObjectAlignmentInBytes=64"), forkOf(t, strings.Replace(workload, "3000", "50", 1), 32))
	if warning(o, "allocation") == "" {
		t.Errorf("objects of another size gave no warning: %v", o.Warnings)
	}
}

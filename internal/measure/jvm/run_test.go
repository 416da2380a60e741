package jvm

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/record"
)

// churn allocates 200 MB in an iteration, over 4 MiB of live objects.
const churn = `{name: w, requests: 200, threads: 2, objects: {count: 10, size: 100kB, temporary: 1},
  pools: {size: 4MiB, entry: {count: 100, size: 64, shape: tree}, replace: 1}}`

func TestSerialRecord(t *testing.T) {
	t.Parallel()
	fork := forkOf(t, churn, 25) // which is rounded down
	fork.Dir, fork.Stem = filepath.Join(t.TempDir(), "a run: 100%p"), "fork"
	o := run(t, prepared(t, "serial", ""), fork)
	v := o.Iterations[1].Values
	pauses := v.Get(record.Pauses)
	if pauses < 10 || v.Get(record.GCCycles) < pauses || v.Get(record.Safepoints) < pauses || v.Get(record.Stalls) != 0 {
		t.Errorf("%v pauses, %v cycles, %v safepoints, %v stalls", pauses, v.Get(record.GCCycles), v.Get(record.Safepoints), v.Get(record.Stalls))
	}
	for _, order := range [][]record.Metric{
		{record.PauseMax, record.PauseTotal, record.SafepointTotal, record.Wall},
		{record.TimeToSafepointMax, record.TimeToSafepoint, record.SafepointTotal},
		{record.PeakHeap, record.MemoryLimit},
		{record.PausesPerRequest, record.PausesPerRequestMax, record.Pauses},
	} {
		for i, m := range order[1:] {
			if less := v.Get(order[i]); !(0 < less && less <= v.Get(m)) {
				t.Errorf("%s is %v, and %s is %v", order[i], less, m, v.Get(m))
			}
		}
	}
	if v.Get(record.MemoryLimit) != 24*units.MiB || o.Latency.Count() != 400 {
		t.Errorf("a heap of %v, and %d requests", v.Get(record.MemoryLimit), o.Latency.Count())
	}
	if host.CanPin {
		gc, parts := v.Get(record.GCCPU), v.Get(record.GCCPU)+v.Get(record.JITCPU)+v.Get(record.MutatorCPU)
		if !(gc > 0 && v.Get(record.GCConcurrentCPU) == 0 && parts <= v.Get(record.ProcessCPU) && parts > 0.7*v.Get(record.ProcessCPU)) {
			t.Errorf("GC %v s, all the parts %v s, the process %v s", gc, parts, v.Get(record.ProcessCPU))
		}
	}

	logged := 0.0
	must(gclog.Read(t.Context(), []gclog.Input{{Name: filepath.Join(fork.Dir, o.Files[0])}}, func(e *gclog.Event) {
		if e.Kind == gclog.Pause {
			logged++
		}
	}))
	// Set-up has one or two of its own.
	if extra := logged - o.Sum(record.Pauses); extra < 1 || extra > 3 {
		t.Errorf("the kept log has %v pauses, and the iterations %v", logged, o.Sum(record.Pauses))
	}
}

func TestZGCStallsInATightHeap(t *testing.T) {
	t.Parallel()
	c, heapMiB := prepared(t, "zgc", ""), int64(32)
	if c.jdk.release < 14 {
		heapMiB = 64 // it holds 32 MiB in reserve
	}
	o := run(t, c, forkOf(t, churn, heapMiB))
	if o.Sum(record.Stalls) == 0 || o.Sum(record.StallTotal) == 0 || o.Sum(record.Pauses) < 2*o.Sum(record.GCCycles) || o.Sum(record.GCCycles) == 0 {
		t.Errorf("%v stalls, %v pauses, %v cycles", o.Sum(record.Stalls), o.Sum(record.Pauses), o.Sum(record.GCCycles))
	}
	if text := warning(o, "unclassified_threads") + warning(o, "unread_log"); text != "" {
		t.Error(text)
	}
}

func TestZGCsHeapIsResidentOnce(t *testing.T) {
	t.Parallel()
	const heapMiB = 128
	fork := forkOf(t, churn, heapMiB)
	fork.Program.Requests *= 4 // for the whole heap to be used in two colours
	v := run(t, prepared(t, "zgc", ""), fork).Iterations[1].Values
	// The JVM's own memory is less than another such heap.
	if got := v.Get(record.PeakRSS) / units.MiB; host.CanPin && !(got > heapMiB/2 && got < 2*heapMiB) {
		t.Errorf("%v MiB were resident, with a heap of %d", got, heapMiB)
	}
}

func TestForcedCyclesOfG1AreConcurrent(t *testing.T) {
	t.Parallel()
	o := run(t, prepared(t, "g1", ""), forkOf(t, "{name: w, requests: 20, rate: 100/s, collect_every: 1ms, loop: {operation: reread, count: 1}}", 32))
	// A young collection starts each marking. Full pauses would come alone.
	if cycles, old := o.Sum(record.GCCycles), o.Sum(record.GCFullCycles); old < 1 || cycles < 1.5*old {
		t.Errorf("%v cycles, of which %v traced the old generation", cycles, old)
	}
	if wall := o.Iterations[0].Values.Get(record.Wall); wall < 0.19 {
		t.Errorf("20 requests at 100/s took %v s", wall)
	}
}

func TestFailuresAreResults(t *testing.T) {
	for _, c := range []struct {
		name, collector, workload string
		heapMiB                   int64
		want                      record.Status
		iterations                int
	}{
		{"too much live", "g1", "{name: w, requests: 1, pools: {size: 64MiB, entry: {size: 1kB}}}", 16, record.OOM, 1},
		{"too small to start in", "g1", churn, 1, record.OOM, 1},
		{"never freed", "epsilon", churn, 300, record.OOM, 2},
		{"too slow", "serial", "{name: w, requests: 1000, compute: 1000000000, objects: {size: 16}}", 16, record.Timeout, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			fork := forkOf(t, c.workload, c.heapMiB)
			if c.want == record.Timeout {
				fork.Timeout = 500 * time.Millisecond
			}
			o := outcomeOf(t, prepared(t, c.collector, ""), fork)
			if o.Status != c.want || len(o.Iterations) != c.iterations || o.Iterations[c.iterations-1].Values.Has(record.Wall) {
				t.Errorf("%s after %d iterations: %s", o.Status, len(o.Iterations), o.Reason)
			}
		})
	}
}

func TestCrashKeepsTheJVMsAccount(t *testing.T) {
	t.Parallel()
	fork := forkOf(t, churn, 16)
	fork.Dir, fork.Stem = t.TempDir(), "fork"
	o := outcomeOf(t, prepared(t, "epsilon", "flags: -XX:+CrashOnOutOfMemoryError -XX:-CreateCoredumpOnCrash"), fork)
	if !strings.Contains(o.Reason, "A fatal error") || len(o.Files) != 2 || must(os.Stat(filepath.Join(fork.Dir, o.Files[1]))).Size() == 0 {
		t.Errorf("it left %v: %s", o.Files, o.Reason)
	}
}

// The stand-in gives this JDK's MemoryMXBean the method that JDK 26 added.
func TestTotalGCCPUTimeIsPreferred(t *testing.T) {
	t.Parallel()
	j, classes := needJDK(t), t.TempDir()
	source := must(filepath.Abs("testdata/standin"))
	if _, _, err := runTool(t.Context(), j.tool("javac"), "--patch-module", "java.management="+source, "-d", classes,
		filepath.Join(source, "MemoryMXBean.java")); err != nil {
		t.Fatal(err)
	}
	patch := "flags: ['--patch-module java.management=" + classes + "', -Dstep="
	fork := forkOf(t, "{name: w, requests: 1, objects: {size: 16}}", 16)
	o := run(t, prepared(t, "serial", patch+"1234567]"), fork)
	if got := o.Iterations[1].Values.Get(record.GCCPU); o.GCCPUSource != record.FromJVMTotal || got != 0.001234567 {
		t.Errorf("GC CPU is %v s, from %s", got, o.GCCPUSource)
	}
	if o := run(t, prepared(t, "serial", patch+"0]"), fork); o.GCCPUSource == record.FromJVMTotal {
		t.Error("a method that answers −1 was taken as the source")
	}
}

func TestShellsOptionsStayOut(t *testing.T) {
	t.Setenv("JAVA_TOOL_OPTIONS", "-XX:NoSuchFlag")
	t.Setenv("JDK_JAVA_OPTIONS", "-XX:NoSuchFlag")
	temporary := filepath.Join(t.TempDir(), "odd: näme")
	writeFile(t, filepath.Join(temporary, "mine"), "")
	t.Setenv("TMPDIR", temporary)
	run(t, prepared(t, "serial", ""), forkOf(t, "{name: w, requests: 1, objects: {size: 16}}", 16))
	for _, left := range must(os.ReadDir(temporary)) {
		if strings.HasPrefix(left.Name(), "gcbench") {
			t.Errorf("the fork left %s", left.Name())
		}
	}
}

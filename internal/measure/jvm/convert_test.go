package jvm

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/record"
)

const ms = 1_000_000

func wantValues(t *testing.T, v record.Values, want map[record.Metric]float64) {
	t.Helper()
	for m, value := range want {
		if got := v.Get(m); math.IsNaN(got) != math.IsNaN(value) || math.Abs(got-value) > 1e-9 {
			t.Errorf("%s is %v, want %v", m, got, value)
		}
	}
}

func TestCPUGoesByThread(t *testing.T) {
	unknown := math.NaN()
	threads := []threadCPU{
		{"VM Thread", 1 * ms}, {"GC Thread#0", 2 * ms}, {"G1 Conc#0", 4 * ms}, {"ZWorkerYoung#0", 8 * ms},
		{"C2 CompilerThre", 16 * ms}, {"mutator-0", 32 * ms}, {"Mystery", 64 * ms},
	}
	for _, c := range []struct {
		name, collector string
		release         int
		report          progress
		want            map[record.Metric]float64
	}{
		{"split", "g1", 17, progress{GCCPUNs: -1, ProcessCPUNs: 130 * ms, Threads: threads}, map[record.Metric]float64{
			record.GCCPU: 0.015, record.GCPauseCPU: 0.003, record.GCConcurrentCPU: 0.012, record.JITCPU: 0.016,
			record.ProcessCPU: 0.127, record.GCCPURuntime: unknown,
		}},
		{"workers in both", "shenandoah", 25, progress{GCCPUNs: -1, Threads: threads}, map[record.Metric]float64{record.GCCPU: 0.015, record.GCPauseCPU: unknown}},
		{"early ZGC", "zgc", 11, progress{GCCPUNs: -1, Threads: threads}, map[record.Metric]float64{record.GCConcurrentCPU: unknown}},
		{"no collector", "epsilon", 17, progress{GCCPUNs: -1, Threads: threads[:1]}, map[record.Metric]float64{record.GCCPU: 0}},
		{"a thread ended", "g1", 17, progress{ProcessCPUNs: 500 * ms, Threads: threads}, map[record.Metric]float64{record.ProcessCPU: 0.5}},
		{"no /proc", "g1", 25, progress{GCCPUNs: -1, ProcessCPUNs: 10 * ms}, map[record.Metric]float64{
			record.ProcessCPU: 0.01, record.GCCPU: unknown, record.JITCPU: unknown, record.GCPauseCPU: unknown,
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			collector := must(configured(c.collector, ""))
			collector.jdk = &jdk{release: c.release}
			var v record.Values
			collector.convertProgress(c.report, sourceOf([]report{{progress: c.report}}), 2, &v)
			wantValues(t, v, c.want)
		})
	}

	o := &record.Outcome{GCCPUSource: record.FromJVMThreads, Iterations: make([]record.Iteration, 1)}
	o.Iterations[0].Values.Set(record.ProcessCPU, 0.128)
	warnOfThreads(o, []report{{progress: progress{Threads: threads}}})
	if got := warning(o, "unclassified_threads"); !strings.Contains(got, "50%") || !strings.Contains(got, "(Mystery)") {
		t.Errorf("the warning is %q", got)
	}
}

func TestEventsGoToTheirIterations(t *testing.T) {
	const originNs = 5_000_000 * ms
	var text strings.Builder
	line := func(uptimeMs int64, tags, message string) {
		fmt.Fprintf(&text, "[%dns][%dns][info][%s] %s\n", originNs+uptimeMs*ms, uptimeMs*ms, tags, message)
	}
	stop := func(uptimeMs, reachingMs, totalMs int64) {
		line(uptimeMs, "safepoint", fmt.Sprintf(`Safepoint "Any", Time since last: 1 ns, Reaching safepoint: %d ns, At safepoint: 1 ns, Total: %d ns`, reachingMs*ms, totalMs*ms))
	}
	line(1, "gc", "Using G1")
	line(90, "gc", "GC(0) Pause Full (System.gc()) 9M->5M(32M) 8.000ms")
	line(120, "gc", "GC(1) Pause Young (Concurrent Start) (G1 Evacuation Pause) 20M->8M(32M) 4.000ms")
	stop(120, 1, 5)
	line(150, "gc", "GC(2) Pause Remark 9M->9M(32M) 2.000ms")
	stop(150, 3, 5)
	stop(170, 2, 10)
	line(220, "gc", "GC(2) Concurrent Mark Cycle 100.000ms")
	line(260, "gc", "GC(3) Pause Full (G1 Compaction Pause) 30M->6M(32M) 20.000ms")
	line(400, "gc", "GC(4) Pause Young (Normal) (G1 Evacuation Pause) 31M->8M(32M) 4.000ms")
	line(401, "gc", "GC(5) Pause Young (Normal) (G1 Evacuation Pause) 31M->")

	reports := []report{
		{StartNs: originNs + 100*ms, progress: progress{WallNs: 100 * ms}, RequestsLogged: 2},
		{StartNs: originNs + 201*ms, progress: progress{WallNs: 100 * ms}, RequestsLogged: 1},
	}
	var times []byte
	for _, atMs := range []uint64{100, 160, 160, 200, 201, 300} {
		times = binary.LittleEndian.AppendUint64(times, originNs+atMs*ms)
	}
	dir := t.TempDir()
	log := must(readLog(t.Context(), writeFile(t, filepath.Join(dir, logFile), text.String()), reports))
	if err := log.matchRequests(writeFile(t, filepath.Join(dir, requestsFile), string(times)), reports); err != nil {
		t.Fatal(err)
	}
	for i, want := range []map[record.Metric]float64{{
		record.GCCycles: 1, record.Pauses: 2, record.PauseTotal: 0.006, record.PauseMax: 0.004,
		record.Safepoints: 3, record.SafepointTotal: 0.02, record.TimeToSafepoint: 0.006, record.TimeToSafepointMax: 0.003,
		record.PausesPerRequest: 1, record.PausesPerRequestMax: 2, record.PeakHeap: 20 << 20, record.LiveBytes: math.NaN(), record.MMU100ms: 0.8,
	}, {
		record.GCCycles: 2, record.GCFullCycles: 1, record.Pauses: 1, record.PausesPerRequest: 1, record.LiveBytes: 6 << 20, record.PeakHeap: 30 << 20,
	}} {
		var it record.Iteration
		it.Values.Set(record.Wall, 0.1)
		it.Index = i
		log.convert(reports[i], algorithm{}, &it)
		wantValues(t, it.Values, want)
	}
	var o record.Outcome
	log.WarnIfUnread(&o)
	if !strings.Contains(warning(&o, "unread_log"), "line 11") {
		t.Errorf("a line that is cut off gives %v", o.Warnings)
	}
}

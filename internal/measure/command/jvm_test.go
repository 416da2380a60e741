package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/measure/keeper"
	"github.com/gcbench/gcbench/internal/measure/proctree"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// recordedJVM is a JVM that ran for a second of CPU in a heap of 100 MiB, and left that log.
func recordedJVM(t *testing.T, log string, last proctree.Reading) (Result, *record.Values) {
	t.Helper()
	a := &attempt{
		Program: &Program{Spec: Spec{Args: []string{"java"}, Runtime: JVM}}, settings: target.Settings{HeapBytes: 100 << 20},
		scratch: t.TempDir(), out: &output{}, last: last,
		process: &keeper.Process{Exit: keeper.Exit{EndNs: 100e9, UserNs: 1e9, PeakRSSBytes: 974 << 20}},
	}
	a.Status = record.OK
	if err := os.WriteFile(filepath.Join(a.scratch, "jvm-1.log"), []byte(log), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := a.conclude(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	return a.Result, &a.Iterations[0].Values
}

const (
	parallel8 = "0.059: [GC (Allocation Failure) [PSYoungGen: 10240K->1504K(11776K)] 10240K->2592K(39424K), 0.0023758 secs]\n"
	young8    = "1.000: [GC pause (G1 Evacuation Pause) (young) 20M->9M(128M), 0.004 secs]\n"
)

func TestTheGCThreadsOfOldJDKsCount(t *testing.T) {
	for worker, split := range map[string]bool{"ParGC Thread#0": true, "GC task thread#": true, "Concurrent Mark": true, "Gang worker#0 (": false} {
		_, v := recordedJVM(t, parallel8, proctree.Reading{ByThreadNs: map[string]int64{"VM Thread": 1e7, worker: 81e7, "java": 18e7}})
		if v.Get(record.GCShare) != 0.82 || v.Has(record.GCPauseCPU) != split {
			t.Errorf("%s: a share of %v, with %v s in pauses", worker, v.Get(record.GCShare), v.Get(record.GCPauseCPU))
		}
	}
	r, v := recordedJVM(t, parallel8, proctree.Reading{ByThreadNs: map[string]int64{"VM Thread": 1e7, "java": 99e7}})
	if v.Has(record.GCShare) || !warned(r, "no_gc_cpu") {
		t.Errorf("workers without names gave a share of %v, and %v", v.Get(record.GCShare), r.Warnings)
	}
}

func TestCollectionsWithoutNumbersCount(t *testing.T) {
	for name, c := range map[string]struct {
		log  string
		want float64
	}{
		"Parallel": {parallel8 + "0.077: [Full GC (System.gc()) 11520K->9161K(34304K), 0.0059463 secs]\n", 2},
		"three pauses of G1 and a concurrent cycle": {young8 + `1.010: [GC concurrent-string-deduplication, 216.0B->184.0B(32.0B), avg 33.3%, 0.0001667 secs]
1.100: [GC pause (G1 Evacuation Pause) (young) (initial-mark) 20M->9M(128M), 0.004 secs]
1.200: [GC concurrent-mark-end, 0.05 secs]
1.300: [GC remark, 0.001 secs]
1.400: [GC cleanup 20M->9M(128M), 0.001 secs]
1.500: [GC pause (G1 Evacuation Pause) (mixed) 20M->9M(128M), 0.004 secs]
`, 4},
		"a young pause within a cycle of CMS": {`1.000: [GC (CMS Initial Mark) 20000K(39616K), 0.001 secs]
1.100: [CMS-concurrent-mark: 0.044/0.047 secs]
1.200: [GC (Allocation Failure) 13697K->5196K(39616K), 0.004 secs]
1.300: [GC (CMS Final Remark) 20000K(39616K), 0.001 secs]
1.400: [CMS-concurrent-sweep: 0.044/0.047 secs]
`, 2},
	} {
		if _, v := recordedJVM(t, c.log, proctree.Reading{}); v.Get(record.GCCycles) != c.want {
			t.Errorf("%s: %v cycles, want %v", name, v.Get(record.GCCycles), c.want)
		}
	}
}

func TestAJavaCommandsRealHeapIsRecorded(t *testing.T) {
	const stamp = "[5000ns][1000ns][info]"
	for log, wantMiB := range map[string]float64{
		stamp + "[gc,init] Heap Max Capacity: 128M\n":                                                  128,
		stamp + "[gc,init] Max Capacity: 100M\n" + stamp + "[gc,init] Soft Max Capacity: 50M\n":        100,
		stamp + "[gc,heap,coops] Heap address: 0x00000000f8000000, size: 128 MB, Compressed Oops mode": 128,
		"CommandLine flags: -XX:MaxHeapSize=104857600 -XX:+UseG1GC\n" + young8:                         128,
		"CommandLine flags: -XX:MaxHeapSize=104857600 -XX:+UseParallelGC\n" + parallel8:                100,
		parallel8: 0,
	} {
		r, v := recordedJVM(t, log, proctree.Reading{})
		if v.Has(record.HeapGoal) != (wantMiB > 0) || wantMiB > 0 && v.Get(record.HeapGoal) != wantMiB*(1<<20) || warned(r, "heap_rounded") != (wantMiB == 128) {
			t.Errorf("%q: a heap of %v, and %v", log, v.Get(record.HeapGoal), r.Warnings)
		}
	}
}

func TestTheKernelsPeakIsLeftOutWherePagesHaveSeveralAddresses(t *testing.T) {
	for aliased, wantMiB := range map[bool]float64{true: 548, false: 974} {
		if _, v := recordedJVM(t, parallel8, proctree.Reading{PeakRSSBytes: 548 << 20, Aliased: aliased}); v.Get(record.PeakRSS) != wantMiB*(1<<20) {
			t.Errorf("aliased %v: a peak of %v", aliased, v.Get(record.PeakRSS))
		}
	}
}

func TestAJDKWithoutAReleaseFileIsAskedItsVersion(t *testing.T) {
	needLinux(t)
	home := t.TempDir()
	const library = "jre/lib/amd64/server/libjvm.so"
	const java = "#!/bin/sh\necho 'openjdk version \"1.8.0_472\"' >&2\n"
	for name, text := range map[string]string{"bin/java": java, "jre/bin/java": java, library: ""} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	p := identify(t, Spec{Args: []string{filepath.Join(home, "bin/java")}})
	if options := p.jvmOptions(target.Settings{}, 1, "."); p.Version != "JDK 1.8.0_472" || !strings.Contains(options, "-Xloggc:") {
		t.Errorf("%q is given %s", p.Version, options)
	}
	if got := jdkOfLibrary(t.Context(), filepath.Join(home, library)); got != p.Version {
		t.Errorf("its library is of %q", got)
	}
}

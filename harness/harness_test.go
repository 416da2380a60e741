package harness

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/marks"
)

func codes(r Result) string {
	var all []string
	for _, w := range r.Warnings {
		all = append(all, w.Code)
	}
	return strings.Join(all, " ")
}

// steady is a second on one CPU, of which GC took 30%.
var steady = stretch{wallNs: 1e9, processCPUNs: 1e9, cycles: 50, procs: 2, allocatedBytes: 1e9, window: gocpu.Window{AssistNs: 3e8, OtherNs: 7e8}}

func TestScenarios(t *testing.T) {
	for name, c := range map[string]struct {
		change       func(*stretch)
		value, truth float64
		codes        string
	}{
		"steady":              {func(*stretch) {}, 0.3, 0.3, ""},
		"a busy host":         {func(s *stretch) { s.wallNs, s.window.AssistNs, s.window.OtherNs = 2e9, 6e8, 14e8 }, 0.3, 0.3, "off_cpu"},
		"blocking calls":      {func(s *stretch) { s.wallNs, s.window.OtherNs = 2e9, 17e8 }, 0.15, 0.3, "off_cpu"},
		"computing before":    {func(s *stretch) { s.headNs, s.window.OtherNs = 9e9, 97e8 }, 0.3, 0.3, "uneven_cycles"},
		"sleeping before":     {func(s *stretch) { s.headNs = 9e9 }, 0.3, 0.3, "uneven_cycles"},
		"computing after":     {func(s *stretch) { s.tailNs, s.wallNs, s.processCPUNs = 9e9, 1e10, 1e10 }, 0.03, 0.03, "uneven_cycles"},
		"sleeping after":      {func(s *stretch) { s.tailNs, s.wallNs = 9e9, 1e10 }, 0.3, 0.3, "uneven_cycles"},
		"a cycle under way":   {func(s *stretch) { s.cycles = 2 }, 0.3, 0.44, "few_cycles"},
		"pauses on idle CPUs": {func(s *stretch) { s.procs, s.window.AssistNs, s.window.PauseNs = 64, 1e8, 2e8 }, 0.3, 0.11, "pause_cpu"},
		"a busy host, and computing after": {func(s *stretch) {
			s.tailNs, s.wallNs, s.processCPUNs, s.window.AssistNs, s.window.OtherNs = 2e9, 4e9, 2e9, 6e8, 14e8
		}, 0.3, 0.15, "uneven_cycles"},
	} {
		s := steady
		c.change(&s)
		r := s.result()
		if share := r.GCShare; math.Abs(share.Value-c.value) > 1e-9 || c.truth < share.Low || share.High < c.truth || codes(r) != c.codes {
			t.Errorf("%s: %v\nwant %v, a range that holds %v, and warnings %q", name, r, c.value, c.truth, c.codes)
		}
	}
	const want = "wall 1s, process CPU 1s (1.00 cores), GC CPU about 300ms (0.30 cores), GC share 30.0% (27% to 33%), GC cycles 50"
	if got := steady.result().String(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAnyCountersGiveAShareInItsRangeOrUnknown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ns := func() int64 { return rapid.Int64Range(0, 1e13).Draw(t, "ns") }
		r := stretch{
			wallNs: ns(), processCPUNs: ns(), headNs: ns(), tailNs: ns(),
			cycles: rapid.Int64Range(0, 9).Draw(t, "cycles"), procs: rapid.Int64Range(1, 256).Draw(t, "procs"),
			window: gocpu.Window{AssistNs: float64(ns()), PauseNs: float64(ns()), OtherNs: float64(ns())},
		}.result()
		s := r.GCShare
		if s.Known() && !(0 <= s.Low && s.Low <= s.Value && s.Value <= s.High && s.High <= 1) || !s.Known() && codes(r) == "" {
			t.Fatalf("%+v: %v", s, r)
		}
		var back Result
		data, err := json.Marshal(r)
		if err != nil || json.Unmarshal(data, &back) != nil || back.String() != r.String() {
			t.Fatalf("%v came back from %s (%v) as %v", r, data, err, back)
		}
	})
}

func TestWithNoCycleTheCostIsUnknown(t *testing.T) {
	runtime.GC()
	r := Start().Stop()
	if r.GCShare.Known() || r.GCCPUSeconds.Known() || r.GCCores.Known() || r.LiveBytes != nil || codes(r) != "no_cycles" || !strings.Contains(r.String(), "GC CPU unknown") {
		t.Error(r)
	}
}

var sink []*int

func TestAllocationLiveHeapAndPausesAreTheRuntimes(t *testing.T) {
	const size, count, slack = 4 << 20, 3, 1 << 20
	var before, after runtime.MemStats
	var kept []byte
	runtime.GC()
	runtime.ReadMemStats(&before)
	meter := Start()
	for range count {
		kept = make([]byte, size)
		runtime.GC()
	}
	r := meter.Stop()
	runtime.ReadMemStats(&after)
	runtime.KeepAlive(kept)
	if r.AllocatedBytes < count*size || r.AllocatedBytes > count*size+slack {
		t.Errorf("%d bytes were allocated, want about %d", r.AllocatedBytes, count*size)
	}
	if r.LiveBytes == nil {
		t.Fatal("the live heap is unknown")
	}
	if grown := *r.LiveBytes - int64(before.HeapAlloc); grown < size-slack || grown > size+slack {
		t.Errorf("the live heap grew by %d bytes, want about %d", grown, size)
	}
	if want := time.Duration(after.PauseTotalNs - before.PauseTotalNs); r.PauseTotal != want {
		t.Errorf("the pauses took %v, want %v", r.PauseTotal, want)
	}
	if allocations := testing.AllocsPerRun(10, func() { read() }); allocations > 0 {
		t.Errorf("a reading allocates %v times", allocations)
	}
}

func TestIterationsAreMarked(t *testing.T) {
	path := filepath.Join(t.TempDir(), "marks")
	t.Setenv(marks.Variable, path)
	runtime.GC()
	r := Iteration(func() {
		for range 6 {
			sink = make([]*int, 1<<16)
			runtime.GC()
		}
	})
	Iteration(func() {})
	all, err := marks.Read(path)
	if err != nil || len(all) != 2 {
		t.Fatal(all, err)
	}
	m := all[0]
	// On a busy host the threads wait for their CPUs, and the mark then withholds GC CPU.
	withheld := m.GCCPUNs == marks.Unknown && m.RuntimeCPUNs > m.ProcessCPUNs
	if m.PID != os.Getpid() || m.EndNs-m.StartNs != int64(r.Wall) || m.Cycles < 6 || m.AllocBytes < 6<<18 || m.LiveBytes < 1<<18 ||
		runtime.GOOS == "linux" && (m.GCCPUNs <= 0 && !withheld || m.GCCPUNs > m.ProcessCPUNs || m.PauseNs <= 0) {
		t.Errorf("%+v is not the mark of %v", m, r)
	}
	if all[1].GCCPUNs != marks.Unknown || all[1].StartNs < m.EndNs {
		t.Errorf("an empty iteration left %+v", all[1])
	}
	t.Setenv(marks.Variable, filepath.Join(path, "under a file"))
	if r := Iteration(func() {}); !strings.Contains(codes(r), "unmarked") {
		t.Error(r)
	}
}

func TestBenchmarksInBothStyles(t *testing.T) {
	before := benchtime()
	t.Cleanup(func() { _ = flag.Set("test.benchtime", before) })
	run := func(benchtime string, f func(*testing.B)) testing.BenchmarkResult {
		if err := flag.Set("test.benchtime", benchtime); err != nil {
			t.Fatal(err)
		}
		return testing.Benchmark(func(b *testing.B) {
			Benchmark(b)
			f(b)
		})
	}
	for style, f := range map[string]func(*testing.B){
		"b.Loop": func(b *testing.B) {
			for b.Loop() {
				runtime.GC()
			}
		},
		"b.N": func(b *testing.B) {
			for range b.N {
				runtime.GC()
			}
		},
	} {
		r := run("100x", f)
		perOp, percent := r.Extra["gc-cpu-ns/op"], r.Extra["gc-cpu-%"]
		if perOp <= 0 || perOp > 2*float64(r.NsPerOp())*float64(runtime.NumCPU()) || percent <= 1 || percent > 100 {
			t.Errorf("%s: %v", style, r)
		}
	}
	r := run("100000x", func(*testing.B) {})
	if perOp, reported := r.Extra["gc-cpu-ns/op"]; !reported || perOp != 0 {
		t.Errorf("with no garbage: %v", r)
	}
	if r := run("1x", func(*testing.B) { sink = make([]*int, 100) }); len(r.Extra) > 0 {
		t.Errorf("with garbage but no cycle: %v", r)
	}
}

type fakeB struct {
	B
	N       int
	elapsed time.Duration
	log     []string
}

func (*fakeB) Helper()                            {}
func (b *fakeB) Elapsed() time.Duration           { return b.elapsed }
func (b *fakeB) ReportMetric(n float64, u string) { b.Logf("%.0f %s", n, u) }
func (b *fakeB) Logf(format string, args ...any) {
	b.log = append(b.log, fmt.Sprintf(format, args...))
}

func TestABenchmarkWarnsOfItsLastRunOnly(t *testing.T) {
	s := steady
	s.cycles, s.wallNs = 2, 1e12
	b := &fakeB{N: 1e9, elapsed: time.Second}
	s.processCPUNs, s.window = 1e12, gocpu.Window{AssistNs: 3e11, OtherNs: 7e11}
	report(b, s)
	for _, want := range []string{"300 gc-cpu-ns/op", "30 gc-cpu-%", "[untimed]", "[few_cycles]", "may be from 12.0 to 48.0"} {
		if !strings.Contains(strings.Join(b.log, "\n"), want) {
			t.Errorf("no %q in %q", want, b.log)
		}
	}
	trials := []bool{isTrial("1s", 100, time.Millisecond), isTrial("50x", 1, time.Hour), isTrial("1s", 100, time.Second), isTrial("50x", 50, 0), isTrial("1s", 1e9, 0)}
	if !slices.Equal(trials, []bool{true, true, false, false, false}) {
		t.Error(trials)
	}
}

func TestImportsStayLight(t *testing.T) {
	const module = "github.com/gcbench/gcbench/"
	allowed := []string{module + "harness", module + "internal/base/warning", module + "internal/measure/gocpu", module + "internal/measure/marks"}
	for _, system := range []string{"linux", "darwin", "windows"} {
		cmd := exec.Command("go", "list", "-deps", "-f", `{{if or (not .Standard) (eq .ImportPath "testing")}}{{.ImportPath}}{{end}}`, ".")
		cmd.Env = append(os.Environ(), "GOOS="+system)
		out, err := cmd.Output()
		if err != nil || len(out) == 0 {
			t.Fatalf("go list: %v", err)
		}
		for path := range strings.FieldsSeq(string(out)) {
			if !slices.Contains(allowed, path) && !strings.HasPrefix(path, "golang.org/x/sys/") {
				t.Errorf("on %s, the library imports %s", system, path)
			}
		}
	}
}

func TestAShareThatASetUpMayHaveDilutedIsNotMarked(t *testing.T) {
	// One second at a share of 37%, after one of set-up on eight threads, or after none.
	s := stretch{wallNs: 1e9, processCPUNs: 1e9, cycles: 50, procs: 8, headNs: 1e9}
	s.window.AssistNs = 0.37e9
	s.window.OtherNs = 8.63e9
	if share := s.result().GCShare.Value; !s.mayBeDiluted(share) {
		t.Errorf("a share of %v passes for 0.37", share)
	}
	s.headNs = 0
	s.window.OtherNs = 0.63e9
	if share := s.result().GCShare.Value; s.mayBeDiluted(share) {
		t.Errorf("a share of %v is withheld", share)
	}
}

package command

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/keeper"
	"github.com/gcbench/gcbench/internal/measure/logspan"
	"github.com/gcbench/gcbench/internal/measure/marks"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// startNs is when the program of replayed starts.
const startNs = 1e12

// replayed concludes a program that ran for a second of wall time and of CPU, and left one
// cycle on 64 Ps: 2 ms of pauses, 368 ms of marking, and a goal of 28 MiB.
func replayed(t *testing.T, settings target.Settings, marked ...marks.Mark) (*attempt, *logspan.Log) {
	t.Helper()
	const line = "gc 1 @0.100s 1%: 0.5+100+1.5 ms clock, 32+68/200/100+96 ms cpu, 27->28->9 MB, 28 MB goal, 0 MB stacks, 0 MB globals, 64 P\n"
	a := &attempt{
		Program: &Program{Spec: Spec{Args: []string{"prog"}, Runtime: Go}}, settings: settings, scratch: t.TempDir(),
		lines:   &listener{traceArrivalNs: []int64{startNs + 3e8}},
		process: &keeper.Process{Exit: keeper.Exit{StartNs: startNs, EndNs: startNs + 1e9, UserNs: 1e9}},
	}
	a.Status = record.OK
	if err := os.WriteFile(filepath.Join(a.scratch, traceFile), []byte(line), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, m := range marked {
		if err := marks.Append(filepath.Join(a.scratch, marksFile), m); err != nil {
			t.Fatal(err)
		}
	}
	a.findWindows()
	w := a.windows[0]
	log := &logspan.Log{Spans: []logspan.Span{{StartNs: w.from.atNs, EndNs: w.to.atNs}}}
	a.Iterations = make([]record.Iteration, 1)
	a.setTimes(w, &a.Iterations[0].Values)
	if err := a.concludeGo(t.Context(), log, nil); err != nil {
		t.Fatal(err)
	}
	return a, log
}

func TestTheTraceChargesAPauseToOneThread(t *testing.T) {
	a, _ := replayed(t, target.Settings{})
	for metric, want := range map[record.Metric]float64{record.GCPauseCPU: 0.002, record.GCCPU: 0.370, record.GCCPURuntime: 0.496} {
		if got := a.Sum(metric); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s is %v, want %v", metric, got, want)
		}
	}
}

func TestSamplesThatTheTraceContradictsAreRefused(t *testing.T) {
	a, log := replayed(t, target.Settings{})
	for marking, refused := range map[int64]bool{7: true, 200: false, 370: false} {
		sampled := samples{Counts: gostack.Counts{gostack.Application: 1000 - marking, gostack.Marking: marking}}
		if err := a.checkSamples(&sampler.Profile{}, sampled, log); (err != nil) != refused {
			t.Errorf("%d samples of 1000 beside a share of 37%% gave %v", marking, err)
		}
	}
}

func TestMarksOnAnotherClockGiveNoPausesOfZero(t *testing.T) {
	a, _ := replayed(t, target.Settings{}, marks.Mark{StartNs: startNs, EndNs: startNs + 9e8, ProcessCPUNs: 9e8, GCCPUNs: 3e8, Cycles: 1})
	if got := a.Sum(record.PauseMax); got != 0.0015 || warned(a.Result, "marks") {
		t.Errorf("on gcbench's clock the longest pause is %v, with %v", got, a.Warnings)
	}
	a, _ = replayed(t, target.Settings{}, marks.Mark{EndNs: 9e8, ProcessCPUNs: 9e8, GCCPUNs: marks.Unknown, Cycles: 1})
	if v := a.Iterations[0].Values; v.Has(record.PauseMax) || v.Has(record.GCCPU) || v.Get(record.GCCycles) != 1 || !warned(a.Result, "marks") {
		t.Errorf("on another it gave %v, with %v", v, a.Warnings)
	}
}

func TestAHeapThatWasNotTheOneAskedForIsNamed(t *testing.T) {
	for heapMiB, want := range map[int64]bool{36: true, 28: false} {
		a, _ := replayed(t, target.Settings{GOGC: target.GOGCOff, HeapBytes: heapMiB * units.MiB, MemoryLimitBytes: 47 * units.MiB})
		if warned(a.Result, "heap_goal") != want || a.Sum(record.HeapGoal) != 28.5*units.MiB {
			t.Errorf("%d MiB gave a goal of %v, with %v", heapMiB, a.Sum(record.HeapGoal), a.Warnings)
		}
	}
}

func TestTheLimitMakesRoomForManyProcs(t *testing.T) {
	spec := subject("collect")
	spec.Env = append(spec.Env, "GOMAXPROCS=66")
	// A limit that is its own heap was asked for as a limit.
	for heapMiB, wantMiB := range map[int64]int64{36: 55, 47: 47} {
		r := run(t, identify(t, spec), target.Settings{GOGC: target.GOGCOff, HeapBytes: heapMiB * units.MiB, MemoryLimitBytes: 47 * units.MiB}, newFork(t), record.OK)
		wantAll(t, string(r.Output), fmt.Sprint("off ", wantMiB*units.MiB))
		if got := r.Sum(record.MemoryLimit); got != float64(wantMiB*units.MiB) {
			t.Errorf("the limit is recorded as %v", got)
		}
	}
}

func TestGoBeforeTheMemoryLimitIsGivenNone(t *testing.T) {
	limited := target.Settings{GOGC: target.GOGCOff, MemoryLimitBytes: units.GiB}
	p := identify(t, subject("compute"))
	p.Version = "go1.18.10 X:boringcrypto"
	if r := run(t, p, limited, newFork(t), record.Crashed); !strings.Contains(r.Reason, "ignores GOMEMLIMIT") {
		t.Error(r.Reason)
	}
	run(t, p, target.Settings{GOGC: 200}, newFork(t), record.OK)
	p.Version = "go1.19"
	run(t, p, limited, newFork(t), record.OK)
}

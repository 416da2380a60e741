package logspan

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// outcomeOf reads a JVM's log as one iteration of that length.
func outcomeOf(t *testing.T, text string, length time.Duration) record.Outcome {
	t.Helper()
	path := filepath.Join(t.TempDir(), "gc.log")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	log := Log{Spans: []Span{{EndNs: int64(length)}}}
	if _, err := log.Read(t.Context(), path, func(int64) int64 { return 0 }); err != nil {
		t.Fatal(err)
	}
	o := record.Outcome{Iterations: make([]record.Iteration, 1)}
	o.Iterations[0].Values.Set(record.Wall, length.Seconds())
	log.Spans[0].SetJVM(&o.Iterations[0], false)
	log.WarnIfCoarse(&o)
	return o
}

// youngLog has 50 collections in a second.
func youngLog(edenMiB int) string {
	text := "[0.000s][info][gc] Using Serial\n"
	for i := range 50 {
		text += fmt.Sprintf("[%.3fs][info][gc] GC(%d) Pause Young (Allocation Failure) %dM->0M(64M) 1.000ms\n", 0.02*float64(i+1), i, edenMiB)
	}
	return text
}

func TestQuietTimeAtTheEndAllocatesAtMostOneCycle(t *testing.T) {
	for length, wantMiB := range map[time.Duration]float64{1010 * time.Millisecond: 1010, 1900 * time.Millisecond: 1020, time.Minute: 1020} {
		o := outcomeOf(t, youngLog(20), length)
		if got := o.Sum(record.AllocBytes) / units.MiB; !(math.Abs(got-wantMiB) < 1) || len(o.Warnings) > 0 {
			t.Errorf("in %v: got %v MiB and %v, want %v", length, got, o.Warnings, wantMiB)
		}
	}
}

func TestCyclesNearTheLogsRoundingAreWarnedOf(t *testing.T) {
	if o := outcomeOf(t, youngLog(2), time.Second); len(o.Warnings) != 1 || o.Warnings[0].Code != "coarse_allocation" {
		t.Errorf("got %v", o.Warnings)
	}
}

func TestAConcurrentCycleOfTheOldGenerationIsAFullOne(t *testing.T) {
	for collector, events := range map[string][]string{
		"G1":                      {"GC(0) Pause Young (Concurrent Start) (G1 Evacuation Pause) 9M->5M(64M) 1ms", "GC(1) Pause Remark 5M->5M(64M) 1ms", "GC(2) Pause Full (System.gc()) 9M->5M(64M) 1ms"},
		"Shenandoah":              {"GC(0) Pause Final Mark 1ms", "GC(0) Pause Degenerated GC (Evacuation) 9M->5M(64M) 1ms", "GC(1) Pause Degenerated GC (Mark) 9M->5M(64M) 1ms"},
		"The Z Garbage Collector": {"GC(0) Major Collection (Warmup) 8M(12%)->4M(6%) 0.010s", "GC(1) Minor Collection (Allocation Rate) 8M(12%)->4M(6%) 0.010s", "GC(2) Major Collection (Proactive) 8M(12%)->4M(6%) 0.010s"},
	} {
		text := "[0.000s][info][gc] Using " + collector + "\n"
		for i, event := range events {
			text += fmt.Sprintf("[0.%d00s][info][gc] %s\n", i+1, event)
		}
		if o := outcomeOf(t, text, time.Second); o.Sum(record.GCFullCycles) != 2 {
			t.Errorf("%s: got %v, want 2", collector, o.Sum(record.GCFullCycles))
		}
	}
}

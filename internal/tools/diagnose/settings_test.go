package diagnose

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/tools/fit"
)

func predicted(t *testing.T, memoryBytes int64, contents ...[]byte) *Diagnosis {
	t.Helper()
	d := diagnoseData(t, contents...)
	options := Options{MemoryBytes: memoryBytes, Fit: fit.Options{Kinds: catalog.Kinds(), Machine: host.Probe(), Note: func(string) {}}}
	if err := errors.Join(d.Predict(t.Context(), options), d.WriteJSON(io.Discard)); err != nil {
		t.Fatal(err)
	}
	return d
}

func settingNamed(t *testing.T, d *Diagnosis, part string) Setting {
	t.Helper()
	i := slices.IndexFunc(d.Settings, func(s Setting) bool { return strings.Contains(s.Setting, part) })
	if i < 0 {
		t.Fatalf("%s is not among %+v: %q", part, d.Settings, d.SettingsNotes)
	}
	return d.Settings[i]
}

func TestMoreHeadroomSavesInProportion(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		live, gogc := rapid.IntRange(50, 5000).Draw(r, "live"), rapid.SampledFrom([]int{50, 100, 200}).Draw(r, "gogc")
		d := predicted(t, 0, trace{live: []int{live}, goal: func(live int) int { return live + live*gogc/100 }}.text(), cpuProfile(300, 0))
		s, want := settingNamed(t, d, "GOGC=400"), float64(gogc)/400
		if today := d.Settings[0]; !today.Today || today.Setting != fmt.Sprint("GOGC=", gogc) || *today.CPUSaving != (Range{}) {
			r.Fatalf("today's is %+v", today)
		}
		if math.Abs(s.CostRatio.Value-want) > 0.03 || s.CPUSaving.Lo > 0.3*(1-want) || s.CPUSaving.Hi < 0.3*(1-want) || math.Abs(float64(*s.MemoryBytes)/units.MiB/float64(5*live)-1) > 0.04 {
			r.Fatalf("got %+v, %+v and %d bytes", s, s.CPUSaving, *s.MemoryBytes)
		}
	})
}

func TestAGrowingHeapSavesLessThanASteadyOne(t *testing.T) {
	// All that is allocated stays, so the heap doubles from cycle to cycle, and the cost with it.
	var trail []cycle
	for live := 4.0 * units.MiB; live < 4*units.GiB; live *= 2 {
		trail = append(trail, cycle{liveBytes: live, markedBytes: 2 * live, seconds: live})
	}
	p := pacing{gogc: 100, trails: [][]cycle{trail}}
	if same, _ := p.under(byGOGC(100)); same.Lo > 1 || same.Hi < 1 {
		t.Errorf("today's own setting costs %+v of today's", same)
	}
	if cost, _ := p.under(byGOGC(400)); cost.Value < 0.33 || cost.Value > 0.6 {
		t.Errorf("got %+v, want about ln 2 / ln 5", cost)
	}
}

func TestForcedCyclesAreNotSaved(t *testing.T) {
	log := append(trace{live: []int{100}, goal: byDefault}.text(), trace{live: []int{100}, goal: byDefault, suffix: " (forced)"}.text()...)
	if got := settingNamed(t, predicted(t, 0, log), "GOGC=400").CostRatio.Value; math.Abs(got-0.625) > 0.03 {
		t.Errorf("got %v, want half of the cost and a quarter of the rest", got)
	}
}

func TestTheRecommendedSettingFits(t *testing.T) {
	log := trace{live: []int{100}, goal: byDefault}.text()
	for memoryMiB, want := range map[int64]string{0: "GOGC=800", 400: "GOGC=off GOMEMLIMIT=360MiB", 230: "GOGC=100", 100: ""} {
		d := predicted(t, memoryMiB*units.MiB, log, cpuProfile(300, 0))
		got := lists.Map(lists.Filter(d.Settings, func(s Setting) bool { return s.Recommended }), func(s Setting) string { return s.Setting })
		if strings.Join(got, "|") != want {
			t.Errorf("in %d MiB: got %q, want %q", memoryMiB, got, want)
		}
	}
}

func TestAJVMsHeapsArePredictedOnItsModel(t *testing.T) {
	d := predicted(t, 0, bytes.ReplaceAll(javaLog("Young (Normal) (G1 Evacuation Pause)", 8, 40), []byte("300.000ms"), []byte("3.000ms")))
	if s := settingNamed(t, d, "-XX:+UseG1GC -Xms160m -Xmx160m"); s.CostRatio.Value >= 0.7 || s.CostRatio.Value <= 0 || s.CPUSaving != nil {
		t.Errorf("got %+v", s)
	}
	if s := settingNamed(t, d, "UseSerialGC"); s.Recommended || *s.MemoryBytes != 40*units.MiB {
		t.Errorf("got %+v", s)
	}
}

func notes(d *Diagnosis) string { return strings.Join(d.SettingsNotes, "\n") }

// limitedScrape is the nth of a Go program with 100 MiB live, whose counters give its settings.
func limitedScrape(n int64, gogc, limitBytes float64) []byte {
	return fmt.Appendf(goScrape(n, true), "go_gc_gogc_percent %g\ngo_gc_gomemlimit_bytes %g\n", gogc, limitBytes)
}

func TestASettingThatPassesTheLimitLiftsIt(t *testing.T) {
	scrapes := [][]byte{limitedScrape(1, 100, 400*units.MiB), limitedScrape(2, 100, 400*units.MiB)}
	d := predicted(t, 0, scrapes...)
	within, past := settingNamed(t, d, "GOGC=200"), settingNamed(t, d, "GOGC=400")
	if within.Setting != "GOGC=200" || !within.Recommended || past.Setting != "GOGC=400 GOMEMLIMIT=off" || past.Recommended || !strings.Contains(notes(d), "--memory") {
		t.Errorf("got %+v and %q", d.Settings, d.SettingsNotes)
	}
	if d := predicted(t, units.GiB, scrapes...); !settingNamed(t, d, "GOGC=off").Recommended {
		t.Errorf("with a bound: %+v", d.Settings)
	}
}

func TestACollectorThatIsOffIsNotTakenForTheDefault(t *testing.T) {
	scrape := func(n int) []byte {
		return fmt.Appendf(nil, `go_gc_duration_seconds_count 0
go_memstats_alloc_bytes_total %[1]d000000
go_memstats_next_gc_bytes 8.5e+18
go_gc_gogc_percent 1.8e+19
go_cpu_classes_gc_total_cpu_seconds_total 0
go_cpu_classes_user_cpu_seconds_total %[1]d
`, n)
	}
	if d := predicted(t, 0, scrape(1), scrape(2)); len(d.Settings) > 0 || !strings.Contains(notes(d), "GOGC is off") || strings.Contains(d.Warnings[0], "two minutes") {
		t.Errorf("got %+v, %q and %q", d.Settings, d.SettingsNotes, d.Warnings)
	}
}

func TestCyclesThatAllocationCannotExplainAreNotSaved(t *testing.T) {
	// It allocates one headroom in 20 cycles, and the client counts no forced ones.
	scrape := func(n int64) []byte {
		return bytes.Replace(limitedScrape(n, 100, math.MaxInt64), fmt.Append(nil, (9000+2000*n)*units.MiB), fmt.Append(nil, 100*n*units.MiB), 1)
	}
	d := predicted(t, 0, scrape(1), scrape(2))
	if !near(d.Live.Bytes.or(0), 100*units.MiB) || !near(d.CPU.Unprompted.or(0), 0.95) || settingNamed(t, d, "GOGC=400").CostRatio.Value < 0.95 || len(d.Verdict.Doubts) == 0 {
		t.Errorf("got %+v, %+v and %+v", d.Live.Bytes, d.CPU.Unprompted, d.Settings)
	}
}

func TestAnIdleProgramIsLeftAsItIs(t *testing.T) {
	if d := predicted(t, units.GiB, trace{live: []int{100}, goal: byDefault}.text(), cpuProfile(2, 0)); !d.Settings[0].Recommended {
		t.Errorf("got %+v", d.Settings)
	}
}

func TestAJVMsForcedCollectionsAreNotSaved(t *testing.T) {
	log := func(forcedMs string) []byte {
		text := "[0.001s][info][gc] Using G1\n"
		for i := range 40 {
			text += fmt.Sprintf("[%d.000s][info][gc] GC(%d) Pause Young (Normal) (G1 Evacuation Pause) 39M->8M(40M) 3.000ms\n", i+1, i)
		}
		return []byte(text + "[41.000s][info][gc] GC(40) Pause Full (System.gc()) 20M->8M(40M) " + forcedMs + "ms\n")
	}
	if s := settingNamed(t, predicted(t, 0, log("110.000")), "-Xms160m"); s.CostRatio.Lo < 110.0/230 {
		t.Errorf("got %+v", s)
	}
	if d := predicted(t, 0, log("900.000")); len(d.Settings) > 0 || !strings.Contains(notes(d), "DisableExplicitGC") {
		t.Errorf("got %+v and %q", d.Settings, d.SettingsNotes)
	}
}

func TestAHeapThatMayGrowKeepsItsLimit(t *testing.T) {
	log := bytes.ReplaceAll(javaLog("Young (Normal) (G1 Evacuation Pause)", 8, 40), []byte("300.000ms"), []byte("3.000ms"))
	log = bytes.Replace(log, []byte("G1\n"), []byte("G1\n[0.002s][info][gc,init] Heap Max Capacity: 100M\n"), 1)
	d := predicted(t, 0, log)
	names := lists.Map(d.Settings[:4], func(s Setting) string { return s.Setting })
	if want := []string{"as it is", "-XX:+UseG1GC -Xms60m", "-XX:+UseG1GC -Xms80m", "-XX:+UseG1GC -Xms160m -Xmx160m"}; !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
	// Under a bound, the heap must not grow past its row.
	if got := d.jvmFlags(fit.Alternative{Collector: "G1", HeapBytes: 60 * units.MiB}, d.workload.Today(), true); got != "-XX:+UseG1GC -Xms60m -Xmx60m" {
		t.Errorf("got %q", got)
	}
}

func TestAHeapUnlikeTheModelsIsNotPredicted(t *testing.T) {
	for collector, want := range map[string]string{"Serial": "young generation is far smaller", "G1": "times as often"} {
		text := "[0.001s][info][gc] Using " + collector + "\n"
		after := map[string]int{"Serial": 61, "G1": 8}[collector]
		for i := range 40 {
			text += fmt.Sprintf("[%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) %dM->%dM(66M) 0.200ms\n", i+1, i, after+4, after)
		}
		if d := predicted(t, 0, []byte(text)); len(d.Settings) > 0 || !strings.Contains(notes(d), want) {
			t.Errorf("%s: got %+v and %q", collector, d.Settings, d.SettingsNotes)
		}
	}
}

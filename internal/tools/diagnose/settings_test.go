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

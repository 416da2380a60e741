package calibrate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

// fakeHost is the reference machine at another speed, with no JDK.
type fakeHost struct {
	*Host
	gcFactor, restFactor float64
	runtime              string
	noisy                bool
	clock                time.Time
	trained              int
	cache                string
}

func newFakeHost(t *testing.T) *fakeHost {
	f := &fakeHost{gcFactor: 0.5, restFactor: 0.8, runtime: "go1", cache: t.TempDir()}
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, f.cache)
	}
	f.Host = &Host{machine: host.Machine{Allowed: []int{0, 1}}, note: func(string) {}, now: func() time.Time { return f.clock }}
	f.count = func(_ context.Context, cells []*cell, _ *calibration.Fit) ([]*prediction, error) {
		return make([]*prediction, len(cells)), nil
	}
	f.runtimeOf = func(_ context.Context, twin string) (string, error) {
		if twin != "go" {
			return "", errors.New("no JDK")
		}
		return f.runtime, nil
	}
	f.run = func(ctx context.Context, tr trial, fit calibration.Fit) (*cell, error) {
		there := referenceFigures(&fit, tr.name)
		if there == nil {
			there = &calibration.Figures{GCCPUSeconds: 0.01, ProcessCPUSeconds: 0.05}
		} else {
			f.trained++
		}
		gc := f.gcFactor * there.GCCPUSeconds
		process := gc + f.restFactor*(there.ProcessCPUSeconds-there.GCCPUSeconds)
		f.clock = f.clock.Add(time.Duration(10 * process * float64(time.Second)))
		fork := &record.Fork{Outcome: record.Outcome{Status: record.OK, Iterations: make([]record.Iteration, 1)}}
		for m, value := range map[record.Metric]float64{record.GCCPU: gc, record.ProcessCPU: process, record.GCCycles: 5} {
			fork.Iterations[0].Values.Set(m, value)
		}
		if f.noisy {
			fork.Warn(warning.BusyHost.Newf("busy"))
		}
		tr.iterations = 1
		return &cell{trial: tr, model: fit.Model, forks: []*record.Fork{fork}}, ctx.Err()
	}
	return f
}

// expect holds a run's costs to the built-in ones times a factor, and says whether it should have fitted them.
func (f *fakeHost) expect(t *testing.T, gcFactor float64, fits bool, warned string) *calibration.File {
	t.Helper()
	f.trained = 0
	files, warnings, err := f.Costs(t.Context(), []string{"go"})
	if err != nil {
		t.Fatal(err)
	}
	got := float64(files["go"].Find("go").CostsPs["mark_object"]) / float64(calibration.BuiltIn().Find("go").CostsPs["mark_object"])
	if text := strings.Join(warnings, "\n"); math.Abs(got-gcFactor) > 0.001 || (f.trained > 0) != fits || !strings.Contains(text, warned) || warned == "" && text != "" {
		t.Errorf("a factor of %v after %d forks, and warnings %q", got, f.trained, warnings)
	}
	return files["go"]
}

func TestHostIsFittedOnceAndAgainWhenItChanges(t *testing.T) {
	f := newFakeHost(t)
	if due, _ := f.Due(t.Context(), []string{"go"}); !strings.Contains(due, "is due for model/go") || !f.clock.IsZero() {
		t.Errorf("%q, after measuring until %v", due, f.clock)
	}
	file := f.expect(t, 0.5, true, "")
	if took := f.clock.Sub(time.Time{}); took > time.Minute || f.trained == len(referenceTrials(2)) {
		t.Errorf("%d forks took %v", f.trained, took)
	}
	pricing := file.Price("go", "")
	if got := float64(pricing.Fit.CostsPs["compute_round"]) / float64(calibration.BuiltIn().Find("go").CostsPs["compute_round"]); math.Abs(got-0.8) > 0.001 {
		t.Errorf("the application's factor is %v", got)
	}
	if beyond := pricing.Beyond(calibration.Use{CPUs: 2, HeapBytes: 400, LiveBytes: 100}); pricing.Errors() != nil || beyond != nil {
		t.Errorf("it states %v, and extrapolates for %v", pricing.Errors(), beyond)
	}
	f.gcFactor = 0.52
	f.expect(t, 0.5, false, "")
	f.gcFactor = 1
	f.restFactor = 1.6
	f.expect(t, 1, true, "")
	f.runtime = "go2"
	f.expect(t, 1, true, "")
}

func TestHostRefitsADamagedCache(t *testing.T) {
	f := newFakeHost(t)
	f.expect(t, 0.5, true, "")
	path, _ := f.cachePath(&hostModel{reference: calibration.BuiltIn().Find("go"), runtime: f.runtime})
	whole, _ := os.ReadFile(path)
	for _, text := range []string{string(whole[:len(whole)/2]), `{"format_version": 99}`, strings.Replace(string(whole), "mark_object", "x", 1)} {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		f.expect(t, 0.5, true, "")
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the cache holds %v", entries)
	}
}

func TestHostGoesOnWithTheBestCostsAtHand(t *testing.T) {
	f := newFakeHost(t)
	files, warnings, err := f.Costs(t.Context(), []string{"g1"})
	if err != nil || len(files) > 0 || len(warnings) != 1 || !strings.Contains(warnings[0], "reference machine's") {
		t.Errorf("with no JDK: %v, %q, %v", files, warnings, err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, _, err := f.Costs(stopped, []string{"go"}); !errors.Is(err, context.Canceled) {
		t.Errorf("when stopped: %v", err)
	}
	f.noisy = true
	f.expect(t, 0.5, true, "are not kept")
	f.noisy = false
	f.expect(t, 0.5, true, "")
	f.noisy = true
	f.restFactor = 3
	f.expect(t, 0.5, false, "used unchecked")

	f = newFakeHost(t)
	base, _ := os.UserCacheDir()
	if err := errors.Join(os.MkdirAll(base, 0o777), os.WriteFile(filepath.Join(base, "gcbench"), nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	f.expect(t, 0.5, true, "cannot be kept")
}

func TestCalibratingOneCollectorKeepsTheOthers(t *testing.T) {
	var notes []string
	j := &Job{Out: filepath.Join(t.TempDir(), "c.json"), Bench: Bench{Note: func(note string) { notes = append(notes, note) }}}
	here := record.Host{CPUModel: "Abacus"}
	fresh := &calibration.File{FormatVersion: 1, Host: here, Collectors: []calibration.Fit{{Model: "go", CostsPs: map[string]int64{"mark_object": 7}}}}
	if err := j.writeOver(calibration.BuiltIn(), fresh); err != nil {
		t.Fatal(err)
	}
	file, err := calibration.Read(j.Out)
	if err != nil {
		t.Fatal(err)
	}
	if len(file.Collectors) != 6 || file.Find("go").CostsPs["mark_object"] != 7 || file.Find("g1").Validation == nil {
		t.Fatalf("got %+v", file.Collectors)
	}
	if len(file.Mismatches(file.Find("go"), here, "")) != 0 || len(file.Mismatches(file.Find("g1"), here, "")) != 1 ||
		!slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, "another host") }) {
		t.Errorf("the kept fits pass for this host's: %q", notes)
	}
}

// On this host marking costs three times as much and scanning the same, which no one factor can say.
func TestHostMovesSingleCosts(t *testing.T) {
	reference := &calibration.Fit{Model: "go", CostsPs: map[string]int64{"mark_object": 1000, "scan_ref": 1000, "compute_round": 1000}}
	m, predictions := &hostModel{reference: reference}, []*prediction{}
	for i := range int64(12) {
		marks, scans := 1e6*(i+1), 1e6*(12-i)
		there := &calibration.Figures{GCCPUSeconds: float64(marks+scans) / 1e9, ProcessCPUSeconds: 1}
		name := fmt.Sprint("training-", i)
		reference.Residuals = append(reference.Residuals, calibration.Cell{Workload: name, Measured: there, Modelled: there})
		fork := &record.Fork{Outcome: record.Outcome{Status: record.OK, Iterations: make([]record.Iteration, 1)}}
		for metric, value := range map[record.Metric]float64{record.GCCPU: float64(3*marks+scans) / 1e9, record.ProcessCPU: 1, record.GCCycles: 5} {
			fork.Iterations[0].Values.Set(metric, value)
		}
		m.cells = append(m.cells, &cell{trial: trial{name: name, iterations: 1}, forks: []*record.Fork{fork}})
		predictions = append(predictions, &prediction{iterations: 1, Report: simulation.Report{Counts: []simulation.Count{
			{Account: simulation.Concurrent, Work: "mark_object", N: marks}, {Account: simulation.Concurrent, Work: "scan_ref", N: scans},
			{Account: simulation.Mutator, Work: "compute_round", N: 1e9},
		}}})
	}
	h := &Host{count: func(context.Context, []*cell, *calibration.Fit) ([]*prediction, error) { return predictions, nil }}
	fit, err := scaled(reference, m.cells)
	if err := errors.Join(err, h.reshape(t.Context(), &fit, m)); err != nil {
		t.Fatal(err)
	}
	if ratio := float64(fit.CostsPs["mark_object"]) / float64(fit.CostsPs["scan_ref"]); ratio < 2 || ratio > 3 {
		t.Errorf("marking costs %.2f times what scanning does: %v", ratio, fit.CostsPs)
	}
}

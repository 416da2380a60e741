package plan

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/random"
	"github.com/gcbench/gcbench/workloads"
)

func manifestOf(t *testing.T, sweep Sweep) string {
	t.Helper()
	p, err := New(sweep, catalog.Kinds(), twoCPUs)
	if err != nil {
		t.Fatal(err)
	}
	m, err := p.Manifest()
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.MarshalIndent(m, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func loadText(t *testing.T, dir, text string) Sweep {
	t.Helper()
	path := filepath.Join(dir, "sweep.yaml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	sweep, err := Load(path, catalog.Kinds())
	if err != nil {
		t.Fatal(err)
	}
	return sweep
}

func TestALiteralMeansWhatItsFileDoes(t *testing.T) {
	file := loadText(t, t.TempDir(), `
workloads:
  - tasks
  - {name: w, requests: 5, objects: {count: 9, size: {24: 3, 1KiB: 1}, shape: tree}, pools: {size: 1MiB, entry: {size: 64}, stores: {old: 2}}}
  - {name: app, command: [app, -v], env: {A: b}}
  - {name: bench, gotest: strings, benchtime: 10x}
collectors: [go, {use: model/g1, name: big, pause_goal: 50ms, cpus: [all, 8], heaps: 64MiB}]
heaps: [2x, {workload: w, heaps: gogc=50}]
vary: {requests: [1, 2]}
pin: 0-1
forks: auto
budget: 1m
warmup: 0
seed: 0`)
	literal := Sweep{
		Workloads: []workloads.Source{
			workloads.Named("tasks"),
			&workloads.Workload{
				Name: "w", Requests: 5,
				Objects: []workloads.Group{{Objects: workloads.Objects{Count: 9, Sizes: []workloads.Size{{Bytes: 1024, Share: 1}, {Bytes: 24, Share: 3}}, Shape: "tree"}}},
				Pools:   []workloads.Pool{{SizeBytes: units.MiB, Entry: workloads.Objects{Sizes: []workloads.Size{{Bytes: 64, Share: 1}}}, Stores: workloads.Stores{Old: 2}}},
			},
			workloads.Program{Name: "app", Command: []string{"app", "-v"}, Env: []string{"A=b"}},
			workloads.Program{Name: "bench", GoTest: "strings", BenchTime: workloads.BenchTime{Operations: 10}},
		},
		Collectors: []Variant{{Use: "go"}, {Use: "model/g1", Name: "big", Options: map[string]string{"pause_goal": "50ms"}, CPUs: []int{0, 8}, Heaps: []Heap{{Size: "64MiB"}}}},
		Heaps:      []Heap{{Size: "2x"}, {Size: "gogc=50", Workload: "w"}},
		Vary:       []Axis{{Key: "requests", Values: []string{"1", "2"}}},
		Pin:        []int{1, 0}, Forks: AutoForks, Budget: time.Minute, Warmup: new(0), Seed: new(0),
	}
	if diff := cmp.Diff(manifestOf(t, file), manifestOf(t, literal)); diff != "" {
		t.Error(diff)
	}
}

func TestALoadedSweepMeansTheSameWithoutItsFile(t *testing.T) {
	for _, name := range Ready.Names() {
		loaded, err := Load(name, catalog.Kinds())
		if err != nil {
			t.Fatal(err)
		}
		bare := loaded
		bare.source, bare.Name = nil, name
		if diff := cmp.Diff(manifestOf(t, loaded), manifestOf(t, bare)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAChangedSweepKeepsItsFolderAndItsLines(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "w.yaml"), []byte("{name: w, requests: 1, objects: {size: 8}}"), 0o666); err != nil {
		t.Fatal(err)
	}
	sweep := loadText(t, dir, "workloads: ./w.yaml\ncpus: 3")
	sweep.Workloads = append(sweep.Workloads, workloads.Named("tasks"))
	if _, err := New(sweep, catalog.Kinds(), twoCPUs); err == nil || !strings.HasPrefix(err.Error(), filepath.Join(dir, "sweep.yaml")+":2: cpus: go cannot have 3 CPUs") {
		t.Errorf("got %v", err)
	}
}

func TestALiteralIsHeldToTheLimits(t *testing.T) {
	tasks := []workloads.Source{workloads.Named("tasks")}
	for want, sweep := range map[string]Sweep{
		`"workloads" is missing`:              {},
		"workloads: no value is given":        {Workloads: []workloads.Source{(*workloads.Workload)(nil)}},
		"forks: 5000 is out of range":         {Workloads: tasks, Forks: 5000},
		"precision: it sizes a run only":      {Workloads: tasks, Precision: 0.1},
		`did you mean "gogc"`:                 {Workloads: tasks, Collectors: []Variant{{Use: "go", Options: map[string]string{"gogcc": "1"}}}},
		"requests: -1 is out of range":        {Workloads: []workloads.Source{workloads.Workload{Name: "w", Requests: -1}}},
		`unknown key "bench"`:                 {Workloads: []workloads.Source{workloads.Program{Name: "p", Command: []string{"p"}, Bench: "X"}}},
		`"|" means something only to a shell`: {Workloads: []workloads.Source{workloads.Program{Name: "p", Command: []string{"p", "|", "q"}}}},
	} {
		if _, err := New(sweep, catalog.Kinds(), twoCPUs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestACheckedWorkloadPassesTheChecksUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		built := random.Workload(rapid.Uint64().Draw(t, "seed"))
		checked, err := compile.Check(*built)
		if err != nil {
			t.Fatal(err)
		}
		again, err := compile.Check(*checked)
		if diff := cmp.Diff(checked, again); err != nil || diff != "" || checked.Requests != built.Requests || checked.Pools[0].Stores != built.Pools[0].Stores {
			t.Fatalf("%+v became %+v, and then: %s (error: %v)", built, checked, diff, err)
		}
	})
}

package builtin

import (
	"slices"
	"testing"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/workloads"
)

func definition(t testing.TB, name string) collectors.Definition {
	t.Helper()
	all := collectors.Registered()
	i := slices.IndexFunc(all, func(d collectors.Definition) bool { return d.Name == name })
	if i < 0 {
		t.Fatalf("no collector is named %s", name)
	}
	return all[i]
}

// cell is one fork of a model, with one iteration of warm-up and one measured.
type cell struct {
	collector string
	workload  *workloads.Workload
	cores     int
	heapMiB   float64
	options   map[string]float64
	tweak     func(*simulation.Job)
}

func parse(t testing.TB, text string) *workloads.Workload {
	t.Helper()
	root, err := yamldoc.Parse("test.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	var d yamldoc.Decoder
	w := compile.Decode(&d, root)
	if w == nil {
		t.Fatal(d.Err())
	}
	return w
}

func builtIn(t testing.TB, name string, requests int) *workloads.Workload {
	t.Helper()
	w, err := compile.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	w.Requests = requests
	return w
}

func (c cell) try(t testing.TB) (simulation.Report, error) {
	t.Helper()
	p, _ := compile.Program(c.workload, c.cores)
	job := &simulation.Job{Program: p, Seed: 1, Cores: c.cores, LimitBytes: int64(c.heapMiB * units.MiB), Options: c.options}
	if c.tweak != nil {
		c.tweak(job)
	}
	model, err := definition(t, c.collector).Simulate(job)
	if err != nil {
		return simulation.Report{}, err
	}
	defer model.Close()
	if _, err := model.Iterate(0, false); err != nil {
		return simulation.Report{}, err
	}
	return model.Iterate(1, true)
}

func (c cell) run(t testing.TB) simulation.Report {
	t.Helper()
	r, err := c.try(t)
	if err != nil {
		t.Fatalf("%s in %v MiB: %v", c.collector, c.heapMiB, err)
	}
	return r
}

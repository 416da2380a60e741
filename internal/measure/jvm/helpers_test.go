package jvm

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	_ "github.com/gcbench/gcbench/collectors/builtin" // registers the models
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/goruntime"
	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/modelled"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/record"
)

func TestMain(m *testing.M) {
	switch os.Getenv(child.RoleVariable) {
	case goruntime.Role:
		driver.Main()
	case modelled.Role:
		modelled.Main()
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func needJDK(t testing.TB) *jdk {
	t.Helper()
	j, err := findJDK(t.Context(), "")
	if err != nil {
		t.Skip(err)
	}
	return j
}

func parse(text string) *yamldoc.Node { return must(yamldoc.Parse("sweep.yaml", text)) }

// configured reads a variant's options, given as the lines of a map.
func configured(name, options string) (*collector, error) {
	var d yamldoc.Decoder
	kind := must(target.Find(Kinds(), "jvm/"+name))
	return kind.Configure(&d, parse("name: x\n"+options)).(*collector), d.Err()
}

// prepared skips the test if this machine has no JDK with that collector.
func prepared(t testing.TB, name, options string) *collector {
	t.Helper()
	j, c := needJDK(t), must(configured(name, options))
	if _, err := c.Prepare(t.Context(), nil); err != nil {
		if absent := c.checkPresent(t.Context(), j); absent != nil {
			t.Skip(absent)
		}
		t.Fatal(err)
	}
	return c
}

// forkOf orders two measured iterations of a workload.
func forkOf(t testing.TB, workload string, heapMiB int64) target.Fork {
	t.Helper()
	var d yamldoc.Decoder
	w := compile.Decode(&d, parse(workload))
	if w == nil {
		t.Fatal(d.Err())
	}
	cpus := host.Probe().Allowed
	cpus = cpus[:min(2, len(cpus))]
	p, _ := compile.Program(w, len(cpus))
	return target.Fork{
		Program: p, Seed: -7, Index: 3, Heap: target.Heap{LimitBytes: heapMiB * units.MiB}, CPUs: len(cpus), Pin: cpus,
		Schedule: target.Schedule{Measured: 2}, Timeout: time.Minute, Basis: record.Measured,
	}
}

func outcomeOf(t testing.TB, c target.Collector, fork target.Fork) *record.Outcome {
	t.Helper()
	o, err := c.Run(t.Context(), fork)
	if err != nil {
		t.Fatal(err)
	}
	return &o
}

// run runs a fork that must end ok.
func run(t testing.TB, c target.Collector, fork target.Fork) *record.Outcome {
	t.Helper()
	o := outcomeOf(t, c, fork)
	if o.Status != record.OK {
		t.Fatalf("%s: %s", o.Status, o.Reason)
	}
	return o
}

func warning(o *record.Outcome, code string) string {
	for _, w := range o.Warnings {
		if w.Code == code {
			return w.Message
		}
	}
	return ""
}

func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

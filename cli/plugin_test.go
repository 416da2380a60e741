package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/measure/host"
)

// faulty is a collector that does something wrong at its thousandth object.
type faulty struct {
	space collectors.Space
	fault func(t *collectors.Thread, first collectors.Ref)
}

func (f *faulty) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	if len(f.space.Objects) == 1000 && a.Object != collectors.Nil {
		f.fault(t, f.space.Objects[0])
	}
	return f.space.Allocate(t, a)
}

func (*faulty) Reclaim(*collectors.Thread, collectors.Allocation, int) bool { return true }
func (*faulty) Collect(*collectors.Thread)                                  {}
func (f *faulty) UsedBytes() int64                                          { return f.space.UsedBytes }

func registerFaulty() {
	add := func(name string, fault func(m *collectors.Machine, t *collectors.Thread, first collectors.Ref)) {
		collectors.Register(collectors.Definition{Name: name, New: func(m *collectors.Machine) collectors.Collector {
			return &faulty{collectors.Space{End: m.LimitBytes()}, func(t *collectors.Thread, first collectors.Ref) { fault(m, t, first) }}
		}})
	}
	add("panics", func(*collectors.Machine, *collectors.Thread, collectors.Ref) { panic("a slip") })
	add("frees", func(m *collectors.Machine, _ *collectors.Thread, first collectors.Ref) { m.Heap().Free(first) })
	add("exits", func(*collectors.Machine, *collectors.Thread, collectors.Ref) { os.Exit(7) })
	add("waits", func(_ *collectors.Machine, t *collectors.Thread, _ collectors.Ref) {
		t.Stall(new(collectors.Signal), 0)
	})
	add("hangs", func(*collectors.Machine, *collectors.Thread, collectors.Ref) { time.Sleep(time.Hour) })
	add("retries", func(*collectors.Machine, *collectors.Thread, collectors.Ref) { fmt.Println("chatter") })
}

// buildElsewhere builds an example as another module, which cannot import internal packages, and returns a way to run it there.
func buildElsewhere(t *testing.T, example, sweep string) (dir string, run func(args ...string) string) {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	dir = t.TempDir()
	execute := func(name string, args ...string) string {
		t.Helper()
		cmd := exec.Command(name, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", host.LockDirVariable+"="+t.TempDir())
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", name, args, err, out)
		}
		return string(out)
	}
	if err := os.CopyFS(dir, os.DirFS("../examples/"+example)); err != nil {
		t.Fatal(err)
	}
	// Starting from gcbench's own requirements spares the test the network.
	for name, text := range map[string]string{"go.mod": readFile(t, "../go.mod"), "go.sum": readFile(t, "../go.sum"), "sweep.yaml": sweep} {
		writeFile(t, filepath.Join(dir, name), text)
	}
	const module = "github.com/gcbench/gcbench"
	execute("go", "mod", "edit", "-module=example.com/mine", "-require="+module+"@v0.0.0", "-replace="+module+"="+root)
	execute("go", "build", "-o", "mine.exe", ".")
	return dir, func(args ...string) string { return execute(filepath.Join(dir, "mine.exe"), args...) }
}

func TestExamplePlugInRunsFromAnotherModule(t *testing.T) {
	t.Parallel()
	dir, run := buildElsewhere(t, "semispace",
		"workloads: {name: w, requests: 50, objects: {count: 100, size: 4096}}\ncollectors: {use: model/semispace, workers: 2}\nheaps: 4MiB\ncpus: 2\n")
	run("run", "sweep.yaml", "--out", "out")
	if row := rowsOf(t, filepath.Join(dir, "out", "summary.csv"))[0]; row["status"] != "ok" || row["copied_bytes"] == "0" {
		t.Errorf("the plug-in's cell is %s, and copied %s bytes", row["status"], row["copied_bytes"])
	}
	if out := run("list"); !strings.Contains(out, "model/semispace") || !strings.Contains(out, "model/g1") {
		t.Errorf("list lacks the plug-in or the built-in collectors:\n%s", out)
	}
}

func TestAnotherModuleRunsReportsAndCompares(t *testing.T) {
	t.Parallel()
	dir, run := buildElsewhere(t, "sweep",
		"workloads: {name: w, requests: 500, objects: {count: 100, size: 512}}\ncollectors: [go, model/go]\nheaps: 8MiB\ncpus: 1\nforks: 2\nwarmup: 1\niterations: 1\n")
	out := run("sweep.yaml")
	for _, name := range []string{"first", "second"} {
		if rows := rowsOf(t, filepath.Join(dir, "runs", name, "summary.csv")); len(rows) != 2 || rows[0]["status"] != "ok" || rows[1]["status"] != "ok" {
			t.Errorf("the %s run has the cells %v", name, rows)
		}
	}
	if !strings.Contains(out, "unchanged") {
		t.Errorf("a model's two runs are alike, but the verdict is:\n%s", out)
	}
}

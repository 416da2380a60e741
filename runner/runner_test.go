package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

// fake stands in for every collector, and notes what it is asked to run.
type fake struct {
	sync.Mutex
	forks   []target.Fork
	running map[record.Basis]int
	// overlaps counts the forks that ran beside a measured one.
	overlaps  int
	failAfter int
}

func (*fake) Prepare(context.Context, []target.Collector) (string, error) { return "fake", nil }
func (*fake) Format(int64) program.Format                                 { return program.Go }

var errStopped = errors.New("stopped")

func (f *fake) Run(_ context.Context, fork target.Fork) (record.Outcome, error) {
	f.Lock()
	defer f.Unlock()
	if f.failAfter > 0 && len(f.forks) >= f.failAfter {
		return record.Outcome{}, errStopped
	}
	f.forks = append(f.forks, fork)
	f.running[fork.Basis]++
	if f.running[record.Measured] > 0 && f.running[record.Measured]+f.running[record.Modelled] > 1 {
		f.overlaps++
	}
	f.Unlock()
	time.Sleep(time.Millisecond)
	f.Lock()
	f.running[fork.Basis]--
	return record.Outcome{Status: record.OK}, nil
}

func (f *fake) run(t *testing.T, dir string, seed int) error {
	t.Helper()
	f.running = map[record.Basis]int{}
	configure := func(*yamldoc.Node) (target.Collector, []schema.Key) { return f, nil }
	kinds := []target.Kind{{Name: "real", Basis: record.Measured, New: configure}, {Name: "model", Basis: record.Modelled, New: configure}}
	root, err := yamldoc.Parse("s.yaml", fmt.Sprint("{workloads: tasks, collectors: [real, model], cpus: 1, forks: 3, model_forks: 2, seed: ", seed, "}"))
	if err != nil {
		t.Fatal(err)
	}
	p, err := plan.Decode(root, kinds, host.Probe())
	if err != nil {
		t.Fatal(err)
	}
	_, err = runDraft(t.Context(), p, dir, Resume())
	return err
}

func (f *fake) measuredOrder() (stems []string) {
	for _, fork := range f.forks {
		if fork.Basis == record.Measured {
			stems = append(stems, fork.Stem)
		}
	}
	return stems
}

func TestRoundsInterleaveInASeededOrder(t *testing.T) {
	t.Setenv(host.LockDirVariable, t.TempDir())
	var first, again, reseeded fake
	if err := errors.Join(first.run(t, t.TempDir(), 1), again.run(t, t.TempDir(), 1), reseeded.run(t, t.TempDir(), 2)); err != nil {
		t.Fatal(err)
	}
	if len(first.forks) != 25 || first.overlaps > 0 || !slices.IsSortedFunc(first.forks, func(a, b target.Fork) int { return a.Index - b.Index }) {
		t.Errorf("%d forks ran, %d beside a measured one, in the order %v", len(first.forks), first.overlaps, first.measuredOrder())
	}
	if !slices.Equal(first.measuredOrder(), again.measuredOrder()) || slices.Equal(first.measuredOrder(), reseeded.measuredOrder()) {
		t.Error("the order does not follow the seed")
	}
}

func TestARunStoppedAtAnyForkResumes(t *testing.T) {
	t.Setenv(host.LockDirVariable, t.TempDir())
	for stop := 1; stop < 25; stop += 3 {
		dir, before, after := t.TempDir(), &fake{failAfter: stop}, &fake{}
		if err := before.run(t, dir, 1); !errors.Is(err, errStopped) {
			t.Fatal(err)
		}
		// A model that ran beside the one that failed is cut short.
		stopped, err := record.OpenFolder(dir)
		if err != nil {
			t.Fatal(err)
		}
		if measured := lists.Count(stopped.Forks, func(f *record.Fork) bool { return f.Basis == record.Measured }); measured != len(before.measuredOrder()) {
			t.Errorf("%d measured forks ended, and %d were kept", len(before.measuredOrder()), measured)
		}
		if err := after.run(t, dir, 1); err != nil {
			t.Fatal(err)
		}
		if run, err := record.OpenFolder(dir); err != nil || len(run.Forks) != 25 || len(after.forks) != 25-len(stopped.Forks) || len(run.Damage) > 0 {
			t.Errorf("stopped after %d forks, it ran %d more (error: %v)", stop, len(after.forks), err)
		}
	}
}

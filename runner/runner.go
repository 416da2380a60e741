// Package runner runs a sweep: it takes each cell through its forks, on pinned CPUs, and
// into a run folder. "gcbench run" makes these same calls. It knows nothing of reports.
package runner

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/results"
)

// Init must come first in main, or in TestMain. A fork starts this executable again, and does not return from here.
func Init() {
	catalog.ServeIfFork()
	initialised.Store(true)
}

// initialised keeps a program that forgot Init from starting itself without end.
var initialised atomic.Bool

type (
	// Sweep says what to run. Its fields are the keys of a sweep file, and one that is left at
	// zero takes that key's default: Name, Workloads, Collectors, Heaps, HeapBasis, CPUs, Pin, Vary,
	// Forks, Precision, Budget, ModelForks, Iterations, Warmup, Seed, Timeout, Profile, Timeline,
	// Calibration and Schedule. Only Workloads must be given.
	Sweep = plan.Sweep
	// Variant is an item of Collectors: the collector to Use, and its Name, Options, CPUs and Heaps.
	Variant = plan.Variant
	// Heap is an item of Heaps: a Size such as "2x" or "256MiB", which may be for one Workload alone.
	Heap = plan.Heap
	// Axis is an item of Vary: a Key of a workload or a collector, and its Values.
	Axis = plan.Axis
	// Machine is what a sweep's models run on.
	Machine = plan.Machine
)

// AutoForks as a sweep's Forks has a pilot choose their number.
const AutoForks = plan.AutoForks

// Load reads a sweep file, or a ready sweep by its name. The sweep may be changed
// before it is run. Its relative paths then still start from the file's folder.
func Load(name string) (Sweep, error) { return plan.Load(name, catalog.Kinds()) }

// Run checks a sweep, and runs it into the new folder dir, or with dir empty into a new one under runs.
// A fork that fails is a result, and not an error. If the run stops after its folder was started,
// as when ctx ends, Run returns the forks so far along with the error.
func Run(ctx context.Context, sweep Sweep, dir string, options ...Option) (*results.Run, error) {
	if !initialised.Load() {
		return nil, errors.New("runner.Init was not called; call it first thing in main, or in TestMain")
	}
	draft, err := plan.New(sweep, catalog.Kinds(), host.Probe())
	if err != nil {
		return nil, err
	}
	defer draft.Close()
	run, err := runDraft(ctx, draft, dir, options...)
	if run == nil {
		return nil, err
	}
	return (*results.Run)(record.NewHandle(run)), err
}

// session takes one plan into one folder.
type session struct {
	settings
	plan     *plan.Plan
	folder   *record.Folder
	executor *executor.Executor
	started  time.Time
	// roundTimes holds the seconds of each measured round.
	roundTimes []float64
	// keptAlone says why a cell that was meant to take turns does not.
	keptAlone map[*plan.Cell]string

	// mu guards the rest, the folder and the callbacks, which model forks share.
	mu       *sync.Mutex
	done     []*record.Fork
	total    int
	forecast *forecast
}

func runDraft(ctx context.Context, draft *plan.Draft, dir string, options ...Option) (*record.Run, error) {
	s := &session{settings: settings{note: func(string) {}, progress: func(Progress) {}}, plan: draft.Plan, mu: new(sync.Mutex)}
	s.started, s.keptAlone = time.Now(), map[*plan.Cell]string{}
	for _, option := range options {
		if err := option(&s.settings); err != nil {
			return nil, err
		}
	}
	if s.against != nil && draft.Forks < 2 {
		return nil, fault.Inputf("--against: one fork allows no test; set forks to 6 or more")
	}
	if s.against == nil && s.budget > 0 {
		return nil, fault.Inputf("--budget is for a gate; add --against REF, or give the sweep forks: auto and a budget")
	}
	draft.Shard, draft.Against, draft.Budget = s.shard, s.against, s.budget
	s.executor = &executor.Executor{Machine: draft.Machine, Task: "running " + draft.Name, Note: func(message string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.note(message)
	}}
	if err := s.open(ctx, draft, dir); err != nil {
		return nil, err
	}
	defer s.folder.Close()
	if err := s.start(ctx); err != nil {
		return nil, err
	}
	for _, warning := range draft.Warnings {
		s.note("warning: " + warning)
	}
	s.note("writing to " + s.folder.Dir)
	err := s.chooseForks(ctx)
	if err == nil {
		err = s.runRounds(ctx)
	}
	run, readErr := record.OpenFolder(s.folder.Dir)
	if err == nil && readErr == nil {
		s.findSites(ctx, run)
	}
	return run, cmp.Or(err, readErr)
}

package own

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/gotest"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// Built is a program that is ready to run: a command, or one benchmark of one build.
type Built struct {
	Workload *Workload
	// Name is the workload's, with the benchmark's after a slash.
	Name string
	// Side is "" unless the run is against another commit.
	Side string
	// Hash is the same for every build, and Build tells them apart.
	Hash, Build string
	Command     *command.Program

	benchmark *gotest.Benchmark
	// linker is nil unless it is a Go side of a run against another commit.
	linker *linker
	// digest is that of its files just after they were built.
	digest string
	// root is that of the repository on its side.
	root string
}

var errNoTrace = errors.New("its gctrace did not reach its error output, so what it holds is unknown; have its wrapper pass that output and GODEBUG through, or give heaps as sizes")

// lostTrace reports whether a Go fork's cycles are unknown, though it grew far past
// its heap. A smaller one may merely have ended within its first cycle.
func lostTrace(o *record.Outcome, heapBytes int64) bool {
	const runtimeBytes = 16 * units.MiB
	return len(o.Measured(record.GCCycles)) == 0 && slices.Max(append(o.Measured(record.PeakRSS), 0)) > float64(2*heapBytes+runtimeBytes)
}

// CheckTrial refuses a search for the minimum heap in which every heap would seem to fit: Go's limit is soft, and only the trace shows that it was passed.
func (s *Built) CheckTrial(ctx context.Context, o *record.Outcome, heapBytes int64) error {
	if s.Command.Runtime == command.Go && lostTrace(o, heapBytes) {
		return s.Workload.refuse(ctx, s.Side, errNoTrace)
	}
	return nil
}

// IsBenchmark reports whether a fork needs a count of operations.
func (s *Built) IsBenchmark() bool { return s.benchmark != nil }

// On returns the program as a target whose heap a collector sets.
func (s *Built) On(c target.External) target.Target {
	return target.Func(func(ctx context.Context, fork target.Fork) (record.Outcome, error) {
		return s.with(c.Settings(fork.Heap)).Run(ctx, fork)
	})
}

func (s *Built) with(settings target.Settings) *command.Invocation {
	if s.IsBenchmark() {
		return &command.Invocation{Runner: s.benchmark, Settings: settings}
	}
	return &command.Invocation{Runner: s.Command, Settings: settings}
}

// Operations finds the b.N that takes about the workload's benchtime.
func (s *Built) Operations(ctx context.Context, e *executor.Executor, fork target.Fork) (int64, error) {
	release, err := e.Hold(ctx, fork)
	if err != nil {
		return 0, err
	}
	defer release()
	operations, err := s.benchmark.Size(ctx, s.Workload.Duration, fork)
	return operations, s.Workload.refuse(ctx, s.Side, err)
}

// LiveBytes runs the program once, collecting often, and returns the most that it found live.
func (s *Built) LiveBytes(ctx context.Context, e *executor.Executor, cell record.Resolved, fork target.Fork) (int64, error) {
	// Four times as many cycles as by default. A JVM's heap stays small, so that little garbage outlasts a collection.
	settings := target.Settings{GOGC: 25}
	if s.Command.Runtime == command.JVM {
		settings = target.Settings{JVMFlags: []string{"-XX:+UseSerialGC", "-Xms8m", "-XX:MinHeapFreeRatio=10"}}
	}
	fork.Heap, fork.Schedule = target.Heap{}, target.Schedule{Measured: 2}
	pilot := s.with(settings)
	o, err := e.Run(ctx, cell, pilot, fork)
	if err != nil {
		return 0, err
	}
	if !o.Status.Completed() {
		return 0, s.Workload.refuse(ctx, s.Side, fmt.Errorf("the pilot that finds the live size of %s failed: %s", s.Name, o.Reason))
	}
	live := slices.Concat(o.Measured(record.PeakAfterGC), o.Measured(record.LiveBytes))
	if len(live) == 0 && s.Command.Runtime == command.JVM {
		return 0, s.Workload.refuse(ctx, s.Side, fmt.Errorf("%s never collected, so its live size is unknown; state live, or give heaps as sizes", s.Name))
	}
	if len(live) > 0 {
		return int64(slices.Max(live)), nil
	}
	if lostTrace(&o.Outcome, 0) {
		return 0, s.Workload.refuse(ctx, s.Side, errNoTrace)
	}
	// A server may collect only as it starts. A Go program that never collects at this GOGC holds less than any heap.
	return pilot.Result.PeakLiveBytes, nil
}

// refuse places an error at the workload's line, and names the side. It returns nil for nil.
func (w *Workload) refuse(ctx context.Context, side string, cause error) error {
	if cause == nil {
		return nil
	}
	where := w.Name
	if side != "" {
		where += ", on the " + side + " side"
	}
	return cmp.Or(ctx.Err(), fault.Inputf("%s: %s: %w", w.at.Pos, where, cause))
}

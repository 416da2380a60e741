package own

import (
	"context"
	"errors"
	"fmt"

	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/gotest"
	"github.com/gcbench/gcbench/internal/measure/sites"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// rootOf returns the root of the repository as that side has it.
func (b *Builder) rootOf(side string) string {
	switch side {
	case record.BaseSide:
		return b.base.dir
	case record.NewSide:
		return b.base.repository.Root
	}
	return ""
}

// NewProfile starts an empty profile of one side of a Go program.
func (s *Built) NewProfile() (*sites.Profile, error) {
	if s.Command.Runtime != command.Go {
		return nil, errors.New("gcbench does not profile a JVM")
	}
	return sites.NewProfile(sites.NewSource(s.root, s.Command.ExecutablePath())), nil
}

// Stacks runs a fork for its stacks alone. They are of CPU time, or for a
// benchmark with sampleBytes above 0, of allocation at that mean distance.
func (s *Built) Stacks(ctx context.Context, e *executor.Executor, cell record.Resolved, c target.External, fork target.Fork, sampleBytes int64) ([]profiles.Stack, error) {
	profiled := &command.Invocation{Runner: s.Command.WithStacks(), Settings: c.Settings(fork.Heap)}
	if s.IsBenchmark() {
		profiled.Runner = gotest.Profiler{Benchmark: s.benchmark, SampleBytes: sampleBytes}
	}
	ended, err := e.Run(ctx, cell, profiled, fork)
	if err != nil {
		return nil, err
	}
	if !ended.Status.Completed() {
		return nil, fmt.Errorf("the %s side failed under the profiler: %s", s.Side, ended.Reason)
	}
	return profiled.Result.Stacks, nil
}

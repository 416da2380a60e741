package gotest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/target"
)

// Profiler runs a benchmark under one of Go's own profilers, which spoils the fork's figures.
// They see through inlining, as the outside sampler cannot.
type Profiler struct {
	Benchmark *Benchmark
	// SampleBytes is the mean distance between samples of allocation, or 0 to sample CPU time.
	SampleBytes int64
}

// Run runs one fork, which must have no warm-up, and gives the stacks of its iterations.
func (p Profiler) Run(ctx context.Context, settings target.Settings, fork target.Fork) (command.Result, error) {
	folder, err := scratch.Temporary()
	if err != nil {
		return command.Result{}, err
	}
	defer folder.Remove()
	program := *p.Benchmark.binary.Program
	program.Env = append(slices.Clip(program.Env), "GCBENCH_PROFILES="+folder.Dir, fmt.Sprint("GCBENCH_SAMPLE_BYTES=", p.SampleBytes))
	profiled := &Benchmark{binary: &Binary{Program: &program, scratch: folder.Dir}, Name: p.Benchmark.Name}
	result, err := profiled.Run(ctx, settings, fork)
	if err != nil || !result.Status.Completed() {
		return result, err
	}
	read := readCPU
	if p.SampleBytes > 0 {
		read = readAllocation
	}
	for i := range fork.Schedule.Measured {
		stacks, err := read(filepath.Join(folder.Dir, fmt.Sprint(i, "-")))
		if err != nil {
			return result, err
		}
		result.Stacks = append(result.Stacks, slices.DeleteFunc(stacks, isProfiling)...)
	}
	return result, nil
}

func readCPU(prefix string) ([]profiles.Stack, error) {
	first, err := profiles.Open(prefix+"first", profiles.CPU)
	if err != nil {
		return nil, err
	}
	// Only a benchmark that starts its timer again has a second part.
	if _, err := os.Stat(prefix + "rest"); os.IsNotExist(err) {
		return first.Stacks(), nil
	}
	rest, err := profiles.Open(prefix+"rest", profiles.CPU)
	if err != nil {
		return nil, err
	}
	return append(first.Stacks(), rest.Stacks()...), nil
}

func readAllocation(prefix string) ([]profiles.Stack, error) {
	before, err := profiles.Open(prefix+"before", profiles.Heap)
	if err != nil {
		return nil, err
	}
	after, err := profiles.Open(prefix+"after", profiles.Heap)
	if err != nil {
		return nil, err
	}
	since, err := after.Since(before)
	if err != nil {
		return nil, err
	}
	return since.Stacks(), nil
}

// isProfiling reports whether a stack is the hook's own work, or the profiler's.
func isProfiling(stack profiles.Stack) bool {
	return slices.ContainsFunc(stack.Frames, func(frame profiles.Place) bool {
		return strings.HasPrefix(frame.Name, "runtime/pprof.profileWriter") || strings.HasPrefix(frame.Name, "testing.") && strings.Contains(frame.Name, ".gcbench")
	})
}

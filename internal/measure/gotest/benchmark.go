package gotest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// resultsVariable names the file that the hook appends a line to for each run of a benchmark.
// The binary's own lines will not do: what a benchmark prints tears them.
const resultsVariable = "GCBENCH_BENCHMARKS"

// timing is one such line.
type timing struct {
	name       string
	operations int64
	timed      time.Duration
	// restarts counts the times that the benchmark stopped its timer and started it again.
	restarts int64
}

// run runs the binary with those flags, and no test.
func (b *Binary) run(ctx context.Context, settings target.Settings, fork target.Fork, flags ...string) (command.Result, []timing, error) {
	// Forks of one binary may take turns.
	file, err := os.CreateTemp(b.scratch, "results")
	if err != nil {
		return command.Result{}, nil, err
	}
	path := file.Name()
	defer func() { _ = cmp.Or(file.Close(), os.Remove(path)) }() // the folder goes in the end
	p := *b.Program
	p.Args, p.Env = slices.Concat(p.Args, []string{"-test.run=^$", "-test.benchmem"}, flags), append(slices.Clip(p.Env), resultsVariable+"="+path)
	result, err := p.Run(ctx, settings, fork)
	// The binary's path means nothing to the user.
	result.Reason = strings.ReplaceAll(result.Reason, p.Args[0], "the benchmark")
	for i, w := range result.Warnings {
		result.Warnings[i].Message = strings.ReplaceAll(w.Message, p.Args[0], "the benchmark")
	}
	text, readErr := os.ReadFile(path)
	var timings []timing
	for line := range strings.Lines(string(text)) {
		var t timing
		if _, err := fmt.Sscanf(line, "%q %d %d %d\n", &t.name, &t.operations, &t.timed, &t.restarts); err == nil {
			timings = append(timings, t)
		}
	}
	return result, timings, cmp.Or(err, readErr)
}

// List returns the benchmarks that a pattern selects, as for go test -bench.
// It runs each once, since nothing else shows its sub-benchmarks.
func (b *Binary) List(ctx context.Context, pattern string, timeout time.Duration) ([]*Benchmark, error) {
	result, timings, err := b.run(ctx, target.Settings{}, target.Fork{Timeout: timeout}, "-test.bench="+pattern, "-test.benchtime=1x")
	if err != nil {
		return nil, err
	}
	if !result.Status.Completed() {
		return nil, fmt.Errorf("its benchmarks do not pass with b.N = 1: %s", result.Reason)
	}
	var all []*Benchmark
	for _, t := range timings {
		all = append(all, &Benchmark{b, t.name})
	}
	if len(all) > 0 {
		return all, nil
	}
	const maxNamed = 8
	listed, _ := Output(ctx, b.Program.Dir, b.Program.Env, b.Program.Args[0], "-test.list=^Benchmark") // it only helps the message
	names := slices.DeleteFunc(strings.Fields(listed), func(word string) bool { return !strings.HasPrefix(word, "Benchmark") })
	if len(names) == 0 {
		return nil, fmt.Errorf("%w in %s; write one, or give another package", ErrNoBenchmark, b.Program.Dir)
	}
	return nil, fmt.Errorf("%w that matches %q and is not skipped; the package has such as %s", ErrNoBenchmark, pattern, strings.Join(names[:min(len(names), maxNamed)], ", "))
}

// Benchmark is one that has no sub-benchmarks.
type Benchmark struct {
	binary *Binary
	Name   string
}

// selection returns the flags that run this benchmark and no other.
func (b *Benchmark) selection() []string {
	levels := strings.Split(b.Name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	pattern := strings.Join(levels, "/")
	// A sibling whose own name has a slash, as "a/b" beside "a", would match too.
	return []string{"-test.bench=" + pattern, "-test.skip=" + pattern + "/."}
}

// Size returns a b.N that takes about that long under the runtime's defaults.
func (b *Benchmark) Size(ctx context.Context, want time.Duration, fork target.Fork) (int64, error) {
	fork.Schedule = target.Schedule{Measured: 1}
	result, timings, err := b.binary.run(ctx, target.Settings{}, fork, append(b.selection(), "-test.benchtime="+want.String())...)
	if err != nil {
		return 0, err
	}
	if !result.Status.Completed() || len(timings) == 0 {
		return 0, fmt.Errorf("the pilot that finds b.N for %s failed: %s", b.Name, cmp.Or(result.Reason, "it was skipped"))
	}
	return roundCount(float64(timings[0].operations) * want.Seconds() / max(timings[0].timed, 1).Seconds()), nil
}

// roundCount returns the nearest of 1, 2, 5, 10, 20 and so on, so that most nights choose the same count.
func roundCount(n float64) int64 {
	const most = 1e9 // the testing package's own limit
	n = min(max(n, 1), most)
	decade := math.Pow10(int(math.Log10(n)))
	return int64(slices.MinFunc([]float64{decade, 2 * decade, 5 * decade, 10 * decade}, func(a, b float64) int {
		return cmp.Compare(math.Abs(math.Log(a/n)), math.Abs(math.Log(b/n)))
	}))
}

// autoWarmup is the warm-up of a benchmark under "warmup: auto". The count must
// be known beforehand, and as Go has no JIT, one run that grows the heap is enough.
const autoWarmup = 1

// Run runs one fork, in which each iteration is that many operations.
func (b *Benchmark) Run(ctx context.Context, settings target.Settings, fork target.Fork) (command.Result, error) {
	operations := fork.Operations
	if fork.Schedule.Warmup == target.AutoWarmup {
		fork.Schedule.Warmup = autoWarmup
	}
	count := fork.Schedule.Warmup + fork.Schedule.Measured
	result, timings, err := b.binary.run(ctx, settings, fork, append(b.selection(), fmt.Sprintf("-test.benchtime=%dx", operations), fmt.Sprint("-test.count=", count))...)
	if err != nil || !result.Status.Completed() {
		return result, err
	}
	if len(timings) != count || len(result.Iterations) != count || slices.ContainsFunc(timings, func(t timing) bool { return t.name != b.Name || t.operations != operations }) {
		result.Status, result.Iterations = record.Crashed, []record.Iteration{{}}
		result.Reason = fmt.Sprintf("%s did not run %s of %s; it must not skip itself or change b.N", b.Name, units.Count(count, "time"), units.Count(operations, "operation"))
		return result, nil
	}
	var timed time.Duration
	for i, t := range timings {
		result.Iterations[i].Values.Set(record.Operations, float64(operations))
		if !result.Iterations[i].Warmup {
			timed += t.timed
		}
	}
	// Below this, what the timer leaves out is within a gate's usual threshold.
	const maxUntimedShare = 0.05
	if untimed := 1 - timed.Seconds()/result.Sum(record.Wall); untimed > maxUntimedShare && timings[0].restarts > 0 {
		result.Warn(warn.TimerStopped(untimed))
	}
	return result, nil
}

package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/jvm"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// realBench runs the user's program against the wall clock.
type realBench struct {
	Options
	started, deadline time.Time
	executor          *executor.Executor
	pin               []int
	program           *command.Program
	folder            *folder
}

func (b *realBench) left() time.Duration { return time.Until(b.deadline) }

func (b *realBench) notef(format string, args ...any) { b.Note(fmt.Sprintf(format, args...)) }

// name is the program's, as a workload.
func (b *realBench) name() string {
	return strings.TrimSuffix(filepath.Base(b.Spec.Args[0]), ".exe")
}

func (b *realBench) collectors(ctx context.Context) ([]jvm.Choice, error) {
	limited, cancel := context.WithDeadline(ctx, b.deadline)
	defer cancel()
	// The executable may be another of a JDK's tools, or a launcher with no java beside it.
	launcher, _ := filepath.EvalSymlinks(b.program.Executable)
	choices, err := jvm.Choices(limited, filepath.Join(filepath.Dir(launcher), "java"))
	if err == nil && len(choices) == 0 {
		b.notef("no java stands beside the program to list its collectors, so those of every HotSpot are tried")
		choices = jvm.CommonChoices()
	}
	return choices, err
}

func (b *realBench) whyAlone(needBytes float64) string {
	return cmp.Or(b.program.WhyAlone(), b.executor.WhyTooLarge(needBytes))
}

func (b *realBench) run(ctx context.Context, s setting, in stage, timeout time.Duration) (trial, error) {
	trials, err := b.runInTurns(ctx, []setting{s}, in, timeout)
	if err != nil {
		return trial{}, err
	}
	return trials[0], nil
}

func (b *realBench) runInTurns(ctx context.Context, block []setting, in stage, timeout time.Duration) (trials []trial, err error) {
	var invocations []*command.Invocation
	var jobs []executor.Job
	for _, s := range block {
		invocation := &command.Invocation{Runner: b.program, Settings: s.Settings}
		invocations = append(invocations, invocation)
		jobs = append(jobs, b.job(s, in, timeout, b.withinBudget(invocation)))
	}
	// The default is in every block, and so its fork names one.
	forks, err := b.executor.RunInTurns(ctx, jobs[len(jobs)-1].Fork.Stem, jobs)
	if err != nil {
		return nil, err
	}
	for i, fork := range forks {
		s, result := block[i], invocations[i].Result
		t := trial{Fork: fork, liveBytes: math.NaN(), ending: result.Ending, partial: len(b.Spec.Load) > 0 || len(fork.Iterations) > 1}
		if s.heap == defaultName && result.GCLog != "" && !fork.InTurns() {
			t.liveBytes, t.procs = readLog(ctx, filepath.Join(b.folder.Dir, result.GCLog))
		}
		if t.Status != record.OK && s.heap != defaultName {
			b.notef("%s: %s", s.text, t.Status)
		}
		if err := b.folder.add(fork); err != nil {
			return nil, err
		}
		trials = append(trials, t)
	}
	return trials, nil
}

func (b *realBench) job(s setting, in stage, timeout time.Duration, t target.Target) executor.Job {
	cell := record.Resolved{
		Cell:  record.Cell{Workload: b.name(), Collector: s.collector, Heap: s.heap, CPUs: b.CPUs, Vary: []record.Setting{{Key: record.StageKey, Value: string(in)}}},
		Basis: record.Measured,
	}
	if s.GOGC <= 0 {
		cell.HeapBytes = s.HeapBytes // beside a GOGC, a limit is a safety net and not the heap's size
	}
	index := b.folder.forksOf(cell)
	return executor.Job{Cell: cell, Target: t, Fork: target.Fork{
		Index: index, CPUs: b.CPUs, Pin: b.pin, Schedule: b.Schedule, Timeout: timeout.Round(time.Millisecond), Basis: record.Measured, Dir: b.folder.Dir,
		Stem: fmt.Sprintf("%s-%s-fork%d", in, escape.FileName(strings.ToLower(s.collector+"-"+s.heap)), index),
	}}
}

// withinBudget ends a fork at the deadline, as one that timed out.
func (b *realBench) withinBudget(i *command.Invocation) target.Func {
	return func(ctx context.Context, order target.Fork) (record.Outcome, error) {
		// The fork's own timeout should come first, as it explains more. But prepare and cleanup each have one too.
		const grace = 200 * time.Millisecond
		limited, cancel := context.WithDeadline(ctx, b.deadline.Add(grace))
		defer cancel()
		o, err := i.Run(limited, order)
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			o, err = record.Outcome{Status: record.Timeout, Reason: "the budget ran out", Iterations: []record.Iteration{{}}, Files: o.Files}, nil
		}
		if o.Status == record.Timeout && len(b.Spec.Load) == 0 {
			// The usual remedy is a sweep's timeout, which a tuning does not have.
			o.Reason = fmt.Sprintf("%s did not end in %s%s", b.Spec.Args[0], order.Timeout, i.Result.Ending)
		}
		return o, err
	}
}

// readLog returns the live size, or NaN, and Go's GOMAXPROCS, or 0.
//
// Go marks the whole heap in every cycle, so its live size is the most that one
// found. What a JVM leaves after a young collection still holds the old
// generation's garbage, so there it is the median, and an estimate.
func readLog(ctx context.Context, path string) (liveBytes float64, procs int) {
	var marked, left []float64
	// A log that cannot be read leaves both unknown, and the fork has warned of it.
	_, _ = gclog.Read(ctx, []gclog.Input{{Name: path}}, func(e *gclog.Event) {
		switch {
		case e.Trace != nil:
			marked, procs = append(marked, float64(e.Heap.LiveBytes.Value)), int(e.Trace.Procs.Value)
		case e.Heap.AfterBytes.Known:
			left = append(left, float64(e.Heap.AfterBytes.Value))
		}
	})
	if len(marked) > 0 {
		return slices.Max(marked), procs
	}
	liveBytes, _ = stats.Median(left) // NaN if there is none
	return liveBytes, 0
}

// Package executor is the one way to run a fork, of any target: on CPUs that no other gcbench
// is using, with gcbench itself out of its way. It knows nothing of sweeps.
package executor

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/measure/turns"
	"github.com/gcbench/gcbench/internal/record"
)

// maxTries is more than a person suspends one fork, and ends the wait where a tool does so all the time.
const maxTries = 5

// Executor runs forks for one task.
type Executor struct {
	Machine host.Machine
	// Task tells those who wait for its CPUs what it is doing, as in "running quick".
	Task string
	// Note, if it is set, is told of waits and of forks that run again. Model forks may call it at once.
	Note func(message string)
	// TurnLength, if it is set, replaces the usual one.
	TurnLength time.Duration

	reserved bool
	// cpuSeconds holds each cell's CPU time in its forks that took turns, warm-up included.
	cpuSeconds map[string][]float64
}

// Notef passes a message to Note.
func (e *Executor) Notef(format string, args ...any) {
	if e.Note != nil {
		e.Note(fmt.Sprintf(format, args...))
	}
}

func (e *Executor) lock(ctx context.Context, cpus []int, basis record.Basis) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if e.reserved {
		return func() {}, nil
	}
	locks := host.Locks{
		Owner:   "gcbench, " + e.Task,
		Waiting: func(cpu int, holder string) { e.Notef("waiting for CPU %d, which %s is using", cpu, holder) },
	}
	return locks.Hold(ctx, cpus, basis == record.Measured)
}

// Reserve takes CPUs for many forks at once, which until the release take none of their own.
// Models share CPUs with each other, and measured forks with nothing.
func (e *Executor) Reserve(ctx context.Context, cpus []int, basis record.Basis) (release func(), err error) {
	unlock, err := e.lock(ctx, cpus, basis)
	if err != nil {
		return nil, err
	}
	e.reserved = true
	return func() {
		e.reserved = false
		unlock()
	}, nil
}

// Hold takes a fork's CPUs, and moves gcbench off those of a measured one.
func (e *Executor) Hold(ctx context.Context, fork target.Fork) (release func(), err error) {
	unlock, err := e.lock(ctx, fork.Pin, fork.Basis)
	if err != nil || fork.Basis != record.Measured {
		return unlock, err
	}
	host.MoveTo(e.Machine.Spare(fork.Pin))
	return func() {
		host.MoveTo(e.Machine.Allowed)
		unlock()
	}, nil
}

// Job is one fork to run.
type Job struct {
	Cell   record.Resolved
	Target target.Target
	Fork   target.Fork
}

// Run runs one fork of a cell, alone. A fork that fails is a record, and an error means that no more should run.
func (e *Executor) Run(ctx context.Context, cell record.Resolved, t target.Target, fork target.Fork) (*record.Fork, error) {
	forks, err := e.RunInTurns(ctx, "", []Job{{cell, t, fork}})
	if err != nil {
		return nil, err
	}
	return forks[0], nil
}

// RunInTurns runs a block of measured forks in short turns, on the first one's CPUs. A block of one runs alone.
// Forks during which gcbench was suspended run again.
func (e *Executor) RunInTurns(ctx context.Context, block string, jobs []Job) ([]*record.Fork, error) {
	for range maxTries {
		forks, suspended, err := e.try(ctx, jobs)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case suspended:
			e.Notef("gcbench or its fork was suspended during %s, which runs again", jobs[0].Cell.Cell)
			continue
		case err != nil:
			return nil, err
		}
		if len(forks) > 1 {
			for _, fork := range forks {
				fork.TakeTurns(block)
			}
			e.noteNeeds(forks)
		}
		return forks, nil
	}
	return nil, fmt.Errorf("gcbench or its fork was suspended in each of %d tries of %s, so its times would be wrong; let nothing stop and continue them, as Ctrl-Z and cpulimit do", maxTries, jobs[0].Cell.Cell)
}

func (e *Executor) try(ctx context.Context, jobs []Job) (forks []*record.Fork, suspended bool, err error) {
	measured := jobs[0].Fork.Basis == record.Measured
	if measured {
		var done func()
		ctx, done = host.EndAtCtrlZ(ctx)
		defer done()
	}
	release, err := e.Hold(ctx, jobs[0].Fork)
	if err != nil {
		return nil, ctx.Err() != nil, err
	}
	defer release()
	// Turns stop and continue the forks all the time.
	wasSuspended := host.WatchSuspension(len(jobs) == 1)
	forks, err = e.runTogether(ctx, jobs)
	// A model's clock stands still meanwhile, so only its timeout can be wrong.
	suspended = wasSuspended() && err == nil && (measured || forks[0].Status == record.Timeout)
	return forks, suspended || ctx.Err() != nil, err
}

func (e *Executor) runTogether(ctx context.Context, jobs []Job) ([]*record.Fork, error) {
	seats := make([]*turns.Seat, len(jobs))
	if len(jobs) > 1 {
		seats = turns.NewTable(e.needs(jobs), cmp.Or(e.TurnLength, turns.Length)).Seats
	}
	forks, started := make([]*record.Fork, len(jobs)), time.Now()
	group, ctx := errgroup.WithContext(ctx)
	for i, job := range jobs {
		job.Fork.Seat = seats[i]
		job.Fork.Timeout *= time.Duration(len(jobs))
		group.Go(func() error {
			// A fork that never started must not keep the others waiting.
			defer seats[i].Leave()
			outcome, err := job.Target.Run(ctx, job.Fork)
			if len(jobs) == 1 { // in turns, wall time says nothing
				target.WarnIfOverloaded(&outcome, job.Fork.Program)
			}
			forks[i] = &record.Fork{Resolved: job.Cell, Fork: job.Fork.Index, Outcome: outcome, Started: started.UTC().Truncate(time.Millisecond)}
			return err
		})
	}
	err := group.Wait()
	for _, fork := range forks {
		fork.ElapsedSeconds = time.Since(started).Seconds() / float64(len(jobs))
	}
	return forks, err
}

// Package executor is the one way to run a fork, of any target: on CPUs that no other gcbench
// is using, with gcbench itself out of its way. It knows nothing of sweeps.
package executor

import (
	"context"
	"fmt"
	"time"

	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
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

	reserved bool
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

// Run runs one fork of a cell. A fork that fails is a record, and an error means that no more should run.
func (e *Executor) Run(ctx context.Context, cell record.Resolved, t target.Target, fork target.Fork) (*record.Fork, error) {
	release, err := e.Hold(ctx, fork)
	if err != nil {
		return nil, err
	}
	defer release()
	for range maxTries {
		started, wasSuspended := time.Now(), host.WatchSuspension()
		outcome, err := t.Run(ctx, fork)
		suspended := wasSuspended()
		if err != nil {
			return nil, err
		}
		// A model's clock stands still meanwhile, so only its timeout can be wrong.
		if suspended && (fork.Basis == record.Measured || outcome.Status == record.Timeout) {
			e.Notef("gcbench or its fork was suspended during %s, which runs again", cell.Cell)
			continue
		}
		return &record.Fork{
			Resolved: cell, Fork: fork.Index, Outcome: outcome,
			Started: started.UTC().Truncate(time.Millisecond), ElapsedSeconds: time.Since(started).Seconds(),
		}, nil
	}
	return nil, fmt.Errorf("gcbench or its fork was suspended in each of %d tries of %s, so its times would be wrong; let nothing stop and continue them, as Ctrl-Z and cpulimit do", maxTries, cell.Cell)
}

// Package runner takes a plan through its forks and into a journal. It knows
// no one collector, and nothing of reports.
package runner

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

// Observer is told how a run goes. Its methods are not called at once.
type Observer interface {
	// Note is something that the user should know.
	Note(message string)
	// Progress comes before the first fork, with a nil fork, and after each.
	Progress(fork *record.Fork, done, total int, left time.Duration)
}

// Runner runs a plan's forks.
type Runner struct {
	Plan     *plan.Plan
	Observer Observer
	// Version is gcbench's own.
	Version string

	// mu guards the observer, the journal and the forecast, which model forks share.
	mu sync.Mutex
}

func (r *Runner) notef(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Observer.Note(fmt.Sprintf(format, args...))
}

// task is a fork that is yet to run.
type task struct {
	cell *plan.Cell
	fork int
}

// tasks lists the forks that are not done, round by round. A round is in a
// seeded random order, so that drift hits every cell alike, with its models last.
func tasks(p *plan.Plan, done []*record.Fork) []task {
	type id struct {
		cell string
		fork int
	}
	isDone := map[id]bool{}
	for _, fork := range done {
		isDone[id{fork.Key(), fork.Fork}] = true
	}
	var all []task
	for round := range max(p.Forks, p.ModelForks) {
		order := rand.New(rand.NewPCG(uint64(p.Seed), uint64(round))).Perm(len(p.Cells))
		if p.Against != nil {
			order = sidesTogether(p.Cells, order)
		}
		for _, basis := range []record.Basis{record.Measured, record.Modelled} {
			for _, i := range order {
				if c := p.Cells[i]; c.Basis == basis && round < c.Forks && !isDone[id{c.Key(), round}] {
					all = append(all, task{c, round})
				}
			}
		}
	}
	return all
}

// Run runs the forks that the folder lacks. If it is stopped, the journal holds those that ended.
func (r *Runner) Run(ctx context.Context, f *Folder) error {
	if r.Plan.NeedsPilot() {
		if err := r.size(ctx, f.Dir); err != nil {
			return err
		}
	}
	pending := tasks(r.Plan, f.done)
	forecast := newForecast(r.Plan, pending, f.done)
	done, total := len(f.done), len(f.done)+len(pending)
	r.Observer.Progress(nil, done, total, forecast.left())

	for len(pending) > 0 {
		// Forks of one basis go together: measured ones in turn, and models side by side.
		first := pending[0].cell
		end := slices.IndexFunc(pending, func(t task) bool { return t.cell.Basis != first.Basis })
		if end < 0 {
			end = len(pending)
		}
		group, groupCtx := errgroup.WithContext(ctx)
		group.SetLimit(r.Plan.Lanes(first))
		for _, t := range pending[:end] {
			group.Go(func() error {
				order := r.Plan.Fork(t.cell, t.fork)
				order.Dir, order.Stem, order.Profile, order.Timeline = f.Dir, stem(t), r.Plan.Profile, r.Plan.Timeline
				fork, err := r.runFork(groupCtx, t.cell, order)
				if err != nil {
					return err
				}
				r.mu.Lock()
				defer r.mu.Unlock()
				if err := f.journal.Append(fork); err != nil {
					return err
				}
				done++
				forecast.finished(t.cell, fork.ElapsedSeconds)
				r.Observer.Progress(fork, done, total, forecast.left())
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		pending = pending[end:]
	}
	return nil
}

func stem(t task) string {
	c := t.cell.Cell
	parts := []string{c.Workload, c.Collector, c.Heap, fmt.Sprint(c.CPUs, "cpu")}
	for _, s := range c.Vary {
		parts = append(parts, s.Key, s.Value)
	}
	return fmt.Sprintf("%s-fork%d", escape.FileName(strings.ToLower(strings.Join(parts, "-"))), t.fork)
}

// hold waits until no other gcbench is on a fork's CPUs, and takes them.
func (r *Runner) hold(ctx context.Context, c *plan.Cell, order target.Fork) (release func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	locks := host.Locks{
		Owner:   "gcbench, running " + r.Plan.Name,
		Waiting: func(cpu int, holder string) { r.notef("waiting for CPU %d, which %s is using", cpu, holder) },
	}
	unlock, err := locks.Hold(ctx, order.Pin, c.Basis == record.Measured)
	if err != nil || c.Basis != record.Measured {
		return unlock, err
	}
	host.MoveTo(r.Plan.Machine.Spare(order.Pin))
	return func() {
		host.MoveTo(r.Plan.Machine.Allowed)
		unlock()
	}, nil
}

func (r *Runner) runFork(ctx context.Context, c *plan.Cell, order target.Fork) (*record.Fork, error) {
	release, err := r.hold(ctx, c, order)
	if err != nil {
		return nil, err
	}
	defer release()
	started, wasSuspended := time.Now(), host.WatchSuspension()
	outcome, err := c.Run(ctx, order)
	for wasSuspended() && err == nil && outcome.Status == record.Timeout {
		r.notef("gcbench was suspended past the timeout of %s, which runs again", c.Cell)
		started, wasSuspended = time.Now(), host.WatchSuspension()
		outcome, err = c.Run(ctx, order)
	}
	if err != nil {
		return nil, err
	}
	return &record.Fork{
		Resolved: c.Resolved, Fork: order.Index, Outcome: outcome,
		Started: started.UTC().Truncate(time.Millisecond), ElapsedSeconds: time.Since(started).Seconds(),
	}, nil
}

package runner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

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
	for round := 0; slices.ContainsFunc(p.Cells, func(c *plan.Cell) bool { return round < c.Forks }); round++ {
		order := rand.New(rand.NewPCG(uint64(p.Seed), uint64(round))).Perm(len(p.Cells))
		// A cell's two sides, or its block, follow each other, so that they meet the same host. Which comes first stays random.
		cells := slices.Concat(lists.GroupBy(lists.Map(order, func(i int) *plan.Cell { return p.Cells[i] }), func(c *plan.Cell) string {
			return cmp.Or(c.Block, c.Sideless().Key())
		})...)
		for _, basis := range []record.Basis{record.Measured, record.Modelled} {
			for _, c := range cells {
				if c.Basis == basis && round < c.Forks && !isDone[id{c.Key(), round}] {
					all = append(all, task{c, round})
				}
			}
		}
	}
	return all
}

// runRounds runs the forks that the folder lacks. If it is stopped, the journal holds those that ended.
func (s *session) runRounds(ctx context.Context) error {
	pending := tasks(s.plan, s.done)
	s.forecast = newForecast(s.plan, pending, s.done)
	s.total = len(s.done) + len(pending)
	s.progress(Progress{Done: len(s.done), Total: s.total, Left: s.forecast.left()})
	for len(pending) > 0 {
		// Models of several rounds run side by side. Measured forks go a round at a time.
		first, run := pending[0], s.runRound
		if first.cell.Basis == record.Modelled {
			run = s.runModels
		} else if s.outOfTime(first.fork) {
			return s.endEarly(ctx, first.fork)
		}
		count := leading(pending, func(t task) bool {
			return t.cell.Basis == first.cell.Basis && (t.cell.Basis == record.Modelled || t.fork == first.fork)
		})
		if err := run(ctx, pending[:count]); err != nil {
			return err
		}
		pending = pending[count:]
	}
	return nil
}

// leading counts the tasks before the first that is not alike.
func leading(tasks []task, alike func(task) bool) int {
	if end := slices.IndexFunc(tasks, func(t task) bool { return !alike(t) }); end >= 0 {
		return end
	}
	return len(tasks)
}

func (s *session) runModels(ctx context.Context, tasks []task) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.plan.Lanes(tasks[0].cell))
	for _, t := range tasks {
		group.Go(func() error { return s.runBlock(ctx, t) })
	}
	return group.Wait()
}

// runRound runs the measured forks of one round: each block in turns if it can, and the rest one after another.
func (s *session) runRound(ctx context.Context, tasks []task) error {
	started := time.Now()
	defer func() { s.roundTimes = append(s.roundTimes, time.Since(started).Seconds()) }()
	if s.plan.Against != nil {
		// A seed that came again each night would bring the same luck with it.
		if err := s.plan.Relink(ctx, s.executor, 1+rand.Int64N(math.MaxInt32)); err != nil {
			return err
		}
	}
	for _, block := range lists.GroupBy(tasks, func(t task) string { return cmp.Or(t.cell.Block, t.cell.Key()) }) {
		together, alone := s.split(block)
		if err := s.runBlock(ctx, together...); err != nil {
			return err
		}
		for _, t := range alone {
			if err := s.runBlock(ctx, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// runBlock runs one fork alone, or several in turns, and stores them together.
func (s *session) runBlock(ctx context.Context, block ...task) error {
	if len(block) == 0 {
		return nil
	}
	jobs := lists.Map(block, func(t task) executor.Job { return s.plan.Job(t.cell, t.fork, s.folder.Dir) })
	forks, err := s.executor.RunInTurns(ctx, block[0].cell.Block, jobs)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, fork := range forks {
		c := block[i].cell
		var problem error
		if fork.LayoutSeed, problem = c.Own.Layout(); problem != nil {
			fork.Warn(warn.FixedLayout(problem))
		}
		if why := s.keptAlone[c]; why != "" {
			fork.Warn(warn.NoTurns(why))
		}
	}
	if err := s.folder.Append(forks...); err != nil {
		return err
	}
	for i, fork := range forks {
		s.done = append(s.done, fork)
		s.forecast.finished(block[i].cell, fork.ElapsedSeconds)
		name := fmt.Sprintf("%s fork %d", fork.Cell, fork.Fork)
		if fork.InTurns() {
			name += ", in turns"
		}
		s.progress(Progress{
			Done: len(s.done), Total: s.total, Left: s.forecast.left(),
			Fork: name, Status: string(fork.Status), Took: time.Duration(fork.ElapsedSeconds * float64(time.Second)),
		})
	}
	return nil
}

package runner

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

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

// sidesTogether moves the second side of each cell to just after the first, so
// that the two meet the same host. Which of them comes first stays random.
func sidesTogether(cells []*plan.Cell, order []int) []int {
	twins := map[string][]int{}
	for _, i := range order {
		key := cells[i].Sideless().Key()
		twins[key] = append(twins[key], i)
	}
	var together []int
	for _, i := range order {
		if pair := twins[cells[i].Sideless().Key()]; pair[0] == i {
			together = append(together, pair...)
		}
	}
	return together
}

// runRounds runs the forks that the folder lacks. If it is stopped, the journal holds those that ended.
func (s *session) runRounds(ctx context.Context) error {
	pending := tasks(s.plan, s.done)
	s.forecast = newForecast(s.plan, pending, s.done)
	s.total = len(s.done) + len(pending)
	s.progress(Progress{Done: len(s.done), Total: s.total, Left: s.forecast.left()})

	for len(pending) > 0 {
		// Forks of one basis go together: measured ones one after another, and models side by side.
		first := pending[0].cell
		end := slices.IndexFunc(pending, func(t task) bool { return t.cell.Basis != first.Basis })
		if end < 0 {
			end = len(pending)
		}
		group, groupCtx := errgroup.WithContext(ctx)
		group.SetLimit(s.plan.Lanes(first))
		for _, t := range pending[:end] {
			group.Go(func() error { return s.runTask(groupCtx, t) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
		pending = pending[end:]
	}
	return nil
}

func (s *session) runTask(ctx context.Context, t task) error {
	fork, err := s.plan.Run(ctx, s.executor, t.cell, t.fork, s.folder.Dir)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.folder.Append(fork); err != nil {
		return err
	}
	s.done = append(s.done, fork)
	s.forecast.finished(t.cell, fork.ElapsedSeconds)
	s.progress(Progress{
		Done: len(s.done), Total: s.total, Left: s.forecast.left(),
		Fork: fmt.Sprintf("%s fork %d", fork.Cell, fork.Fork), Status: string(fork.Status), Took: time.Duration(fork.ElapsedSeconds * float64(time.Second)),
	})
	return nil
}

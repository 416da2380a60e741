package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// fitBudget runs the first round, and by its time fixes how many fit in the budget. That round stays
// in the results: only its length chooses the number, and not how well its figures agree.
func (s *session) fitBudget(ctx context.Context) error {
	p, progress := s.plan, s.progress
	p.SetRounds(1)
	s.progress = func(Progress) {} // its totals are not the run's
	err := s.runRounds(ctx)
	s.progress = progress
	if err != nil {
		return err
	}
	// A resumed run may have had the round already.
	round := max(floats.Sum(s.roundTimes), elapsedSeconds(lists.Filter(s.done, func(f *record.Fork) bool { return f.Basis == record.Measured })))
	fitting := 1 + int(min(s.secondsLeft()/round, float64(p.MostForks()-1)))
	p.SetPilot(&record.Pilot{Rounds: 1, Seconds: round, Wanted: fitting, Forks: max(fitting, p.LeastRounds())})
	text := fmt.Sprintf("a round takes %s, so the budget of %s gives %s", units.Seconds(round), units.Seconds(p.BudgetSeconds), units.Count(p.Forks, "round"))
	if fitting < p.Forks {
		text = fmt.Sprintf("a round takes %s, so the run passes its budget of %s with the least of %s; raise --budget, or run fewer or shorter cells",
			units.Seconds(round), units.Seconds(p.BudgetSeconds), units.Count(p.Forks, "round"))
		p.Warnings = append(p.Warnings, text)
		text = "warning: " + text
	}
	if p.AloneEvery > 0 {
		p.AloneEvery = max(2, min((p.Forks+2)/3, s.mostAloneEvery()))
	}
	s.executor.Notef("%s", text)
	return s.replan()
}

// mostAloneEvery gives the gate's metrics the kind of fork that they are judged on.
func (s *session) mostAloneEvery() int {
	spoilt := func(m record.Metric) bool {
		return slices.ContainsFunc(s.done, func(f *record.Fork) bool { return f.Side() != "" && !m.SurvivesTurns(f.GCCPUSource) })
	}
	asked, _ := compare.ParseMetrics(s.plan.Against.Metrics) // they are checked, and may be none
	switch {
	case slices.ContainsFunc(asked, spoilt):
		return 2
	case spoilt(record.GCCPU):
		return 3 // without the sampler, but process CPU still matters most
	}
	return 6
}

// secondsLeft is what the rounds may still take. The rest of the budget is for finding where a regression is, and for the reports.
func (s *session) secondsLeft() float64 {
	const keptShare, mostKeptSeconds = 0.1, 15
	budget := s.plan.BudgetSeconds
	return budget - min(keptShare*budget, mostKeptSeconds) - time.Since(s.started).Seconds()
}

// outOfTime reports whether the host has become so much slower than in the first round that this one would pass the budget.
func (s *session) outOfTime(round int) bool {
	p := s.plan
	if !p.FillsBudget() || p.Pilot == nil || s.folder.Earlier != nil || round < p.LeastRounds() || round <= p.AloneEvery {
		return false
	}
	return s.secondsLeft() < stats.Median(s.roundTimes)/2
}

// endEarly plans for no more measured rounds, so that the run is whole, and runs any models that are left.
func (s *session) endEarly(ctx context.Context, rounds int) error {
	s.executor.Notef("the host has slowed down, so the run ends after %d of its %d rounds, to keep its budget", rounds, s.plan.Forks)
	s.plan.Pilot.Forks = rounds
	s.plan.SetRounds(rounds)
	if err := s.replan(); err != nil || len(tasks(s.plan, s.done)) == 0 {
		return err
	}
	return s.runRounds(ctx)
}

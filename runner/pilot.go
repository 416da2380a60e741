package runner

import (
	"context"
	"fmt"
	"math"
	"path/filepath"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	// pilotDir holds the pilot as a run of its own. Its forks stay out of the
	// results: a run that stopped early because they happened to agree would
	// have too narrow an interval.
	pilotDir = "pilot"
	// Five rounds know a standard deviation to about a third. Two are the least that show one.
	pilotRounds, leastRounds = 5, 2
	// A pilot ends early rather than pass this part of the budget.
	pilotBudgetShare = 1.0 / 3
	// With two forks an interval is 9 standard deviations wide on each side, and with three, 2.5.
	leastAutoForks = 3
)

// chooseForks runs what is left of the pilot, if one is due, and fixes the number of forks in the manifest.
func (s *session) chooseForks(ctx context.Context) error {
	p := s.plan
	if !p.NeedsPilot() || len(p.Trial(1).Cells) == 0 {
		return nil
	}
	if p.FillsBudget() {
		return s.fitBudget(ctx)
	}
	forks, rounds, err := s.runPilot(ctx)
	if err != nil {
		return err
	}
	pilot, shortfall := forksFor(p, forks, rounds)
	p.SetPilot(pilot)
	s.executor.Notef("the pilot took %s, and chose %s", units.Seconds(pilot.Seconds), units.Count(pilot.Forks, "fork"))
	if shortfall != "" {
		p.Warnings = append(p.Warnings, shortfall)
		s.executor.Notef("warning: %s", shortfall)
	}
	return s.replan()
}

func (s *session) runPilot(ctx context.Context) (forks []*record.Fork, rounds int, err error) {
	// Its progress is hidden, since its totals are not the run's.
	pilot := &session{settings: settings{progress: func(Progress) {}}, executor: s.executor, mu: s.mu}
	if pilot.folder, err = record.LockFolder(filepath.Join(s.folder.Dir, pilotDir), true); err != nil {
		return nil, 0, err
	}
	defer pilot.folder.Close()
	if earlier := pilot.folder.Earlier; earlier != nil {
		pilot.done = earlier.Forks
	}
	for rounds = 1; ; rounds++ {
		pilot.plan = s.plan.Trial(rounds)
		if err := pilot.replan(); err != nil {
			return nil, 0, err
		}
		if err := pilot.runRounds(ctx); err != nil {
			return nil, 0, err
		}
		if len(pilot.done) > rounds*len(pilot.plan.Cells) {
			continue // an interrupted pilot had got further
		}
		spent := elapsedSeconds(pilot.done)
		s.executor.Notef("pilot round %d of at most %d, after %s", rounds, pilotRounds, units.Seconds(spent))
		if rounds >= pilotRounds || rounds >= leastRounds && spent+spent/float64(rounds) > pilotBudgetShare*s.plan.BudgetSeconds {
			return pilot.done, rounds, nil
		}
	}
}

func elapsedSeconds(forks []*record.Fork) (sum float64) {
	for _, fork := range forks {
		sum += fork.ElapsedSeconds
	}
	return sum
}

// forksFor sizes the run for its noisiest cell, since every cell is in every
// round. shortfall says why the precision will not be reached, if it will not.
func forksFor(p *plan.Plan, forks []*record.Fork, rounds int) (pilot *record.Pilot, shortfall string) {
	pilot = &record.Pilot{Rounds: rounds, Seconds: elapsedSeconds(forks)}
	variation, where := noisiest(forks)
	most := max(leastAutoForks, p.MostForks())
	pilot.Wanted = max(leastAutoForks, stats.ForksFor(variation, p.Precision, most))

	roundSeconds, otherSeconds := pilot.Seconds/float64(rounds), pilot.Seconds
	for _, c := range p.Cells {
		if c.Block != "" {
			roundSeconds += elapsedSeconds(lists.Filter(forks, func(f *record.Fork) bool { return f.Key() == c.Key() })) / float64(rounds) // once more, in turns
		}
		if c.Basis == record.Modelled {
			otherSeconds += p.ExpectedSeconds(c) * float64(c.Forks) / float64(p.Lanes(c))
		}
	}
	affordable := int(min(float64(most), (p.BudgetSeconds-otherSeconds)/roundSeconds))
	pilot.Forks = max(leastRounds, min(pilot.Wanted, affordable))

	budget, reached := units.Seconds(p.BudgetSeconds), stats.RelativeHalfWidth(variation, pilot.Forks)
	switch {
	case affordable < leastRounds:
		shortfall = fmt.Sprintf("the budget of %s is too small for an interval, so the run passes it with %s; raise budget, or run fewer cells",
			budget, units.Count(pilot.Forks, "fork"))
	case reached > p.Precision && pilot.Forks == most:
		shortfall = fmt.Sprintf("even the limit of %s leaves about ±%s on %s; raise precision or requests, or use a quieter host",
			units.Count(most, "fork"), units.Percent(reached), where)
	case reached > p.Precision:
		shortfall = fmt.Sprintf("the budget of %s allows %s, which leave about ±%s on %s; ±%s needs %d, and a budget of %s",
			budget, units.Count(pilot.Forks, "fork"), units.Percent(reached), where, units.PrecisePercent(p.Precision), pilot.Wanted,
			units.Seconds(otherSeconds+roundSeconds*float64(pilot.Wanted)))
	}
	return pilot, shortfall
}

// noisiest returns the greatest coefficient of variation between forks, of
// process CPU or of GC CPU. A GC cost from a few cycles is left out: it moves in whole cycles.
func noisiest(forks []*record.Fork) (variation float64, where string) {
	byCell := map[string][]*record.Fork{}
	for _, fork := range forks {
		if fork.Status.Completed() {
			byCell[fork.Key()] = append(byCell[fork.Key()], fork)
		}
	}
	for _, cell := range byCell {
		means := func(m record.Metric) (values []float64) {
			for _, fork := range cell {
				values = append(values, stat.Mean(fork.Measured(m), nil))
			}
			return values
		}
		for _, m := range []record.Metric{record.ProcessCPU, record.GCCPU} {
			if m == record.GCCPU && stat.Mean(means(record.GCCycles), nil) < target.MinCycles {
				continue
			}
			mean, deviation := stat.MeanStdDev(means(m), nil)
			if v := deviation / mean; v > variation && !math.IsInf(v, 0) {
				variation, where = v, fmt.Sprintf("%s of %s", m, cell[0].Cell)
			}
		}
	}
	return variation, where
}

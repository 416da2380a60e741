package runner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/analyze/stats"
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

// size runs what is left of the pilot, and fixes the number of forks in the manifest.
func (r *Runner) size(ctx context.Context, dir string) error {
	p := r.Plan
	if len(p.Trial(1).Cells) == 0 {
		return nil
	}
	forks, rounds, err := r.runPilot(ctx, filepath.Join(dir, pilotDir))
	if err != nil {
		return err
	}
	pilot, shortfall := chooseForks(p, forks, rounds)
	p.SetPilot(pilot)
	r.notef("the pilot took %s, and chose %s", units.Seconds(pilot.Seconds), units.Count(pilot.Forks, "fork"))
	if shortfall != "" {
		p.Warnings = append(p.Warnings, shortfall)
		r.notef("warning: %s", shortfall)
	}
	begun, err := record.ReadManifest(dir)
	if err != nil {
		return err
	}
	return r.writeManifest(dir, begun.Created)
}

// notesOnly hides a pilot's progress, whose totals are not the run's.
type notesOnly struct{ Observer }

func (notesOnly) Progress(*record.Fork, int, int, time.Duration) {}

func (r *Runner) runPilot(ctx context.Context, dir string) (forks []*record.Fork, rounds int, err error) {
	for {
		trial := &Runner{Plan: r.Plan.Trial(rounds + 1), Observer: notesOnly{r.Observer}, Version: r.Version}
		if forks, err = trial.complete(ctx, dir); err != nil {
			return nil, 0, err
		}
		rounds++
		if len(forks) > rounds*len(trial.Plan.Cells) {
			continue // an interrupted pilot had got further
		}
		spent := elapsedSeconds(forks)
		r.notef("pilot round %d of at most %d, after %s", rounds, pilotRounds, units.Seconds(spent))
		if rounds >= pilotRounds || rounds >= leastRounds && spent+spent/float64(rounds) > pilotBudgetShare*r.Plan.BudgetSeconds {
			return forks, rounds, nil
		}
	}
}

// complete runs the plan's forks that dir lacks, and returns all that it then holds.
func (r *Runner) complete(ctx context.Context, dir string) ([]*record.Fork, error) {
	if err := r.writeManifest(dir, time.Now()); err != nil {
		return nil, err
	}
	run, err := record.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	journal, err := record.OpenJournal(dir)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(r.Run(ctx, &Folder{Dir: dir, journal: journal, done: run.Forks}), journal.Close()); err != nil {
		return nil, err
	}
	if run, err = record.OpenFolder(dir); err != nil {
		return nil, err
	}
	return run.Forks, nil
}

func elapsedSeconds(forks []*record.Fork) (sum float64) {
	for _, fork := range forks {
		sum += fork.ElapsedSeconds
	}
	return sum
}

// chooseForks sizes the run for its noisiest cell, since every cell is in every
// round. shortfall says why the precision will not be reached, if it will not.
func chooseForks(p *plan.Plan, forks []*record.Fork, rounds int) (pilot *record.Pilot, shortfall string) {
	pilot = &record.Pilot{Rounds: rounds, Seconds: elapsedSeconds(forks)}
	variation, where := noisiest(forks)
	most := max(leastAutoForks, p.MostForks())
	pilot.Wanted = max(leastAutoForks, stats.ForksFor(variation, p.Precision, most))

	roundSeconds, otherSeconds := pilot.Seconds/float64(rounds), pilot.Seconds
	for _, c := range p.Cells {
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
		shortfall = fmt.Sprintf("even the limit of %s leaves about ±%s%% on %s; raise precision or requests, or use a quieter host",
			units.Count(most, "fork"), units.Digits(100*reached, 2), where)
	case reached > p.Precision:
		shortfall = fmt.Sprintf("the budget of %s allows %s, which leave about ±%s%% on %s; ±%s%% needs %d, and a budget of %s",
			budget, units.Count(pilot.Forks, "fork"), units.Digits(100*reached, 2), where, units.Short(100*p.Precision), pilot.Wanted,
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

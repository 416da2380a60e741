package compare

import (
	"slices"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/record"
)

// HasSides reports whether a run was against another commit.
func HasSides(run *record.Run) bool { return slices.Contains(run.VaryKeys, record.SideKey) }

// SideOptions returns those that a run against another commit was started with.
func SideOptions(run *record.Run) Options {
	options := Options{Threshold: DefaultThreshold}
	if m := run.Manifest; m != nil && m.Against != nil {
		options.Threshold = m.Against.Threshold
		for _, name := range m.Against.Metrics {
			if metric, known := record.MetricNamed(name); known {
				options.Metrics = append(options.Metrics, metric)
			}
		}
	}
	if len(options.Metrics) > 0 {
		return options
	}
	// A benchmark counts its bytes exactly, so they show on any host what CPU time shows only on a quiet one.
	options.Metrics = DefaultMetrics()
	if slices.ContainsFunc(run.Forks, func(f *record.Fork) bool { return f.Side() != "" && len(f.Measured(record.AllocBytes)) > 0 }) {
		options.Metrics = append(options.Metrics, record.AllocBytes)
	}
	return options
}

// Sides compares the two sides of one run. They ran back to back in each
// round, so it pairs their forks, which takes the host's drift out.
func Sides(run *record.Run, options Options) (*Result, error) {
	inBase := map[string]bool{}
	for _, fork := range run.Forks {
		if fork.Side() == record.BaseSide {
			inBase[fork.Sideless().Key()] = true
		}
	}
	if len(inBase) == 0 {
		return nil, fault.Inputf("nothing to compare: %s has no fork of the base side; complete it with run --resume", run.Source)
	}
	sides := map[string]*record.Run{record.BaseSide: {Source: "the base side"}, record.NewSide: {Source: "the new side"}}
	if m := run.Manifest; m != nil && m.Against != nil {
		sides[record.BaseSide].Source, sides[record.NewSide].Source = m.Against.Sides()
	}
	for _, fork := range run.Forks {
		// The run itself warns of what only one side has.
		if side := sides[fork.Side()]; side != nil && inBase[fork.Sideless().Key()] {
			own := *fork
			own.Cell = fork.Sideless()
			side.Forks = append(side.Forks, &own)
		}
	}
	r := &Result{Options: options, Paired: true}
	if m := run.Manifest; m != nil {
		r.FilledBudget = m.Sweep.FillsBudget()
		r.TurnsUntried = m.Sweep.TurnsUntried
	}
	r.warnOfGaps(run)
	r.warnOfRuntimes(run.Manifest)
	r.readSites(run)
	return r.compare([]*record.Run{sides[record.BaseSide]}, sides[record.NewSide])
}

// baseNeverRan reports whether every fork of the base side crashed. That is more often for
// lack of a file that is not committed than for a bug, so it shows no improvement.
func baseNeverRan(p pair) bool {
	base := p.latestBase()
	return len(base.Forks) == 0 && len(base.Failed) > 0 && !slices.ContainsFunc(base.Failed, func(f *record.Fork) bool { return f.Status != record.Crashed })
}

// warnOfRuntimes names a change of toolchain between the commits, as by the toolchain line of go.mod.
func (r *Result) warnOfRuntimes(m *record.Manifest) {
	if m == nil {
		return
	}
	was := map[string]string{}
	for _, c := range m.Cells {
		key := c.Sideless().Key()
		if c.Side() == record.BaseSide {
			was[key] = c.Runtime
		} else if before, found := was[key]; found && before != c.Runtime {
			r.warnf("unlike toolchains: %s was built with %s, and is with %s", c.Workload, before, c.Runtime)
		}
	}
}

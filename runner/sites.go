package runner

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/sites"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	// No cell's profiling starts after timeForCell for each that regressed, within these bounds.
	timeForCell, leastSitesTime, mostSitesTime = 3 * time.Second, 10 * time.Second, 30 * time.Second
	// profiledSeconds of CPU on each side are 250 to 1,000 samples, by the kernel's tick.
	profiledSeconds = 1.0
	// maxRepeats bounds the set-up that is paid to reach that.
	maxRepeats = 5
	// heapSamples put a site with a tenth of the bytes within 3%, and cost about a tenth of a second.
	heapSamples = 50_000
)

// findSites profiles both sides of the cells that regressed, the worst first, while their builds
// still exist. These forks enter no figure, and what goes wrong in them is only a note.
func (s *session) findSites(ctx context.Context, run *record.Run) {
	if s.plan.Against == nil {
		return
	}
	if err := s.storeSites(ctx, run); err != nil {
		s.executor.Notef("the call sites are not stored: %v", err)
	}
}

func (s *session) storeSites(ctx context.Context, run *record.Run) error {
	// A run that is resumed may have come to another verdict.
	if err := os.Remove(filepath.Join(run.Source, record.SitesFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	verdict, err := compare.Sides(run, compare.SideOptions(run))
	if err != nil {
		return nil //nolint:nilerr // the gate itself says why there is no verdict
	}
	regressed := lists.Filter(verdict.Regressions(), func(r compare.Regression) bool { return r.Heap != "" && !r.Fails() })
	if len(regressed) == 0 {
		return nil
	}
	gated, err := compare.Sides(run, compare.Options{Metrics: []record.Metric{record.ProcessCPU, record.AllocBytes}})
	if err != nil {
		return err
	}
	s.executor.Notef("profiling %s that regressed, to say where", units.Count(len(regressed), "cell"))
	allowed := min(max(time.Duration(len(regressed))*timeForCell, leastSitesTime), mostSitesTime)
	deadline := time.Now().Add(allowed)
	if end := s.started.Add(time.Duration(s.plan.BudgetSeconds*float64(time.Second)) - timeForCell); s.plan.FillsBudget() && end.Before(deadline) {
		deadline = end
	}
	var all []record.CellSites
	for i, r := range regressed {
		found := record.CellSites{Cell: r.Cell, Sites: []record.Site{}}
		if i > 0 && time.Now().After(deadline) {
			found.Unavailable = "worse cells took the time that there is for profiling"
		} else if err := s.profileCell(ctx, gated, &found); err != nil && ctx.Err() != nil {
			found.Unavailable = "the profiling was interrupted"
		} else if err != nil {
			found.Unavailable = err.Error()
			s.executor.Notef("call sites are unavailable for %s: %v", r.Cell, err)
		}
		all = append(all, found)
	}
	return record.WriteSites(run.Source, all)
}

// profileCell fills in a cell's sites, and stores its profiles.
func (s *session) profileCell(ctx context.Context, gated *compare.Result, found *record.CellSites) error {
	cpu := gated.Change(found.Cell, record.ProcessCPU)
	if cpu == nil || !(cpu.Base > 0 && cpu.New > 0) {
		return errors.New("its CPU time is unknown")
	}
	order := profileOrder{repeats: int(min(max(math.Round(profiledSeconds/cpu.Base), 1), maxRepeats))}
	if bytes := gated.Change(found.Cell, record.AllocBytes); bytes != nil && bytes.New > 0 {
		order.sampleBytes = int64(max(1, bytes.New/heapSamples))
	}
	base, now := s.sideOf(found.Cell, record.BaseSide), s.sideOf(found.Cell, record.NewSide)
	pair := sites.Pair{Operations: now.Operations, CPUError: cpu.RelativeError()}
	var err error
	if pair.Base, err = s.profileSide(ctx, base, order, cpu.Base); err != nil {
		return err
	}
	if pair.New, err = s.profileSide(ctx, now, order, cpu.New); err != nil {
		return err
	}
	stem := path.Join(record.SitesDir, escape.FileName(strings.ToLower(found.String())))
	baseName, newName := stem+".base.pprof", stem+".new.pprof"
	err = cmp.Or(record.WriteFile(filepath.Join(s.folder.Dir, baseName), pair.Base.Write), record.WriteFile(filepath.Join(s.folder.Dir, newName), pair.New.Write))
	if err == nil {
		*found = record.CellSites{Cell: found.Cell, Operations: pair.Operations, Sites: pair.Grown(), BaseProfile: baseName, NewProfile: newName}
	}
	return err
}

func (s *session) sideOf(cell record.Cell, side string) *plan.Cell {
	return s.plan.Cells[slices.IndexFunc(s.plan.Cells, func(c *plan.Cell) bool { return c.Side() == side && c.Sideless().Key() == cell.Key() })]
}

// profileOrder is what both sides of a cell are profiled with.
type profileOrder struct {
	// repeats is how many iterations of a benchmark, or forks of a command, are sampled for CPU time.
	repeats int
	// sampleBytes is the mean distance between samples of allocation, or 0 for none.
	sampleBytes int64
}

// profileSide samples allocation and CPU in forks of their own, since the first would show in the second.
func (s *session) profileSide(ctx context.Context, c *plan.Cell, order profileOrder, cpuSeconds float64) (*sites.Profile, error) {
	profile, err := c.Own.NewProfile()
	if err != nil {
		return nil, err
	}
	collector, external := c.Collector.Target.(target.External)
	if !external {
		return nil, errors.New("its collector cannot be set from outside")
	}
	fork := s.plan.Fork(c, 0)
	fork.Timeout = min(fork.Timeout, leastSitesTime+maxRepeats*s.longestFork(c))
	forks := order.repeats
	if c.Own.IsBenchmark() {
		fork.Schedule = target.Schedule{Measured: 1}
		if order.sampleBytes > 0 {
			stacks, err := c.Own.Stacks(ctx, s.executor, c.Resolved, collector, fork, order.sampleBytes)
			if err != nil {
				return nil, err
			}
			profile.AddAllocation(stacks)
		}
		fork.Schedule.Measured = order.repeats
		forks = 1
	}
	var all []profiles.Stack
	started := time.Now()
	for i := 0; i < forks && time.Since(started) < timeForCell; i++ {
		stacks, err := c.Own.Stacks(ctx, s.executor, c.Resolved, collector, fork, 0)
		if err != nil {
			return nil, err
		}
		all = append(all, stacks...)
	}
	if len(all) == 0 && (order.sampleBytes == 0 || !c.Own.IsBenchmark()) {
		return nil, errors.New("the profiler took no sample; give an iteration more work")
	}
	if len(all) > 0 {
		profile.AddCPU(all, cpuSeconds)
	}
	return profile, nil
}

func (s *session) longestFork(c *plan.Cell) time.Duration {
	seconds := 0.0
	for _, fork := range s.done {
		if fork.Key() == c.Key() {
			seconds = max(seconds, fork.ElapsedSeconds)
		}
	}
	return time.Duration(seconds * float64(time.Second))
}

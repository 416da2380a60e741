package calibrate

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

// Bench is where real forks and their models run.
type Bench struct {
	Kinds   []target.Kind
	Machine host.Machine
	// Dir holds a run folder for each trial. Forks that are there already are not run again.
	Dir   string
	Quick bool
	// Models limits the work to those, if there are any.
	Models []string
	Note   func(message string)
}

// present returns an empty fit for each wanted model whose real collector is on this machine.
func (b *Bench) present() (fits []calibration.Fit, err error) {
	var names, wanted []string
	for _, twin := range record.Twins {
		names = append(names, twin.Model)
	}
	for _, name := range b.Models {
		name = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "model/"), "jvm/")
		wanted = append(wanted, name)
		if !slices.Contains(names, name) {
			return nil, fault.Inputf("--collector: %s", suggest.Unknown("model with a real twin", name, names))
		}
	}
	for _, twin := range record.Twins {
		if len(wanted) > 0 && !slices.Contains(wanted, twin.Model) {
			continue
		}
		kind, err := target.Find(b.Kinds, twin.Real)
		if err == nil && kind.Available != nil {
			err = kind.Available()
		}
		switch {
		case err == nil:
			fits = append(fits, calibration.Fit{Model: twin.Model, Twin: twin.Real})
		case len(wanted) > 0:
			return nil, fault.Inputf("--collector: %s cannot run here: %w", twin.Real, err)
		default:
			b.Note(fmt.Sprintf("leaving out %s: %v", twin.Real, err))
		}
	}
	return fits, nil
}

// optionsFor makes a model like that release of its twin.
func optionsFor(model, runtime string) map[string]float64 {
	const firstGenerationalByDefault = 23
	release := 0
	if match := regexp.MustCompile(`VM (\d+)`).FindStringSubmatch(runtime); match != nil {
		release, _ = strconv.Atoi(match[1]) // too many digits are no release
	}
	if model == "zgc" && release > 0 && release < firstGenerationalByDefault {
		return map[string]float64{"generational": 0}
	}
	return nil
}

// cell is one trial on one real collector.
type cell struct {
	trial
	model, runtime string
	planned        *plan.Cell
	forks          []*record.Fork
}

// completed reports whether every fork did. Survivors would be a biased sample.
func (c *cell) completed() bool {
	return !slices.ContainsFunc(c.forks, func(f *record.Fork) bool { return f.Status != record.OK })
}

// perFork returns each fork's mean for an iteration.
func (c *cell) perFork(m record.Metric) (means []float64) {
	for _, f := range c.forks {
		means = append(means, f.Sum(m)/float64(c.iterations))
	}
	return means
}

func (c *cell) mean(m record.Metric) (mean float64) {
	for _, value := range c.perFork(m) {
		mean += value / float64(len(c.forks))
	}
	return mean
}

// measured returns the cell's figures, or nil if it has none to hold a model against.
func (c *cell) measured() *calibration.Figures {
	if !c.completed() || c.mean(record.GCCycles) == 0 || c.mean(record.GCCPU) == 0 {
		return nil
	}
	return &calibration.Figures{
		GCCPUSeconds: c.mean(record.GCCPU), ProcessCPUSeconds: c.mean(record.ProcessCPU) - c.mean(record.JITCPU), Cycles: c.mean(record.GCCycles),
		PauseSeconds: c.mean(record.PauseTotal) / max(c.mean(record.Pauses), 1/float64(c.iterations)), FullCycles: c.mean(record.GCFullCycles),
	}
}

func (b *Bench) executor() *executor.Executor {
	return &executor.Executor{Machine: b.Machine, Task: "calibrating", Note: b.Note}
}

// measure runs one fork of a trial on the twins of some fits, and returns a cell for each. Every round does the same work.
func (b *Bench) measure(ctx context.Context, t trial, round int, fits []calibration.Fit) (cells []*cell, err error) {
	for _, fit := range fits {
		p, err := plan.New(t.sweep(fit.Twin), b.Kinds, b.Machine)
		if err != nil {
			return nil, err
		}
		if err := p.Prepare(ctx, b.executor().Notef); err != nil {
			return nil, err
		}
		// A folder for each, so that a later run with other collectors can use it.
		fork, err := b.forkIn(ctx, p.Plan, filepath.Join(b.Dir, t.name, fmt.Sprint(fit.Model, "-", round)))
		if err != nil {
			return nil, err
		}
		cells = append(cells, &cell{trial: t, model: fit.Model, runtime: p.Collectors[0].Runtime, planned: p.Cells[0], forks: []*record.Fork{fork}})
	}
	return cells, nil
}

// forkIn returns the one fork of a plan from its run folder, and runs it first if that lacks it.
func (b *Bench) forkIn(ctx context.Context, p *plan.Plan, dir string) (*record.Fork, error) {
	folder, err := record.LockFolder(dir, true)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if err := p.Start(folder); err != nil {
		return nil, err
	}
	if earlier := folder.Earlier; earlier != nil && len(earlier.Forks) > 0 {
		return earlier.Forks[0], nil
	}
	fork, err := p.Run(ctx, b.executor(), p.Cells[0], 0, dir)
	if err != nil {
		return nil, err
	}
	return fork, folder.Append(fork)
}

// checkNoise refuses a machine on which others disturbed too many of the forks.
func checkNoise(cells []*cell) error {
	// The fit gives little weight to a few cells that are far off, and a median ignores them.
	const maxDisturbedShare, leastForks = 0.25, 4
	forks, disturbed, cause := 0, 0, ""
	for _, c := range cells {
		for _, f := range c.forks {
			forks++
			if i := slices.IndexFunc(f.Warnings, warning.IsHostNoise); i >= 0 {
				disturbed, cause = disturbed+1, f.Warnings[i].Message
			}
		}
	}
	if disturbed >= leastForks && float64(disturbed) > maxDisturbedShare*float64(forks) {
		return fmt.Errorf("this machine is too noisy to calibrate on, so nothing was written: %d of %d forks were disturbed. In the last, %s", disturbed, forks, cause)
	}
	return nil
}

package calibrate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/version"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	// hostBudget leaves the rest of a minute for the models, and for a fork that is slower than foreseen.
	hostBudget = 40 * time.Second
	// leastHostCells is the fewest of which a median can ignore one.
	leastHostCells = 3
	// probeForks is the same, for the probe.
	probeForks = 3
	// probeSlack is the change of speed that is worth a new fit: about the model's own error.
	probeSlack = 1.15
)

// Host finds the unit costs of "calibration: host".
type Host struct {
	machine host.Machine
	note    func(message string)
	// runtimeOf returns a real collector's version, or why it cannot run here.
	runtimeOf func(ctx context.Context, twin string) (string, error)
	// run runs one fork of a trial on a model's twin.
	run func(ctx context.Context, t trial, fit calibration.Fit) (*cell, error)
	// count runs some cells on their model.
	count func(ctx context.Context, cells []*cell, fit *calibration.Fit) ([]*prediction, error)
	now   func() time.Time
}

// NewHost returns one that measures this machine. note is told what takes time.
func NewHost(kinds []target.Kind, machine host.Machine, note func(message string)) *Host {
	h := &Host{machine: machine, note: note, now: time.Now}
	h.count = (&Bench{Kinds: kinds, Machine: machine, Note: note}).predict
	h.runtimeOf = func(ctx context.Context, twin string) (string, error) {
		kind, err := target.Find(kinds, twin)
		if err == nil && kind.Available != nil {
			err = kind.Available()
		}
		if err != nil {
			return "", err
		}
		p, err := plan.New(probeTrial().sweep(twin), kinds, machine)
		if err != nil {
			return "", err
		}
		err = p.Prepare(ctx, func(string, ...any) {})
		return p.Collectors[0].Runtime, err
	}
	h.run = func(ctx context.Context, t trial, fit calibration.Fit) (*cell, error) {
		folder, err := scratch.Temporary()
		if err != nil {
			return nil, err
		}
		defer folder.Remove()
		bench := Bench{Kinds: kinds, Machine: machine, Dir: folder.Dir, Note: note}
		cells, err := bench.measure(ctx, t, 0, []calibration.Fit{fit})
		if err != nil {
			return nil, err
		}
		return cells[0], nil
	}
	return h
}

// hostModel is a model whose twin is here.
type hostModel struct {
	// reference is its built-in fit.
	reference *calibration.Fit
	runtime   string
	// best is the fit at hand, or nil.
	best  *calibration.File
	cells []*cell
}

func namesOf(models []*hostModel) string {
	return strings.Join(lists.Map(models, func(m *hostModel) string { return "model/" + m.reference.Model }), ", ")
}

const keepsBuiltIn = "keeps the built-in unit costs, and its seconds are the reference machine's"

// find looks for each model's twin, and for its fit in the cache.
func (h *Host) find(ctx context.Context, names []string) (models []*hostModel, warnings []string) {
	for _, name := range names {
		m := &hostModel{reference: calibration.BuiltIn().Find(name)}
		var err error
		m.runtime, err = h.runtimeOf(ctx, m.reference.Twin)
		if err == nil && optionsFor(name, m.runtime) != nil {
			err = fmt.Errorf("that of %s works in another way, which 'gcbench calibrate' can fit", m.runtime)
		}
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("model/%s %s, as there is no %s here to fit it to: %v", name, keepsBuiltIn, m.reference.Twin, err))
			continue
		}
		m.best = h.cached(m)
		models = append(models, m)
	}
	return models, warnings
}

// Due says what a run of those models would do first. It measures nothing.
func (h *Host) Due(ctx context.Context, names []string) (sentence string, warnings []string) {
	models, warnings := h.find(ctx, names)
	if due := lists.Filter(models, func(m *hostModel) bool { return m.best == nil }); len(due) > 0 {
		return fmt.Sprintf("A fit to this machine is due for %s. The run makes it first, in under a minute more.", namesOf(due)), warnings
	}
	if len(models) > 0 {
		sentence = fmt.Sprintf("The cache holds this machine's unit costs for %s. The run first checks that they still fit.", namesOf(models))
	}
	return sentence, warnings
}

// Costs returns a calibration for each of those models that can have one, from the cache or else from a
// new fit. Whatever goes wrong is a warning, and leaves the best costs at hand. Only the end of ctx is an error.
func (h *Host) Costs(ctx context.Context, names []string) (files map[string]*calibration.File, warnings []string, err error) {
	started := h.now()
	models, warnings := h.find(ctx, names)
	due, doubt := h.outdated(ctx, models)
	if doubt != nil {
		warnings = append(warnings, fmt.Sprintf("the cached unit costs are used unchecked, and may no longer fit this machine: %v", doubt))
	}
	if len(due) > 0 && ctx.Err() == nil {
		h.note(fmt.Sprintf("fitting %s to this machine, which takes under a minute", namesOf(due)))
		warnings = append(warnings, h.fit(ctx, due, started.Add(hostBudget))...)
	}
	if err := ctx.Err(); err != nil {
		h.note("the fit to this machine was stopped, and the next run takes it up anew")
		return nil, nil, err
	}
	files = map[string]*calibration.File{}
	for _, m := range models {
		if m.best != nil {
			files[m.reference.Model] = m.best
		}
	}
	return files, warnings, nil
}

// probe returns the CPU time of a small, fixed fork. It runs on Go, which is on every host.
func (h *Host) probe(ctx context.Context) (seconds float64, disturbed bool, err error) {
	c, err := h.run(ctx, probeTrial(), calibration.Fit{Model: "go", Twin: "go"})
	if err != nil {
		return 0, false, err
	}
	if !c.completed() {
		return 0, false, errors.New("the probe of its speed did not complete")
	}
	return c.mean(record.ProcessCPU), slices.ContainsFunc(c.forks[0].Warnings, warning.IsHostNoise), nil
}

// outdated returns the models that have no fit, or one from when the machine had another speed.
// doubt says why the speed could not be checked.
func (h *Host) outdated(ctx context.Context, models []*hostModel) (due []*hostModel, doubt error) {
	due = lists.Filter(models, func(m *hostModel) bool { return m.best == nil })
	if len(due) == len(models) {
		return due, nil
	}
	var probes []float64
	for range probeForks {
		seconds, disturbed, err := h.probe(ctx)
		if err != nil {
			return due, err
		}
		if !disturbed {
			probes = append(probes, seconds)
		}
	}
	if len(probes) == 0 {
		return due, errors.New("other work disturbed each probe of its speed")
	}
	now := stats.Median(probes)
	for _, m := range models {
		if m.best == nil {
			continue
		}
		// The probes of a fit span the machine's ordinary drift, which a new fit would not mend.
		if then := m.best.ProbeSeconds; now < slices.Min(then)/probeSlack || now > slices.Max(then)*probeSlack {
			h.note(fmt.Sprintf("the cached unit costs of model/%s no longer fit: a probe that took %s now takes %s",
				m.reference.Model, units.Seconds(stats.Median(then)), units.Seconds(now)))
			due = append(due, m)
		}
	}
	return due, nil
}

// measure runs the built-in calibration's training cells until the deadline. The twins and
// the probe take turns, so that each one's forks are spread over the machine's drift.
func (h *Host) measure(ctx context.Context, models []*hostModel, deadline time.Time) (probes []float64, err error) {
	var spent time.Duration
	var referenceSeconds float64
	for _, t := range referenceTrials(len(h.machine.Allowed)) {
		ran := false
		for _, m := range models {
			reference := referenceFigures(m.reference, t.name)
			if reference == nil {
				continue
			}
			before := h.now()
			// A cell is foreseen to take as much longer than on the reference machine as the others did.
			// On a slow machine the long cells give way, so that each model still gets its least.
			allowance := deadline.Sub(before) / time.Duration(max(1, cellsLacking(models)))
			if referenceSeconds > 0 && float64(spent)*reference.ProcessCPUSeconds/referenceSeconds > float64(allowance) {
				continue
			}
			c, err := h.run(ctx, t, *m.reference)
			if err != nil {
				return probes, err
			}
			m.cells = append(m.cells, c)
			spent += h.now().Sub(before)
			referenceSeconds += reference.ProcessCPUSeconds
			ran = true
		}
		if ran {
			seconds, _, err := h.probe(ctx)
			if err != nil {
				return probes, err
			}
			probes = append(probes, seconds)
		}
	}
	return probes, nil
}

func cellsLacking(models []*hostModel) (count int) {
	for _, m := range models {
		count += max(0, leastHostCells-len(m.cells))
	}
	return count
}

// fit gives each model a new best fit if it can, and keeps in the cache those that can be trusted.
func (h *Host) fit(ctx context.Context, models []*hostModel, deadline time.Time) (warnings []string) {
	probes, failure := h.measure(ctx, models, deadline)
	if ctx.Err() != nil {
		return nil
	}
	var noisy []*hostModel
	for _, m := range models {
		fit, err := scaled(m.reference, m.cells)
		if err == nil {
			err = h.reshape(ctx, &fit, m)
		}
		if err != nil {
			instead := keepsBuiltIn
			if m.best != nil {
				instead = "keeps its cached unit costs, which no longer fit"
			}
			warnings = append(warnings, fmt.Sprintf("model/%s %s, as it could not be fitted to this machine: %v", m.reference.Model, instead, errors.Join(failure, err)))
			continue
		}
		fit.Runtime = m.runtime
		m.best = &calibration.File{
			Name:          string(record.HostCosts),
			FormatVersion: calibration.FormatVersion, Created: h.now().UTC().Truncate(time.Second), Gcbench: version.String(),
			Host: nameless(h.machine.Host), Origin: record.HostCosts, ProbeSeconds: probes, Collectors: []calibration.Fit{fit},
		}
		if checkNoise(m.cells) != nil {
			noisy = append(noisy, m)
		} else if err := h.keep(m); err != nil {
			warnings = append(warnings, fmt.Sprintf("the unit costs of model/%s cannot be kept, so the next run fits them again: %v", fit.Model, err))
		}
	}
	if len(noisy) > 0 {
		warnings = append(warnings, fmt.Sprintf("other work disturbed the fit of %s, so those unit costs serve this run alone, and are not kept; run once on a quiet machine", namesOf(noisy)))
	}
	return warnings
}

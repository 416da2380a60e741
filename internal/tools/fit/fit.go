// Package fit writes a workload that behaves like a program. It drafts one from a GC
// log and what else is known, corrects it in brief trials, and says where each value came from.
//
// Only numbers pass from the inputs to the workload, so the file is safe to share.
package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// Options are the choices of one fit.
type Options struct {
	Name string
	// Description and Credit go into the file. Credit is lines of a comment.
	Description string
	Credit      []string
	// Window picks a part of the log, and Workload one of a run folder's.
	Window   logreport.Options
	Workload string
	// Heap, CPUs and Threads replace what the log shows, unless they are zero.
	Heap          target.Heap
	CPUs, Threads int
	// CPUTime is the process's, over the part of the log that is read, or 0.
	CPUTime time.Duration
	// NoRun leaves out every trial, and Model runs them all on the collector's model.
	NoRun, Model bool

	Kinds   []target.Kind
	Machine host.Machine
	// Note is told how the trials go.
	Note func(message string)

	// trialHeapBytes replaces maxTrialHeapBytes, unless it is 0.
	trialHeapBytes float64
}

// A Result is a fitted workload, and how well it fits.
type Result struct {
	Warnings []string

	options  Options
	evidence *Evidence
	design   design
	fitted   basis
	// bench and got are nil unless the last trial ended ok.
	bench *bench
	got   []Figures
}

// Fit makes a workload from evidence.
func Fit(ctx context.Context, e *Evidence, o Options) (*Result, error) {
	r := &Result{options: o, evidence: e, design: draft(o.Name, e, o.Threads)}
	if !o.NoRun {
		if err := r.refine(ctx); errors.Is(err, errTrialFailed) {
			e.warnf("%v, so the match is unknown; check the heap, and give it with --heap", err)
		} else if err != nil {
			return nil, err
		}
	}
	r.Warnings = slices.Concat(e.warnings, r.mismatches())
	return r, nil
}

// A model's trials are cheap. Each on a real collector takes seconds, and removes most of the error that can be removed.
const modelSteps, realSteps = 5, 3

// refine finds how the heap behaves on the collector's model, and what the work costs on the collector itself.
func (r *Result) refine(ctx context.Context) error {
	e, o := r.evidence, r.options
	models, err := onModels(e, r.design, o)
	if err != nil {
		return err
	}
	var last *bench
	if !o.Model {
		last = onRealCollectors(e, r.design, o)
	}
	if last == nil || e.main().pausesDoTheWork() {
		o.Note("finding the lifetimes on " + models.settings[0].kind.Name)
		err := r.searchModels(ctx, models, last != nil)
		if err != nil && (last == nil || !errors.Is(err, errTrialFailed)) {
			return err
		}
	}
	if last == nil {
		last = models
	} else if err := r.searchReal(ctx, last); err != nil {
		return err
	}
	// The trial that it was chosen by would flatter it.
	o.Note("a fresh run of the result, on " + last.settings[0].kind.Name)
	if r.got, err = last.try(ctx, r.design, nil); err == nil {
		r.bench = last
	}
	return err
}

func (r *Result) searchModels(ctx context.Context, b *bench, countsOnly bool) error {
	// With no figure for promotion, data that dies young, later or hardly ever are three answers, which no small step leads between.
	starts, o := []design{r.design}, r.evidence.main()
	if o.pausesDoTheWork() && !o.has(Promoted) {
		const short, long, veryLong = 0.4, 4, 100
		longBytes := max(o.cycleBytes(), r.design.lastingBytes)
		starts = []design{r.design, r.design, r.design}
		starts[0].lifetimeBytes, starts[1].lifetimeBytes, starts[2].lifetimeBytes = short*o.cycleBytes(), long*longBytes, veryLong*longBytes
	}
	searches := lists.Map(starts, func(d design) *search { return newSearch(r.evidence, d.bounded(), r.fitted, b.try) })
	errs := make([]error, len(searches))
	var group sync.WaitGroup
	for i, s := range searches {
		s.countsOnly = countsOnly
		group.Go(func() {
			errs[i] = s.correct(ctx, modelSteps, (*correction).correctLifetime, (*correction).correctHeap, (*correction).correctDensity, (*correction).correctTime)
		})
	}
	group.Wait()
	s := slices.MinFunc(searches, func(a, b *search) int { return cmp.Compare(a.least, b.least) })
	defer func() { r.design, r.fitted = s.best.design, s.best.basis }()
	if err := errs[slices.Index(searches, s)]; err != nil || !o.pausesDoTheWork() {
		return err
	}
	if len(searches) > 1 {
		s.best.note(lifetimeKnob, allFigures)
	}
	if err := s.explore(ctx, 2, 1.4); err != nil || countsOnly {
		return err
	}
	// The program's pace moves the pauses, and they move it.
	if err := s.correct(ctx, 2, (*correction).correctTime); err != nil {
		return err
	}
	if err := s.explore(ctx, 1.6, 1.2); err != nil {
		return err
	}
	return s.correct(ctx, 2, (*correction).correctTime)
}

func (r *Result) searchReal(ctx context.Context, b *bench) error {
	trials := 0
	s := newSearch(r.evidence, r.design, r.fitted, func(ctx context.Context, d design, _ []Figures) ([]Figures, error) {
		trials++
		b.Note(fmt.Sprintf("trial %d of at most %s, on %s", trials, units.Short(realSteps+1), b.settings[0].kind.Name))
		return b.try(ctx, d, nil)
	})
	err := s.correct(ctx, realSteps, (*correction).correctHeap, (*correction).correctDensity, (*correction).correctTime)
	r.design, r.fitted = s.best.design, s.best.basis
	return err
}

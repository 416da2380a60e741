// Package fit writes a workload that behaves like the program behind a GC log.
// It drafts one from the log and a heap profile, corrects it in brief runs, and
// says where each value came from.
//
// Only numbers pass from the inputs to the workload, so the file is safe to share.
package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// Options are the choices of one fit.
type Options struct {
	Name string
	// Window picks a part of the log.
	Window logreport.Options
	// Heap, CPUs and Threads replace what the log shows, unless they are zero.
	Heap          target.Heap
	CPUs, Threads int
	// NoRun leaves out every trial, and Model runs them on the collector's model.
	NoRun, Model bool

	Kinds   []target.Kind
	Machine host.Machine
	// Note is told how the trials go.
	Note func(message string)
}

// A Result is a fitted workload, and how well it fits.
type Result struct {
	Warnings []string

	options  Options
	evidence *evidence
	profile  *profiles.File
	design   design
	fitted   knobs
	// bench and got are nil unless the last trial ended ok.
	bench *bench
	got   *figures
}

// maxSteps bounds the trials that correct a design. Each removes most of the error that can be removed.
const maxSteps = 4

// Fit makes a workload from a log, and from a heap profile or class histogram unless that is nil.
func Fit(ctx context.Context, log []gclog.Input, profile *profiles.File, o Options) (*Result, error) {
	e, err := readLog(ctx, log, o.Window)
	if err != nil {
		return nil, err
	}
	if o.Heap != (target.Heap{}) {
		e.heap = o.Heap
	}
	if err := checkInputs(e, profile); err != nil {
		return nil, err
	}
	r := &Result{options: o, evidence: e, profile: profile}
	// A histogram may be from another moment, so it serves only where it is under the log's bound.
	if m := r.memory(); !e.liveSeen && hasLiveSizes(m) && float64(m.Live.Bytes) < e.liveBytes+units.MiB {
		e.liveBytes, e.liveSeen, e.liveCounted = float64(m.Live.Bytes), true, true
	}
	r.design = draft(o.Name, e, r.memory(), o.Threads)
	if !e.liveSeen {
		e.warnf("the log has too few collections of the old generation to show the live size, so %s is an upper bound; give a longer log, or a class histogram",
			units.Bytes(e.liveBytes))
	}
	if !o.NoRun {
		b, err := newBench(e, r.design, o)
		if err == nil {
			err = r.refine(ctx, b)
		}
		if errors.Is(err, errTrialFailed) {
			e.warnf("%v, so the match is unknown; check the heap, and give it with --heap", err)
		} else if err != nil {
			return nil, err
		}
	}
	r.Warnings = slices.Concat(e.warnings, r.mismatches())
	return r, nil
}

func (r *Result) memory() *profiles.Memory {
	if r.profile == nil {
		return nil
	}
	return r.profile.Memory
}

func checkInputs(e *evidence, profile *profiles.File) error {
	switch {
	case e.heap.GOGC > 0 && !e.isGo():
		return fault.Inputf("--heap: only Go has a GOGC, and the log is of %s; give a size such as 512MiB", e.title())
	case profile == nil:
		return nil
	case e.isGo() != (profile.Kind == profiles.Heap):
		return fault.Inputf("%s: is a %s, but the log is of %s; give a heap profile with Go's log, or a class histogram with a JVM's", profile.Name, profile.Kind, e.title())
	}
	if allocated, _ := mixesOf(profile.Memory); len(allocated) == 0 {
		return fault.Inputf("%s: the %s holds no objects; take it while the program is under load, or leave it out", profile.Name, profile.Kind)
	}
	// A profile is one moment and the log a mean, so only a large gap says anything.
	const maxRatio = 3
	if live := float64(profile.Memory.Live.Bytes); e.liveSeen && hasLiveSizes(profile.Memory) && max(live/e.liveBytes, e.liveBytes/live) > maxRatio {
		e.warnf("%s shows %s live and the log %s, so its sizes may not be typical; take both from one run, under load",
			profile.Name, units.Bytes(live), units.Bytes(e.liveBytes))
	}
	return nil
}

// A trier runs a design.
type trier func(ctx context.Context, d design, index int) (figures, error)

// refine corrects the design, and then runs it once more: the trial that it was chosen by would flatter it.
func (r *Result) refine(ctx context.Context, b *bench) (err error) {
	try := func(ctx context.Context, d design, index int) (figures, error) {
		step := fmt.Sprintf("trial %d of at most %d", index+1, maxSteps)
		if index == maxSteps {
			step = "a fresh run of the result"
		}
		b.Note(fmt.Sprintf("%s, on %s", step, b.kind.Name))
		return b.try(ctx, d, index)
	}
	if r.design, r.fitted, err = search(ctx, r.evidence, r.design, try); err != nil {
		return err
	}
	got, err := try(ctx, r.design, maxSteps)
	if err == nil {
		r.bench, r.got = b, &got
	}
	return err
}

// search returns the design that came closest, and the parameters that trials had moved in it.
func search(ctx context.Context, e *evidence, d design, try trier) (best design, fitted knobs, err error) {
	best, least := d, math.Inf(1)
	var moved knobs
	for step := range maxSteps {
		got, err := try(ctx, d, step)
		if step > 0 && errors.Is(err, errTrialFailed) {
			break // a correction went too far
		} else if err != nil {
			return best, fitted, err
		}
		movedBefore := moved
		next, misses := d.corrected(e, got, &moved)
		if distance := misses.distance(); distance < least {
			best, fitted, least = d, movedBefore, distance
		}
		if misses.within(tolerance) {
			break
		}
		d = next
	}
	return best, fitted, nil
}

// Package fit writes a workload that behaves like the program behind a GC log.
// It drafts one from the log and a heap profile, corrects it in brief runs, and
// says where each value came from.
//
// Only numbers pass from the inputs to the workload, so the file is safe to share.
package fit

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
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
	if r.design, r.fitted, err = search(ctx, r.evidence, r.design, b.try); err != nil {
		return err
	}
	got, err := b.try(ctx, r.design, maxSteps)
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
		if distance := floats.Dot(misses, misses); distance < least {
			best, fitted, least = d, movedBefore, distance
		}
		if floats.Norm(misses, math.Inf(1)) <= tolerance {
			break
		}
		d = next
	}
	return best, fitted, nil
}

// Write fits a workload to the files of a log and at most one profile, and writes it to a new file.
func Write(ctx context.Context, path string, inputs []gclog.Input, o Options) (*Result, error) {
	// Trials take a while, so a file that cannot be written is refused first.
	if err := createWorkloadFile(path, ""); err != nil {
		return nil, fault.Input(err)
	}
	if err := os.Remove(path); err != nil {
		return nil, err
	}
	log, profile, err := sortInputs(inputs)
	if err != nil {
		return nil, err
	}
	result, err := Fit(ctx, log, profile, o)
	if err != nil {
		return nil, err
	}
	return result, createWorkloadFile(path, result.File())
}

// sortInputs sorts them into the files of a log and at most one profile.
func sortInputs(inputs []gclog.Input) (log []gclog.Input, profile *profiles.File, err error) {
	for _, input := range inputs {
		// A pipe can be read only once, and the log's reader explains what cannot be read at all.
		if info, err := os.Stat(input.Name); input.Reader != nil || err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			log = append(log, input)
			continue
		}
		file, err := profiles.Open(input.Name, profiles.Heap, profiles.Histogram)
		if errors.Is(err, profiles.ErrOtherText) {
			log = append(log, input)
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		if profile != nil {
			return nil, nil, fault.Inputf("%s and %s are both profiles; give one, with a GC log", profile.Name, file.Name)
		}
		profile = file
	}
	if len(log) == 0 {
		return nil, nil, fault.Inputf("%s: a %s shows no collections; give a GC log too", profile.Name, profile.Kind)
	}
	return log, profile, nil
}

func createWorkloadFile(path, text string) error {
	err := textfile.Create(path, text)
	if errors.Is(err, fs.ErrExist) {
		return fault.Inputf("%s exists, and is never overwritten; remove it, or give another --out", path)
	}
	return err
}

package compare

import (
	"path/filepath"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/archive"
	"github.com/gcbench/gcbench/internal/analyze/benchfile"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/record"
)

// WithPath compares a run with the run at basePath, or with the last
// few runs of that sweep that come before it in the folder there.
func WithPath(basePath string, newRun *record.Run, last int, options Options) (*Result, error) {
	if !archive.IsFolderOfRuns(basePath) {
		base, err := benchfile.Open(basePath)
		if err != nil {
			return nil, err
		}
		return Runs([]*record.Run{base}, newRun, options)
	}
	entries, err := archive.List(basePath)
	if err != nil {
		return nil, err
	}
	isNew := func(e archive.Entry) bool {
		return newRun.ReadFrom(e.Path) || newRun.ReadFrom(filepath.Join(e.Path, record.IterationsFile))
	}
	if at := slices.IndexFunc(entries, isNew); at >= 0 {
		entries = entries[:at] // a later run may hold the very change that is being judged
	}
	var base []*record.Run
	var leftOut []string
	for _, e := range slices.Backward(entries) {
		if len(base) == last {
			break
		}
		switch run, err := benchfile.Open(e.Path); {
		case err != nil:
			leftOut = append(leftOut, "left out of the base: "+err.Error())
		case shareACell(run, newRun):
			base = slices.Insert(base, 0, run)
		}
	}
	if len(base) == 0 {
		reason := "; run the same sweep, with the same cpus, on both sides"
		if len(leftOut) > 0 {
			reason = "; " + leftOut[0]
		}
		return nil, fault.Inputf("nothing to compare: no earlier run in %s has a cell of %s%s", basePath, newRun.Source, reason)
	}
	if note := archive.OrderWarning(basePath, entries); note != "" {
		leftOut = append(leftOut, note)
	}
	r, err := Runs(base, newRun, options)
	if err == nil {
		r.Warnings = append(leftOut, r.Warnings...)
	}
	return r, err
}

func shareACell(a, b *record.Run) bool {
	runs := record.RespellAll([]*record.Run{a, b})
	cells := map[string]bool{}
	for _, fork := range runs[0].Forks {
		cells[fork.Key()] = true
	}
	return slices.ContainsFunc(runs[1].Forks, func(f *record.Fork) bool { return cells[f.Key()] })
}

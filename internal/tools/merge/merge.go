// Package merge joins the shards of a sweep, or any runs of like settings, into one run.
package merge

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/record"
)

// file is one that a fork left, and its name in the merged run.
type file struct{ from, name string }

// Into merges the runs into the new folder dir, and returns the whole. The runs' own files are only read.
func Into(dir string, runs []*record.Run) (*record.Run, error) {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return nil, fault.Inputf("%s is not empty, and is never overwritten; give --out a new folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Inputf("%w; give --out a new folder", textfile.Explain(dir, err))
	}
	runs = record.RespellAll(runs)
	merged := &record.Run{Source: dir}
	if !slices.ContainsFunc(runs, func(r *record.Run) bool { return r.Manifest == nil }) {
		var err error
		if merged.Manifest, err = joinManifests(runs); err != nil {
			return nil, err
		}
	}
	files, notes, err := joinForks(merged, runs)
	if err != nil {
		return nil, err
	}
	sites, profiles, siteNotes := joinSites(runs)
	notes = append(notes, siteNotes...)
	for _, f := range append(files, profiles...) {
		if err := f.copyInto(dir); errors.Is(err, fs.ErrNotExist) {
			notes = append(notes, f.from+" is missing, and is left out")
		} else if err != nil {
			return nil, err
		}
	}
	if merged.Manifest == nil {
		merged.Damage = slices.Concat(notes, []string{"a bare " + record.IterationsFile + " does not name its host, so make sure that the cells you compare shared one"})
		return merged, record.WriteFile(filepath.Join(dir, record.IterationsFile), merged.WriteIterations)
	}
	merged.Manifest.Sweep.VaryKeys = merged.VaryKeys
	merged.Manifest.Warnings = append(merged.Manifest.Warnings, notes...)
	if len(sites) > 0 {
		if err := record.WriteSites(dir, sites); err != nil {
			return nil, err
		}
	}
	if err := merged.Save(dir); err != nil {
		return nil, err
	}
	return record.OpenFolder(dir)
}

func (f file) copyInto(dir string) error {
	source, err := os.Open(f.from)
	if err != nil {
		return err
	}
	defer source.Close()
	return record.WriteFile(filepath.Join(dir, f.name), func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

// holder is a run that has forks of a cell, and the first of them.
type holder struct {
	run  *record.Run
	fork *record.Fork
}

// joinForks gathers the forks. Where several runs measured one cell, each
// run's forks are numbered after those of the run before.
func joinForks(merged *record.Run, runs []*record.Run) (files []file, notes []string, err error) {
	stride := 0
	for _, run := range runs {
		for _, fork := range run.Forks {
			stride = max(stride, fork.Fork+1)
		}
	}
	holders, pooled := map[string][]holder{}, false
	for _, run := range runs {
		notes = append(notes, run.Damage...)
		merged.VaryKeys = union(merged.VaryKeys, run.VaryKeys, func(a, b string) bool { return a == b })
		for _, fork := range run.Forks {
			key := fork.Key()
			turn := slices.IndexFunc(holders[key], func(h holder) bool { return h.run == run })
			if turn < 0 {
				for _, earlier := range holders[key] {
					if err := checkPooling(earlier, holder{run, fork}); err != nil {
						return nil, nil, err
					}
				}
				turn, holders[key] = len(holders[key]), append(holders[key], holder{run, fork})
			}
			if turn > 0 && fork.Basis == record.Modelled {
				continue // the same seed gives the same figures, which would pass for agreement
			}
			joined := *fork
			joined.Fork, joined.Files, pooled = fork.Fork+turn*stride, nil, pooled || turn > 0
			for _, name := range fork.Files {
				if !filepath.IsLocal(name) {
					return nil, nil, fault.Inputf("%s: its journal names %q, which is outside the run folder; restore the journal", run.Source, name)
				}
				f := file{filepath.Join(run.Source, name), name}
				if turn > 0 {
					f.name = path.Join(path.Dir(name), fmt.Sprintf("run%d-%s", turn+1, path.Base(name)))
				}
				files, joined.Files = append(files, f), append(joined.Files, f.name)
			}
			merged.Forks = append(merged.Forks, &joined)
		}
	}
	if pooled {
		notes = append(notes, "some cells pool the forks of several runs, so their intervals mix in the drift between those runs")
	}
	return files, notes, nil
}

// checkPooling refuses to pool a cell from two runs unless they are known to be alike.
func checkPooling(a, b holder) error {
	var reason string
	switch {
	case a.fork.ProgramHash != b.fork.ProgramHash || a.fork.HeapBytes != b.fork.HeapBytes || a.fork.Basis != b.fork.Basis:
		reason = "it is another program or heap size in each; use compare to see the change"
	case a.run.Manifest == nil || b.run.Manifest == nil:
		reason = "a bare " + record.IterationsFile + " does not show that their hosts were alike; merge the run folders"
	case a.fork.Started.Equal(b.fork.Started) && a.fork.ElapsedSeconds == b.fork.ElapsedSeconds && a.run.Manifest.Created.Equal(b.run.Manifest.Created):
		reason = "they hold the very same forks; give each run once"
	default:
		return nil
	}
	return fault.Inputf("%s and %s both hold %s, and %s", a.run.Source, b.run.Source, a.fork.Cell, reason)
}

// union appends the items that the list lacks.
func union[T any](list, items []T, same func(a, b T) bool) []T {
	for _, item := range items {
		if !slices.ContainsFunc(list, func(other T) bool { return same(item, other) }) {
			list = append(list, item)
		}
	}
	return list
}

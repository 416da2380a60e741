package tune

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/version"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/workloads"
)

// The files that a tuning adds to its run folder.
const (
	AdviceFile     = "advice.txt"
	adviceDataFile = "advice.json"
)

// folder is a run folder whose cells become known as the search goes.
type folder struct {
	*record.Folder
	// temporary is set if the run is not to be kept.
	temporary *scratch.Folder
	manifest  *record.Manifest
	// runtime is the version that the program runs on.
	runtime string
}

func checkUnused(dir string) error {
	if dir == "" {
		return nil
	}
	entries, err := os.ReadDir(dir)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fault.Inputf("%w; give --out a new folder", textfile.Explain(dir, err))
	case len(entries) > 0:
		return fault.Inputf("%s is not empty, and is never overwritten; give --out a new folder", dir)
	}
	return nil
}

func newFolder(b *realBench) (*folder, error) {
	workload, err := json.Marshal(workloads.Program{
		Name: b.name(), Command: b.Spec.Args, Dir: b.Spec.Dir, Prepare: b.Spec.Prepare, Cleanup: b.Spec.Cleanup, Load: b.Spec.Load,
	})
	if err != nil {
		return nil, err
	}
	f := &folder{runtime: b.program.Version, manifest: &record.Manifest{
		Gcbench: version.String(), GcbenchBuild: version.Build(), Host: b.Machine.Host,
		Sweep: record.Settings{
			Name: record.TuningPrefix + b.name(), Iterations: b.Schedule.Measured, Warmup: b.Schedule.WarmupText(), Seed: seed,
			BudgetSeconds: b.Budget.Seconds(), VaryKeys: []string{record.StageKey},
		},
		Workloads: []json.RawMessage{workload},
		Warnings:  []string{"the search gave more forks to the settings that looked best, which flatters them; take the saving from the stage confirm, or from " + AdviceFile},
	}}
	dir := b.Dir
	if dir == "" {
		if f.temporary, err = scratch.Temporary(); err != nil {
			return nil, err
		}
		dir = f.temporary.Dir
	}
	// Asked again, since another gcbench may have taken it while this one waited for the CPUs.
	if err := checkUnused(b.Dir); err != nil {
		return nil, err
	}
	if f.Folder, err = record.LockFolder(dir, false); err != nil {
		return nil, err
	}
	return f, f.Start(f.manifest)
}

func (f *folder) indexOf(cell record.Resolved) int {
	return slices.IndexFunc(f.manifest.Cells, func(c record.PlannedCell) bool { return c.Key() == cell.Key() })
}

func (f *folder) forksOf(cell record.Resolved) int {
	if i := f.indexOf(cell); i >= 0 {
		return f.manifest.Cells[i].Forks
	}
	return 0
}

// add stores a fork, and a manifest that plans for just the forks so far: the run is whole wherever it is cut.
func (f *folder) add(fork *record.Fork) error {
	m := f.manifest
	if f.indexOf(fork.Resolved) < 0 {
		collector := slices.IndexFunc(m.Collectors, func(c record.Collector) bool { return c.Name == fork.Collector })
		if collector < 0 {
			collector = len(m.Collectors)
			m.Collectors = append(m.Collectors, record.Collector{Name: fork.Collector, Use: fork.Collector, Basis: record.Measured, Runtime: f.runtime})
		}
		m.Cells = append(m.Cells, record.PlannedCell{Resolved: fork.Resolved, CollectorIndex: collector})
	}
	m.Cells[f.indexOf(fork.Resolved)].Forks++
	m.Sweep.Forks = max(m.Sweep.Forks, fork.Fork+1)
	if err := f.Replan(m); err != nil {
		return err
	}
	return f.Append(fork)
}

// close stores the advice, if there is any, or removes a temporary folder.
func (f *folder) close(a *Advice) error {
	if f.temporary != nil {
		defer f.temporary.Remove()
	}
	if a == nil || f.temporary != nil {
		return f.Close()
	}
	text := record.WriteFile(filepath.Join(f.Dir, AdviceFile), func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "gcbench tune, format version %d\n\n%s", a.FormatVersion, a.Text())
		for _, warning := range a.Warnings {
			fmt.Fprintln(w, "warning:", warning)
		}
		return err
	})
	data := record.WriteFile(filepath.Join(f.Dir, adviceDataFile), func(w io.Writer) error { return textfile.WriteJSON(w, a) })
	return cmp.Or(text, data, f.Close())
}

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
	"strconv"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// The files that a tuning adds to its run folder.
const (
	AdviceFile     = "advice.txt"
	adviceDataFile = "advice.json"
)

// folder is a run folder whose cells become known as the search goes.
// With no folder to keep it is a temporary one, for the forks' logs.
type folder struct {
	// temporary is set if there is no run folder to keep.
	temporary *scratch.Folder
	dir       string
	manifest  *record.Manifest
	version   string
	// journal is nil in a temporary folder.
	journal *record.Journal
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
	workload, err := json.Marshal(struct {
		Name    string   `json:"name"`
		Command []string `json:"command"`
		Dir     string   `json:"dir,omitempty"`
		Prepare []string `json:"prepare,omitempty"`
		Cleanup []string `json:"cleanup,omitempty"`
		Load    []string `json:"load,omitempty"`
	}{b.name(), b.Spec.Args, b.Spec.Dir, b.Spec.Prepare, b.Spec.Cleanup, b.Spec.Load})
	if err != nil {
		return nil, err
	}
	warmup := strconv.Itoa(b.Schedule.Warmup)
	if b.Schedule.Warmup == target.AutoWarmup {
		warmup = "auto"
	}
	f := &folder{dir: b.Dir, version: b.program.Version, manifest: &record.Manifest{
		FormatVersion: record.FormatVersion, Created: b.started.UTC().Truncate(time.Second), Gcbench: b.Version, Host: b.Machine.Host,
		Sweep: record.Settings{
			Name: record.TuningPrefix + b.name(), Iterations: b.Schedule.Measured, Warmup: warmup, Seed: seed,
			BudgetSeconds: b.Budget.Seconds(), VaryKeys: []string{record.StageKey},
		},
		Workloads: []json.RawMessage{workload},
		Warnings:  []string{"the search gave more forks to the settings that looked best, which flatters them; take the saving from the stage confirm, or from " + AdviceFile},
	}}
	if f.dir == "" {
		if f.temporary, err = scratch.Temporary(); err != nil {
			return nil, err
		}
		f.dir = f.temporary.Dir
		return f, nil
	}
	// Asked again, since another gcbench may have taken it while this one waited for the CPUs.
	if err := checkUnused(f.dir); err != nil {
		return nil, err
	}
	if err = f.manifest.Write(f.dir); err == nil {
		f.journal, err = record.OpenJournal(f.dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write the run folder: %w; choose another with --out", err)
	}
	return f, nil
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
			m.Collectors = append(m.Collectors, record.Collector{Name: fork.Collector, Use: fork.Collector, Basis: record.Measured, Runtime: f.version})
		}
		m.Cells = append(m.Cells, record.PlannedCell{Resolved: fork.Resolved, CollectorIndex: collector})
	}
	m.Cells[f.indexOf(fork.Resolved)].Forks++
	m.Sweep.Forks = max(m.Sweep.Forks, fork.Fork+1)
	if f.journal == nil {
		return nil
	}
	if err := m.Write(f.dir); err != nil {
		return err
	}
	return f.journal.Append(fork)
}

// close stores the advice, if there is any, or removes a temporary folder.
func (f *folder) close(a *Advice) error {
	if f.temporary != nil {
		f.temporary.Remove()
		return nil
	}
	if a == nil {
		return f.journal.Close()
	}
	text := record.WriteFile(filepath.Join(f.dir, AdviceFile), func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "gcbench tune, format version %d\n\n%s", a.FormatVersion, a.Text())
		for _, warning := range a.Warnings {
			fmt.Fprintln(w, "warning:", warning)
		}
		return err
	})
	data := record.WriteFile(filepath.Join(f.dir, adviceDataFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(a)
	})
	return cmp.Or(text, data, f.journal.Close())
}

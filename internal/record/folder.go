package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
)

const lockFile = ".lock"

// Folder is a run folder that this process alone may add to.
type Folder struct {
	Dir string
	// Earlier is what the folder held when it was opened, or nil for a new run.
	Earlier *Run

	created time.Time
	lock    *flock.Flock
	journal *Journal
}

// HoldsRun reports whether dir holds a run to resume. It refuses one that holds anything else.
func HoldsRun(dir string, resume bool) (bool, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fault.Inputf("%w; give --out a new folder", textfile.Explain(dir, err))
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == lockFile || e.Name() == ManifestFile+PartialSuffix
	})
	isRun := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ManifestFile })
	switch {
	case isRun && !resume:
		return false, fault.Inputf("%s holds a run already, and is never overwritten; add --resume to complete it, or give --out a new folder", dir)
	case !isRun && len(entries) > 0:
		return false, fault.Inputf("%s is not empty, and holds no run; give --out a new folder", dir)
	}
	return isRun, nil
}

// Unwritable words the error of a run folder that cannot be made.
func Unwritable(dir string, err error) error {
	return fmt.Errorf("cannot write the run folder %w; choose another with --out", textfile.Explain(dir, err))
}

// LockFolder makes a run folder, or with resume opens the one that is there.
func LockFolder(dir string, resume bool) (*Folder, error) {
	f := &Folder{Dir: dir, created: time.Now().UTC().Truncate(time.Second), lock: flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666))}
	err := os.MkdirAll(dir, 0o777)
	locked := false
	if err == nil {
		locked, err = f.lock.TryLock()
	}
	if err != nil {
		return nil, Unwritable(dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("%s: another gcbench is writing to this run; wait for it, or stop it", dir)
	}
	// Asked under the lock, in case another process got here first.
	started, err := HoldsRun(dir, resume)
	if started {
		f.Earlier, err = OpenFolder(dir)
	}
	if err != nil {
		return nil, cmp.Or(err, f.Close())
	}
	if started {
		f.created = f.Earlier.Manifest.Created
	}
	return f, nil
}

// Start stores the manifest of a new run, or refuses to go on with one that had another.
func (f *Folder) Start(m *Manifest) error {
	if f.Earlier == nil {
		return f.Replan(m)
	}
	if change := difference(f.Earlier.Manifest, m); change != "" {
		return fault.Inputf("cannot resume %s: %s; undo the change, or start a new run without --resume", f.Dir, change)
	}
	return f.openJournal()
}

// Replan stores a manifest in place of any earlier one.
func (f *Folder) Replan(m *Manifest) error {
	m.FormatVersion, m.Created = FormatVersion, f.created
	if err := m.Write(f.Dir); err != nil {
		return err
	}
	return f.openJournal()
}

func (f *Folder) openJournal() (err error) {
	if f.journal == nil {
		f.journal, err = OpenJournal(f.Dir)
	}
	return err
}

// Append stores a fork. The folder must have been started.
func (f *Folder) Append(fork *Fork) error { return f.journal.Append(fork) }

// Close frees the folder.
func (f *Folder) Close() error {
	var err error
	if f.journal != nil {
		err = f.journal.Close()
	}
	return cmp.Or(err, f.lock.Close())
}

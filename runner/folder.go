package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	runsDir    = "runs"
	timeLayout = "20060102-150405"
	lockFile   = ".lock"
)

// Folder is a run folder that this process alone may add to.
type Folder struct {
	Dir     string
	lock    *flock.Flock
	journal *record.Journal
	done    []*record.Fork
}

// Close frees the folder.
func (f *Folder) Close() error {
	var err error
	if f.journal != nil {
		err = f.journal.Close()
	}
	return cmp.Or(err, f.lock.Close())
}

// Open prepares the collectors, and then starts a run in dir or resumes the
// one there. With no dir it makes a folder under runs, or resumes the latest.
func (r *Runner) Open(ctx context.Context, dir string, resume bool, now time.Time) (f *Folder, err error) {
	prefix := escape.FileName(strings.ToLower(r.Plan.Name)) + "-"
	if shard := r.Plan.Shard; shard.Count > 0 {
		prefix += fmt.Sprintf("shard%dof%d-", shard.Index, shard.Count)
	}
	switch {
	case dir == "" && resume:
		dir, err = latest(prefix)
	case dir != "":
		_, err = holdsRun(dir, resume)
	}
	if err == nil {
		err = r.Plan.Prepare(ctx)
	}
	if err == nil && dir == "" {
		dir, err = fresh(prefix, now)
	}
	if err != nil {
		return nil, err
	}

	f = &Folder{Dir: dir, lock: flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666))}
	if err := r.enter(ctx, f, resume, now); err != nil {
		return nil, cmp.Or(err, f.Close())
	}
	return f, nil
}

func (r *Runner) enter(ctx context.Context, f *Folder, resume bool, now time.Time) error {
	err := os.MkdirAll(f.Dir, 0o777)
	locked := false
	if err == nil {
		locked, err = f.lock.TryLock()
	}
	if err != nil {
		return unwritable(f.Dir, err)
	}
	if !locked {
		return fmt.Errorf("%s: another gcbench is writing to this run; wait for it, or stop it", f.Dir)
	}
	// Asked again under the lock, in case another process got here first.
	started, err := holdsRun(f.Dir, resume)
	switch {
	case err != nil:
	case started:
		err = r.resume(f)
	default:
		if resume {
			r.notef("%s holds no run to resume, so this starts one", f.Dir)
		}
		err = r.begin(ctx, f.Dir, now)
	}
	if err == nil {
		f.journal, err = record.OpenJournal(f.Dir)
	}
	return err
}

func unwritable(dir string, err error) error {
	return fmt.Errorf("cannot write the run folder %w; choose another with --out", textfile.Explain(dir, err))
}

// holdsRun reports whether dir holds a run to resume. It refuses one that holds anything else.
func holdsRun(dir string, resume bool) (bool, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fault.Inputf("%w; give --out a new folder", textfile.Explain(dir, err))
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == lockFile || e.Name() == record.ManifestFile+record.PartialSuffix
	})
	isRun := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == record.ManifestFile })
	switch {
	case isRun && !resume:
		return false, fault.Inputf("%s holds a run already, and is never overwritten; add --resume to complete it, or give --out a new folder", dir)
	case !isRun && len(entries) > 0:
		return false, fault.Inputf("%s is not empty, and holds no run; give --out a new folder", dir)
	}
	return isRun, nil
}

func fresh(prefix string, now time.Time) (string, error) {
	if err := os.MkdirAll(runsDir, 0o777); err != nil {
		return "", unwritable(runsDir, err)
	}
	for ; ; now = now.Add(time.Second) {
		dir := filepath.Join(runsDir, prefix+now.Format(timeLayout))
		if err := os.Mkdir(dir, 0o777); err == nil {
			return dir, nil
		} else if !errors.Is(err, fs.ErrExist) {
			return "", unwritable(dir, err)
		}
	}
}

func latest(prefix string) (string, error) {
	entries, _ := os.ReadDir(runsDir) // with no folder there is no run
	for _, e := range slices.Backward(entries) {
		if stamp, found := strings.CutPrefix(e.Name(), prefix); found {
			if _, err := time.Parse(timeLayout, stamp); err == nil {
				return filepath.Join(runsDir, e.Name()), nil
			}
		}
	}
	return "", fault.Inputf("there is no %s* to resume; name the run's folder with --out", filepath.Join(runsDir, prefix))
}

func (r *Runner) begin(ctx context.Context, dir string, now time.Time) error {
	if err := r.SizeOwn(ctx); err != nil {
		return err
	}
	if err := r.measureBases(ctx); err != nil {
		return err
	}
	return r.writeManifest(dir, now)
}

func (r *Runner) writeManifest(dir string, created time.Time) error {
	m, err := r.Plan.Manifest()
	if err != nil {
		return err
	}
	m.Created, m.Gcbench = created.UTC().Truncate(time.Second), r.Version
	return m.Write(dir)
}

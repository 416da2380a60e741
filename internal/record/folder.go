package record

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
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
	runID   string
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
	f.runID = rand.Text()
	if started {
		f.created = f.Earlier.Manifest.Created
		f.runID = f.Earlier.Manifest.RunID
	}
	return f, nil
}

// Start stores the manifest of a new run, or refuses to go on with one that had another.
func (f *Folder) Start(m *Manifest) error {
	if f.Earlier == nil {
		return f.Replan(m)
	}
	was, wasErr := f.Earlier.Manifest.concealed()
	now, nowErr := m.concealed()
	if err := cmp.Or(wasErr, nowErr); err != nil {
		return fault.Inputf("cannot resume %s: %w", f.Dir, err)
	}
	if change := difference(was, now); change != "" {
		return fault.Inputf("cannot resume %s: %s; undo the change, or start a new run without --resume", f.Dir, change)
	}
	return f.openJournal()
}

// Replan stores a manifest in place of any earlier one.
func (f *Folder) Replan(m *Manifest) error {
	m.FormatVersion = FormatVersion
	m.Created = f.created
	m.RunID = f.runID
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

// Append stores forks. The folder must have been started.
func (f *Folder) Append(forks ...*Fork) error {
	for _, fork := range forks {
		fork.RunID = f.runID
	}
	return f.journal.Append(forks...)
}

// Close frees the folder.
func (f *Folder) Close() error {
	var err error
	if f.journal != nil {
		err = f.journal.Close()
	}
	return cmp.Or(err, f.lock.Close())
}

// difference names the first thing that would make two runs' forks unlike, or returns "".
func difference(was, now *Manifest) string {
	if len(was.Parts) > 0 {
		return "it was merged from other runs, and it is those that can be resumed"
	}
	if was.Shard != now.Shard && was.Shard.Count == 0 {
		return "it was started without --shard"
	} else if was.Shard != now.Shard {
		return "it was started with --shard " + was.Shard.String()
	}
	if !was.Host.Like(now.Host) {
		return fmt.Sprintf("it ran on another kind of host (%s, %d CPUs)", was.Host.CPUModel, was.Host.CPUs)
	}
	if was.Gcbench != now.Gcbench {
		return fmt.Sprintf("it was started by gcbench %s, and this is %s", was.Gcbench, now.Gcbench)
	}
	switch {
	case was.OtherBuild(now):
		return fmt.Sprintf("it was started by another build of gcbench %s (%s, and this is %s)", was.Gcbench, was.GcbenchBuild, now.GcbenchBuild)
	case was.Against == nil && now.Against != nil:
		return "it was started without --against"
	case was.Against != nil && (now.Against == nil || now.Against.Commit != was.Against.Commit):
		return "it was started with --against " + was.Against.Commit
	case was.Against != nil && (was.Against.Threshold != now.Against.Threshold || !slices.Equal(was.Against.Metrics, now.Against.Metrics)):
		return "it was started with another --threshold or --metric, which compare can change afterwards"
	}
	for i, c := range now.Cells[:min(len(now.Cells), len(was.Cells))] {
		if c.Key() == was.Cells[i].Key() && c.Build != was.Cells[i].Build {
			return "the program of " + c.Workload + " has changed"
		}
	}
	if change := changedKey(was.Sweep, now.Sweep); change != "" {
		return "the sweep has changed: " + change
	}
	return cmp.Or(changedItem("workloads", was.Workloads, now.Workloads),
		changedItem("collectors", was.Collectors, now.Collectors), changedItem("cells", was.Cells, now.Cells))
}

func changedItem[T any](list string, was, now []T) string {
	if len(was) != len(now) {
		return fmt.Sprintf("the sweep has changed: it had %d %s and now has %d", len(was), list, len(now))
	}
	for i := range was {
		if change := changedKey(was[i], now[i]); change != "" {
			return fmt.Sprintf("the sweep has changed: in item %d of its %s, %s", i+1, list, change)
		}
	}
	return ""
}

// changedKey compares two values by the keys that they have in the manifest.
func changedKey[T any](was, now T) string {
	var keys [2]map[string]json.RawMessage
	for i, value := range []T{was, now} {
		encoded, err := json.Marshal(value)
		if err == nil {
			err = json.Unmarshal(encoded, &keys[i])
		}
		if err != nil {
			return err.Error()
		}
	}
	all := slices.AppendSeq(slices.Collect(maps.Keys(keys[0])), maps.Keys(keys[1]))
	for _, key := range slices.Sorted(slices.Values(all)) {
		if before, after := string(keys[0][key]), string(keys[1][key]); before != after {
			const maxShown = 80
			if len(before)+len(after) > maxShown {
				return key + " differs"
			}
			return fmt.Sprintf("%s was %s and is now %s", key, cmp.Or(before, "not set"), cmp.Or(after, "not set"))
		}
	}
	return ""
}

package own

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/gcbench/gcbench/internal/harness/target"
)

const (
	scratchLock = "lock"
	// A scratch folder younger than this may be one whose owner has yet to lock it.
	scratchGrace = time.Minute
)

// scratch is a folder that lasts as long as one run. It is under the cache, as /tmp may forbid programs.
type scratch struct {
	dir  string
	lock *flock.Flock
}

// newScratch also removes the folders of runs that were killed.
func newScratch() (*scratch, error) {
	parent, err := target.CacheDir("programs")
	if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(parent) // what is left is only cache
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > scratchGrace {
			old := scratchIn(filepath.Join(parent, e.Name()))
			if abandoned, _ := old.lock.TryLock(); abandoned {
				_ = old.remove()
			}
		}
	}
	dir, err := os.MkdirTemp(parent, "run-")
	if err != nil {
		return nil, err
	}
	s := scratchIn(dir)
	return s, s.lock.Lock()
}

func scratchIn(dir string) *scratch { return &scratch{dir, flock.New(filepath.Join(dir, scratchLock))} }

func (s *scratch) remove() error {
	// A build may leave folders that are read only, as Go's module cache is.
	_ = filepath.WalkDir(s.dir, func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return cmp.Or(s.lock.Close(), os.RemoveAll(s.dir))
}

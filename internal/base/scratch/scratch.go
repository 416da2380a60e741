// Package scratch makes folders that last as long as their owner, and removes those whose owner was killed. It is a leaf.
package scratch

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	prefix = "gcbench-scratch-"
	// Only a folder with this file in it is ever taken for abandoned.
	lockFile = "gcbench.lock"
	// A folder younger than this may be one whose owner has yet to lock it.
	grace = time.Minute
)

// Folder is an empty folder of this process's own.
type Folder struct {
	// Dir is an absolute path, and Root holds it and its lock.
	Dir, Root string
	lock      *flock.Flock
}

// Temporary makes a folder among the system's temporary files.
func Temporary() (*Folder, error) {
	f, err := In(os.TempDir())
	if err != nil {
		return nil, fmt.Errorf("no temporary folder: %w; set TMPDIR to one that you can write to", err)
	}
	return f, nil
}

// In makes a folder within parent.
func In(parent string) (*Folder, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	removeAbandoned(parent)
	root, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	f := at(root)
	if err := cmp.Or(f.lock.Lock(), os.Mkdir(f.Dir, 0o700)); err != nil {
		f.Remove()
		return nil, err
	}
	return f, nil
}

func at(root string) *Folder {
	return &Folder{Dir: filepath.Join(root, "files"), Root: root, lock: flock.New(filepath.Join(root, lockFile))}
}

func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent) // making the new folder reports what matters
	for _, e := range entries {
		if !e.IsDir() || !strings.HasPrefix(e.Name(), prefix) {
			continue
		}
		old := at(filepath.Join(parent, e.Name()))
		if info, err := os.Lstat(old.lock.Path()); err == nil && info.Mode().IsRegular() && time.Since(info.ModTime()) > grace {
			if abandoned, _ := old.lock.TryLock(); abandoned {
				old.Remove()
			}
		}
	}
}

// Remove removes the folder as far as it can. Nothing in it is the user's.
func (f *Folder) Remove() {
	_ = f.lock.Close()
	if os.RemoveAll(f.Root) == nil {
		return
	}
	// A build may leave folders that are read only, as Go's module cache is.
	_ = filepath.WalkDir(f.Root, func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(f.Root)
}

package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/gcbench/gcbench/internal/base/escape"
)

// LockDirVariable moves the lock files, as for containers that share CPUs but not /tmp.
const LockDirVariable = "GCBENCH_LOCK_DIR"

const lockRetry = 50 * time.Millisecond

// Locks keeps gcbench processes, of any user, off each other's CPUs.
type Locks struct {
	// Owner describes this process to those that wait for it.
	Owner string
	// Waiting is told, once for each wait, which CPU is held and by whom.
	Waiting func(cpu int, holder string)
}

func lockDir() string {
	shared := "/tmp" // not TMPDIR, which differs between users
	if runtime.GOOS == "windows" {
		shared = os.TempDir()
	}
	return cmp.Or(os.Getenv(LockDirVariable), filepath.Join(shared, "gcbench-locks"))
}

// Hold waits for those CPUs, which must be sorted so that two processes cannot
// deadlock. Measured forks hold them exclusively; model forks share them.
func (l Locks) Hold(ctx context.Context, cpus []int, exclusive bool) (release func(), err error) {
	var held []*flock.Flock
	release = func() {
		for _, lock := range held {
			_ = lock.Close() // closing the file frees the lock whatever it returns
		}
	}
	told := false
	for _, cpu := range cpus {
		lock, err := l.hold(ctx, cpu, exclusive, &told)
		if err != nil {
			release()
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			return nil, fmt.Errorf("locking CPU %d: %w; set %s to a folder that you can write to", cpu, err, LockDirVariable)
		}
		held = append(held, lock)
	}
	return release, nil
}

func (l Locks) hold(ctx context.Context, cpu int, exclusive bool, told *bool) (*flock.Flock, error) {
	path := filepath.Join(lockDir(), fmt.Sprintf("cpu-%d", cpu))
	if err := createShared(path); err != nil {
		return nil, err
	}
	// Linux refuses O_CREATE on another user's file in a sticky folder.
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	try, wait := lock.TryRLock, lock.TryRLockContext
	if exclusive {
		try, wait = lock.TryLock, lock.TryLockContext
	}
	got, err := try()
	if err == nil && !got {
		if !*told && l.Waiting != nil {
			l.Waiting(cpu, holderOf(path))
		}
		*told = true
		_, err = wait(ctx, lockRetry)
	}
	if err != nil {
		return nil, err
	}
	l.sign(path)
	return lock, nil
}

// createShared makes a lock file that every user can lock and sign.
func createShared(path string) error {
	dir := filepath.Dir(path)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		if err := cmp.Or(os.MkdirAll(dir, 0o777), os.Chmod(dir, 0o777|fs.ModeSticky)); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return cmp.Or(file.Chmod(0o666), file.Close())
}

// sign writes who holds the lock. It is a courtesy, so failures are ignored.
func (l Locks) sign(path string) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer file.Close()
	// Anyone can write in this folder, so never write through a link.
	opened, openedErr := file.Stat()
	named, namedErr := os.Lstat(path)
	if openedErr == nil && namedErr == nil && os.SameFile(opened, named) && file.Truncate(0) == nil {
		fmt.Fprintf(file, "process %d (%s)", os.Getpid(), l.Owner)
	}
}

func holderOf(path string) string {
	text, _ := os.ReadFile(path) // unreadable means unknown
	return cmp.Or(escape.Terminal(fmt.Sprintf("%.300s", strings.TrimSpace(string(text)))), "another gcbench")
}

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

// An obstacle is a CPU that another process holds, or will be given first.
type obstacle struct {
	cpu    int
	holder string
}

// Hold waits for those CPUs, behind all who asked for any of them earlier. Measured forks hold
// them exclusively; model forks share them. A waiter holds none until it can have all, so it cannot deadlock.
func (l Locks) Hold(ctx context.Context, cpus []int, exclusive bool) (release func(), err error) {
	turn := newTicket(cpus, exclusive, fmt.Sprintf("process %d (%s)", os.Getpid(), l.Owner))
	defer turn.leave()
	for first := true; ; first = false {
		blocked := turn.ahead()
		if blocked == nil {
			release, blocked, err = tryLocks(turn)
		}
		if blocked == nil {
			return release, err
		}
		turn.renew()
		if first && l.Waiting != nil {
			l.Waiting(blocked.cpu, blocked.holder)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockRetry):
		}
	}
}

func lockPath(cpu int) string { return filepath.Join(lockDir(), fmt.Sprintf("cpu-%d", cpu)) }

// tryLocks takes all of a ticket's CPUs, or none.
func tryLocks(t ticket) (release func(), blocked *obstacle, err error) {
	var held []*flock.Flock
	release = func() {
		for _, lock := range held {
			_ = lock.Close() // closing the file frees the lock whatever it returns
		}
	}
	for _, cpu := range t.cpus {
		lock, err := tryLock(lockPath(cpu), t.exclusive)
		if err != nil {
			release()
			return nil, nil, fmt.Errorf("locking CPU %d: %w; set %s to a folder that you can write to", cpu, err, LockDirVariable)
		}
		if lock == nil {
			release()
			signature, _ := os.ReadFile(lockPath(cpu)) // unreadable means unknown
			return nil, &obstacle{cpu, describeOwner(string(signature))}, nil
		}
		held = append(held, lock)
	}
	for _, cpu := range t.cpus {
		sign(lockPath(cpu), t.owner)
	}
	return release, nil, nil
}

// tryLock returns no lock if another holds it.
func tryLock(path string, exclusive bool) (*flock.Flock, error) {
	if err := createShared(path); err != nil {
		return nil, err
	}
	// Linux refuses O_CREATE on another user's file in a sticky folder.
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	try := lock.TryRLock
	if exclusive {
		try = lock.TryLock
	}
	if got, err := try(); !got {
		return nil, err
	}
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
func sign(path, owner string) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer file.Close()
	// Anyone can write in this folder, so never write through a link.
	opened, openedErr := file.Stat()
	named, namedErr := os.Lstat(path)
	if openedErr == nil && namedErr == nil && os.SameFile(opened, named) && file.Truncate(0) == nil {
		fmt.Fprint(file, owner)
	}
}

// describeOwner makes what another process wrote of itself fit to print.
func describeOwner(text string) string {
	return cmp.Or(escape.Terminal(fmt.Sprintf("%.300s", strings.TrimSpace(text))), "another gcbench")
}

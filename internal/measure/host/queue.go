package host

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	ticketPrefix = "wait-"
	// ticketLife is how long a ticket counts after its waiter last renewed it, and so
	// the longest that a killed or stopped waiter holds up the others.
	ticketLife = 2 * time.Second
	// ticketLitter is the age at which anyone may remove one.
	ticketLitter = time.Minute
)

// A ticket is a place in the queue for CPUs. A lock alone is not fair: whoever frees it takes it
// again before a waiter looks, and shared holders that overlap never free it at all.
// Tickets are files whose names sort by the time of arrival. They only order the
// waiters, and the locks keep them apart, so a ticket that cannot be written or read is passed over.
type ticket struct {
	name      string
	cpus      []int
	exclusive bool
	owner     string
}

func newTicket(cpus []int, exclusive bool, owner string) ticket {
	name := fmt.Sprintf("%s%020d-%016x", ticketPrefix, time.Now().UnixNano(), rand.Uint64())
	return ticket{name, cpus, exclusive, owner}
}

func (t ticket) path() string { return filepath.Join(lockDir(), t.name) }

// renew joins the queue, or shows that the waiter is still there. One that was stopped gets its place back.
func (t ticket) renew() {
	now := time.Now()
	if err := os.Chtimes(t.path(), now, now); !errors.Is(err, fs.ErrNotExist) {
		return
	}
	file, err := os.OpenFile(t.path(), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if err != nil {
		return
	}
	defer file.Close()
	_ = file.Chmod(0o644) // other users read it, whatever the umask
	fmt.Fprintf(file, "%t\n%s\n%s", t.exclusive, FormatCPUs(t.cpus), t.owner)
}

func (t ticket) leave() { _ = os.Remove(t.path()) } // one that stays soon lapses

// ahead returns a CPU that an earlier waiter wants and cannot share with this one, or nil.
func (t ticket) ahead() *obstacle {
	entries, _ := os.ReadDir(lockDir()) // the locks report a folder that cannot be used
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ticketPrefix) || entry.Name() >= t.name {
			continue
		}
		other := readTicket(entry)
		for _, cpu := range other.cpus {
			if (t.exclusive || other.exclusive) && slices.Contains(t.cpus, cpu) {
				return &obstacle{cpu, describeOwner(other.owner)}
			}
		}
	}
	return nil
}

// readTicket returns one that wants no CPUs if the file has lapsed, or is not yet whole.
func readTicket(entry fs.DirEntry) ticket {
	t := ticket{name: entry.Name()}
	info, err := entry.Info()
	if err != nil || !info.Mode().IsRegular() {
		return t
	}
	// The clock may have been set back.
	if age := time.Since(info.ModTime()).Abs(); age > ticketLife {
		if age > ticketLitter {
			t.leave()
		}
		return t
	}
	text, _ := os.ReadFile(t.path()) // its waiter may just have left
	if fields := strings.SplitN(string(text), "\n", 3); len(fields) == 3 {
		t.exclusive = fields[0] == "true"
		t.cpus, _ = ParseCPUs(fields[1])
		t.owner = fields[2]
	}
	return t
}

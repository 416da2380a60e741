package sampler

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// attachPeriod, a prime, gives ten seconds of CPU a standard error under 0.8 points.
const attachPeriod = 2503 * time.Microsecond

// Attach samples a Go process that is already running, and not its children.
//
// Where it may, it samples whole CPUs and keeps that process's samples. An event that follows a thread must set a timer
// each time that the thread is switched in, which costs a server more than the samples do.
func Attach(pid int) (*Sampler, error) {
	code, err := mappedCode(pid)
	if err != nil {
		return nil, err
	}
	t := newTracker()
	t.only, t.processes[uint32(pid)] = uint32(pid), &process{code: code}
	return start(options{period: attachPeriod, kernel: true, wholeCPUs: true, maxFrames: maxFrames}, t, func(s *Sampler, cpus []int, o options) error {
		event, tids := o.event(), []int{-1}
		if o.wholeCPUs {
			event.Bits = event.Bits&^unix.PerfBitInherit | unix.PerfBitExcludeIdle
		} else if tids, err = threadsOf(pid); err != nil {
			return err
		}
		for _, cpu := range cpus {
			if err := s.openThreads(&event, tids, cpu, sampleRingBytes>>o.shrink); err != nil {
				return err
			}
		}
		return nil
	})
}

func threadsOf(pid int) (tids []int, err error) {
	entries, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, entry := range entries {
		if tid, err := strconv.Atoi(entry.Name()); err == nil {
			tids = append(tids, tid)
		}
	}
	return tids, err
}

// openThreads gives their events on one CPU a ring to share.
func (s *Sampler) openThreads(event *unix.PerfEventAttr, tids []int, cpu, sizeBytes int) error {
	rings := len(s.rings)
	for _, tid := range tids {
		var err error
		if len(s.rings) == rings {
			err = s.openRing(event, tid, cpu, sizeBytes)
		} else {
			err = s.share(event, tid, cpu, s.rings[rings])
		}
		// A thread may have ended since it was listed.
		if err != nil && !errors.Is(err, unix.ESRCH) {
			return err
		}
	}
	return nil
}

func (s *Sampler) share(event *unix.PerfEventAttr, tid, cpu int, r *ring) error {
	fd, err := unix.PerfEventOpen(event, tid, cpu, -1, unix.PERF_FLAG_FD_CLOEXEC)
	if err != nil {
		return err
	}
	s.sharing = append(s.sharing, fd)
	return unix.IoctlSetInt(fd, unix.PERF_EVENT_IOC_SET_OUTPUT, r.fd)
}

// mappedCode finds where a process has its own program's code.
func mappedCode(pid int) (code []mapping, err error) {
	link := fmt.Sprintf("/proc/%d/exe", pid)
	file, version, err := openVersion(link)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s, err := cachedSymbols(file, version)
	if err != nil {
		return nil, err
	}
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return nil, err
	}
	path, _ := proc.Executable() // the inode will do without it
	maps, err := proc.ProcMaps()
	for _, m := range maps {
		// Some layered file systems give the mapping another inode than they give stat.
		if s != nil && m.Perms.Execute && (m.Inode == version.inode || strings.TrimSpace(m.Pathname) == path) {
			code = append(code, mapping{uint64(m.StartAddr), uint64(m.EndAddr), uint64(m.Offset) - uint64(m.StartAddr), s})
		}
	}
	if err == nil && code == nil {
		err = errors.New("it has no Go code mapped")
	}
	return code, err
}

// FunctionAt returns the address and the code of a function in a Go program's file, which may be stripped.
func FunctionAt(executable, name string) (address uint64, code []byte, err error) {
	lines, err := readLines(executable)
	if err != nil {
		return 0, nil, err
	}
	function := lines.table.LookupFunc(name)
	if function == nil {
		return 0, nil, fmt.Errorf("it has no function %s", name)
	}
	file, err := os.Open(executable)
	if err != nil {
		return 0, nil, err
	}
	defer file.Close()
	const maxCodeBytes = 1 << 16
	code = make([]byte, min(function.End-function.Entry, maxCodeBytes))
	for _, s := range lines.segments {
		if s.Vaddr <= function.Entry && function.Entry < s.Vaddr+s.Filesz {
			_, err = file.ReadAt(code, int64(function.Entry-s.Vaddr+s.Off))
		}
	}
	return function.Entry, code, err
}

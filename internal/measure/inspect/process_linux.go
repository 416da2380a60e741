package inspect

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// Open finds out what a process runs, and where its counters are.
func Open(pid int) (*Process, error) {
	proc, err := procfs.NewProc(pid)
	var status procfs.ProcStatus
	if err == nil {
		status, err = proc.NewStatus()
	}
	switch {
	case err != nil:
		return nil, errors.New("there is no such process; for one in a container, give the id that it has on this host")
	case status.TGID != pid:
		return nil, fmt.Errorf("it is a thread of process %d; give that id", status.TGID)
	}
	maps, err := proc.ProcMaps()
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("it belongs to user %d, and may not be read; run gcbench as that user or as root, or with CAP_SYS_PTRACE", status.UIDs[0])
	case err != nil:
		return nil, err
	case len(maps) == 0:
		return nil, errors.New("it has ended, or is part of the kernel")
	}
	p := &Process{PID: pid, Name: status.Name, Executable: fmt.Sprintf("/proc/%d/exe", pid)}
	var runtime func(*counters.Reading)
	var collector string
	if slices.ContainsFunc(maps, func(m *procfs.ProcMap) bool { return strings.Contains(m.Pathname, "/libjvm.so") }) {
		runtime = p.openJVM(proc, maps)
	} else if info, err := buildinfo.ReadFile(p.Executable); err == nil {
		p.IsGo, p.Version, collector = true, info.GoVersion, gclog.Go
		runtime = p.openGo(proc, maps)
	} else if errors.Is(err, fs.ErrPermission) {
		return nil, errors.New("its program's file may not be read; run gcbench as its user or as root")
	} else {
		return nil, fmt.Errorf("%s is neither a Go program nor a JVM; if it started one, give that one's id", status.Name)
	}
	p.read = reader(proc, collector, runtime)
	return p, nil
}

func reader(proc procfs.Proc, collector string, runtime func(*counters.Reading)) func() (counters.Reading, error) {
	opened := time.Now()
	first, _ := proc.Stat() // a process that has gone shows at the first reading
	var cpus unix.CPUSet
	_ = unix.SchedGetaffinity(proc.PID, &cpus) // they stay unknown
	return func() (counters.Reading, error) {
		r := counters.New(collector)
		runtime(&r)
		// After the rest, so that a reading is never of a process that ended halfway through it.
		stat, err := proc.Stat()
		if err != nil || stat.Starttime != first.Starttime || stat.RSS == 0 {
			return r, ErrEnded
		}
		v := &r.Values
		v[counters.Seconds], v[counters.CPUSeconds], v[counters.RSSBytes] = time.Since(opened).Seconds(), stat.CPUTime(), float64(stat.ResidentMemory())
		if cpus.Count() > 0 {
			v[counters.CPUs] = float64(cpus.Count())
		}
		return r, nil
	}
}

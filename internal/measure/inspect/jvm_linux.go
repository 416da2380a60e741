package inspect

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/prometheus/procfs"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/measure/jvmfacts"
)

// gcFlag matches the flags that set the heap or the collector. Others may hold secrets.
var gcFlag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^-Xm[xsn]\w+$|^-XX:[+-]?\w*(GC|HeapSize|HeapFree|RAM|NewSize|NewRatio|Survivor|ZGenerational|ActiveProcessorCount)\w*(=[\d.]+[kKmMgG]?)?$`)
})

func (p *Process) openJVM(proc procfs.Proc, maps []*procfs.ProcMap) func(*counters.Reading) {
	threads := threadWatch{pid: p.PID, known: map[int]*jvmThread{}}
	file, err := p.openPerfData(maps)
	load := func() (perfData, error) {
		const maxBytes = 2 * units.MiB // PerfDataMemorySize's
		data, err := io.ReadAll(io.NewSectionReader(file, 0, maxBytes))
		if err != nil {
			return perfData{}, err
		}
		return parsePerfData(data)
	}
	var d perfData
	if err == nil {
		d, err = load()
	}
	arguments, _ := proc.CmdLine() // without them, the settings are only not shown
	if p.Lacks = err; err == nil {
		p.Version, arguments = "JDK "+d.texts["java.property.java.version"], strings.Fields(d.texts["java.rt.vmArgs"])
	}
	p.Settings = lists.Filter(arguments, gcFlag().MatchString)
	var heap heapWatch
	return func(r *counters.Reading) {
		threads.read(r)
		if p.Lacks == nil {
			if d, err := load(); err == nil {
				heap.read(d, r)
			}
		}
	}
}

// openPerfData reaches the file through the process's own root, which may be a container's.
func (p *Process) openPerfData(maps []*procfs.ProcMap) (*os.File, error) {
	i := slices.IndexFunc(maps, func(m *procfs.ProcMap) bool { return strings.Contains(m.Pathname, "/hsperfdata_") })
	if i < 0 {
		return nil, errors.New("it keeps no hsperfdata, as with -XX:+PerfDisableSharedMem, -XX:-UsePerfData or a /tmp that is read-only")
	}
	root, err := os.OpenRoot(fmt.Sprintf("/proc/%d/root", p.PID))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(strings.TrimPrefix(maps[i].Pathname, "/"), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, fmt.Errorf("its hsperfdata has been removed, or may not be read (%w)", err)
	}
	p.closers = append(p.closers, file.Close)
	return file, nil
}

// A threadWatch adds up the CPU time of the threads that collect and compile. Compilers come and go.
type threadWatch struct {
	pid   int
	known map[int]*jvmThread
	cpu   jvmfacts.CPU
	sawVM bool
}

type jvmThread struct {
	role jvmfacts.Role
	// looks counts the times that its name was read. It starts under its creator's.
	looks int
	runNs int64
}

func (w *threadWatch) read(r *counters.Reading) {
	threads, _ := procfs.AllThreads(w.pid) // a process that has ended shows elsewhere
	for _, thread := range threads {
		t := w.known[thread.PID]
		if t == nil {
			t = &jvmThread{}
			w.known[thread.PID] = t
		}
		if t.looks++; t.looks <= 2 {
			name, _ := thread.Comm() // nor has it a role then
			t.role, w.sawVM = jvmfacts.RoleOf(name), w.sawVM || name == jvmfacts.VMThread
		}
		if t.role == jvmfacts.Unclassified || t.role == jvmfacts.OtherWork {
			continue
		}
		if times, err := thread.Schedstat(); err == nil {
			w.cpu[t.role] += int64(times.RunningNanoseconds) - t.runNs
			t.runNs = int64(times.RunningNanoseconds)
		}
	}
	if w.sawVM && w.cpu.GCSeconds() > 0 {
		r.Values[counters.GCThreadSeconds], r.Values[counters.JITSeconds] = w.cpu.GCSeconds(), float64(w.cpu[jvmfacts.Compiling])/1e9
	}
}

package proctree

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Reading is what the descendants have used so far.
type Reading struct {
	// CPUNs counts those that have ended too, to within 10 ms.
	CPUNs int64
	// RunNs and DelayNs are the threads' time on a CPU and waiting for one.
	// Like ByThreadNs, they miss what a thread did after it was last seen.
	RunNs, DelayNs int64
	ByThreadNs     map[string]int64
	// PeakRSSBytes is the peak of the largest, or the most seen in all of them at once.
	PeakRSSBytes int64
	// Aliased says that one mapped memory at several addresses. The kernel's own peaks are then too high, and are left out.
	Aliased bool
}

// Process is a descendant, as it was last seen.
type Process struct {
	PID         int
	Executable  string
	Args        []string
	CPUNs       int64
	AllowedCPUs string
	// ThreadNames holds those of the first threads that it had.
	ThreadNames []string

	threads map[int]*thread
	memory  memory
}

type thread struct {
	name           string
	timesSeen      int
	runNs, delayNs int64
}

// Watcher follows the descendants of a process, which itself is left out.
type Watcher struct {
	mu      sync.Mutex
	family  *Family
	living  map[int]*Process
	ended   []Process
	reading Reading

	stop, stopped chan struct{}
}

// The time between looks is a fiftieth of the time so far, within these bounds.
// So the last look misses little of a run, and the looks cost little of a CPU.
const (
	looksInRun  = 50
	maxInterval = 200 * time.Millisecond
)

// These bound the memory for a program that starts processes or threads without end.
const maxEnded, maxNames = 10_000, 256

// Watch starts to look at root's descendants, at most once in minInterval.
func Watch(root int, minInterval time.Duration) *Watcher {
	w := &Watcher{family: FamilyOf(root), stop: make(chan struct{}), stopped: make(chan struct{})}
	w.reading.ByThreadNs = map[string]int64{}
	w.family.Members() // the first listing is the dear one
	go func() {
		defer close(w.stopped)
		for started := time.Now(); ; {
			select {
			case <-w.stop:
				return
			case <-time.After(min(max(time.Since(started)/looksInRun, minInterval), maxInterval)):
				w.Read()
			}
		}
	}()
	return w
}

// Stop ends the watch, and returns the last reading.
func (w *Watcher) Stop() Reading {
	close(w.stop)
	<-w.stopped
	return w.Read()
}

// Processes lists those that were seen.
func (w *Watcher) Processes() []Process {
	w.mu.Lock()
	defer w.mu.Unlock()
	all := slices.Clone(w.ended)
	for _, p := range w.living {
		all = append(all, *p)
	}
	return all
}

// Read looks now.
func (w *Watcher) Read() Reading {
	w.mu.Lock()
	defer w.mu.Unlock()
	r, living := &w.reading, map[int]*Process{}
	// Parents are read first, so a child that is reaped meanwhile is missed once, and never counted twice.
	members := w.family.Members()
	_, totalNs, _ := readStat(w.family.root)
	resident := total{fileBytes: map[string]int64{}}
	for _, pid := range members {
		_, reapedNs, found := readStat(pid)
		if !found {
			continue
		}
		p, seenBefore := w.living[pid]
		if !seenBefore {
			p = &Process{PID: pid, threads: map[int]*thread{}}
		}
		living[pid], p.CPUNs = p, max(p.CPUNs, cpuNs(pid))
		totalNs += p.CPUNs + reapedNs
		if path, err := os.Readlink("/proc/" + strconv.Itoa(pid) + "/exe"); err == nil && path != p.Executable {
			p.Executable, p.Args = path, strings.Split(read(pid, "cmdline"), "\x00")
		}
		// Until it starts its program, a child shows its parent's memory.
		if status := read(pid, "status"); seenBefore && field(status, "VmRSS") != "" {
			p.AllowedCPUs = field(status, "Cpus_allowed_list")
			resident.add(p.Executable, p.memory.look(status, func(name string) string { return read(pid, name) }, time.Now))
			r.PeakRSSBytes = max(r.PeakRSSBytes, resident.bytes)
			if p.memory.aliased {
				r.Aliased = true
			} else {
				r.PeakRSSBytes = max(r.PeakRSSBytes, bytesOf(status, "VmHWM"))
			}
		}
		w.readThreads(pid, p)
	}
	for pid, p := range w.living {
		if living[pid] == nil && len(w.ended) < maxEnded {
			p.threads = nil
			w.ended = append(w.ended, *p)
		}
	}
	w.living, r.CPUNs = living, max(r.CPUNs, totalNs)
	copied := *r
	copied.ByThreadNs = maps.Clone(r.ByThreadNs)
	return copied
}

func (w *Watcher) readThreads(pid int, p *Process) {
	r, threads := &w.reading, map[int]*thread{}
	for _, tid := range numbered("/proc/" + strconv.Itoa(pid) + "/task") {
		t, dir := p.threads[tid], "task/"+strconv.Itoa(tid)
		if t == nil {
			t = &thread{}
		}
		// A thread starts under its creator's name, and soon takes its own.
		t.timesSeen++
		if t.timesSeen <= 2 {
			if name := strings.TrimSpace(read(pid, dir+"/comm")); name != "" {
				t.name = name
				if len(p.ThreadNames) < maxNames && !slices.Contains(p.ThreadNames, name) {
					p.ThreadNames = append(p.ThreadNames, name)
				}
			}
		}
		threads[tid] = t
		if fields := strings.Fields(read(pid, dir+"/schedstat")); len(fields) >= 2 {
			runNs, delayNs := max(t.runNs, number(fields[0])), max(t.delayNs, number(fields[1]))
			r.RunNs, r.DelayNs = r.RunNs+runNs-t.runNs, r.DelayNs+delayNs-t.delayNs
			r.ByThreadNs[t.name] += runNs - t.runNs
			t.runNs, t.delayNs = runNs, delayNs
		}
	}
	p.threads = threads
}

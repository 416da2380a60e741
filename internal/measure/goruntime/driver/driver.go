// Package driver runs a program on the Go runtime, with real objects, and
// reports the runtime's raw counters for each iteration.
//
// It is the measured process: it imports only the standard library and
// packages that do the same, keeps to the language of Go 1.22, and allocates
// nothing of its own during an iteration.
package driver

import (
	"bytes"
	"embed"
	"encoding/json"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/wire"
	"github.com/gcbench/gcbench/internal/model/program"
)

// Source lets the driver be rebuilt with another toolchain.
//
//go:embed *.go
var Source embed.FS

// Job is what one fork is to do.
type Job struct {
	Program *program.Program `json:"program"`
	Seed    int64            `json:"seed"`
	Fork    int              `json:"fork"`
	// HeapBytes is the heap goal to hold the runtime to, or 0.
	HeapBytes int64 `json:"heap_bytes"`
	// GOGC, with HeapBytes, is set once the limit has been fitted.
	GOGC int `json:"gogc"`
	// ProfilePath is where the measured iterations' CPU profile goes, or "".
	ProfilePath string `json:"profile_path"`
}

// Ready is sent after set-up.
type Ready struct {
	SetUpNs     int64  `json:"set_up_ns"`
	AllowedCPUs string `json:"allowed_cpus"`
	GOMAXPROCS  int    `json:"gomaxprocs"`
}

// Main is the whole life of the driver's process.
func Main() { wire.Exit(serve()) }

func serve() error {
	var job Job
	conn, err := wire.Open(&job)
	if err != nil {
		return err
	}
	shareTapes(job.Program.Groups)
	d, ready, err := setUp(&job)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(conn.Out).Encode(wire.Message[Ready, Report]{Ready: &ready}); err != nil {
		return err
	}
	for iteration := 0; ; iteration++ {
		step := conn.Next()
		if step == wire.End {
			return d.profiler.stop()
		}
		if step == wire.Measure {
			if err := d.profiler.keepFromNow(); err != nil {
				return err
			}
		}
		report := d.iterate(iteration)
		if step == wire.Warmup && job.GOGC == 0 {
			d.heap.fit(report.HeapGoalBytes, report.LiveBytes)
		}
		d.line = report.appendMessage(d.line[:0])
		if _, err := conn.Out.Write(d.line); err != nil {
			return err
		}
	}
}

// shareTapes leaves the measured heap one copy of a tape that several groups have.
func shareTapes(groups []program.Group) {
	for i := range groups {
		tape := &groups[i].Kept.Tape
		first := slices.IndexFunc(groups, func(g program.Group) bool { return bytes.Equal(g.Kept.Tape, *tape) })
		*tape = groups[first].Kept.Tape
	}
}

// driver holds everything that an iteration needs, allocated beforehand.
type driver struct {
	job      *Job
	threads  []*thread
	done     chan struct{}
	heap     heapLimit
	profiler profiler
	meter    *meter
	latency  histogram.Dense
	report   Report
	line     []byte
	// iteration, phase and wokenNs are set before the threads are woken.
	iteration int
	phase     *program.Phase
	wokenNs   int64
	// serial is the program's one lock.
	serial sync.Mutex
	// hurried leaves out what takes time and changes no checksum.
	hurried bool
}

var epoch = time.Now()

func nowNs() int64 { return int64(time.Since(epoch)) }

func setUp(job *Job) (*driver, Ready, error) {
	startNs := nowNs()
	d := &driver{job: job, done: make(chan struct{}), meter: newMeter(), line: lineBuffer[:0]}
	d.profiler.path = job.ProfilePath
	profilerBytes, err := d.profiler.warm(d.meter)
	if err != nil {
		return nil, Ready{}, err
	}
	d.meter.hiddenBytes = profilerBytes

	groups, pools := prepare(job.Program)
	for id := range job.Program.Threads {
		t := newThread(d, id, groups, pools)
		if job.Program.Sleeps() {
			if t.alarm, err = newAlarm(); err != nil {
				return nil, Ready{}, err
			}
		}
		d.threads = append(d.threads, t)
		go t.work()
	}
	d.wake((*thread).setUp)
	for _, t := range d.threads {
		t.adoptSharedPools(d.threads[0])
	}

	if l := job.Program.Loop; l != nil && l.Operation == program.StoreYoung {
		touchHeap(job.HeapBytes)
	}
	// Ending set-up with a cycle starts every fork's counters from the same point.
	runtime.GC()
	d.heap.start(job, d.meter)
	ready := Ready{AllowedCPUs: allowedCPUs(), GOMAXPROCS: runtime.GOMAXPROCS(0)}
	d.meter.reset()
	if gapNs := job.Program.CollectEveryNs; gapNs > 0 {
		go forceCycles(gapNs)
	}
	ready.SetUpNs = nowNs() - startNs
	return d, ready, nil
}

// wake has every thread do a task, and waits for them.
func (d *driver) wake(task func(*thread)) {
	d.wokenNs = nowNs()
	for _, t := range d.threads {
		t.start <- task
	}
	for range d.threads {
		<-d.done
	}
}

func (d *driver) iterate(iteration int) *Report {
	r, p := &d.report, d.job.Program
	*r = Report{Latency: latencyBuffer[:0], KindLatency: kindBuffer[:0], Phases: phaseBuffer[:0], MemoryLimitBytes: d.heap.limitBytes}
	d.iteration = iteration
	d.meter.begin()
	systemNs := systemCPUNs()
	r.StartNs = monotonicNs()
	cpuNs, startNs := gocpu.ProcessNs(), nowNs()
	for i := range p.Phases {
		d.runPhase(&p.Phases[i], r)
		r.WallNs, r.ProcessCPUNs = nowNs()-startNs, gocpu.ProcessNs()-cpuNs
		if len(p.Phases) > 1 {
			r.Phases = append(r.Phases, d.meter.endPhase(r))
		}
	}
	r.SystemCPUNs = systemCPUNs() - systemNs
	d.meter.end(r, startNs)

	d.latency = histogram.Dense{}
	for _, t := range d.threads {
		r.Checksum += t.checksum
		t.checksum = 0
		d.latency.Drain(&latencies[t.id])
	}
	r.Latency = d.latency.AppendTo(r.Latency)
	for kind := 0; len(p.Kinds) > 1 && kind < len(p.Kinds); kind++ {
		r.KindLatency = append(r.KindLatency, kindLatencies[kind].AppendTo(kindLatencyBuffer[kind][:0]))
		kindLatencies[kind] = histogram.Dense{}
	}
	countPausesMet(r, p, startNs)
	return r
}

func (d *driver) runPhase(phase *program.Phase, r *Report) {
	if phase.Restart {
		d.wake((*thread).dropAll)
		// A new process also has to ask the system for its memory.
		debug.FreeOSMemory()
	}
	d.phase = phase
	d.wake((*thread).servePhase)
	for _, t := range d.threads {
		r.MutatorCPUNs += t.cpuNs
	}
}

package jvm

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/jvmfacts"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

// ready is what the driver sends after set-up.
type ready struct {
	SetUpNs, MaxHeapBytes int64
	Processors            int
	AllowedCPUs           string
}

// progress is the driver's raw account of an iteration, from its start to the end of a phase. A figure is −1 where it is unknown.
type progress struct {
	WallNs int64
	// ProcessCPUNs is the JVM's figure, which on Linux counts in ticks of 10 ms.
	ProcessCPUNs int64
	// GCCPUNs is from getTotalGcCpuTime.
	GCCPUNs, AllocBytes int64
	// Threads lists those that ran. It is empty without Linux's /proc.
	Threads []threadCPU
}

// report is the rest of the account.
type report struct {
	// progress is the last of Phases.
	progress
	Phases []progress
	// StartNs is on the clock of System.nanoTime.
	StartNs, MutatorCPUNs       int64
	PeakHeapBytes, PeakRSSBytes int64
	RequestsLogged              int
	Checksum                    int64
	Latency                     histogram.Sparse
	KindLatency                 []histogram.Sparse
}

func (r *report) UnmarshalJSON(data []byte) error {
	type asSent report
	err := json.Unmarshal(data, (*asSent)(r))
	if n := len(r.Phases); n > 0 {
		r.progress = r.Phases[n-1]
	}
	return err
}

// The files that a fork writes. They go to a temporary folder, since a log on a
// cluster's shared disk would lengthen every pause.
const (
	logFile      = "gc.log"
	crashFile    = "crash.log"
	requestsFile = "requests"
)

func (c *collector) Run(ctx context.Context, fork target.Fork) (record.Outcome, error) {
	temporary, err := scratch.Temporary()
	if err != nil {
		return record.Outcome{}, err
	}
	defer temporary.Remove()
	dir := temporary.Dir

	args := append(c.arguments(c.forkFlags(fork, dir)...), filepath.Join(dir, requestsFile))
	t, err := child.Run[job, ready, report](ctx, command(c.jdk.tool("java"), args...), newJob(fork, c.setUpCollections(fork.Program)), fork)
	if err != nil {
		return record.Outcome{}, err
	}
	o := &t.Outcome
	if o.Status == record.Crashed && jvmfacts.RanOutOfMemory(o.Reason) {
		o.Status = record.OOM
	}
	for _, name := range []string{logFile, crashFile} {
		if _, err := target.KeepLog(o, fork, filepath.Join(dir, name), "."+name); err != nil {
			return *o, err
		}
	}
	if len(t.Reports) == 0 {
		return *o, nil
	}

	o.AllowedCPUs, o.SetUpSeconds, o.GCCPUSource = t.Ready.AllowedCPUs, float64(t.Ready.SetUpNs)/1e9, sourceOf(t.Reports)
	log, err := readLog(ctx, filepath.Join(dir, logFile), t.Reports)
	if err == nil {
		err = log.matchRequests(filepath.Join(dir, requestsFile), t.Reports)
	}
	if err != nil {
		return record.Outcome{}, err
	}
	t.Fill(func(r report, it *record.Iteration) histogram.Sparse {
		it.Checksum = record.FormatChecksum(uint64(r.Checksum))
		v := &it.Values
		v.Set(record.MutatorCPU, float64(r.MutatorCPUNs)/1e9)
		v.Set(record.MemoryLimit, float64(t.Ready.MaxHeapBytes))
		v.Set(record.HeapGoal, float64(t.Ready.MaxHeapBytes))
		v.SetKnown(record.PeakRSS, r.PeakRSSBytes, 1)
		c.convertProgress(r.progress, o.GCCPUSource, fork.CPUs, v)
		log.convert(r, c.algorithm, it)
		if len(r.Phases) > 1 {
			target.SetPhases(it, fork.Program, lists.Map(r.Phases, func(p progress) (soFar record.Values) {
				c.convertProgress(p, o.GCCPUSource, fork.CPUs, &soFar)
				log.Spans[it.Index].SetUpTo(p.WallNs, &soFar)
				return soFar
			}))
		}
		target.PoolKinds(o, it, fork.Program, r.KindLatency)
		return r.Latency
	})
	if o.Status.Completed() {
		c.warnOfSettings(o, fork, t.Ready)
		c.warnOfFigures(o, fork, t.Reports)
		log.WarnIfUnread(o)
		if strings.Contains(strings.ToLower(t.Stderr), "warning") {
			o.Warn(warn.JVMWarning(oneLine(t.Stderr)))
		}
	}
	return *o, nil
}

// heapAlignmentBytes is the least that HotSpot aligns a heap to: what one page of its card table covers.
const heapAlignmentBytes = 2 * units.MiB

func (c *collector) forkFlags(fork target.Fork, dir string) []string {
	flags := []string{
		// More tags would add lines, and so time, to every pause.
		fmt.Sprintf(`-Xlog:gc,gc+init,gc+cpu,safepoint%s:file="%s":timenanos,uptimenanos,level,tags:filecount=0`, c.logTags, filepath.Join(dir, logFile)),
		"-XX:ErrorFile=" + filepath.Join(dir, crashFile),
	}
	flags = append(flags, heapFlags(fork.Heap)...)
	if c.forcesConcurrently(fork.Program) {
		flags = append(flags, "-XX:+ExplicitGCInvokesConcurrent")
	}
	if !host.CanPin {
		flags = append(flags, fmt.Sprint("-XX:ActiveProcessorCount=", fork.CPUs))
	}
	return flags
}

func heapFlags(heap target.Heap) []string {
	if heap.LimitBytes == 0 {
		return nil
	}
	// HotSpot would round up, and the fork would then complete in more memory than its cell says.
	mebibytes := max(heap.LimitBytes/heapAlignmentBytes*heapAlignmentBytes/units.MiB, 1)
	return []string{fmt.Sprintf("-Xms%dm", mebibytes), fmt.Sprintf("-Xmx%dm", mebibytes)}
}

// forcesConcurrently reports whether System.gc must be told to start a
// concurrent cycle, so that the program runs on under its barriers.
func (a algorithm) forcesConcurrently(p *program.Program) bool {
	return a.explicitIsFull && p.CollectEveryNs > 0
}

// setUpCollections returns how many calls of System.gc leave every object old.
func (a algorithm) setUpCollections(p *program.Program) int {
	const maxTenuringThreshold = 15
	if a.forcesConcurrently(p) {
		return maxTenuringThreshold + 1 // each begins with a young collection, and no more
	}
	return 1
}

const (
	// maxAllocationError is well above what the draw of sizes moves an iteration's bytes by.
	maxAllocationError = 0.05
	// minDraws is the number of requests from which that holds.
	minDraws = 100
	// A loop's price leaves the compiler's CPU out. There it matters only as a sign that the loop was not yet compiled.
	maxJITShareInLoop = 0.25
)

func (c *collector) warnOfSettings(o *record.Outcome, fork target.Fork, r *ready) {
	target.WarnIfNotPinned(o, fork)
	if r.Processors != fork.CPUs {
		o.Warn(warn.ProcessorCount(r.Processors, fork.CPUs))
	}
	jvmfacts.WarnIfHeapRounded(o, fork.Heap.LimitBytes, r.MaxHeapBytes)
	requests := fork.Program.Requests * fork.Schedule.Measured
	got, want := o.Sum(record.AllocBytes)/float64(requests), fork.Program.Footprint(c.Format(r.MaxHeapBytes)).Allocated.Bytes
	if want > 0 && requests >= minDraws && math.Abs(got/want-1) > maxAllocationError {
		o.Warn(warn.Allocation(got, want))
	}
}

func (c *collector) warnOfFigures(o *record.Outcome, fork target.Fork, reports []report) {
	limit := jvmfacts.MaxJITShare
	if fork.Program.Loop != nil {
		limit = maxJITShareInLoop
	}
	if share := o.Sum(record.JITCPU) / o.Sum(record.ProcessCPU); share > limit {
		o.Warn(warn.JIT(share))
	}
	if cycles := o.Sum(record.GCCycles); !c.neverFrees && cycles < target.MinCycles {
		target.WarnFewCycles(o, fork, warn.FewCycles, int(cycles), cycles)
	}
	warnOfThreads(o, reports[len(reports)-fork.Schedule.Measured:])
}

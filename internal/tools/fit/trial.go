package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/tools/logreport"
	"github.com/gcbench/gcbench/workloads"
)

const (
	// A trial measures this many iterations. Go warms up for one, and a JVM, with its compiler, for as many.
	trialIterations = 2
	// The measured part has at least so many cycles, and on a real collector lasts at least so long.
	trialCycles, minTrialSeconds = 12, 0.7
	// If the program's pace would make it longer than this, it runs without compute.
	maxTrialSeconds = 4
	// A larger heap is tried at this size, with the pools shrunk alike.
	maxTrialHeapBytes = 256 * units.MiB
)

// errTrialFailed is the cause where a fork did not end ok.
var errTrialFailed = errors.New("the workload did not complete")

// A bench runs designs briefly, as near as this machine allows to how the log's program ran.
type bench struct {
	Options
	evidence *evidence
	kind     target.Kind
	cpus     int
	// scale is the part of the heap and of the pools that a trial has.
	scale float64
	// cyclesPerGB sets the length of a trial. It falls if the workload collects less often than the program.
	cyclesPerGB float64
	// hurried says that trials leave out the program's pace.
	hurried bool
	// warnings are those of the last fork that concern the host.
	warnings []string
}

func newBench(e *evidence, d design, o Options) (*bench, error) {
	b := &bench{Options: o, evidence: e, cyclesPerGB: e.cycles}
	name := "go"
	if !e.isGo() {
		name = "jvm/" + strings.ToLower(cmp.Or(e.collector, gclog.G1))
	}
	var err error
	if b.kind, err = target.Find(o.Kinds, name); err != nil {
		return nil, err
	}
	if e.collector == "" {
		e.warnf("the log does not name its collector, so G1 is assumed; log with -Xlog:gc* from the start, or -XX:+PrintGCDetails")
	}
	if !o.Model && b.kind.Available != nil {
		if err := b.kind.Available(); err != nil {
			e.warnf("%s cannot run here (%v), so its model stands in", name, err)
			b.Model = true
		}
	}
	b.cpus = cmp.Or(o.CPUs, e.procs, len(o.Machine.Allowed))
	if b.Model {
		if b.kind, err = target.Find(o.Kinds, "model/"+strings.TrimPrefix(name, "jvm/")); err != nil {
			return nil, err
		}
	} else if have := len(o.Machine.Allowed); b.cpus > have {
		e.warnf("the program had %d CPUs and this machine has %d, so the workload is tried on those, and its pauses will differ; fit on a larger machine, or with --model", b.cpus, have)
		b.cpus = have
	}
	heapBytes := cmp.Or(float64(e.heap.LimitBytes), e.liveBytes*(1+float64(e.heap.GOGC)/100))
	b.scale = min(1, maxTrialHeapBytes/heapBytes)
	b.hurried = d.bytesPerSecond > 0 || !b.Model && b.cycleBytes()*trialCycles/b.pace(d) > maxTrialSeconds
	return b, nil
}

func (b *bench) cycleBytes() float64 { return b.scale * bytesPerGB / b.cyclesPerGB }

// threadShare is the part of the design's threads that get a CPU in a trial.
func (b *bench) threadShare(d design) float64 {
	return float64(min(d.threads, b.cpus)) / float64(d.threads)
}

func (b *bench) pace(d design) float64 { return b.evidence.bytesPerSecond * b.threadShare(d) }

func (b *bench) heap() target.Heap {
	heap := b.evidence.heap
	heap.LimitBytes = int64(float64(heap.LimitBytes) * b.scale)
	return heap
}

// shrunk is the design as a trial runs it.
func (b *bench) shrunk(d design) design {
	// A program that collects on a timer, or by force, can show cycles of any length.
	measuredBytes := trialCycles * within(b.cycleBytes(), units.MiB, maxTrialHeapBytes)
	if !b.Model {
		measuredBytes = max(measuredBytes, minTrialSeconds*b.pace(d))
	}
	d.iterationBytes, d.threads = measuredBytes/trialIterations, min(d.threads, b.cpus)
	d.liveBytes, d.recentBytes = d.liveBytes*b.scale, d.recentBytes*b.scale
	if b.hurried {
		d.computeSeconds, d.bytesPerSecond = 0, 0
	}
	return d.bounded()
}

// try runs the design in a fresh process, and returns its figures at the log's scale.
func (b *bench) try(ctx context.Context, d design, index int) (figures, error) {
	step := fmt.Sprintf("trial %d of at most %d", index+1, maxSteps)
	if index == maxSteps {
		step = "a fresh run of the result"
	}
	b.Note(step + ", on " + b.kind.Name)
	temporary, err := scratch.Temporary()
	if err != nil {
		return figures{}, err
	}
	defer temporary.Remove()
	logPath := ""
	if !b.Model && !b.evidence.isGo() {
		logPath = filepath.Join(temporary.Dir, "gc.log")
	}
	e := &executor.Executor{Machine: b.Machine, Task: "fitting " + b.Name, Note: b.Note}
	p, err := b.plan(b.shrunk(d), logPath)
	if err == nil {
		err = p.Prepare(ctx, e.Notef)
	}
	if err != nil {
		return figures{}, err
	}
	fork, err := p.Run(ctx, e, p.Cells[0], index, "")
	if err != nil {
		return figures{}, err
	}
	if fork.Status != record.OK {
		return figures{}, fmt.Errorf("%w on %s in %s (%s: %s)", errTrialFailed, b.kind.Name, heapWord(b.heap()), fork.Status, fork.Reason)
	}
	b.warnings = nil
	for _, w := range fork.Warnings {
		if warning.IsHostNoise(w) {
			b.warnings = append(b.warnings, "in the last trial, "+w.Message)
		}
	}
	got := figuresOf(&fork.Outcome, b.evidence)
	if logPath != "" {
		got = b.figuresFromLog(ctx, logPath, &fork.Outcome, got)
	}
	got = b.scaledBack(got)
	const maxStretch = 3
	b.cyclesPerGB = within(orZero(got.cycles), b.evidence.cycles/maxStretch, b.evidence.cycles)
	got.bytesPerSecond /= b.threadShare(d)
	if b.hurried {
		got.bytesPerSecond = math.NaN()
	}
	return got, ctx.Err()
}

// scaledBack turns a trial's figures into those of the whole heap, which has fewer cycles that each trace more.
func (b *bench) scaledBack(got figures) figures {
	got.liveBytes, got.cycles = got.liveBytes/b.scale, got.cycles*b.scale
	// A concurrent collector's pauses do not grow with the heap, so they go as the cycles do.
	if !b.evidence.pausesDoTheWork() {
		got.pauses *= b.scale
	}
	return got
}

// plan makes a sweep of one cell.
func (b *bench) plan(d design, logPath string) (*plan.Draft, error) {
	workload, _ := d.workload()
	collector, warmup := plan.Variant{Name: "fit", Use: b.kind.Name}, 1
	if logPath != "" {
		warmup = trialIterations
		collector.Options = map[string]string{"flags": `-Xlog:gc*:file="` + logPath + `":uptimenanos,level,tags:filecount=0`}
	}
	return plan.New(plan.Sweep{
		Workloads: []workloads.Source{workload}, Collectors: []plan.Variant{collector}, Heaps: []plan.Heap{{Size: heapWord(b.heap())}},
		CPUs: []int{b.cpus}, Warmup: &warmup, Iterations: trialIterations,
	}, b.Kinds, b.Machine)
}

func figuresOf(o *record.Outcome, e *evidence) figures {
	sum := func(m record.Metric) float64 {
		if len(o.Measured(m)) == 0 {
			return math.NaN()
		}
		return o.Sum(m)
	}
	bytes := sum(record.AllocBytes)
	gb := bytes / bytesPerGB
	got := figures{
		bytesPerSecond: bytes / sum(record.Wall), liveBytes: sum(record.LiveBytes) / float64(len(o.Measured(record.LiveBytes))),
		promoted: sum(record.PromotedBytes) / bytes, cycles: sum(record.GCCycles) / gb, cpu: sum(record.GCCPU) / gb,
		pauses: sum(record.PauseTotal) / gb, youngPauses: math.NaN(), concurrent: math.NaN(),
	}
	if !e.isGo() {
		got.cpu = sum(record.GCPauseCPU) / gb // all that a JVM's log holds
	}
	return got
}

// figuresFromLog reads a JVM's measured iterations just as the program's log
// was read, so that both figures have the same blind spots. A log that is of no use leaves got.
func (b *bench) figuresFromLog(ctx context.Context, path string, o *record.Outcome, got figures) figures {
	inputs := []gclog.Input{{Name: path}}
	setUpBytes := math.NaN()
	whole, err := logreport.Analyse(ctx, inputs, logreport.Options{Observe: func(e *gclog.Event, _ int) {
		if e.Full && e.Heap.AfterBytes.Known && math.IsNaN(setUpBytes) {
			setUpBytes = float64(e.Heap.AfterBytes.Value) + roundingBytes
		}
	}})
	if err != nil || whole.Span == nil {
		return got
	}
	measured := time.Duration(o.Sum(record.Wall) * float64(time.Second))
	since, err := logreport.ParseMoment(max(0, time.Duration(*whole.Span)-measured).Round(time.Millisecond).String())
	if err != nil {
		return got
	}
	e, err := readLog(ctx, inputs, logreport.Options{Since: since})
	if err != nil {
		return got
	}
	// A trial may be too brief for an old collection, but its set-up ends with one.
	if b.evidence.liveSeen && !e.liveSeen {
		e.liveBytes = setUpBytes
	}
	return e.figures
}

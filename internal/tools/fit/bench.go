package fit

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	// The measured part of a trial has at least so many cycles, and on a real collector lasts at least so long.
	trialCycles, minTrialSeconds = 24, 1
	// If the program's pace would make it longer than this, it runs without compute.
	maxTrialSeconds = 5
	// A larger heap is tried at this size, with the live data and its lifetimes shrunk alike.
	maxTrialHeapBytes = 512 * units.MiB
)

// A bench runs designs briefly, as near as this machine allows to how the program ran.
type bench struct {
	Options
	evidence *Evidence
	// settings has an item for each observation.
	settings []setting
	// warnings are those of the last fork that concern the host.
	warnings []string
}

// A setting is how the trials for one observation run.
type setting struct {
	*Observation
	kind target.Kind
	cpus int
	// scale is the part of the heap and of the live data that a trial has.
	scale float64
	// length is the part of the usual cycles that it runs for.
	length float64
	// hurried says that trials leave out the program's pace.
	hurried bool
}

// standIns are for the collectors that have no model. Each is the nearest in design.
var standIns = map[string]string{"": gclog.G1, gclog.GraalVM: gclog.Serial, gclog.OpenJ9: gclog.Parallel}

// model names the model of the observation's collector.
func (o *Observation) model() string {
	return strings.ToLower(cmp.Or(standIns[o.Collector], o.Collector))
}

// onModels returns the bench on which each collector's model stands in for it.
func onModels(e *Evidence, d design, o Options) (*bench, error) {
	b := &bench{Options: o, evidence: e}
	for i := range e.Observations {
		s := newSetting(&e.Observations[i], d, o)
		var err error
		if s.kind, err = target.Find(o.Kinds, "model/"+s.model()); err != nil {
			return nil, err
		}
		b.settings = append(b.settings, s)
	}
	return b, nil
}

// onRealCollectors returns nil, with a warning, if one of them cannot run here.
func onRealCollectors(e *Evidence, d design, o Options) *bench {
	b := &bench{Options: o, evidence: e}
	for i := range e.Observations {
		s, name := newSetting(&e.Observations[i], d, o), "go"
		if !s.isGo() {
			name = "jvm/" + s.model()
		}
		var err error
		if s.kind, err = target.Find(o.Kinds, name); err == nil && s.kind.Available != nil {
			err = s.kind.Available()
		}
		if err != nil {
			e.warnf("%s cannot run here (%v), so its model stands in", name, err)
			return nil
		}
		if have := len(o.Machine.Allowed); s.cpus > have {
			if i == 0 {
				e.warnf("the program had %d CPUs and this machine has %d, so the workload is tried on those, and its pauses will differ; fit on a larger machine, or with --model", s.cpus, have)
			}
			s.cpus = have
		}
		s.hurried = s.measuredBytes(d)/s.pace(d) > maxTrialSeconds
		b.settings = append(b.settings, s)
	}
	return b
}

func newSetting(o *Observation, d design, options Options) setting {
	heapBytes := cmp.Or(float64(o.Heap.LimitBytes), d.peakBytes()*(1+float64(o.Heap.GOGC)/100))
	length := 1.0
	// A marking takes several young collections, and a trial must hold several markings.
	if o.Figures[Markings] > 0 {
		length = 2
	}
	return setting{Observation: o, length: length, cpus: cmp.Or(o.CPUs, len(options.Machine.Allowed)), scale: min(1, cmp.Or(options.trialHeapBytes, maxTrialHeapBytes)/heapBytes)}
}

func (s *setting) modelled() bool { return s.kind.Basis == record.Modelled }

// threadShare is the part of the design's threads that get a CPU in a trial.
func (s *setting) threadShare(d design) float64 {
	if s.modelled() {
		return 1
	}
	return float64(min(d.threads, s.cpus)) / float64(d.threads)
}

// pace is how fast a trial would allocate if it never waited.
func (s *setting) pace(d design) float64 {
	if d.bytesPerSecond > 0 {
		return 1 / (d.computeSeconds + allocateByteSeconds)
	}
	return s.Figures[Rate] * s.threadShare(d)
}

func (s *setting) heap() target.Heap {
	heap := s.Heap
	heap.LimitBytes = int64(float64(heap.LimitBytes)*s.scale) &^ (units.MiB - 1)
	return heap
}

// measuredBytes is what the measured iterations of a trial must allocate.
func (s *setting) measuredBytes(d design) float64 {
	if d.growth != nil {
		return trialIterations * d.iterationBytes * s.scale
	}
	// A program that collects on a timer, or by force, can show cycles of any length. An observation may show none.
	cycleBytes := cmp.Or(orZero(s.cycleBytes()), float64(s.Heap.LimitBytes)/trialCycles)
	return s.length * max(trialCycles*within(cycleBytes*s.scale, units.MiB, maxTrialHeapBytes), minIterationBytes)
}

// A trial measures this many iterations.
const trialIterations = 2

// shrunk is the design as a trial runs it.
func (s *setting) shrunk(d design) design {
	bytes := s.measuredBytes(d)
	if !s.modelled() && d.growth == nil {
		bytes = max(bytes, minTrialSeconds*s.pace(d))
	}
	d.iterationBytes = bytes / trialIterations
	d.liveBytes, d.lastingBytes, d.lifetimeBytes = d.liveBytes*s.scale, d.lastingBytes*s.scale, d.lifetimeBytes*s.scale
	d.burstBytes *= s.scale
	d.mostSharedBytes *= s.scale
	d.growth = slices.Clone(d.growth)
	for i := range d.growth {
		d.growth[i] *= s.scale
	}
	if !s.modelled() {
		d.threads, d.bytesPerSecond = min(d.threads, s.cpus), 0
	}
	if s.hurried {
		d.computeSeconds = 0
	}
	// A figure for CPU time alone is one that the workload must have on a real JVM, where it has no such code.
	if !s.has(Pauses) {
		d.compiledMethods = 0
	}
	return d.bounded()
}

// scaledBack turns a trial's figures into those of the whole heap, which has fewer cycles that each trace more.
func (s *setting) scaledBack(got Figures, d design) Figures {
	for _, figure := range []Figure{Live, Floor, Typical, UsualPause, FullPause, Marking} {
		got[figure] /= s.scale
	}
	got[Cycles] *= s.scale
	got[Stops] *= s.scale
	got[Rate] /= s.threadShare(d)
	if s.hurried {
		got[ProcessCPU], got[BarrierCPU] = math.NaN(), math.NaN()
	}
	if s.hurried || d.bytesPerSecond > 0 && !s.modelled() {
		got[Rate] = math.NaN()
	}
	return got
}

func (b *bench) executor() *executor.Executor {
	return &executor.Executor{Machine: b.Machine, Task: "fitting " + b.Name, Note: b.Note}
}

// try runs the design once for each observation, and returns its figures at that one's scale. Given
// the figures of a design that differs only in its heap, it keeps those of an observation that shows none.
func (b *bench) try(ctx context.Context, d design, earlier []Figures) (all []Figures, err error) {
	for i := range b.settings {
		s, run := &b.settings[i], b.measure
		if earlier != nil && math.IsNaN(s.cycleBytes()) {
			all = append(all, earlier[i])
			continue
		}
		if s.modelled() {
			run = b.simulate
		}
		got, err := run(ctx, s, s.shrunk(d).workload())
		if err != nil {
			return nil, err
		}
		all = append(all, s.scaledBack(got, d))
	}
	return all, ctx.Err()
}

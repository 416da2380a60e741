package fit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// steadyCycles is the number below which one odd collection moves a mean by more than a few percent.
const steadyCycles = 20

// roundingBytes is what a log loses, on average, by rounding a size down to a MiB.
const roundingBytes = units.MiB / 2

// A log is a GC log that has been read.
type log struct {
	tally
	report *logreport.Report
}

// readLog refuses a log that no workload can be drawn from.
func readLog(ctx context.Context, inputs []gclog.Input, window logreport.Options) (l *log, err error) {
	l = &log{}
	window.Observe = l.add
	if l.report, err = logreport.Analyse(ctx, inputs, window); err != nil {
		return nil, err
	}
	return l, l.check()
}

// A Listener gathers evidence from a log that another is reading.
type Listener struct{ log }

// Observe is for [logreport.Options].
func (l *Listener) Observe(e *gclog.Event, process int) { l.add(e, process) }

// Evidence takes the report of that reading.
func (l *Listener) Evidence(report *logreport.Report) (*Evidence, error) {
	l.report = report
	if err := l.check(); err != nil {
		return nil, err
	}
	return l.evidence(), nil
}

func (l *log) check() error {
	if problem := l.unusable(); problem != "" {
		return fault.Inputf("%s: %s", strings.Join(l.report.Files, ", "), problem)
	}
	return nil
}

func (l *log) unusable() string {
	switch r := l.report; {
	case len(r.Collectors) > 1:
		return fmt.Sprintf("the log holds runs on %s; keep one run in the file, or pick one by date with --since and --until", strings.Join(r.Collectors, " and "))
	case l.peakBytes == 0:
		return "the log has no heap sizes, so it cannot show what was allocated. " + logreport.HowToLog
	case r.Live == nil && r.Span == nil && r.Processes > 1:
		return "several processes write to this log at once, so their sizes cannot be told apart; give the log of one. GODEBUG and JAVA_TOOL_OPTIONS reach child processes too"
	case l.cycles < target.MinCycles:
		return fmt.Sprintf("the log is too short: it has %s after the first, and a fit needs %d; let the program run longer, or in a smaller heap",
			units.Count(l.cycles, "collection"), target.MinCycles)
	case l.span <= 0:
		return "the log has no time stamps, so it cannot show how fast the program allocates. " + logreport.HowToLog
	case r.Live == nil, r.Allocation == nil && r.Pauses == nil:
		return "the log is too bare to show what is live and what is allocated. " + logreport.HowToLog
	case r.Allocation == nil:
		return "the heap does not grow between the log's collections, so the program allocates too little to fit; give a log of it under load"
	case l.peakBytes > program.MaxHeapBytes || r.Live.MaxBytes > program.MaxHeapBytes:
		return fmt.Sprintf("the log's heap is over %s, the limit for a workload", units.Bytes(program.MaxHeapBytes))
	}
	return ""
}

func (l *log) allocatedBytes() float64 { return l.report.Allocation.BytesPerSecond * l.span.Seconds() }

func (l *log) observation() Observation {
	o := Observation{Figures: Unknown(), CPUs: int(min(l.pacer.Procs, program.MaxThreads))}
	if len(l.report.Collectors) > 0 {
		o.Collector = l.report.Collectors[0]
	}
	o.Heap = l.heap(o.Collector)
	f, bytes := &o.Figures, l.allocatedBytes()
	f[Rate] = l.report.Allocation.BytesPerSecond
	f.setPerGB(Cycles, float64(l.cycles), bytes)
	if live := l.report.Live; live.Source == "marked" || !o.pausesDoTheWork() {
		f[Live] = live.MeanBytes + roundingBytes
	}
	switch {
	case o.isGo():
		f.setPerGB(GCCPU, l.cpu.Seconds(), bytes)
	case o.pausesDoTheWork():
		l.setGenerations(f, bytes)
	default:
		f.setPerGB(Concurrent, l.concurrent.Seconds(), bytes)
	}
	return o
}

func (l *log) setGenerations(f *Figures, allocatedBytes float64) {
	f.setPerGB(Pauses, l.pauses.Seconds(), allocatedBytes)
	f.setPerGB(YoungPauses, l.youngPauses.Seconds(), allocatedBytes)
	f[FullPause], f[Marking] = l.fullPauses.seconds(), l.markings.seconds()
	f[Survived], f[Promoted] = l.survival()
	survivedBytes := lists.Map(settled(l.youngSteps), func(s youngStep) float64 { return s.survivedBytes })
	f.setUnevenness(slices.DeleteFunc(survivedBytes, math.IsNaN))
	if !f.has(Live) {
		f.setLevels(settled(l.afterBytes))
		f[Typical] = math.NaN() // with old collections this rare, it only tells how long the log is
	}
}

// evidence says all that the log does.
func (l *log) evidence() *Evidence {
	e := &Evidence{Observations: []Observation{l.observation()}, allocatedBytes: l.allocatedBytes(), warnings: l.report.Warnings, lastLeftBytes: float64(l.lastAfterBytes)}
	o := e.main()
	e.Source = fmt.Sprintf("The log is of %s: %s and %s allocated in %s", o.title(),
		units.Count(l.cycles, "collection"), units.Bytes(e.allocatedBytes), units.Seconds(l.span.Seconds()))
	if seconds := l.pacer.ProcessSeconds(l.span); seconds > 0 {
		o.setPerGB(ProcessCPU, seconds, e.allocatedBytes)
		e.cpuFrom, e.cpuEstimated = "the share of the Ps that were busy while Go marked", true
	}
	if l.grows() {
		e.growth, e.allocatedBytes = l.growth()
	}
	if l.cycles < steadyCycles {
		e.warnf("the log holds only %s, so its figures are rough; give one with %d or more", units.Count(l.cycles, "collection"), steadyCycles)
	}
	e.warnIfForced(l.forced, l.cycles)
	return e
}

// heap finds the setting that gives the workload the room that the program had.
func (l *log) heap(collector string) target.Heap {
	if gogc := l.pacer.GOGC(); gogc > 0 {
		return target.Heap{GOGC: gogc}
	}
	bytes := float64(l.peakBytes)
	if l.capacities > 0 {
		bytes = l.capacityBytes / l.capacities
	}
	// These leave a survivor space out of the capacity that they log. By default
	// the young generation is a third of the heap, and that space a tenth of it.
	if slices.Contains([]string{gclog.Serial, gclog.Parallel, gclog.CMS}, collector) {
		bytes = (bytes + roundingBytes) * 30 / 29
	}
	step := float64(2 * units.MiB) // HotSpot aligns its heap so
	if collector == gclog.Go {
		step = units.MiB
	}
	return target.Heap{LimitBytes: min(int64(max(2, math.Round(bytes/step))*step), program.MaxHeapBytes)}
}

// grows reports whether the live size has a trend that explains half its variance, and adds a quarter of its mean.
func (l *log) grows() bool {
	const minRSquared, minRise = 0.5, 0.25
	live := l.report.Live
	if live.RSquared == nil || *live.RSquared < minRSquared || len(l.trail) < 2 {
		return false
	}
	return *live.BytesPerSecond*float64(*live.Over)/1e9 > max(minRise*live.MeanBytes, 2*units.MiB)
}

// growthSteps is enough to follow a curve, and few enough to read.
const growthSteps = 6

// growth returns the live size at even steps of the bytes allocated, which it returns too. It
// never falls, since a workload lets go of what it has grown only when it starts again.
func (l *log) growth() (liveBytes []float64, allocatedBytes float64) {
	first, last := l.trail[0], l.trail[len(l.trail)-1]
	// The program went on after its last collection, on average for half the way to the next.
	allocatedBytes = last.allocatedBytes - first.allocatedBytes + (last.allocatedBytes-l.trail[len(l.trail)-2].allocatedBytes)/2
	// Each reading stands for the bytes since the one before, and a dip is averaged with what came before it.
	type level struct{ bytes, weight float64 }
	var levels []level
	var counts []int
	for i, p := range l.trail {
		next, count := level{p.liveBytes, max(1, p.allocatedBytes-l.trail[max(0, i-1)].allocatedBytes)}, 1
		for n := len(levels) - 1; n >= 0 && levels[n].bytes > next.bytes; n-- {
			weight := levels[n].weight + next.weight
			next = level{(levels[n].bytes*levels[n].weight + next.bytes*next.weight) / weight, weight}
			count += counts[n]
			levels, counts = levels[:n], counts[:n]
		}
		levels, counts = append(levels, next), append(counts, count)
	}
	var rising []float64
	for i, level := range levels {
		rising = append(rising, slices.Repeat([]float64{level.bytes}, counts[i])...)
	}
	for step := range growthSteps + 1 {
		at := first.allocatedBytes + allocatedBytes*float64(step)/growthSteps
		i := slices.IndexFunc(l.trail[1:], func(p point) bool { return p.allocatedBytes >= at })
		if i < 0 {
			i = len(l.trail) - 2
		}
		from, to := l.trail[i].allocatedBytes, l.trail[i+1].allocatedBytes
		liveBytes = append(liveBytes, rising[i]+(rising[i+1]-rising[i])*(at-from)/max(1, to-from))
	}
	return liveBytes, allocatedBytes
}

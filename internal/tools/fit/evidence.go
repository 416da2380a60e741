package fit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/simulation"
)

// An Observation is the program's figures in one heap.
type Observation struct {
	Figures
	// Collector is as a GC log names it, or empty.
	Collector string
	Heap      target.Heap
	// CPUs is 0 where it is unknown.
	CPUs int
}

// Evidence is all that is known of a program.
type Evidence struct {
	// Source is a sentence that says where it is from.
	Source string
	// Observations has the one that shows most first. They are all of Go, or all of a JVM.
	Observations []Observation
	// Machine is the program's, for its model.
	Machine simulation.Machine
	// Allocated and Kept are the sizes of new and of live objects. Either may be empty.
	Allocated, Kept Mix
	// ThreadOnEachCPU says that the program starts one, and so holds more on more CPUs.
	ThreadOnEachCPU bool
	// MinheapBytes is the least heap that the program runs in, and SoloMinheapBytes that on one thread. Either may be 0.
	MinheapBytes, SoloMinheapBytes int64

	// allocatedBytes is what the first observation covers.
	allocatedBytes float64
	// growth is the live size at even steps of those bytes, if it grows.
	growth []float64
	// lastLeftBytes is what a log's last collection left, or 0.
	lastLeftBytes float64
	// lasting is what a heap profile shows of the data that is neither temporary nor kept for good, or nil.
	lasting *lasting
	// Each says in words where that is from, or is empty.
	sizesFrom, cpuFrom, barrierFrom string
	// cpuEstimated says that the process's CPU time is only worked out from idle marking.
	cpuEstimated bool
	// liveCounted says that the live size is the total of a class histogram.
	liveCounted bool
	warnings    []string
}

// lasting is some data's size, and its lifetime in bytes allocated.
type lasting struct{ bytes, lifetimeBytes float64 }

func (e *Evidence) main() *Observation { return &e.Observations[0] }

func (e *Evidence) warnf(format string, args ...any) {
	e.warnings = append(e.warnings, fmt.Sprintf(format, args...))
}

func (e *Evidence) warnIfForced(forced, cycles int64) {
	if 4*forced > cycles {
		e.warnf("the program forced %d of its %d collections and the workload forces none, so it will collect less often; add collect_every to it if that matters",
			forced, cycles)
	}
}

func (o *Observation) isGo() bool { return o.Collector == gclog.Go }

// pausesDoTheWork reports whether the collector copies its young objects in pauses.
func (o *Observation) pausesDoTheWork() bool {
	return !slices.Contains([]string{gclog.Go, gclog.ZGC, gclog.Shenandoah}, o.Collector)
}

// liveBytes is the live size, or failing that a bound on it.
func (o *Observation) liveBytes() float64 { return cmp.Or(orZero(o.Figures[Live]), o.Figures[Floor]) }

// cycleBytes is what the program allocates for each collection.
func (o *Observation) cycleBytes() float64 {
	return bytesPerGB / cmp.Or(orZero(o.Figures[Cycles]), o.Figures[Stops])
}

// format is how the program's heap laid objects out.
func (o *Observation) format() program.Format {
	const maxCompressedBytes = 32 * units.GiB
	switch {
	case o.isGo():
		return program.Go
	case o.Collector == gclog.ZGC || o.Heap.LimitBytes >= maxCompressedBytes:
		return program.JVMWide
	}
	return program.JVMCompressed
}

// title names the collector for a sentence.
func (o *Observation) title() string { return cmp.Or(o.Collector, "a JVM") }

// heapWord writes a heap as a sweep does.
func heapWord(h target.Heap) string {
	if h.GOGC > 0 {
		return fmt.Sprint("gogc=", h.GOGC)
	}
	return fmt.Sprintf("%dMiB", (h.LimitBytes+units.MiB-1)/units.MiB)
}

// addProfile takes in a heap profile, a class histogram or a CPU profile.
func (e *Evidence) addProfile(file *profiles.File) error {
	if o := e.main(); o.isGo() == (file.Kind == profiles.Histogram) {
		return fault.Inputf("%s: is a %s, but the log is of %s; give Go's profiles with Go's log, or a class histogram with a JVM's", file.Name, file.Kind, o.title())
	}
	if file.Kind == profiles.CPU {
		return e.addCPUProfile(file)
	}
	o, memory := e.main(), file.Memory
	e.sizesFrom = "the " + string(file.Kind)
	e.Allocated = mixOf(memory.Sizes, func(u profiles.Usage) profiles.Amount { return u.Allocated })
	// With fewer samples, a profile shows no mix.
	const minSamples = 10
	if memory.Interval > 0 || memory.Live.Bytes <= minSamples*memory.SampleBytes {
		if len(e.Allocated) == 0 {
			return fault.Inputf("%s: the %s holds no objects; take it while the program is under load, or leave it out", file.Name, file.Kind)
		}
		return nil
	}
	e.Kept = mixOf(memory.Sizes, func(u profiles.Usage) profiles.Amount { return u.Live })
	e.lasting = lastingIn(memory)
	// A profile is one moment and the log a mean, so only a large gap says anything.
	const maxRatio = 3
	switch live := float64(memory.Live.Bytes); {
	case memory.Partial:
		e.warnf("%s lacks its smaller classes, so it gives sizes but no total", file.Name)
	case o.has(Live) && max(live/o.Figures[Live], o.Figures[Live]/live) > maxRatio:
		e.warnf("%s shows %s live and the log %s, so its sizes may not be typical; take both from one run, under load",
			file.Name, units.Bytes(live), units.Bytes(o.Figures[Live]))
	case !o.has(Live) && live < o.Figures[Floor]+units.MiB:
		o.Figures[Live], e.liveCounted = live, true
	}
	return nil
}

// lastingIn applies Little's law to the sites that have freed most of what they allocated, and still hold some.
func lastingIn(memory *profiles.Memory) *lasting {
	const mostHeldShare, minSamples = 0.25, 4
	var held, allocated int64
	for _, site := range memory.Sites {
		if site.Live.Bytes > 0 && float64(site.Live.Bytes) < mostHeldShare*float64(site.Allocated.Bytes) {
			held += site.Live.Bytes
			allocated += site.Allocated.Bytes
		}
	}
	if held == 0 || held < minSamples*memory.SampleBytes {
		return nil
	}
	return &lasting{float64(held), float64(held) * float64(memory.Allocated.Bytes) / float64(allocated)}
}

// With under minGCSamples, the ratio of the process's samples to the collector's is off by a fifth.
const minGCSamples = 25

// addCPUProfile takes only shares from it, since it may cover another time than the log.
func (e *Evidence) addCPUProfile(file *profiles.File) error {
	counts := gostack.CountProfile(file.Profile)
	if counts.Explicit() < minGCSamples {
		return fault.Inputf("%s: the CPU profile has only %s in the collector, and a fit needs %d; profile for longer, under load, or leave it out",
			file.Name, units.Count(counts.Explicit(), "sample"), minGCSamples)
	}
	f := &e.main().Figures
	perSample := f[GCCPU] / float64(counts.Explicit())
	f[BarrierCPU], e.barrierFrom = perSample*float64(counts[gostack.Barrier]), "the CPU profile"
	if e.cpuFrom == "" || e.cpuEstimated {
		f[ProcessCPU] = perSample * float64(counts.Total())
		e.cpuFrom, e.cpuEstimated = "the CPU profile", false
	}
	return nil
}

func (e *Evidence) hasCPU() bool {
	return slices.ContainsFunc(e.Observations, func(o Observation) bool { return o.has(ProcessCPU) })
}

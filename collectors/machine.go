package collectors

import (
	"iter"
	"time"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

// Machine is a heap, some virtual cores, and the threads that share them.
type Machine struct {
	job       *simulation.Job
	heap      *Heap
	collector Collector
	// roots has a few slots for each application thread.
	roots []Ref
	// liveBytes is the size of all that the roots reach, which the program knows without tracing.
	liveBytes   int64
	usableBytes int64
	checker     checker
	scheduler
	hardware hardware
	// own is the plug-in's kinds of work and its counters.
	own ownParts

	ledger ledger
	prices *prices
	// report gathers the current iteration's counts.
	report simulation.Report
	// What earlier iterations used, for CPU.
	earlierApplicationPs, earlierGCPs int64
}

// Heap returns the machine's heap.
func (m *Machine) Heap() *Heap { return m.heap }

// Cores returns the number of virtual cores.
func (m *Machine) Cores() int { return len(m.cores) }

// Threads returns the number of application threads.
func (m *Machine) Threads() int { return m.job.Program.Threads }

// LimitBytes returns the heap's size. It is 0, for no limit, only if the
// collector has a SoftLimit or NeverFrees.
func (m *Machine) LimitBytes() int64 { return m.job.LimitBytes }

// RuntimeBytes returns how much of a real heap the runtime's own objects and the driver's
// take: the live size of a workload that keeps nothing. They are not among the model's objects.
func (m *Machine) RuntimeBytes() int64 {
	if m.heap.headerless {
		return 600 << 10
	}
	return 1200 << 10
}

// SetUsableBytes says that the collector can use only that much of the heap, as when it is cut into regions.
func (m *Machine) SetUsableBytes(bytes int64) { m.usableBytes = bytes }

// GOGC returns the value in a heap written gogc=200, or 0.
func (m *Machine) GOGC() int { return m.job.GOGC }

// Roots yields each root that is not Nil, and charges t for scanning the threads' stacks and the runtime's own roots.
func (m *Machine) Roots(t *Thread) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		t.Charge(scanRuntime, 1)
		t.Charge(scanThread, int64(m.Threads()))
		for _, r := range m.roots {
			if r != Nil && !yield(r) {
				return
			}
		}
	}
}

// CPU returns the CPU time that the application and the collector have used so
// far. The collector's leaves out what it did on otherwise idle cores.
func (m *Machine) CPU() (application, gc time.Duration) {
	applicationPs, gcPs := m.cpuPs()
	return duration(applicationPs), duration(gcPs)
}

func (m *Machine) cpuPs() (applicationPs, gcPs int64) {
	ps := m.priceLedger()
	applicationPs = m.earlierApplicationPs + ps[simulation.Mutator] + ps[simulation.Barrier] + ps[simulation.Sweep] + ps[simulation.Cache]
	// Go's limiter, which this serves, takes idle marking for idle time (runtime/mgclimit.go).
	gcPs = m.earlierGCPs - ps[simulation.IdleMarking]
	for _, account := range simulation.GCAccounts {
		gcPs += ps[account]
	}
	return applicationPs, gcPs
}

// NoteLimited records that the collector has capped its own CPU, and lets the heap overshoot.
func (m *Machine) NoteLimited() { m.report.Limited = true }

// Cycle describes a collection that has ended.
type Cycle struct {
	// Full says that it traced the old generation, or the whole heap.
	Full bool
	// Failed says that the collector's usual way gave out, as in a promotion failure.
	Failed bool
	// SurvivedBytes is what it found live in the young generation, and PromotedBytes the part that it moved to the old.
	SurvivedBytes, PromotedBytes int64
}

// EndCycle counts a collection, and lets the checker look at the heap.
func (m *Machine) EndCycle(c Cycle) {
	m.report.Cycles++
	if c.Full {
		m.report.FullCycles++
	}
	if c.Failed {
		m.report.Failures++
	}
	m.report.SurvivedBytes += c.SurvivedBytes
	m.report.PromotedBytes += c.PromotedBytes
	m.checker.afterCycle(m)
}

// EndMarking records the floating garbage of a marking that ran beside the
// application: what the tracer marked that is dead already, and sparedBytes of
// objects that died at once but were allocated too late for it to reclaim.
// Finding the first takes a walk, so only an iteration's first marking is counted.
func (m *Machine) EndMarking(tracer *Tracer, sparedBytes int64) {
	if m.report.FloatingBytes.Count > 0 {
		return
	}
	floatingBytes := tracer.MarkedBytes() + sparedBytes
	if tracer.Within == nil && tracer.MarkedBytes() >= m.liveBytes {
		// A marking of the whole heap has reached all that is live.
		m.report.FloatingBytes.Add(floatingBytes - m.liveBytes)
		return
	}
	for r := range m.reachable() {
		if tracer.IsMarked(r) {
			floatingBytes -= m.heap.Bytes(r)
		}
	}
	m.report.FloatingBytes.Add(floatingBytes)
}

func (m *Machine) notePeak() {
	m.report.PeakHeapBytes = max(m.report.PeakHeapBytes, m.collector.UsedBytes())
}

const psPerNs = 1000

func duration(ps int64) time.Duration { return time.Duration(ps / psPerNs) }

package fit

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// A tally sums what a log shows between the first and the last heap size of
// each process, since only there is the allocation known.
type tally struct {
	process   int
	reading   bool
	lastAt    gclog.Stamp
	highestID int64
	// lastAfterBytes is what the last collection left, and lastWasYoung says whether that was a young one.
	lastAfterBytes int64
	lastWasYoung   bool

	span                            time.Duration
	cycles, forced                  int64
	pauses, youngPauses, concurrent time.Duration
	cpu                             time.Duration
	fullPauses, markings            meanTime

	capacityBytes, capacities float64
	peakBytes                 int64
	afterBytes                []float64
	youngSteps                []youngStep
	// trail has the live size at each marking of the last process.
	trail      []point
	grownBytes float64

	pacer gclog.Pacer
}

type meanTime struct {
	total time.Duration
	count int
}

func (m *meanTime) add(d time.Duration) { *m = meanTime{m.total + d, m.count + 1} }

// seconds is NaN if there has been none.
func (m *meanTime) seconds() float64 { return m.total.Seconds() / float64(m.count) }

// A youngStep ends in a young collection. What it does not show is NaN.
type youngStep struct{ allocatedBytes, survivedBytes, promotedBytes float64 }

type point struct{ allocatedBytes, liveBytes float64 }

func (t *tally) add(e *gclog.Event, process int) {
	if process != t.process {
		t.process, t.reading, t.highestID = process, false, -1
		t.lastAfterBytes, t.lastWasYoung, t.trail = 0, false, nil
	}
	isNew := e.Kind == gclog.Pause && e.Heap.AfterBytes.Known
	if e.ID.Known {
		isNew = e.ID.Value > t.highestID
		t.highestID = max(t.highestID, e.ID.Value)
	}
	if t.reading {
		t.addWork(e, isNew)
	}
	if e.Heap.AfterBytes.Known {
		t.addHeap(e)
	}
}

func (t *tally) addWork(e *gclog.Event, startsCycle bool) {
	if startsCycle {
		t.cycles++
		if e.Cause == "forced" || strings.HasPrefix(e.Cause, "System.gc") {
			t.forced++
		}
	}
	switch d := e.Duration.Value; {
	case e.Kind == gclog.Pause:
		t.pauses += d
		if e.Full {
			t.fullPauses.add(d)
		} else if isEvacuation(e) {
			t.youngPauses += d
		}
	case e.Kind == gclog.Concurrent && !e.Nested:
		t.concurrent += d
		if e.Collector == gclog.G1 && (e.Name == "Mark Cycle" || e.Name == "Cycle") {
			t.markings.add(d)
		}
	}
	if trace := e.Trace; trace != nil {
		t.cpu += trace.Total()
		t.pacer.Add(e, t.lastAfterBytes)
		if trace.GoalBytes.Known {
			t.capacityBytes, t.capacities = t.capacityBytes+float64(trace.GoalBytes.Value)+roundingBytes, t.capacities+1
		}
	}
}

func isEvacuation(e *gclog.Event) bool { return e.IsYoung() || e.Name == "Mixed" }

func (t *tally) addHeap(e *gclog.Event) {
	heap := e.Heap
	before, after, during := heap.BeforeBytes.Value, heap.AfterBytes.Value, heap.AllocatedBytes.Value
	end := e.At.Add(e.Duration.Value)
	if gap, ok := end.Sub(t.lastAt); ok && t.reading {
		t.span += gap
	}
	t.peakBytes = max(t.peakBytes, before+during)
	if heap.CapacityBytes.Known {
		t.capacityBytes, t.capacities = t.capacityBytes+float64(heap.CapacityBytes.Value), t.capacities+1
	}
	t.grownBytes += float64(max(0, before-t.lastAfterBytes))
	if e.Trace != nil {
		// Go marks all that is allocated meanwhile.
		t.trail = append(t.trail, point{t.grownBytes, float64(max(0, after-during)) + roundingBytes})
	} else if e.Full || heap.LiveBytes.Known {
		t.trail = append(t.trail, point{t.grownBytes, float64(cmp.Or(heap.LiveBytes.Value, after)) + roundingBytes})
	}
	t.grownBytes += float64(during)
	if e.IsYoung() && t.reading && before > t.lastAfterBytes {
		t.addYoung(heap)
	}
	if isEvacuation(e) || e.Full {
		t.afterBytes = append(t.afterBytes, float64(after)+roundingBytes)
	}
	t.reading, t.lastAt, t.lastAfterBytes, t.lastWasYoung = true, end, after, e.IsYoung()
}

func (t *tally) addYoung(heap gclog.Heap) {
	step := youngStep{float64(heap.BeforeBytes.Value - t.lastAfterBytes), math.NaN(), math.NaN()}
	// From one young collection to the next, what is left grows by what was promoted.
	// A fall of more than the survivors' spaces can hold is the work of a concurrent sweep.
	if grown := float64(heap.AfterBytes.Value - t.lastAfterBytes); t.lastWasYoung && -grown < step.allocatedBytes/4 {
		step.promotedBytes = grown
	}
	if heap.PromotedBytes.Known {
		step.promotedBytes = float64(heap.PromotedBytes.Value)
		step.survivedBytes = float64(heap.SurvivorBytes.Value) + step.promotedBytes
	}
	t.youngSteps = append(t.youngSteps, step)
}

// settled leaves out the first half of a long series: what a program builds as it starts is its live size, not its turnover.
func settled[T any](series []T) []T {
	if len(series) >= 2*steadyCycles {
		return series[len(series)/2:]
	}
	return series
}

// survival returns the shares of the bytes allocated that young collections copied and promoted, or NaN.
func (t *tally) survival() (survived, promoted float64) {
	share := func(part func(youngStep) float64) float64 {
		var bytes, allocatedBytes float64
		for _, step := range settled(t.youngSteps) {
			if !math.IsNaN(part(step)) {
				bytes += part(step)
				allocatedBytes += step.allocatedBytes
			}
		}
		return max(0, bytes/allocatedBytes)
	}
	return share(func(s youngStep) float64 { return s.survivedBytes }), share(func(s youngStep) float64 { return s.promotedBytes })
}

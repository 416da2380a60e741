package fit

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// A tally sums what a log shows between the first and the last heap size of
// each process, since only there is the allocation known.
type tally struct {
	process   int
	reading   bool
	lastAt    gclog.Stamp
	highestID int64
	// youngAfter is what the last collection left, if it was a young one.
	youngAfter gclog.Maybe[int64]
	// markedBytes is what Go's last cycle left, from which the next goal is set.
	markedBytes int64

	span                            time.Duration
	cycles, forced                  int64
	pauses, youngPauses, concurrent time.Duration
	cpu                             time.Duration

	capacityBytes, capacities float64
	peakBytes                 int64
	afterBytes                []int64
	youngSteps                []youngStep

	procs int64
	// idle and spare are the time on Ps, while Go marked, that ran idle workers and that ran no other worker.
	idle, spare time.Duration
	goals       int64
	gogcVotes   [len(gogcs)]int64
}

// A youngStep leads from one young collection to the next.
type youngStep struct{ allocatedBytes, grownBytes int64 }

// gogcs are the settings that a goal is tested against, the likeliest first.
var gogcs = [...]int{100, 200, 400, 300, 50, 150, 800, 500, 25}

func (t *tally) add(e *gclog.Event, process int) {
	if process != t.process {
		t.process, t.reading, t.highestID, t.youngAfter = process, false, -1, gclog.Maybe[int64]{}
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

func isYoung(e *gclog.Event) bool {
	return e.Kind == gclog.Pause && (strings.HasPrefix(e.Name, "Young") || e.Name == "Initial Mark" && e.Collector == gclog.G1)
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
		if isYoung(e) {
			t.youngPauses += d
		}
	case e.Kind == gclog.Concurrent && !e.Nested:
		t.concurrent += d
	}
	t.cpu += e.User.Value + e.Sys.Value
	if trace := e.Trace; trace != nil {
		t.cpu += trace.Total()
		t.procs = max(t.procs, trace.Procs.Value)
		t.idle += trace.Idle
		t.spare += time.Duration(trace.Procs.Value)*e.Duration.Value - trace.Pause - trace.Background
		t.addGoal(trace)
	}
}

// addGoal counts the settings of GOGC that could have given a cycle's goal. The
// formula is that of runtime/mgcpacer.go, and gctrace rounds each size down to a MiB.
func (t *tally) addGoal(trace *gclog.Trace) {
	const minGoalBytes = 4 * units.MiB
	if !trace.GoalBytes.Known {
		return
	}
	goal := float64(trace.GoalBytes.Value)
	t.goals++
	t.capacityBytes, t.capacities = t.capacityBytes+goal+roundingBytes, t.capacities+1
	marked, roots := float64(t.markedBytes), float64(trace.StackBytes.Value+trace.GlobalBytes.Value)
	for i, gogc := range gogcs {
		growth := float64(gogc) / 100
		goalOf := func(marked, roots float64) float64 { return max(marked+(marked+roots)*growth, minGoalBytes*growth) }
		if goal+units.MiB > goalOf(marked, roots) && goal <= goalOf(marked+units.MiB, roots+2*units.MiB) {
			t.gogcVotes[i]++
		}
	}
}

func (t *tally) addHeap(e *gclog.Event) {
	before, after := e.Heap.BeforeBytes.Value, e.Heap.AfterBytes.Value
	end := e.At.Add(e.Duration.Value)
	if gap, ok := end.Sub(t.lastAt); ok && t.reading {
		t.span += gap
	}
	t.reading, t.lastAt, t.markedBytes = true, end, after
	t.peakBytes = max(t.peakBytes, before+e.Heap.AllocatedBytes.Value)
	if capacity := e.Heap.CapacityBytes; capacity.Known {
		t.capacityBytes, t.capacities = t.capacityBytes+float64(capacity.Value), t.capacities+1
	}
	// From one young collection to the next, what is left grows by what was promoted.
	// A fall of more than the survivors' spaces can hold is the work of a concurrent sweep.
	young := isYoung(e)
	if grown := after - t.youngAfter.Value; young && t.youngAfter.Known && before > t.youngAfter.Value && -grown < (before-t.youngAfter.Value)/4 {
		t.youngSteps = append(t.youngSteps, youngStep{before - t.youngAfter.Value, grown})
	}
	t.youngAfter = gclog.Maybe[int64]{Value: after, Known: young}
	if young || e.Full {
		t.afterBytes = append(t.afterBytes, after)
	}
}

// promotion returns the share of the bytes that were promoted, or NaN, and the
// least change in it that sizes in whole MiB can show.
func (t *tally) promotion() (share, resolution float64) {
	steps := t.youngSteps
	// What a program builds as it starts is its live size, not its turnover.
	if len(steps) >= 2*steadyCycles {
		steps = steps[len(steps)/2:]
	}
	var allocated, grown float64
	for _, step := range steps {
		allocated, grown = allocated+float64(step.allocatedBytes), grown+float64(step.grownBytes)
	}
	if allocated == 0 {
		return math.NaN(), 0
	}
	return max(0, grown/allocated), units.MiB / allocated
}

// gogc returns the setting that explains the log's goals, or 0.
func (t *tally) gogc() int {
	// A large allocation at a cycle's start can push its goal up.
	const agreement = 0.8
	best := slices.Index(t.gogcVotes[:], slices.Max(t.gogcVotes[:]))
	if t.goals == 0 || float64(t.gogcVotes[best]) < agreement*float64(t.goals) {
		return 0
	}
	return gogcs[best]
}

// busyProcs is how many Ps had work of the program's while Go marked, or 0 if the log cannot tell.
func (t *tally) busyProcs() int {
	if t.spare <= 0 {
		return 0
	}
	return max(1, int(math.Round(float64(t.procs)*(1-float64(t.idle)/float64(t.spare)))))
}

// Package gostack says what a Go program was doing, from the names on its
// stack. It knows nothing of how the stack was sampled.
package gostack

import (
	"iter"
	"strings"

	"github.com/google/pprof/profile"
)

// Activity is what a CPU sample caught a thread doing. Where a stack shows
// several, the later one here wins: a cycle that starts by finishing the sweep is sweeping.
type Activity int

// The activities.
const (
	Application Activity = iota
	// Allocating is the allocator's own work, less the assists and sweeping that it is made to do.
	Allocating
	// Barrier is the write barrier's buffer and its flush. The check before each store is inlined, and counts as Application.
	Barrier
	// Marking is the collector's workers.
	Marking
	// Pausing is the start or the end of a cycle, most of which the world is stopped for.
	Pausing
	// Assist is marking by a goroutine that wanted to allocate.
	Assist
	Sweeping
	// Activities is how many there are.
	Activities
)

// MinSamples is the fewest to take a share from. With fewer, its standard error can pass 5 points.
const MinSamples = 100

// markers maps the starts of the runtime's function names to what they are part
// of. They also match the closures that run on the system stack, such as
// gcBgMarkWorker.func2, so a chain that ends at the switch of stacks is enough. The first that matches counts.
var markers = [...]struct {
	prefix   string
	activity Activity
}{
	{"runtime.mallocgc", Allocating},
	{"runtime.gcBgMarkWorker", Marking},
	{"runtime.gcStart", Pausing},
	{"runtime.gcMarkDone", Pausing},
	{"runtime.gcMarkTermination", Pausing},
	{"runtime.gcMark", Marking},
	{"runtime.gcDrain", Marking},
	{"runtime._GC", Marking},
	{"runtime.gcAssistAlloc", Assist},
	{"runtime.wbBufFlush", Barrier},
	{"runtime.gcWriteBarrier", Barrier},
	{"gcWriteBarrier", Barrier},
	{"runtime.bulkBarrier", Barrier},
	{"runtime.bgsweep", Sweeping},
	{"runtime.sweepone", Sweeping},
	{"runtime.deductSweepCredit", Sweeping},
	{"runtime.(*sweepLocked).sweep", Sweeping},
	{"runtime.(*mheap).reclaim", Sweeping},
}

// Of is the activity that one function shows. A stack's is the greatest of its functions'.
func Of(functionName string) Activity {
	for _, marker := range &markers {
		if strings.HasPrefix(functionName, marker.prefix) {
			return marker.activity
		}
	}
	return Application
}

// Classify takes a stack's functions in any order.
func Classify(functionNames iter.Seq[string]) Activity {
	found := Application
	for name := range functionNames {
		found = max(found, Of(name))
	}
	return found
}

// Counts is a number of samples for each activity.
type Counts [Activities]int64

// Add adds other's samples to c.
func (c *Counts) Add(other Counts) {
	for activity, n := range other {
		c[activity] += n
	}
}

// Total is the number of samples.
func (c Counts) Total() int64 {
	var total int64
	for _, n := range c {
		total += n
	}
	return total
}

// Explicit is the number of samples that count as GC CPU: those that the runtime's own accounts file under GC.
func (c Counts) Explicit() int64 { return c[Marking] + c[Pausing] + c[Assist] }

// Implicit is the number in the work that GC adds to the application's own time.
func (c Counts) Implicit() int64 { return c[Barrier] + c[Sweeping] }

// Functions yields the names on a profile's stack from the leaf up, with those that were inlined.
func Functions(sample *profile.Sample) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, location := range sample.Location {
			for _, line := range location.Line {
				if line.Function != nil && !yield(line.Function.Name) {
					return
				}
			}
		}
	}
}

// CountProfile sums a CPU profile's first value, which in Go's profiles is the number of samples.
func CountProfile(p *profile.Profile) Counts {
	var counts Counts
	for _, sample := range p.Sample {
		if len(sample.Value) > 0 {
			counts[Classify(Functions(sample))] += sample.Value[0]
		}
	}
	return counts
}

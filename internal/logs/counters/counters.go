// Package counters holds what a runtime counts of itself, wherever that was read:
// in a process's memory, in hsperfdata, in a Prometheus scrape or at the end of a heap profile.
package counters

import (
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
)

// Counter is one figure of a runtime.
type Counter int

// These only rise while a process lives.
const (
	// Seconds is the time since the process started, or on any steady clock.
	Seconds Counter = iota
	CPUSeconds
	// GCThreadSeconds is the CPU time of a JVM's collecting threads, and JITSeconds that of its compilers.
	GCThreadSeconds
	JITSeconds
	// GCClassSeconds is Go's own count of wall time on its Ps, and BusyClassSeconds that of all but idle time.
	GCClassSeconds
	BusyClassSeconds
	PauseSeconds
	// OldPauseSeconds is the part of that which was not for the young generation alone.
	OldPauseSeconds
	ConcurrentSeconds
	Cycles
	// ForcedCycles are those that no full heap started, and ForcedSeconds is their part of a JVM's pauses and concurrent work.
	ForcedCycles
	ForcedSeconds
	AllocatedBytes
	AllocatedObjects
	PromotedBytes

	// The rest are levels.

	RSSBytes
	LiveBytes
	// UsedBytes is what a collection left, which may hold garbage.
	UsedBytes
	// HeapBytes is Go's goal, or a JVM's size.
	HeapBytes
	// ScannedBytes is the part of the live bytes that holds pointers, and RootBytes is stacks and globals.
	ScannedBytes
	RootBytes
	// GOGC is below 0 for off.
	GOGC
	// LimitBytes is GOMEMLIMIT or -Xmx.
	LimitBytes
	CPUs
	// StartedAt tells one process from the next.
	StartedAt
	count

	firstLevel = RSSBytes
)

// A Reading has each counter at one moment. What is unknown is NaN.
type Reading struct {
	// Collector is as a GC log names it, or empty for a JVM that does not say.
	Collector string
	Values    [count]float64
}

// New returns a reading in which nothing is known.
func New(collector string) Reading {
	r := Reading{Collector: collector}
	for c := range r.Values {
		r.Values[c] = math.NaN()
	}
	return r
}

// Has reports whether a counter is known.
func (r *Reading) Has(c Counter) bool { return !math.IsNaN(r.Values[c]) }

// Or returns a counter, or the fallback if it is unknown.
func (r *Reading) Or(c Counter, fallback float64) float64 {
	if r.Has(c) {
		return r.Values[c]
	}
	return fallback
}

// Add adds to a counter, which is then known.
func (r *Reading) Add(c Counter, value float64) { r.Values[c] = r.Or(c, 0) + value }

// Between returns how much each counter rose over some readings in order, and the median of each level.
// If the process restarted meanwhile, no rise is known, and the levels are the last. A lone reading counts from the process's start.
func Between(readings []Reading) (span Reading, restarted bool) {
	first, last := readings[0], readings[len(readings)-1]
	if len(readings) == 1 {
		return first, false
	}
	for i, r := range readings[1:] {
		// A start is worked out from the time of boot, which moves a little.
		restarted = restarted || math.Abs(r.Values[StartedAt]-first.Values[StartedAt]) > 2
		for c := range firstLevel {
			restarted = restarted || r.Values[c] < readings[i].Values[c]
		}
	}
	span = New(last.Collector)
	for c := range count {
		switch {
		case c >= firstLevel && restarted:
			span.Values[c] = last.Values[c]
		case c >= firstLevel:
			span.Values[c] = stats.Median(slices.DeleteFunc(lists.Map(readings, func(r Reading) float64 { return r.Values[c] }), math.IsNaN))
		case !restarted:
			span.Values[c] = last.Values[c] - first.Values[c]
		}
	}
	return span, restarted
}

package intake

import (
	"math"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
)

// ForcedPeriod is how long Go's runtime goes without a collection before it starts one.
const ForcedPeriod = 2 * time.Minute

// Pace is what sets off Go's cycles. A size that cannot be known is NaN.
type Pace struct {
	// HeadroomBytes is from the live size to the goal.
	LiveBytes, HeadroomBytes float64
	// GOGC is the setting that explains the goal, or 0 if none does, as under a limit.
	GOGC float64
	// Exact says that the runtime gave the live size itself.
	Exact bool
}

// NoLimitBytes and more is what the runtime gives for a limit or a goal that is off.
const NoLimitBytes = 1024 * units.TiB

// LeastUsedHeadroom is the part of a headroom before which Go's pacer starts no cycle.
const LeastUsedHeadroom = 0.7

// Pace reads it from a Go program's counters. Where they lack the live size, a heap profile helps, which may be nil.
func (s *Span) Pace(memory *profiles.File) Pace {
	v := &s.Values
	p, goal := Pace{LiveBytes: v[counters.LiveBytes], Exact: s.Has(counters.LiveBytes)}, v[counters.HeapBytes]
	if goal >= NoLimitBytes {
		goal = math.NaN()
	}
	gogc, roots := s.Or(counters.GOGC, 100), s.Or(counters.RootBytes, 0)
	explains := func(liveBytes, tolerance float64) bool {
		return gogc > 0 && math.Abs(gclog.GoalBytes(gogc, liveBytes, roots)/goal-1) < tolerance
	}
	// With no limit, the setting alone makes the goal, whatever starts the cycles.
	if certain := s.Has(counters.GOGC) && v[counters.LimitBytes] >= NoLimitBytes && goal > gclog.GoalBytes(gogc, 0, 0); !p.Exact && !certain {
		p.LiveBytes = s.boundedLive(goal, memory)
	}
	switch {
	case p.Exact && explains(p.LiveBytes, 0.05):
		p.GOGC = gogc
	// The bounds are loose, so a setting that they allow says more of the live size than they do.
	case !p.Exact && gogc > 0 && (math.IsNaN(p.LiveBytes) || explains(p.LiveBytes, 0.3)):
		if p.GOGC = gogc; goal > gclog.GoalBytes(gogc, 0, 0) || math.IsNaN(p.LiveBytes) {
			p.LiveBytes = (goal - roots*gogc/100) / (1 + gogc/100)
		}
	}
	p.HeadroomBytes = goal - p.LiveBytes
	return p
}

// Unprompted is the share of Go's cycles that a call or the timer started, or NaN.
func (s *Span) Unprompted(p Pace) float64 {
	v := &s.Values
	bytes, cycles, periods := v[counters.AllocatedBytes], v[counters.Cycles], v[counters.Seconds]/ForcedPeriod.Seconds()
	// No more cycles than the timer alone would start, and too little allocation to start them.
	if cycles > 0 && cycles-s.Or(counters.ForcedCycles, 0) <= periods+1 && bytes/periods < p.HeadroomBytes/2 {
		return 1
	}
	// The Go client does not count forced cycles by default. A goal that swings explains some surplus, and start-up any.
	const maxSurplus = 2
	if !s.Has(counters.ForcedCycles) && !s.SinceStart && cycles > maxSurplus*(bytes/(LeastUsedHeadroom*p.HeadroomBytes)+1) {
		return 1 - bytes/p.HeadroomBytes/cycles
	}
	return v[counters.ForcedCycles] / cycles
}

// boundedLive rests on what was allocated for each cycle, which bounds the headroom.
func (s *Span) boundedLive(goalBytes float64, memory *profiles.File) float64 {
	bytes, cycles := s.Values[counters.AllocatedBytes], s.Values[counters.Cycles]
	byAllocation := s.Or(counters.ForcedCycles, 0) == 0 && cycles > s.Or(counters.Seconds, 0)/ForcedPeriod.Seconds()+1
	headroom := math.NaN()
	if memory != nil && memory.Memory.Live.Bytes > 0 {
		headroom = goalBytes - float64(memory.Memory.Live.Bytes+memory.Memory.Profiler.Live.Bytes)
	} else if byAllocation && s.Has(counters.Seconds) {
		headroom = bytes / cycles
	}
	if cycles > 0 {
		headroom = max(headroom, bytes/(cycles+1))
	}
	if byAllocation {
		headroom = min(headroom, bytes/(LeastUsedHeadroom*(cycles-1)))
	}
	return max(0, goalBytes-headroom)
}

package diagnose

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/tools/intake"
)

const defaultGOGC = 100

// A cycle is one of Go's, with the headroom that led up to it.
type cycle struct {
	// liveBytes is what the cycle before it marked, and markedBytes what it did.
	liveBytes, markedBytes, rootBytes, headroomBytes float64
	seconds                                          float64
}

func (c cycle) headroomAt(gogc float64) float64 {
	return gclog.GoalBytes(gogc, c.liveBytes, c.rootBytes) - c.liveBytes
}

// pacing is how a Go program's cycles came about: each of a log's, or one that stands for all.
type pacing struct {
	// gogc is today's, or 0 if no setting explains the headroom.
	gogc   float64
	steady cycle
	trails [][]cycle
	// earlyPart is how far below its goal a cycle ends, as a part of the live size.
	earlyPart float64
	// roughShare is GC's share of the CPU as gctrace's idle marking suggests it, or 0.
	roughShare float64
}

// A policy gives the headroom after a cycle.
type policy func(cycle) float64

func byGOGC(gogc float64) policy { return func(c cycle) float64 { return c.headroomAt(gogc) } }

// byLimit is for GOGC=off. Go's limiter lets a heap pass its goal sooner than collect without end.
func byLimit(goalBytes float64) policy {
	return func(c cycle) float64 { return max(goalBytes-c.liveBytes, c.liveBytes/16) }
}

// today prefers the formula to a log's sizes, which are rounded.
func (p *pacing) today() policy {
	if p.gogc > 0 {
		return byGOGC(p.gogc)
	}
	return func(c cycle) float64 { return c.headroomBytes }
}

// used is the part of a headroom that a program gets to allocate. The pacer starts a cycle early by
// what marking may need, which follows the live size and not the goal, but never before 70% is used.
func (p *pacing) used(headroom policy) policy {
	return func(c cycle) float64 {
		return max(headroom(c)-p.earlyPart*c.liveBytes, intake.LeastUsedHeadroom*headroom(c))
	}
}

// under returns the cycles' cost under a policy as a part of today's, and the largest heap.
func (p *pacing) under(headroom policy) (cost Range, heapBytes float64) {
	today, headroom := p.used(p.today()), p.used(headroom)
	if p.trails == nil {
		ratio := today(p.steady) / headroom(p.steady)
		return Range{ratio, ratio, ratio}, p.steady.liveBytes + headroom(p.steady)
	}
	var ratios, peaks []float64
	// No two runs collect at just the same points, and the log does not show how far the program went after its last cycle.
	for _, stretch := range []float64{0.85, 0.925, 1, 1.075, 1.15} {
		for _, tail := range []float64{1.0 / 6, 3.0 / 6, 5.0 / 6} {
			var was, would, peak float64
			for _, trail := range lists.Filter(p.trails, func(trail []cycle) bool { return len(trail) > 0 }) {
				seconds, bytes := replay(trail, today, headroom, stretch, tail)
				for _, c := range trail {
					was += c.seconds
				}
				would, peak = would+seconds, max(peak, bytes)
			}
			ratios, peaks = append(ratios, would/was), append(peaks, peak)
		}
	}
	return Range{stat.Mean(ratios, nil), slices.Min(ratios), slices.Max(ratios)}, stat.Mean(peaks, nil)
}

// replay goes through a process's allocation again with other headrooms. A cycle
// finds what was live at that point of the allocation, and costs what one did there.
func replay(trail []cycle, today, headroom policy, stretch, tail float64) (seconds, peakBytes float64) {
	last := trail[len(trail)-1]
	last.liveBytes = last.markedBytes
	// aheadBytes is how far the next cycle is from the start of the logged one that is being passed.
	at := trail[0]
	room := headroom(at) * stretch
	aheadBytes := room
	for i, next := range append(slices.Clip(trail), last) {
		length, previous := today(next), trail[max(0, i-1)]
		if i == len(trail) {
			length *= tail
		}
		for aheadBytes <= length {
			between := func(from, to float64) float64 { return from + (to-from)*aheadBytes/length }
			peakBytes = max(peakBytes, at.liveBytes+room)
			seconds += between(previous.seconds, next.seconds)
			at = cycle{liveBytes: between(next.liveBytes, next.markedBytes), rootBytes: next.rootBytes, headroomBytes: next.headroomBytes}
			room = headroom(at) * stretch
			aheadBytes += room
		}
		aheadBytes -= length
	}
	return seconds, max(peakBytes, at.liveBytes+room-aheadBytes)
}

package golang

import (
	"math"
	"slices"
	"time"
)

// The constants of the Go runtime's pacer, from runtime/mgcpacer.go.
const (
	backgroundUtilisation = 0.25
	heapMinimumBytes      = 4 << 20
	minTriggerShare       = 45.0 / 64
	maxTriggerShare       = 61.0 / 64
	// Past its goal a cycle aims at this multiple of it instead.
	maxOvershoot = 1.1
	// An assist does at least this much, so that it is not back at once.
	overAssistWork = 64 << 10
	// minWorkLeft keeps the assist ratio above zero when marking takes longer than expected.
	minWorkLeft = 1000
)

// pacer decides when a cycle starts, and how much marking an allocated byte
// must pay for. Work is in bytes of objects scanned, up to their last pointer.
type pacer struct {
	limitBytes int64
	gogc       int
	// markedBytes survived the last cycle, and usedBytes is that plus all allocated since.
	markedBytes, usedBytes  int64
	goalBytes, triggerBytes int64
	triggeredAtBytes        int64
	// work is what this cycle has scanned, and lastWork the last cycle's whole.
	work, lastWork int64
	// consMark holds recent ratios of the allocation rate to the marking rate.
	consMark [5]float64
}

// plan sets the next cycle's goal and trigger.
func (p *pacer) plan() {
	p.goalBytes = math.MaxInt64
	if p.gogc > 0 {
		p.goalBytes = max(p.markedBytes*int64(100+p.gogc)/100, heapMinimumBytes*int64(p.gogc)/100)
	}
	if p.limitBytes > 0 {
		p.goalBytes = max(min(p.goalBytes, p.limitBytes), p.markedBytes)
	}
	room := float64(p.goalBytes - p.markedBytes)
	earliest := p.markedBytes + int64(room*minTriggerShare)
	latest := max(p.markedBytes+int64(room*maxTriggerShare), p.goalBytes-heapMinimumBytes)
	runway := slices.Max(p.consMark[:]) * (1 - backgroundUtilisation) / backgroundUtilisation * float64(p.lastWork)
	p.triggerBytes = min(max(p.goalBytes-int64(min(runway, room)), earliest), latest)
}

// workPerByte returns the marking that pays for a byte, if the cycle is to end at its goal.
func (p *pacer) workPerByte() float64 {
	goal, expected := float64(p.goalBytes), float64(p.lastWork)
	if p.work > p.lastWork {
		// The heap has grown, so plan for all of it to need scanning, over a longer runway.
		worst := float64(p.usedBytes)
		longest := 2 * goal
		if p.lastWork > 0 {
			longest = float64(p.triggeredAtBytes) + (goal-float64(p.triggeredAtBytes))/expected*worst
		}
		goal, expected = max(goal, longest), worst
	}
	if float64(p.usedBytes) > goal {
		goal, expected = goal*maxOvershoot, float64(p.usedBytes)
	}
	return max(expected-float64(p.work), minWorkLeft) / max(goal-float64(p.usedBytes), 1)
}

// endCycle learns from a cycle in which assists and idle workers took those shares of the CPUs.
func (p *pacer) endCycle(markedBytes int64, assistShare, idleShare float64) {
	// The runtime's sum can pass 1, and it then learns nothing until noise brings it back.
	// A model has no noise, so it is held under 1, which means "start earlier".
	utilisation := min(backgroundUtilisation+assistShare, 0.99)
	if allocated := p.usedBytes - p.triggeredAtBytes; allocated > 0 && p.work > 0 {
		copy(p.consMark[:], p.consMark[1:])
		p.consMark[len(p.consMark)-1] = float64(allocated) * (utilisation + idleShare) / (float64(p.work) * (1 - utilisation))
	}
	p.markedBytes, p.usedBytes, p.lastWork = markedBytes, markedBytes, p.work
	p.plan()
}

// workers splits a quarter of the cores into whole workers and the share of one more.
func workers(cores int) (dedicated int, fraction float64) {
	const maxRoundingError = 0.3
	wanted := float64(cores) * backgroundUtilisation
	if rounded := math.Round(wanted); math.Abs(rounded/wanted-1) <= maxRoundingError {
		return int(rounded), 0
	}
	return int(wanted), wanted - math.Floor(wanted)
}

// limiter switches assists off while GC has had over half the CPU for long,
// as runtime/mgclimit.go does: a bucket that GC time fills and other time drains.
type limiter struct {
	fill, capacity  time.Duration
	application, gc time.Duration
}

func (l *limiter) limiting(application, gc time.Duration) bool {
	l.fill = min(max(l.fill+(gc-l.gc)-(application-l.application), 0), l.capacity)
	l.application, l.gc = application, gc
	return l.fill == l.capacity
}

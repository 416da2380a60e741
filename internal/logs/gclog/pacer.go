package gclog

import (
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
)

// MinGoalBytes is the least heap goal of Go at GOGC=100.
const MinGoalBytes = 4 * units.MiB

// GoalBytes is the heap goal that Go sets after a cycle, as in runtime/mgcpacer.go. Roots are stacks and globals.
func GoalBytes(gogc, markedBytes, rootBytes float64) float64 {
	return max(markedBytes+(markedBytes+rootBytes)*gogc/100, MinGoalBytes*gogc/100)
}

// gogcs are the settings that a goal is tested against, the likeliest first.
var gogcs = [...]int{100, 200, 400, 300, 50, 150, 800, 500, 25}

// A Pacer works out from Go's cycles what gctrace does not print.
type Pacer struct {
	Procs int64
	// Idle is the time on Ps that ran idle workers, and spare the time, while Go marked, on those that ran no other worker.
	Idle, spare time.Duration
	goals       int64
	votes       [len(gogcs)]int64
}

// Add takes a cycle with a Trace, and what the cycle before it marked.
func (p *Pacer) Add(e *Event, markedBytes int64) {
	trace := e.Trace
	p.Procs = max(p.Procs, trace.Procs.Value)
	p.Idle += trace.Idle
	p.spare += time.Duration(trace.Procs.Value)*e.Duration.Value - trace.Pause - trace.Background
	if !trace.GoalBytes.Known {
		return
	}
	p.goals++
	// gctrace rounds each size down to a MiB.
	goal, marked, roots := float64(trace.GoalBytes.Value), float64(markedBytes), float64(trace.StackBytes.Value+trace.GlobalBytes.Value)
	for i, gogc := range gogcs {
		if goal+units.MiB > GoalBytes(float64(gogc), marked, roots) && goal <= GoalBytes(float64(gogc), marked+units.MiB, roots+2*units.MiB) {
			p.votes[i]++
		}
	}
}

// GOGC returns the setting that explains the goals, or 0.
func (p *Pacer) GOGC() int {
	// A large allocation at a cycle's start can push its goal up.
	const agreement = 0.8
	best := slices.Index(p.votes[:], slices.Max(p.votes[:]))
	if p.goals == 0 || float64(p.votes[best]) < agreement*float64(p.goals) {
		return 0
	}
	return gogcs[best]
}

// ProcessSeconds estimates the process's CPU time over a span, from how many Ps
// had work of the program's while Go marked. It is 0 if the log cannot tell.
func (p *Pacer) ProcessSeconds(span time.Duration) float64 {
	if p.Idle >= p.spare {
		return 0
	}
	return float64(p.Procs)*(1-float64(p.Idle)/float64(p.spare))*span.Seconds() + p.Idle.Seconds()
}

package child

import (
	"slices"

	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/measure/wire"
	"github.com/gcbench/gcbench/internal/record"
)

const (
	// settleWindow is the fewest iterations in which noise seldom looks like a
	// trend: four values fall in order by chance one time in twelve.
	settleWindow = 4
	// maxDrift is the change over that window that is too small to wait for.
	maxDrift = 0.05
	// maxAutoWarmup ends a warm-up that never would.
	maxAutoWarmup = 20
)

// TypicalAutoWarmup is how long warm-up lasts when the cost is flat from the start.
const TypicalAutoWarmup = settleWindow + 1

// pacer decides a fork's steps.
type pacer struct {
	schedule target.Schedule
	// steps are those sent so far, and costs those of the iterations that have ended.
	steps     []wire.Step
	costs     []float64
	measured  int
	unsettled bool
}

func (p *pacer) ended() bool { return len(p.steps) > 0 && p.steps[len(p.steps)-1] == wire.End }

func (p *pacer) next() wire.Step {
	step := wire.End
	switch {
	case p.measured == 0 && p.warming():
		step = wire.Warmup
	case p.measured < p.schedule.Measured:
		step = wire.Measure
		p.measured++
	}
	p.steps = append(p.steps, step)
	return step
}

func (p *pacer) warming() bool {
	if p.schedule.Warmup != target.AutoWarmup {
		return len(p.steps) < p.schedule.Warmup
	}
	if settled(p.costs) {
		return false
	}
	p.unsettled = len(p.steps) >= maxAutoWarmup
	return !p.unsettled
}

// warnIfUnsettled warns if warm-up gave up.
func (p *pacer) warnIfUnsettled(o *record.Outcome) {
	if p.unsettled {
		o.Warn(warn.NoSteadyState(maxAutoWarmup))
	}
}

// Pace takes iterations that gcbench starts one by one through a schedule.
// iterate returns the CPU time of one, or false to stop.
func Pace(schedule target.Schedule, o *record.Outcome, iterate func(warmup bool) (cpuSeconds float64, ok bool)) {
	p := pacer{schedule: schedule}
	for step := p.next(); step != wire.End; step = p.next() {
		cost, ok := iterate(step == wire.Warmup)
		if !ok {
			return
		}
		p.costs = append(p.costs, cost)
	}
	p.warnIfUnsettled(o)
}

// WarmupOf returns how many of the iterations that a program ran on its own
// were warm-up: those before their cost settled, and at most half.
func WarmupOf(cpuSeconds []float64) int {
	for n := range len(cpuSeconds) / 2 {
		if settled(cpuSeconds[:n]) {
			return n
		}
	}
	return len(cpuSeconds) / 2
}

// settled reports whether the latest costs show neither a trend nor a recent step.
func settled(costs []float64) bool {
	if len(costs) < settleWindow {
		return false
	}
	window := costs[len(costs)-settleWindow:]
	tolerance := maxDrift * slices.Min(window)
	if slices.Max(window)-slices.Min(window) <= tolerance {
		return true
	}
	reversed := slices.Clone(window)
	slices.Reverse(reversed)
	if slices.IsSorted(window) || slices.IsSorted(reversed) {
		return false
	}
	// A step is a gap between early and late values that is wider than either's spread.
	for split := 1; split < len(window); split++ {
		early, late := window[:split], window[split:]
		gap := max(slices.Min(early)-slices.Max(late), slices.Min(late)-slices.Max(early))
		spread := max(slices.Max(early)-slices.Min(early), slices.Max(late)-slices.Min(late))
		if gap > tolerance && gap > 2*spread {
			return false
		}
	}
	return true
}

package main

import "github.com/gcbench/gcbench/internal/record"

// verdict is of a check or of an observation, which takes the last in this order that any of its checks has.
type verdict int

const (
	holds verdict = iota
	// holdsUnsure and failsUnsure go by the estimate, where the interval lies across a limit.
	holdsUnsure
	unknown
	failsUnsure
	fails
)

func (v verdict) String() string {
	return [...]string{"holds", "holds (unsure)", unavailable, "does not hold (unsure)", "does not hold"}[v]
}

func (c check) judge(s *side) verdict {
	r := c.of(s)
	inside := func(value float64) bool { return c.least <= value && value <= c.most }
	// The model has no noise. A measured figure with no interval could be anything.
	exact := s.family == "model"
	switch {
	case r.missing == string(record.OOM) && c.oomPasses:
		return holds
	case r.missing == string(record.OOM):
		return fails
	case r.missing != "":
		return unknown
	case inside(r.Value) && (exact || inside(r.Lo) && inside(r.Hi)):
		return holds
	case inside(r.Value):
		return holdsUnsure
	case exact || r.Hi < c.least || r.Lo > c.most:
		return fails
	}
	return failsUnsure
}

func (o observation) judge(s *side) verdict {
	worst := holds
	for _, c := range o.checks {
		worst = max(worst, c.judge(s))
	}
	return worst
}

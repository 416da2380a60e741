package plan

import (
	"time"

	"github.com/gcbench/gcbench/internal/record"
)

const (
	defaultForks     = 6
	defaultPrecision = 0.02
	minPrecision     = 0.0001
	maxPrecision     = 0.5
	defaultBudget    = 10 * time.Minute
)

// decodeForks reads forks, and the keys that go with "forks: auto". Until its
// pilot has run, such a plan has the default number.
func (s *sweep) decodeForks() {
	p, get := s.plan, s.root.Get
	if get("forks").Is("auto") {
		p.Forks = defaultForks
		p.Precision = s.Float(get("precision"), defaultPrecision, minPrecision, maxPrecision)
		p.BudgetSeconds = s.Duration(get("budget"), defaultBudget, time.Second, maxTimeout).Seconds()
		return
	}
	p.Forks = s.IntOr("auto", get("forks"), defaultForks, 1, maxForks)
	for _, key := range []string{"precision", "budget"} {
		if n := get(key); n != nil {
			s.Failf(n, "it sizes a run only with \"forks: auto\"; set that, or remove the key")
		}
	}
}

// NeedsPilot reports whether the number of forks is yet to be found.
func (p *Plan) NeedsPilot() bool { return p.Precision > 0 && p.Pilot == nil }

// MostForks returns how many forks the limits of a sweep allow.
func (p *Plan) MostForks() int {
	return min(maxForks, maxRows/(len(p.Cells)*p.iterationsInFork()))
}

// SetPilot gives every measured cell the number of forks that a pilot chose.
func (p *Plan) SetPilot(pilot *record.Pilot) {
	p.Pilot, p.Forks = pilot, pilot.Forks
	for _, c := range p.Cells {
		if c.Basis == record.Measured && c.Forks > 0 {
			c.Forks = pilot.Forks
		}
	}
}

// Trial returns a plan with that many forks of the measured cells alone.
func (p *Plan) Trial(forks int) *Plan {
	trial := *p
	trial.Cells, trial.Forks, trial.Precision, trial.BudgetSeconds = nil, forks, 0, 0
	for _, c := range p.Cells {
		if c.Basis == record.Measured && c.Forks > 0 {
			cell := *c
			cell.Forks = forks
			trial.Cells = append(trial.Cells, &cell)
		}
	}
	return &trial
}

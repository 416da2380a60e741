package runner

import (
	"time"

	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

// forecast estimates the time left. A cell that has run is expected to take as
// long again; the others take the plan's guess, scaled by how guesses have fared.
type forecast struct {
	plan  *plan.Plan
	cells map[*plan.Cell]*cellForecast
}

type cellForecast struct {
	guessSeconds, tookSeconds float64
	done, pending             int
}

func newForecast(p *plan.Plan, pending []task, done []*record.Fork) *forecast {
	f := &forecast{p, map[*plan.Cell]*cellForecast{}}
	byKey := map[string]*cellForecast{}
	for _, c := range p.Cells {
		f.cells[c] = &cellForecast{guessSeconds: min(p.ExpectedSeconds(c), p.Timeout.Seconds())}
		byKey[c.Key()] = f.cells[c]
	}
	for _, t := range pending {
		f.cells[t.cell].pending++
	}
	for _, fork := range done {
		if c := byKey[fork.Key()]; c != nil {
			c.done, c.tookSeconds = c.done+1, c.tookSeconds+fork.ElapsedSeconds
		}
	}
	return f
}

func (f *forecast) finished(cell *plan.Cell, seconds float64) {
	c := f.cells[cell]
	c.pending, c.done, c.tookSeconds = c.pending-1, c.done+1, c.tookSeconds+seconds
}

func (f *forecast) left() time.Duration {
	took, guessed := map[record.Basis]float64{}, map[record.Basis]float64{}
	for cell, c := range f.cells {
		took[cell.Basis] += c.tookSeconds
		guessed[cell.Basis] += c.guessSeconds * float64(c.done)
	}
	seconds := 0.0
	for cell, c := range f.cells {
		each := c.guessSeconds
		if c.done > 0 {
			each = c.tookSeconds / float64(c.done)
		} else if guessed[cell.Basis] > 0 {
			each *= took[cell.Basis] / guessed[cell.Basis]
		}
		seconds += each * float64(c.pending) / float64(f.plan.Lanes(cell))
	}
	return time.Duration(min(seconds, 1e9) * float64(time.Second))
}

package summary

import (
	"math"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// Pair is the forks of two cells that ran in one round.
type Pair struct{ Base, New *record.Fork }

// Paired returns the rounds in which two cells of one run both have a metric. Those are the rounds in
// which they took turns with each other, unless far more of them ran alone, and never some of each.
// The choice goes by the counts alone, so it cannot favour a result.
func Paired(base, now *Cell, m record.Metric) (pairs []Pair, inTurns bool) {
	alone, turns := pairsOf(base.Forks, now.Forks, m), pairsOf(base.Turns, now.Turns, m)
	// A pair in turns is worth several that ran alone, but one gives no interval.
	if len(turns) >= min(2, max(1, len(alone))) && 2*len(turns) >= len(alone) {
		return turns, true
	}
	return alone, false
}

func pairsOf(base, now []*record.Fork, m record.Metric) (pairs []Pair) {
	usable := func(f *record.Fork) bool { return f.Status.Completed() && len(f.Measured(m)) > 0 }
	byRound := map[int]*record.Fork{}
	for _, fork := range lists.Filter(base, usable) {
		byRound[fork.Fork] = fork
	}
	for _, fork := range lists.Filter(now, usable) {
		if other := byRound[fork.Fork]; other != nil && (!fork.InTurns() || other.Block == fork.Block && other.Started.Equal(fork.Started)) {
			pairs = append(pairs, Pair{other, fork})
		}
	}
	return pairs
}

// LogRatio estimates the logarithm of new ÷ base, for the same work. A cost of 0 on either side has no ratio.
func LogRatio(base, now *Cell, m record.Metric) (_ stats.Estimate, inTurns bool) {
	pairs, inTurns := Paired(base, now, m)
	operations := 0.0
	if base.BenchmarkN() > 0 {
		operations = now.BenchmarkN()
	}
	scaleBase, scaleNow := base.ForkScaleTo(operations, m), now.ForkScaleTo(operations, m)
	logs := lists.Map(pairs, func(p Pair) float64 {
		return math.Log(ForkValue(p.New, m) * scaleNow(p.New) / (ForkValue(p.Base, m) * scaleBase(p.Base)))
	})
	return stats.MeanOf(lists.Filter(logs, func(log float64) bool { return !math.IsNaN(log) && !math.IsInf(log, 0) })), inTurns
}

// FailedInTurns returns the forks that took turns and did not end ok. That may be the doing of the turns, so they do not set the cell's status.
func (c *Cell) FailedInTurns() []*record.Fork {
	return lists.Filter(c.Turns, func(f *record.Fork) bool { return f.Status != record.OK })
}

// Alone returns the cell without its forks that took turns.
func (c *Cell) Alone() *Cell {
	alone := *c
	alone.Turns = nil
	return &alone
}

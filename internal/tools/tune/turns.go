package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/measure/turns"
)

// turnsSearchShare is less than searchShare, since few forks in turns rank the settings well.
const turnsSearchShare = 0.45

// aloneEvery returns how often a round runs alone all the same. A bound on time is judged only on such forks.
func (t *tuner) aloneEvery(rounds int) int {
	if t.goals.MaxPause > 0 || t.goals.MaxLatency > 0 {
		return 2
	}
	return max(2, rounds/leastPairs)
}

// stopTurns has every later fork run alone.
func (t *tuner) stopTurns(why string) {
	t.inTurns, t.whyNoTurns = false, why
	t.notef("the forks run alone, since %s", why)
}

// roundInTurns gives one fork to each of the others, in blocks that each have a fork of the base too.
func (t *tuner) roundInTurns(ctx context.Context, base *point, others []*point, in stage, reserve time.Duration) error {
	for block := range slices.Chunk(others, turns.MaxSeats-1) {
		block = append(block, base)
		if why := t.whyAlone(t.peakBytes(block)); t.inTurns && why != "" {
			t.stopTurns(why)
		}
		run := t.sampleInTurns
		if !t.inTurns {
			run = t.round
		}
		if err := run(ctx, block, in, reserve); err != nil {
			return err
		}
	}
	return nil
}

// peakBytes adds up the memory that the settings needed in the search.
func (t *tuner) peakBytes(block []*point) (sum float64) {
	for _, p := range append([]*point{t.base}, t.tried...) {
		if peak := p.worst(peakRSS); peak > 0 && slices.ContainsFunc(block, func(b *point) bool { return b.text == p.text }) {
			sum += peak
		}
	}
	return sum
}

// sampleInTurns adds a fork to each point of a block, whose last is the base, if that leaves reserve of the budget.
func (t *tuner) sampleInTurns(ctx context.Context, block []*point, in stage, reserve time.Duration) error {
	var usual time.Duration
	for _, p := range block {
		usual += cmp.Or(p.forkTime(), t.base.forkTime())
	}
	if t.left() < max(reserve+usual, usual+(slack-1)*t.base.forkTime()) {
		return errNoTime
	}
	trials, err := t.runInTurns(ctx, lists.Map(block, func(p *point) setting { return p.setting }), in, t.timeout())
	if err != nil {
		return err
	}
	base := trials[len(trials)-1]
	for i, p := range block {
		p.turns = append(p.turns, turn{trials[i], base})
		// Each of these has run alone, so the setting is not to blame. Nor are the others, if the budget ran out.
		if failed := trials[i]; !failed.Status.Completed() && t.inTurns && t.left() > 0 {
			reason, _, _ := strings.Cut(failed.Reason, "\n")
			t.stopTurns(fmt.Sprintf("with %s the program failed in turns, as when two copies share a file or a port (%s)", p.text, reason))
		}
	}
	return nil
}

// turn is a fork that took turns, and the default's fork in its block.
type turn struct{ own, base trial }

func (t turn) completed() bool { return t.own.Status.Completed() && t.base.Status.Completed() }

// rankedCPU is the CPU that a setting is ranked by. With forks in turns, it is the default's
// own CPU times their ratio to it: turns give a true ratio, and not a true figure.
func (p *point) rankedCPU() float64 {
	turns := lists.Filter(p.turns, turn.completed)
	if len(turns) == 0 || p.base == nil {
		return p.average(cpu)
	}
	return p.base.average(cpu) * stat.GeometricMean(lists.Map(turns, func(t turn) float64 { return cpu(t.own) / cpu(t.base) }), nil)
}

// withTurns adds the forks in turns that ran to their end. They have no times, but must keep a bound on memory like any other.
func (p *point) withTurns() *point {
	ended := lists.Filter(lists.Map(p.turns, func(t turn) trial { return t.own }), func(t trial) bool { return t.Status.Completed() })
	return &point{setting: p.setting, trials: slices.Concat(p.trials, ended)}
}

func (p *point) forks() int { return len(p.trials) + len(p.turns) }

// ofCPU returns the pairs that CPU is judged on: those in turns if there are enough, and never some of each.
func (p *pairs) ofCPU() (_ *pairs, inTurns bool) {
	turns := lists.Filter(p.winner.turns, turn.completed)
	if len(turns) < leastPairs || 2*len(turns) < len(p.winner.trials) {
		return p, false
	}
	return &pairs{
		base:   &point{trials: lists.Map(turns, func(t turn) trial { return t.base })},
		winner: &point{trials: lists.Map(turns, func(t turn) trial { return t.own })},
	}, true
}

func (p *pairs) cpuChange() stats.Interval {
	judged, _ := p.ofCPU()
	return judged.change(cpu)
}

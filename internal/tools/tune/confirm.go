package tune

import (
	"context"
	"errors"
	"math"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/units"
)

const (
	// leastPairs is the fewest with a usable interval: at two, Student's t is 12.7.
	leastPairs = 3
	// mostPairs gives about ±4% at the 8% by which forks differ on a shared host.
	mostPairs = 30
	// forecastMargin allows for forks that take longer than those of the search.
	forecastMargin = 1.05
	// leastSaving is the least that is worth a setting to maintain.
	leastSaving = 0.02
)

// pairs holds fresh forks of the default and of the search's winner, run in pairs.
//
// The winner was picked for having looked best, so its forks in the search
// flatter it. None of them counts here, and the number of pairs is fixed before
// the first: stopping once the interval looks good would flatter it again.
type pairs struct {
	base, winner *point
	planned      int
}

func (t *tuner) confirm(ctx context.Context, winner *point) error {
	slowest := max(t.base.forkTime(), winner.forkTime())
	affordable := float64(t.left()-(slack-1)*slowest) / (forecastMargin * float64(t.base.forkTime()+winner.forkTime()))
	t.pairs = &pairs{&point{setting: t.base.setting}, &point{setting: winner.setting}, min(max(int(affordable), leastPairs), mostPairs)}
	t.notef("confirming %s against the default, on %s of fresh forks", winner.text, units.Count(t.pairs.planned, "pair"))
	if t.inTurns && t.pairs.planned < 2*leastPairs {
		t.stopTurns("the budget leaves too few pairs for both kinds; raise --budget")
	}
	for i := range t.pairs.planned {
		var err error
		if t.inTurns && !t.isAlonePair(i) {
			err = t.roundInTurns(ctx, t.pairs.base, []*point{t.pairs.winner}, confirming, 0)
		} else {
			err = t.round(ctx, []*point{t.pairs.base, t.pairs.winner}, confirming, 0)
		}
		if errors.Is(err, errNoTime) || err == nil && len(t.pairs.winner.failures()) > 0 {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// isAlonePair spreads the pairs that run alone over the confirmation. Without a bound on time, the least will do.
func (t *tuner) isAlonePair(i int) bool {
	every := t.aloneEvery(t.pairs.planned)
	return i%every == 0 && (every == 2 || i/every < leastPairs)
}

// values returns a figure from the pairs in which both forks have it.
func (p *pairs) values(f figure) (winner, base []float64) {
	for i := range min(len(p.winner.trials), len(p.base.trials)) {
		w, b := p.winner.trials[i], p.base.trials[i]
		if w.Status.Completed() && b.Status.Completed() && !math.IsNaN(f(w)+f(b)) {
			winner, base = append(winner, f(w)), append(base, f(b))
		}
	}
	return winner, base
}

// complete counts the pairs that CPU is judged on.
func (p *pairs) complete() int {
	judged, _ := p.ofCPU()
	winner, _ := judged.values(cpu)
	return len(winner)
}

// change is the winner's figure relative to the default's: -0.2 is a fifth less.
func (p *pairs) change(f figure) stats.Interval {
	winner, base := p.values(f)
	if len(winner) == 0 {
		return stats.Point(math.NaN())
	}
	return stats.PairedRatio(winner, base).Map(func(ratio float64) float64 { return ratio - 1 })
}

// Verdict is how a tuning came out.
type Verdict string

// The verdicts.
const (
	// Saves means that the setting keeps the bounds, and that its saving of CPU was confirmed.
	Saves Verdict = "saves"
	// Fits means that the setting keeps bounds that the default does not, with no saving confirmed.
	Fits        Verdict = "fits"
	KeepDefault Verdict = "keep_default"
	NothingFits Verdict = "nothing_fits"
	// NotFixedWork takes the place of KeepDefault where forks ran for a fixed time, so that their CPU could show no saving.
	NotFixedWork Verdict = "not_fixed_work"
	// Unconfirmed means that the tuning was stopped, or ran out of time, before it could tell.
	Unconfirmed Verdict = "unconfirmed"
)

// verdict judges a tuning that ran to its end.
func (t *tuner) verdict() Verdict {
	otherwise := KeepDefault
	if t.defaultMiss().factor > 0 {
		otherwise = NothingFits
	}
	switch {
	case len(t.tried) == 0:
		return Unconfirmed
	case t.pairs == nil || len(t.pairs.winner.failures()) > 0:
		return otherwise
	case t.pairs.complete() < leastPairs:
		return Unconfirmed
	case t.goals.miss(t.pairs.winner, confirmHeadroom).factor > 0:
		return otherwise
	}
	if change := t.pairs.cpuChange(); change.Hi < 0 && change.Value <= -leastSaving {
		return Saves
	}
	if otherwise == NothingFits {
		return Fits
	}
	return KeepDefault
}

// defaultMiss returns a bound that the default missed in either stage. A fork that failed
// is not one: in a program that fails now and then, it would get any setting recommended.
func (t *tuner) defaultMiss() miss {
	if m := t.goals.miss(t.base.sound(), searchHeadroom); m.factor > 0 || t.pairs == nil || t.pairs.complete() == 0 {
		return m
	}
	return t.goals.miss(t.pairs.base.sound(), confirmHeadroom)
}

package tune

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/jvm"
	"github.com/gcbench/gcbench/internal/record"
)

// stage is a part of a tuning. Forks of different stages are never pooled.
type stage string

const (
	searching  stage = "search"
	confirming stage = "confirm"
)

// bench runs the program, and keeps the time.
type bench interface {
	// run runs one fork. A fork that fails is a trial; an error ends the tuning.
	run(ctx context.Context, s setting, in stage, timeout time.Duration) (trial, error)
	// runInTurns runs a fork of each setting, in turns.
	runInTurns(ctx context.Context, block []setting, in stage, timeout time.Duration) ([]trial, error)
	// whyAlone says why the program cannot take turns in a block that needs that much memory, or returns "".
	whyAlone(needBytes float64) string
	// left is what remains of the budget.
	left() time.Duration
	// collectors lists those of the program's JVM.
	collectors(ctx context.Context) ([]jvm.Choice, error)
	notef(format string, args ...any)
}

const (
	// leastForks is the shortest tuning: the default twice, four settings, three pairs, and slack for slow forks.
	leastForks = 16
	// firstForkShare of the budget is how long a fork may take before its usual time is known.
	firstForkShare = 1.0 / 3
	// searchShare of the time goes to the search, and the rest to the confirmation.
	searchShare = 0.55
	// mostRounds ends a search that has time to spare: by then only near ties are left.
	mostRounds = 10
	// hopeless is how many times a bound the nearest setting may be before more forks are a waste.
	hopeless = 4
	// leastContenders stay in the search to its end.
	leastContenders = 3
	// slack is how many times its usual length must be left for a fork to start,
	// so that a fork which the budget ends is slow in itself.
	slack = 2
	// patience is how many times the default's length a fork may take. leastTimeout allows for a hiccup of the host.
	patience     = 4
	leastTimeout = 2 * time.Second
)

// tuner takes one program through the search and the confirmation.
type tuner struct {
	bench
	goals   Goals
	runtime command.Runtime
	budget  time.Duration
	// hostBytes is the machine's memory, or 0.
	hostBytes int64
	random    *rand.Rand
	// load is a server's, and countsWork says that its output tells how much it did.
	load       []string
	countsWork bool
	// inTurns says that forks which will be compared take turns. whyNoTurns says why they stopped.
	inTurns    bool
	whyNoTurns string

	// base is the default, and tried the other settings, with their forks in the search.
	base  *point
	tried []*point
	// pairs is nil until a setting is put up for confirmation.
	pairs *pairs
}

// errNoTime means that a fork was not started, as it might not end in time.
var errNoTime = errors.New("no time is left")

// tune leaves what it has measured in t, even if it fails.
func (t *tuner) tune(ctx context.Context) error {
	t.base = &point{setting: defaultSetting(t.runtime)}
	// A load that is known by its flags is told of before the budget is spent.
	if why := t.fixedTime(); why != "" {
		t.notef("%s", why)
	}
	if why := t.whyAlone(0); t.inTurns && why != "" {
		t.stopTurns(why)
	}
	if err := t.probe(ctx); err != nil {
		return err
	}
	if err := t.search(ctx); err != nil {
		return err
	}
	if best := t.contenders(); len(best) > 0 {
		return t.confirm(ctx, best[0])
	}
	return nil
}

// probe runs the default, for the live size and the time that a fork takes.
func (t *tuner) probe(ctx context.Context) error {
	timeout := min(t.left(), time.Duration(firstForkShare*float64(t.budget)))
	first, err := t.run(ctx, t.base.setting, searching, timeout)
	if err != nil {
		return err
	}
	t.base.trials = append(t.base.trials, first)
	switch {
	case first.Status == record.Timeout:
		return fault.Inputf("the program hangs, or is too slow for a budget of %v, which must hold about %d forks: %s\n"+
			"A fork's timeout is a third of --budget. A server needs --load, and a --ready that it meets", t.budget, leastForks, first.Reason)
	case first.Status != record.OK:
		return fault.Inputf("the program fails with its default settings, so there is nothing to compare with: %s", first.Reason)
	case !(cpu(first) > 0):
		return fault.Inputf("the program gave no measured iteration that used CPU; lower --warmup, or check the iteration patterns%s", first.ending)
	case metric(record.GCCycles)(first) == 0 && t.goals.keptBy(t.base):
		return fault.Inputf("the program never collected garbage while it was measured, so no setting can save it CPU; "+
			"give it more work, such as a larger input%s", first.ending)
	case t.goals.MaxPause > 0 && math.IsNaN(longestPause(first)):
		return fault.Inputf("--max-pause: the program's pauses cannot be seen, as it left no GC log; leave the flag out")
	case t.goals.MemoryBytes > 0 && math.IsNaN(peakRSS(first)):
		return fault.Inputf("--memory: peak RSS cannot be measured on this system; leave the flag out")
	}
	// A first fork may be slow from cold caches, so the second has its say before the program is called too slow.
	if err := t.sample(ctx, t.base, searching, 0); err != nil && !errors.Is(err, errNoTime) {
		return err
	}
	if failed := t.base.failures(); len(failed) > 0 {
		return fault.Inputf("the program ran once and then failed, with the same settings; if what it left behind is in its way, give --prepare or --cleanup: %s", failed[0].Reason)
	}
	if usual := t.base.forkTime(); t.left() < time.Duration(leastForks-len(t.base.trials))*usual {
		return fault.Inputf("the program is too slow for a budget of %v: a fork takes %s, and tuning needs %d or more; give it less work, or --budget %v",
			t.budget, units.Seconds(usual.Seconds()), leastForks, (3*leastForks*usual).Truncate(time.Second)+time.Second)
	}
	return nil
}

// sample adds a fork to a point, if that leaves reserve of the budget.
func (t *tuner) sample(ctx context.Context, p *point, in stage, reserve time.Duration) error {
	usual := max(p.forkTime(), t.base.forkTime())
	if t.left() < max(reserve+usual, slack*usual) {
		return errNoTime
	}
	result, err := t.run(ctx, p.setting, in, t.timeout())
	if err == nil {
		p.trials = append(p.trials, result)
	}
	return err
}

func (t *tuner) timeout() time.Duration {
	return min(t.left(), max(patience*t.base.forkTime(), leastTimeout))
}

// liveBytes is the median of the default's forks, or NaN.
func (t *tuner) liveBytes() float64 {
	return stats.Median(t.base.values(live))
}

func (t *tuner) space(ctx context.Context) (space, error) {
	r := room{ceilingBytes: math.Inf(1)}
	if size := t.liveBytes(); size > 0 {
		r.liveBytes = size
	}
	if t.hostBytes > 0 {
		r.ceilingBytes = float64(t.hostBytes) / 2 // a search must not send the machine into swap
	}
	if bound := (1 - searchHeadroom) * float64(t.goals.MemoryBytes); bound > 0 {
		r.ceilingBytes, r.bounded = min(bound, 2*(1-searchHeadroom)*r.ceilingBytes), true
	}
	if t.runtime == command.Go {
		return goSpace{r}, nil
	}
	collectors, err := t.collectors(ctx)
	return jvmSpace{r, collectors}, err
}

// search tries each setting once, and then spends its time on fewer and fewer of the best.
func (t *tuner) search(ctx context.Context) error {
	space, err := t.space(ctx)
	if err != nil {
		return err
	}
	share := searchShare
	if t.inTurns {
		share = turnsSearchShare
	}
	reserve := max(time.Duration((1-share)*float64(t.left())), (2*leastPairs+slack)*t.base.forkTime())
	t.notef("searching: a fork takes %s", units.Seconds(t.base.forkTime().Seconds()))
	err = t.try(ctx, space.coarse(), reserve)
	if err == nil {
		err = t.try(ctx, space.fine(t.goals.rank(t.tried)), reserve)
	}
	// One fork is too noisy to drop a setting for, so all that did not fail get a second.
	field := slices.DeleteFunc(t.goals.rank(t.tried), func(p *point) bool { return len(p.failures()) > 0 })
	for round := 1; round < mostRounds && len(field) > 0 && err == nil; round++ {
		if t.goals.miss(field[0], searchHeadroom).factor > hopeless {
			break
		}
		affordable := int((t.left()-reserve)/t.base.forkTime()) - 1
		if round > 1 {
			affordable = min(affordable, max(leastContenders, (len(field)+1)/2))
		}
		if affordable < min(2, len(field)) {
			break
		}
		field = field[:min(len(field), affordable)]
		if t.inTurns && round%t.aloneEvery(leastPairs*mostRounds) != 0 {
			err = t.roundInTurns(ctx, t.base, field, searching, reserve)
		} else {
			err = t.round(ctx, append(slices.Clone(field), t.base), searching, reserve)
		}
		field = t.goals.rank(field)
	}
	if errors.Is(err, errNoTime) {
		return nil
	}
	return err
}

// try gives one fork to each setting that is new.
func (t *tuner) try(ctx context.Context, settings []setting, reserve time.Duration) error {
	for _, s := range settings {
		if slices.ContainsFunc(t.tried, func(p *point) bool { return p.text == s.text }) {
			continue
		}
		p := &point{setting: s, base: t.base}
		if err := t.sample(ctx, p, searching, reserve); err != nil {
			return err
		}
		t.tried = append(t.tried, p)
	}
	return nil
}

// round gives one fork to each point, in random order, so that drift hits them alike.
func (t *tuner) round(ctx context.Context, points []*point, in stage, reserve time.Duration) error {
	for _, i := range t.random.Perm(len(points)) {
		if err := t.sample(ctx, points[i], in, reserve); err != nil {
			return err
		}
	}
	return nil
}

// contenders returns the settings that keep the bounds and look better than the default, best first.
func (t *tuner) contenders() []*point {
	mustSave := t.defaultMiss().factor == 0
	kept := slices.DeleteFunc(t.goals.rank(t.tried), func(p *point) bool {
		saves := p.rankedCPU() < t.base.average(cpu) && t.goals.cost(p) < t.goals.cost(t.base)
		return !t.goals.keptBy(p) || mustSave && !saves
	})
	// A setting that was dropped early has not met the same drift of the host as those that went on.
	// Nor can one lucky fork stand against the ratios of those that took turns.
	tookTurns := slices.ContainsFunc(kept, func(p *point) bool { return len(p.turns) > 0 })
	most := 0
	for _, p := range kept {
		most = max(most, p.forks())
	}
	return slices.DeleteFunc(kept, func(p *point) bool { return p.forks() < most-1 || tookTurns && p.forks() == 1 })
}

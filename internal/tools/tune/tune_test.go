package tune

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/record"
)

const budget = 45 * time.Second

func mustTune(t *testing.T, f *fake, seed uint64, goals Goals) *Advice {
	t.Helper()
	a, err := f.tune(t.Context(), seed, goals)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func wantText(t *testing.T, a *Advice, verdict Verdict, parts ...string) {
	t.Helper()
	text := a.Text() + strings.Join(a.Warnings, "\n")
	for _, part := range parts {
		if a.Verdict != verdict || !strings.Contains(text, part) {
			t.Errorf("want %s with %q, got %s:\n%s", verdict, part, a.Verdict, text)
		}
	}
}

func TestASavingIsSeldomFoundWhereSettingsDoNothing(t *testing.T) {
	const tunings = 1000
	f, found, flattered := goProgram(), 0, 0
	f.gcCost, f.noise = 0, 0.085
	for seed := range uint64(tunings) {
		a := mustTune(t, f, seed, Goals{MemoryBytes: units.GiB})
		if a.Verdict == Saves {
			found++
		}
		if best := a.tuner.goals.rank(a.tuner.tried)[0]; best.average(cpu) < (1-leastSaving)*a.tuner.base.average(cpu) {
			flattered++
		}
	}
	t.Logf("of %d tunings, the search saw a saving in %d, and %d were confirmed", tunings, flattered, found)
	// One side of a 95% interval allows 2.5%, and 3.5% is two standard errors above that.
	if found > tunings*35/1000 || flattered < tunings/3 {
		t.Error("the confirmation does not undo the search's luck")
	}
}

func TestARealSavingIsFoundAndItsIntervalHoldsTheTruth(t *testing.T) {
	const tunings = 400
	f, found, held := goProgram(), 0, 0
	f.noise = 0.085
	for seed := range uint64(tunings) {
		a := mustTune(t, f, seed, Goals{})
		if a.Verdict != Saves {
			continue
		}
		found++
		if truth := 1 - f.trueCPU(a.winner())/f.trueCPU(a.tuner.base.setting); a.CPUSaving.Lo <= truth && truth <= a.CPUSaving.Hi {
			held++
		}
	}
	t.Logf("of %d tunings, %d found a saving, and %d of those intervals held the truth", tunings, found, held)
	if found < tunings*9/10 || held < found*92/100 {
		t.Error("too few")
	}
}

func TestWithNoBoundTheKneeIsChosenAndWithOneTheLeastCPU(t *testing.T) {
	f := goProgram()
	f.noise, f.drift = 0.001, 0
	// A doubling from h times the live size saves about 0.2/h, which falls to 5% near h = 4 to 8.
	if heap := f.heapBytes(mustTune(t, f, 1, Goals{}).winner()) / f.liveBytes; heap < 4 || heap > 9 {
		t.Errorf("the knee is at %.1f times the live size", heap)
	}
	a := mustTune(t, f, 1, Goals{MemoryBytes: units.GiB})
	if s := a.winner(); f.heapBytes(s) < 16*f.liveBytes || s.MemoryLimitBytes == 0 {
		t.Errorf("with 1 GiB to use, it chose %s", s.text)
	}
}

func TestTheBudgetAndTheBoundsHold(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		f := goProgram()
		f.runtime = rapid.SampledFrom([]command.Runtime{command.Go, command.JVM}).Draw(rt, "runtime")
		f.seconds, f.noise = rapid.Float64Range(0.01, 4).Draw(rt, "seconds"), rapid.Float64Range(0, 0.6).Draw(rt, "noise")
		f.liveBytes = float64(rapid.IntRange(1, 2000).Draw(rt, "live")) * units.MiB
		goals := Goals{MemoryBytes: rapid.SampledFrom([]int64{0, 1, 64, 512, 4096}).Draw(rt, "memory") * units.MiB}
		a, err := f.tune(t.Context(), rapid.Uint64().Draw(rt, "seed"), goals)
		if f.remaining < -time.Microsecond || a.Forks != f.forks {
			rt.Fatalf("%v of the budget is left, after %d forks of which %d are told", f.remaining, f.forks, a.Forks)
		}
		if err != nil && fault.ExitCode(err) != fault.ExitBadInput {
			rt.Fatal(err)
		}
		if text := a.Text(); strings.Contains(text, "NaN") || a.Setting != "" && !strings.Contains(text, "\n  "+a.Setting+"\n") {
			rt.Fatal(text)
		}
		if a.Setting != "" && goals.MemoryBytes > 0 && f.heapBytes(a.winner())+fakeOwnBytes > 0.9*float64(goals.MemoryBytes) {
			rt.Fatalf("%s leaves no headroom", a.Setting)
		}
	})
}

func TestTheNumberOfPairsDoesNotDependOnTheirResults(t *testing.T) {
	f := goProgram()
	want := mustTune(t, f, 1, Goals{}).Pairs
	f.spoil = func(s setting, in stage, t *trial) {
		if in == confirming && s.heap != defaultName {
			t.Iterations[0].Values.Set(record.ProcessCPU, 2*cpu(*t))
		}
	}
	a := mustTune(t, f, 1, Goals{})
	wantText(t, a, KeepDefault, "Keep the default", "changed CPU by +")
	if a.Pairs != want || a.Setting != "" {
		t.Errorf("%d pairs and %q, want %d and no setting", a.Pairs, a.Setting, want)
	}
}

func TestBounds(t *testing.T) {
	f := goProgram()
	wantText(t, mustTune(t, f, 1, Goals{MemoryBytes: 90 * units.MiB}), Fits, "GOMEMLIMIT=", "the default does not (peak RSS 92", "close to the live size of 40")
	wantText(t, mustTune(t, f, 1, Goals{MemoryBytes: 40 * units.MiB}), NothingFits, "timeout in 1 of 1 fork", "The live size alone is 40 MiB")
	wantText(t, mustTune(t, f, 1, Goals{MaxLatency: time.Millisecond}), NothingFits, "The nearest was", "> 1ms")
	a := mustTune(t, f, 1, Goals{MaxLatency: 5300 * time.Microsecond})
	if a.Verdict != Saves || f.trueCPU(a.winner()) > 0.53 {
		t.Errorf("the latency target is missed:\n%s", a.Text())
	}
	f.runtime = command.JVM
	if a := mustTune(t, f, 1, Goals{}); a.Verdict != Saves || strings.Contains(a.Setting, "G1") || strings.Contains(a.Setting, "ZGC") {
		t.Errorf("a dear collector was chosen:\n%s", a.Text())
	}
	if a := mustTune(t, f, 1, Goals{MaxPause: 10 * time.Millisecond}); !strings.HasPrefix(a.Setting, "-XX:+UseZGC -Xms") {
		t.Errorf("only ZGC keeps the pause:\n%s", a.Text())
	}
}

func TestAWinnerThatFailsOnFreshForksIsNotRecommended(t *testing.T) {
	f := goProgram()
	f.spoil = func(s setting, in stage, t *trial) {
		if in == confirming && s.heap != defaultName {
			t.Status, t.Reason = record.Crashed, "it fell over"
		}
	}
	wantText(t, mustTune(t, f, 1, Goals{}), KeepDefault, "did not hold on fresh forks (crashed in 1 of 1 fork)", "it fell over")
}

func TestADefaultThatFailsOnceDoesNotMakeASettingBetter(t *testing.T) {
	f, forks := goProgram(), 0
	f.gcCost, f.noise, f.drift = 0, 0, 0
	f.spoil = func(s setting, _ stage, t *trial) {
		t.Iterations[0].Values.Set(record.GCCycles, 20)
		if s.heap == defaultName {
			forks++
			if forks == 3 {
				t.Status = record.Crashed
			}
		}
	}
	wantText(t, mustTune(t, f, 1, Goals{}), KeepDefault, "ended in crashed", "collects as often whatever GOGC is")
}

func TestAnInterruptKeepsTheFiguresAndRecommendsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f, fresh := goProgram(), 0
	f.spoil = func(_ setting, in stage, _ *trial) {
		if in == confirming {
			fresh++
			if fresh == 9 {
				cancel()
			}
		}
	}
	a, err := f.tune(ctx, 1, Goals{})
	wantText(t, a, Unconfirmed, "GOGC=400", "4 pairs", "No recommendation")
	if !errors.Is(err, context.Canceled) || a.Setting != "" || a.CPUSaving != nil {
		t.Errorf("got %q, %v", a.Setting, err)
	}
}

func TestProgramsThatCannotBeTuned(t *testing.T) {
	for want, spoil := range map[string]func(*trial){
		"hangs":                          func(t *trial) { t.ElapsedSeconds = 1000 },
		"a fork takes 5 s":               func(t *trial) { t.ElapsedSeconds = 5 },
		"compare with: it fell over":     func(t *trial) { t.Status, t.Reason = record.Crashed, "it fell over" },
		"input; its error output ends: ": func(t *trial) { t.Iterations[0].Values.Set(record.GCCycles, 0) },
	} {
		f := goProgram()
		f.spoil = func(_ setting, _ stage, t *trial) { spoil(t) }
		_, err := f.tune(t.Context(), 1, Goals{})
		if fault.ExitCode(err) != fault.ExitBadInput || !strings.Contains(err.Error(), want) || f.forks > 2 {
			t.Errorf("after %d forks got %v, want %q", f.forks, err, want)
		}
	}
}

func TestFewCyclesMatterOnlyInAPartOfAProgramsLife(t *testing.T) {
	for _, partial := range []bool{false, true} {
		f := goProgram()
		f.spoil = func(_ setting, _ stage, t *trial) { t.partial = partial }
		a := mustTune(t, f, 1, Goals{MemoryBytes: units.GiB})
		if warned := strings.Contains(strings.Join(a.Warnings, ""), "off by the cost of one"); warned != partial {
			t.Errorf("partial is %t, and the warnings are %q", partial, a.Warnings)
		}
	}
}

func TestAQuotaBelowGOMAXPROCSIsWarnedOf(t *testing.T) {
	if got := quotaWarning(1.5, 8); !strings.Contains(got, "quota of 1.5") || !strings.Contains(got, "GOMAXPROCS=1 ") {
		t.Error(got)
	}
	if got := quotaWarning(0, 8) + quotaWarning(2, 2) + quotaWarning(1, 0); got != "" {
		t.Error(got)
	}
}

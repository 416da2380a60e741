package tune

import (
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/record"
)

func TestTurnsNarrowTheIntervalAndItStillHoldsTheTruth(t *testing.T) {
	const tunings = 300
	widths := map[bool]float64{}
	for _, inTurns := range []bool{false, true} {
		f, held := goProgram(), 0
		f.noise, f.inTurns = 0.085, inTurns
		for seed := range uint64(tunings) {
			a := mustTune(t, f, seed, Goals{})
			if a.CPUSaving == nil || a.InTurns != inTurns || f.remaining < 0 {
				t.Fatalf("seed %d, with %v left:\n%s", seed, f.remaining, a.Text())
			}
			widths[inTurns] += a.CPUSaving.Hi - a.CPUSaving.Lo
			if truth := 1 - f.trueCPU(a.winner())/f.trueCPU(a.tuner.base.setting); a.CPUSaving.Lo <= truth && truth <= a.CPUSaving.Hi {
				held++
			}
		}
		if held < tunings*91/100 {
			t.Errorf("in turns: %v; %d of %d intervals hold the truth", inTurns, held, tunings)
		}
	}
	if widths[true] > widths[false]/2 {
		t.Errorf("the intervals add up to %v in turns, and %v alone", widths[true], widths[false])
	}
}

func TestInTurnsTimesComeFromForksThatRanAlone(t *testing.T) {
	f := goProgram()
	f.inTurns = true
	wantText(t, mustTune(t, f, 1, Goals{MaxPause: 10 * time.Millisecond}), Saves, "fresh forks in turns", "Wall time -", "Max pause")
	wantText(t, mustTune(t, f, 1, Goals{MaxPause: time.Microsecond}), NothingFits, "pause 1 ms > 1µs")
}

func TestAProgramThatFailsOnlyInTurnsIsTunedAlone(t *testing.T) {
	f := goProgram()
	f.inTurns = true
	f.spoilInTurns = func(t *trial) { t.Status, t.Reason = record.Crashed, "the lock file is taken" }
	a := mustTune(t, f, 1, Goals{})
	wantText(t, a, Saves, "forks ran alone, since", "the lock file is taken")
	if a.InTurns || strings.Contains(a.Text(), "crashed in") {
		t.Errorf("a setting was blamed:\n%s", a.Text())
	}
}

func TestAWideIntervalSuggestsTurns(t *testing.T) {
	f := goProgram()
	f.noise = 0.15
	wantText(t, mustTune(t, f, 1, Goals{}), Saves, "--schedule turns")
}

func TestAForkInTurnsMustKeepTheBoundOnMemory(t *testing.T) {
	f := goProgram()
	f.inTurns = true
	f.spoilInTurns = func(t *trial) { t.Iterations[0].Values.Set(record.PeakRSS, 8<<30) }
	if a := mustTune(t, f, 1, Goals{MemoryBytes: 1 << 30}); a.Verdict == Saves || a.Verdict == Fits {
		t.Errorf("a setting that passed the bound was recommended:\n%s", a.Text())
	}
}

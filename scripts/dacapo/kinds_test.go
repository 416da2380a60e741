package main

import (
	"testing"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/tools/fit"
)

func TestPausesAreToldByTheirLengthAndWhatTheyLeave(t *testing.T) {
	pause := func(kind fit.PauseKind, ms, afterMiB float64) fit.Pause {
		return fit.Pause{Kind: kind, Seconds: ms / 1e3, AfterBytes: afterMiB * units.MiB}
	}
	young, cleanup := pause(fit.YoungPause, 0.6, 50), pause(fit.OtherMarkingPause, 0.07, 70)
	want := []fit.Pause{
		young, young, pause(fit.RemarkPause, 2.4, 104), young, cleanup,
		young, young, pause(fit.RemarkPause, 2.5, 50), cleanup,
		pause(fit.YoungPause, 2, 50), // a mixed collection
		young, pause(fit.YoungPause, 0.7, 110), pause(fit.FullCollection, 40, 48), young,
	}
	got := make([]fit.Pause, len(want))
	for i, p := range want {
		got[i] = fit.Pause{Seconds: p.Seconds, AfterBytes: p.AfterBytes}
	}
	tellKinds(got)
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("pause %d is %+v, want %+v", i, got[i], want[i])
		}
	}
}

func TestAnIterationAllocatesNoMoreThanItsEdensHold(t *testing.T) {
	young := fit.Pause{AfterBytes: 45 * units.MiB}
	b := benchmark{minheapBytes: 50 * units.MiB, pauses: []fit.Pause{young, {Kind: fit.RemarkPause}, young}}
	for counted, want := range map[float64]float64{80 * units.MiB: 80 * units.MiB, 300 * units.MiB: 100 * units.MiB} {
		if b.bytes = counted; b.timedBytes() != want {
			t.Errorf("of %v bytes, %v are timed, want %v", counted, b.timedBytes(), want)
		}
	}
}

package gostack

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

func TestStacks(t *testing.T) {
	stacks := map[string]Activity{
		"":                                 Application,
		"main.gcDrain main.main":           Application,
		"runtime.mallocgcTiny main.main":   Allocating,
		"runtime.wbBufFlush1 main.main":    Barrier,
		"runtime.gcBgMarkWorker.func2":     Marking,
		"runtime.gcStart runtime.mallocgc": Pausing,
		"runtime.wbBufFlush1 runtime.gcMarkDone runtime.gcBgMarkWorker": Pausing,
		"runtime.gcDrainN runtime.gcAssistAlloc1 runtime.mallocgc":      Assist,
		"runtime.sweepone runtime.gcStart runtime.mallocgc":             Sweeping,
	}
	var p profile.Profile
	var want Counts
	for stack, activity := range stacks {
		names := strings.Fields(stack)
		if got := Classify(slices.Values(names)); got != activity {
			t.Errorf("%q is activity %d, want %d", stack, got, activity)
		}
		location := &profile.Location{Line: []profile.Line{{}}}
		for _, name := range names {
			location.Line = append(location.Line, profile.Line{Function: &profile.Function{Name: name}})
		}
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{location}, Value: []int64{3, 30}})
		want[activity] += 3
	}
	if got := CountProfile(&p); got != want || got.Total() != 27 || got.Explicit() != 12 {
		t.Errorf("the profile counts %v, want %v", got, want)
	}
}

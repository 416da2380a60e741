package sampler

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/measure/gostack"
)

func TestAdjoiningSpansAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var p Profile
		times := rapid.SliceOf(rapid.Int64Range(0, 1000)).Draw(t, "times")
		cutNs := rapid.Int64Range(0, 1000).Draw(t, "cut")
		var early int64
		for _, ns := range times {
			p.add(ns, gostack.Activity(ns)%(notGo+1))
			if ns < cutNs {
				early++
			}
		}
		for range rapid.IntRange(0, 8).Draw(t, "doublings") {
			p.coarsen()
		}
		before, _ := p.Between(math.MinInt64, cutNs)
		after, _ := p.Between(cutNs, math.MaxInt64)
		if before.Total()+after.Total() != int64(len(times)) || p.shift == 0 && before.Total() != early {
			t.Fatalf("%v and %v, of %d samples with %d early", before, after, len(times), early)
		}
	})
}

func TestAnHourTakesBoundedMemory(t *testing.T) {
	var p Profile
	for now := time.Duration(0); now < time.Hour; now += 10 * time.Millisecond {
		p.add(int64(now), gostack.Activity(now/time.Minute%2)*gostack.Marking)
	}
	minute, _ := p.Between(int64(31*time.Minute), int64(32*time.Minute))
	if len(p.bins) > maxBins || minute[gostack.Marking] < 5990 || minute[gostack.Application] > 10 {
		t.Errorf("%d bins, and %v in a minute of 6000 samples of marking", len(p.bins), minute)
	}
}

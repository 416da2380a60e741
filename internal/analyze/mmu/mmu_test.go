package mmu

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestChainedStopsShareAWindow(t *testing.T) {
	got := Curve([]Stop{{30, 40}, {10, 20}}, 100, []time.Duration{5, 20, 40, 100, 101})
	want := []Point{{5, 0}, {20, 0.5}, {40, 0.5}, {100, 0.8}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCurveMatchesATrialOfEveryWindow(t *testing.T) {
	const span = 200
	rapid.Check(t, func(t *rapid.T) {
		var stops []Stop
		var stopped [span]int
		for range rapid.IntRange(0, 60).Draw(t, "stops") {
			start := rapid.IntRange(0, span).Draw(t, "start")
			end := min(span, start+rapid.IntRange(0, 9).Draw(t, "length"))
			stops = append(stops, Stop{time.Duration(start), time.Duration(end)})
			for tick := start; tick < end; tick++ {
				stopped[tick] = 1
			}
		}
		lengths := rapid.SliceOfN(rapid.IntRange(1, span), 1, 3).Draw(t, "windows")
		var windows []time.Duration
		var want []Point
		for _, length := range lengths {
			worst := 0
			for from := 0; from+length <= span; from++ {
				sum := 0
				for _, tick := range stopped[from : from+length] {
					sum += tick
				}
				worst = max(worst, sum)
			}
			windows = append(windows, time.Duration(length))
			want = append(want, Point{time.Duration(length), 1 - float64(worst)/float64(length)})
		}
		if got := Curve(stops, span, windows); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestTrackerForgetsStopsBeyondItsWindows(t *testing.T) {
	tracker := NewTracker([]time.Duration{100})
	for i := range time.Duration(100_000) {
		tracker.Add(Stop{10 * i, 10*i + 1})
	}
	if held := cap(tracker.recent); held > 100 {
		t.Errorf("holds %d stops for a window of 10", held)
	}
	if got := tracker.Curve(1e6)[0].Utilisation; got != 0.9 {
		t.Errorf("utilisation %v, want 0.9", got)
	}
}

package main

import (
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/tools/fit"
)

// apart is the least factor between the lengths of two kinds of pause that are told by their length.
const apart = 3

func secondsOf(p fit.Pause) float64 { return p.Seconds }

// tellKinds works out what G1's pauses were for, which DaCapo's lists do not say.
func tellKinds(pauses []fit.Pause) {
	usualSeconds := stats.Median(lists.Map(pauses, secondsOf))
	tellMarkings(pauses, usualSeconds)
	// A full collection is far longer than usual, does all that a remark does, and leaves about the least.
	leastSeconds := apart * usualSeconds
	if remarks := lists.Filter(pauses, func(p fit.Pause) bool { return p.Kind == fit.RemarkPause }); len(remarks) > 0 {
		leastSeconds = max(leastSeconds, stats.Median(lists.Map(remarks, secondsOf)))
	}
	const near = 1.15
	lowBytes := slices.Sorted(slices.Values(lists.Map(pauses, func(p fit.Pause) float64 { return p.AfterBytes })))[len(pauses)/10]
	for i, p := range pauses {
		fell := i == 0 || near*p.AfterBytes < pauses[i-1].AfterBytes
		if p.Kind == fit.YoungPause && p.Seconds > leastSeconds && p.AfterBytes <= near*lowBytes && fell {
			pauses[i].Kind = fit.FullCollection
		}
	}
}

// tellMarkings finds each cleanup, which is among the very shortest, and the remark in the two pauses before it.
func tellMarkings(pauses []fit.Pause, usualSeconds float64) {
	mostSeconds := min(apart*slices.Min(lists.Map(pauses, secondsOf)), usualSeconds/apart)
	for i, p := range pauses {
		if p.Seconds >= mostSeconds {
			continue
		}
		pauses[i].Kind = fit.OtherMarkingPause
		// A remark does not empty eden, so it leaves more than a young collection beside it.
		remark := i - 1
		if i >= 2 && pauses[i-2].Kind == fit.YoungPause && pauses[i-2].AfterBytes > pauses[i-1].AfterBytes {
			remark = i - 2
		}
		if remark >= 0 && pauses[remark].Kind == fit.YoungPause {
			pauses[remark].Kind = fit.RemarkPause
		}
	}
}

// timedBytes is what the timed iteration allocated. DaCapo counts bytes in an instrumented run, where
// no allocation is optimised away, and for some that is more than all their edens can have held.
func (b *benchmark) timedBytes() float64 {
	// G1 gives eden at most this much of the heap, and keeps at least half of its reserve.
	const mostEden, leastReserve = 0.6, 0.05
	heapBytes, roomBytes := 2*float64(b.minheapBytes), 0.0
	for _, p := range b.pauses {
		if p.Kind == fit.YoungPause || p.Kind == fit.FullCollection {
			roomBytes += max(0, min(mostEden*heapBytes, (1-leastReserve)*heapBytes-p.AfterBytes))
		}
	}
	return min(b.bytes, roomBytes)
}

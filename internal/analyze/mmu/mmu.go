// Package mmu computes minimum mutator utilisation: the least share of any
// window of a given length in which the application was running (Cheng and
// Blelloch, 2001). It imports only the standard library.
package mmu

import (
	"cmp"
	"slices"
	"time"
)

// A Stop is an interval in which the application did not run. Its ends count
// from any one origin.
type Stop struct{ Start, End time.Duration }

// A Point is the utilisation, from 0 to 1, of the worst window of one length.
type Point struct {
	Window      time.Duration
	Utilisation float64
}

// Curve returns a point for each window that fits in span, the length of the
// run that holds the stops. The stops may come in any order, and may overlap.
func Curve(stops []Stop, span time.Duration, windows []time.Duration) []Point {
	tracker := NewTracker(windows)
	byStart := func(a, b Stop) int { return cmp.Compare(a.Start, b.Start) }
	for _, stop := range slices.SortedFunc(slices.Values(stops), byStart) {
		tracker.Add(stop)
	}
	return tracker.Curve(span)
}

// A Tracker computes the curve of a stream of stops. It holds only those that
// lie within its longest window.
type Tracker struct {
	windows []window
	recent  []tallied
	stopped time.Duration
}

type window struct {
	length time.Duration
	worst  time.Duration // the most stopped time in any window so far
	oldest int           // index of the first recent stop that reaches into the window
}

type tallied struct {
	Stop
	stoppedBefore time.Duration
}

// NewTracker returns a tracker for the given window lengths. It leaves out
// those that are not positive.
func NewTracker(windows []time.Duration) *Tracker {
	tracker := &Tracker{}
	for _, length := range windows {
		if length > 0 {
			tracker.windows = append(tracker.windows, window{length: length})
		}
	}
	return tracker
}

// Add records a stop. Stops must come in order of their starts; time that an
// earlier one covers counts once.
func (t *Tracker) Add(stop Stop) {
	last := len(t.recent) - 1
	if last >= 0 {
		stop.Start = max(stop.Start, t.recent[last].End)
	}
	if stop.End <= stop.Start {
		return
	}
	if last >= 0 && stop.Start == t.recent[last].End {
		t.recent[last].End = stop.End
	} else {
		t.makeRoom()
		t.recent = append(t.recent, tallied{stop, t.stopped})
	}
	t.stopped += stop.End - stop.Start

	// Any window can slide, losing no stopped time, until it ends where a stop
	// ends. So only those windows need a look.
	recent, stopped := t.recent, t.stopped
	for i := range t.windows {
		w := &t.windows[i]
		from := stop.End - w.length
		oldest := w.oldest
		for recent[oldest].End <= from {
			oldest++
		}
		first := &recent[oldest]
		w.oldest, w.worst = oldest, max(w.worst, stopped-first.stoppedBefore-max(0, from-first.Start))
	}
}

// makeRoom drops the stops that every window has passed, where that saves
// growing the slice.
func (t *Tracker) makeRoom() {
	if len(t.recent) < cap(t.recent) {
		return
	}
	passed := len(t.recent)
	for _, w := range t.windows {
		passed = min(passed, w.oldest)
	}
	if passed < len(t.recent)/2 {
		return
	}
	t.recent = slices.Delete(t.recent, 0, passed)
	for i := range t.windows {
		t.windows[i].oldest -= passed
	}
}

// Curve returns a point for each window that fits in span, the length of the
// run that holds the stops. A longer window has no utilisation.
func (t *Tracker) Curve(span time.Duration) []Point {
	var points []Point
	for _, w := range t.windows {
		if w.length <= span {
			points = append(points, Point{w.length, 1 - float64(w.worst)/float64(w.length)})
		}
	}
	return points
}

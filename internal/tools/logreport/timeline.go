package logreport

import (
	"math"
	"time"

	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// maxSlots is about the width of a plot in pixels. It keeps a page small for any log.
const maxSlots = 1024

// A timeline keeps what the plots need, in slots that widen as the log goes on.
// Processes lie end to end.
type timeline struct {
	slots [maxSlots]slot
	// origin is where slot 0 begins, and a slot is 2^widthBits nanoseconds wide.
	origin    time.Duration
	widthBits uint
	used      bool

	// shift moves the current process's positions to behind the end of the last.
	shift, end time.Duration
	processes  int
	// first is the log's first stamp.
	first gclog.Stamp
}

// A slot holds the extremes of its time, each at its own position.
type slot struct {
	gcStop, otherStop, before, after mark
}

type mark struct {
	at    time.Duration
	value int64
	set   bool
}

func (m *mark) raise(other mark) {
	if other.set && (!m.set || other.value > m.value) {
		*m = other
	}
}

func (m *mark) lower(other mark) {
	if other.set && (!m.set || other.value < m.value) {
		*m = other
	}
}

func (t *timeline) beginProcess(at gclog.Stamp) {
	t.processes++
	if t.processes == 1 {
		t.first = at
	} else {
		t.shift = t.end - at.Uptime
	}
}

func (t *timeline) endProcess(position time.Duration) { t.end = max(t.end, position+t.shift) }

func (t *timeline) slotAt(at time.Duration) *slot {
	if !t.used {
		t.origin, t.used = at, true
	}
	offset := max(0, at-t.origin)
	for offset>>t.widthBits >= maxSlots {
		t.widthBits++
		for i := range maxSlots / 2 {
			a, b := t.slots[2*i], &t.slots[2*i+1]
			a.gcStop.raise(b.gcStop)
			a.otherStop.raise(b.otherStop)
			a.before.raise(b.before)
			a.after.lower(b.after)
			t.slots[i] = a
		}
		clear(t.slots[maxSlots/2:])
	}
	return &t.slots[offset>>t.widthBits]
}

func (t *timeline) addStop(position, d time.Duration, mostlyGC bool) {
	m := mark{position + t.shift, int64(d), true}
	if s := t.slotAt(m.at); mostlyGC {
		s.gcStop.raise(m)
	} else {
		s.otherStop.raise(m)
	}
}

func (t *timeline) addHeap(position time.Duration, heap gclog.Heap) {
	at := position + t.shift
	s := t.slotAt(at)
	s.before.raise(mark{at, heap.BeforeBytes.Value, true})
	s.after.lower(mark{at, heap.AfterBytes.Value, true})
}

// extent returns the seconds of the first and last marks, so that plots share an axis.
func (t *timeline) extent() (from, to float64) {
	from, to = math.Inf(1), math.Inf(-1)
	for _, s := range &t.slots {
		for _, m := range []mark{s.gcStop, s.otherStop, s.before, s.after} {
			if m.set {
				from, to = min(from, m.at.Seconds()), max(to, m.at.Seconds())
			}
		}
	}
	return from, to
}

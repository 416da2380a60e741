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

type markKind int

const (
	gcStop markKind = iota
	otherStop
	heapBefore
	heapAfter
	markKinds
)

// A slot holds the extreme of each kind in its time, each at its own position.
type slot [markKinds]mark

type mark struct {
	at    time.Duration
	value int64
	set   bool
}

// add keeps the lowest heap after a collection, and the highest of each other kind.
func (s *slot) add(kind markKind, m mark) {
	kept := &s[kind]
	if m.set && (!kept.set || kind == heapAfter && m.value < kept.value || kind != heapAfter && m.value > kept.value) {
		*kept = m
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

func (t *timeline) add(kind markKind, position time.Duration, value int64) {
	at := position + t.shift
	if !t.used {
		t.origin, t.used = at, true
	}
	offset := max(0, at-t.origin)
	for offset>>t.widthBits >= maxSlots {
		t.widthBits++
		for i := range maxSlots / 2 {
			t.slots[i] = t.slots[2*i]
			for kind := range markKinds {
				t.slots[i].add(kind, t.slots[2*i+1][kind])
			}
		}
		clear(t.slots[maxSlots/2:])
	}
	t.slots[offset>>t.widthBits].add(kind, mark{at, value, true})
}

// extent returns the seconds of the first and last marks, so that plots share an axis.
func (t *timeline) extent() (from, to float64) {
	from, to = math.Inf(1), math.Inf(-1)
	for _, s := range &t.slots {
		for _, m := range s {
			if m.set {
				from, to = min(from, m.at.Seconds()), max(to, m.at.Seconds())
			}
		}
	}
	return from, to
}

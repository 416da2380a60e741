package gclog

import (
	"strings"
	"time"
)

// A Stretch is a time for which a log shows what was allocated.
type Stretch struct {
	From, To time.Duration
	// Bytes may be a little under 0, as sizes are rounded.
	Bytes int64
}

// Growth finds what one process allocated, from how its heap grew between the log's readings of it.
type Growth struct {
	// previous is the last reading, while nothing has freed memory unseen since.
	previous   Maybe[int64]
	previousAt time.Duration
	// sweeping says that CMS is freeing memory between the readings.
	sweeping, phasesLogged bool
}

// StartEmpty says that the heap held nothing at that time, as when its process began.
func (g *Growth) StartEmpty(at time.Duration) { *g = Growth{previous: known[int64](0), previousAt: at} }

// Add takes the process's next event, which began at start, and gives found each stretch that it ends.
// What a concurrent cycle hides is left out, with its time.
func (g *Growth) Add(e *Event, start time.Duration, found func(Stretch)) {
	if e.Heap.AfterBytes.Known {
		g.addReading(e, start, found)
	}
	switch {
	case e.Collector == CMS && e.Kind == Concurrent:
		g.phasesLogged = true
		if strings.EqualFold(e.Name, "sweep") {
			g.sweeping, g.previous.Known = false, false
		}
	case e.Collector == CMS && e.Kind == Pause && strings.HasSuffix(e.Name, "Remark"):
		g.sweeping, g.previous.Known = g.phasesLogged, false
	case e.Full:
		g.sweeping = false
	}
}

func (g *Growth) addReading(e *Event, start time.Duration, found func(Stretch)) {
	// Sizes are rounded down to whole mebibytes, and stamps to milliseconds.
	const sizeRounding, stampRounding = 1 << 20, time.Millisecond
	before, after, end := e.Heap.BeforeBytes.Value, e.Heap.AfterBytes.Value, start+e.Duration.Value
	if grown := before - g.previous.Value; g.previous.Known && !g.sweeping && grown >= -sizeRounding && start >= g.previousAt-stampRounding {
		between := Stretch{g.previousAt, start, grown}
		// A pause allocates nothing, but its time belongs to the rate.
		if e.Kind == Pause {
			between.To = end
		}
		found(between)
	}
	if during := e.Heap.AllocatedBytes; during.Known {
		found(Stretch{start, end, during.Value})
	} else if e.Kind == Concurrent && after >= before {
		found(Stretch{start, end, after - before})
	}
	// A cycle with no known start would be charged to the gap before it.
	g.previous, g.previousAt = Maybe[int64]{after, e.Duration.Known}, end
}

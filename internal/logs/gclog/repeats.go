package gclog

import (
	"hash/maphash"
	"slices"
	"strings"
	"time"
)

// recent holds the last few lines that timed something. A JVM that is told to log twice writes its second copy at once.
type recent struct {
	texts [4]string
	at    [4]Stamp
	next  int
}

// isRepeat reports whether a line has just been read, and counts it if so. It must have a stamp or a number, in its text or beside it.
func (p *parser) isRepeat(text string, at Stamp) bool {
	r := &p.recent
	for i := range r.texts {
		// Two brief phases or safepoints can leave the same line, so those count only in a log that repeats others too.
		if r.texts[i] != text || p.summary.Repeats == 0 && (strings.Contains(text, " User=") || strings.HasSuffix(text, " seconds")) {
			continue
		}
		if apart, timed := at.Sub(r.at[i]); timed && apart.Abs() <= 2*stampRounding || !timed && (!at.Known() || strings.HasPrefix(text, "GC(")) {
			p.summary.Repeats++
			return true
		}
	}
	r.texts[r.next], r.at[r.next], r.next = text, at, (r.next+1)%len(r.texts)
	return false
}

// replayLines is how far back a stretch that comes again is known: several minutes of a busy log.
const replayLines = 1 << 15

// A history remembers a process's stamped lines, since files overlap and shippers send a batch again.
type history struct {
	hashes []uint64
	next   int
	// replaying says that the last line had been read before.
	replaying bool
}

// isReplayed reports whether a line belongs to a stretch that has been read, and counts it if so.
// Only one that goes back can begin such a stretch.
func (p *parser) isReplayed(line string, goesBack bool) bool {
	h := &p.history
	hash := maphash.String(p.seed, line)
	h.replaying = (goesBack || h.replaying) && slices.Contains(h.hashes, hash)
	switch {
	case h.replaying:
		p.summary.Repeats++
	case len(h.hashes) < replayLines:
		h.hashes = append(h.hashes, hash)
	default:
		h.hashes[h.next], h.next = hash, (h.next+1)%replayLines
	}
	return h.replaying
}

// goesBack reports whether a stamp is before the last one of its writer.
func (p *parser) goesBack(at Stamp) bool {
	ahead, timed := at.Sub(p.last)
	return timed && ahead < 0 && (p.envelope.writer == p.writer || p.envelope.writer == "")
}

// mayBeginReplay is false for what a JVM writes as it starts, which can be the same each time.
func mayBeginReplay(message string, at Stamp) bool {
	return at.Uptime > time.Second || HasAnyPrefix(message, "GC(", `Safepoint "`)
}

// A stop is enough of a pause or a safepoint to tell it from any other of its process.
type stop struct {
	kind          Kind
	at            Stamp
	duration      time.Duration
	id, heapBytes int64
}

// stops are the last ones that were read. They show a brief overlap in the formats whose events take several lines.
type stops struct {
	ring [256]stop
	next int
	// latest is the start of the latest of each kind.
	latest [Unread]Stamp
}

// isRepeat reports whether an event is a stop that has been read.
func (s *stops) isRepeat(e *Event) bool {
	if e.Kind == Begin {
		s.latest = [Unread]Stamp{}
		clear(s.ring[:])
	}
	if e.Kind != Pause && e.Kind != Safepoint || !e.At.Known() || e.Collector == Go {
		return false
	}
	this := stop{e.Kind, e.At, e.Duration.Value, e.ID.Value, e.Heap.BeforeBytes.Value}
	// Two brief stops can share a stamp and a length, but not a size of the heap too.
	if ahead, timed := e.At.Sub(s.latest[e.Kind]); !timed || ahead > 0 {
		s.latest[e.Kind] = e.At
	} else if (ahead < -2*stampRounding || this.heapBytes > 0) && slices.Contains(s.ring[:], this) {
		return true
	}
	s.ring[s.next], s.next = this, (s.next+1)%len(s.ring)
	return false
}

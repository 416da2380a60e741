package gclog

import (
	"strings"
	"time"
)

// readLegacy reads a line of JDK 8 or earlier, and reports whether it held anything.
func (p *parser) readLegacy(line string) bool {
	s := &p.legacy
	if p.readLegacyBanner(line) || p.readRow(line, Stamp{}) || strings.HasSuffix(line, " seconds") && p.readApplicationTime(line) {
		return true
	}
	found := false
	if stopped := strings.Index(line, stoppedPrefix); stopped >= 0 {
		p.readBrackets(line[:stopped])
		if s.depth > 0 && s.frames[0] == pauseFrame {
			p.abandonFrames()
		}
		at, _ := p.stampBefore(line[:stopped])
		line, found = line[stopped+len(stoppedPrefix):], true
		p.readStopped(line, at)
	}
	return p.readBrackets(line) || found
}

// readApplicationTime takes the stamp of a line that holds nothing else of use.
func (p *parser) readApplicationTime(line string) bool {
	stamp, _, found := strings.Cut(line, "Application time: ")
	if !found || indexBracket(line) >= 0 || strings.Contains(line, stoppedPrefix) {
		return false
	}
	p.stampBefore(stamp)
	return true
}

// isG1Timing picks out the lines that time the parts of a G1 pause, which are
// most of such a log. Whatever another thread adds to one has seconds in it.
func (p *parser) isG1Timing(line string) bool {
	return p.holding && p.collector == G1 && p.legacy.depth == 0 && len(line) > 2 && line[0] == '[' && isLetter(line[1]) &&
		line[len(line)-1] == ']' && strings.IndexByte(line, ':') >= 0 &&
		strings.IndexByte(line, '>') < 0 && strings.IndexByte(line[1:], '[') < 0 && !strings.Contains(line, "sec")
}

func (p *parser) readLegacyBanner(line string) bool {
	switch {
	case strings.HasPrefix(line, "Java HotSpot(TM) "), strings.HasPrefix(line, "OpenJDK "):
		c := after(line, " JRE (")
		version, _, _ := strings.Cut(c.rest, ")")
		if c.bad {
			return false
		}
		if !p.rotated {
			p.start()
		}
		p.rotated = false
		p.summary.Versions = appendNew(p.summary.Versions, version)
	case strings.HasPrefix(line, "CommandLine flags: "):
		c := after(line, "-XX:MaxHeapSize=")
		if bytes := c.integer(); !c.bad {
			p.summary.MaxHeapBytes = max(p.summary.MaxHeapBytes, bytes)
		}
		for _, flag := range [...][2]string{
			{"Serial", Serial}, {"Parallel", Parallel}, {"ConcMarkSweep", CMS}, {"G1", G1}, {"Shenandoah", Shenandoah},
		} {
			if strings.Contains(line, "-XX:+Use"+flag[0]+"GC") {
				p.setCollector(flag[1])
			}
		}
	case len(line) > len(time.DateTime) && strings.HasPrefix(line[len(time.DateTime):], " GC log file created"):
		p.rotated = true
	default:
		return false
	}
	return true
}

// readG1Heap reads the sizes in the block that follows a G1 pause: after Eden's,
// or alone in JDK 6 and early 7.
func (p *parser) readG1Heap(text string) {
	young, whole, detailed := strings.Cut(text, "Heap: ")
	if !detailed {
		whole = text
	}
	heap, start := findHeap(whole)
	if start < 0 || !heap.CapacityBytes.Known {
		return
	}
	p.held.Heap = heap
	edenText, survivorsText, _ := strings.Cut(young, "Survivors: ")
	eden, _ := findHeap(edenText)
	if survivors, _ := findHeap(survivorsText); detailed && eden.BeforeBytes.Known {
		survivors.BeforeBytes.Value += eden.BeforeBytes.Value
		setGenerations(&p.held, survivors)
	}
}

// stampBefore reads the stamp that text ends with. If another thread's stamp has
// spoilt it, the last good one is within moments.
func (p *parser) stampBefore(text string) (Stamp, Maybe[int64]) {
	at, id := p.calendar.before(text)
	if at.Known() {
		at = at.withWall(p.arrival)
		p.observe(at)
		return at, id
	}
	if p.last.HasUptime || !p.arrival.Known() {
		return p.last, id
	}
	p.observe(p.arrival)
	return p.arrival, id
}

// readTimes reads "user=0.13 sys=0.00, real=0.01 secs".
func (p *parser) readTimes(text string) {
	s := &p.legacy
	if s.skipTimes || s.depth > 0 {
		s.skipTimes = false
		return
	}
	c := cursor{rest: text}
	c.expect("user=")
	user := c.span(time.Second)
	c.accept(",")
	c.expect(" sys=")
	sys := c.span(time.Second)
	c.expect(", ")
	if c.bad {
		p.unread("its CPU times are cut off")
		return
	}
	e := &p.held
	if !p.holding || e.User.Known {
		if p.collector == CMS { // they may be a concurrent phase's
			return
		}
		e = p.emit(PauseCPU, p.last)
	}
	e.User, e.Sys = known(user), known(sys)
}

// readLegacyPhase reads CMS's "mark: 0.044/0.047 secs", whose second figure is
// the elapsed time, or G1's "mark-end, 0.0685290 secs".
func (p *parser) readLegacyPhase(before, text string, closed bool) {
	at, id := p.stampBefore(before)
	end := strings.IndexAny(text, ":,")
	if end < 0 { // a start, or an abort
		return
	}
	if strings.Contains(text, "-end, ") && isDigit(text[len(text)-1]) {
		text += " secs" // JDK 6 and early 7 leave the unit out
	}
	_, d := cutDuration(text[strings.LastIndexByte(text, '/')+1:])
	if !d.Known || !closed {
		p.unread("the concurrent phase has no duration")
		return
	}
	p.releaseIfWhole()
	e := p.emitEnded(Concurrent, at, d.Value)
	e.Name, e.ID = strings.TrimSuffix(text[:end], "-end"), id
}

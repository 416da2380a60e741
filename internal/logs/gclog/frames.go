package gclog

import (
	"strings"
	"time"
)

// JDK 8 and earlier write an event piece by piece, as nested brackets:
//
//	1.053: [GC (Allocation Failure) 1.053: [ParNew: 218K->25K(245K), 0.0145 secs] 218K->25K(791K), 0.0146 secs]
//
// Other flags and other threads write lines into the middle of that. So the
// reader keeps a stack of the open brackets from line to line, and takes the
// duration from the one that closes the outermost.

type frameKind uint8

const (
	// A lineFrame ends with its line at the latest. It may be the application's.
	lineFrame frameKind = iota
	// A partFrame is part of an event, and only a duration closes it.
	partFrame
	pauseFrame
	phaseFrame
)

// maxFrames is about twice HotSpot's deepest nesting.
const maxFrames = 12

type legacyState struct {
	frames [maxFrames]frameKind
	depth  int
	// excess counts this line's open brackets beyond maxFrames.
	excess int
	// justOpened says that the last bracket on this line opened the top frame.
	justOpened bool
	// open is the event of the outermost frame, and openText its first line.
	open     Event
	openText string
	// stampIsEnd says that Shenandoah logs starts apart, and stamps each end.
	stampIsEnd bool
	// young is the young generation's part of that event, and inYoung says that its bracket is open.
	young   Heap
	inYoung bool
	// skipTimes says that this line's next CPU times are not the held pause's.
	skipTimes bool
}

func indexBracket(text string) int {
	for i := range len(text) {
		// '[' and ']' are 0x5b and 0x5d.
		if b := text[i]; (b-'[')&^2 == 0 {
			return i
		}
	}
	return -1
}

func (p *parser) readBrackets(line string) (found bool) {
	s := &p.legacy
	if s.depth == 0 && strings.IndexByte(line, ']') < 0 && strings.IndexByte(line, '[') < 0 {
		return false
	}
	for position := 0; ; {
		i := indexBracket(line[position:])
		if i < 0 {
			p.readSegment(line[position:])
			break
		}
		i += position
		p.readSegment(line[position:i])
		if line[i] == ']' {
			found = p.closeFrame(line[position:i]) || found
			position, s.justOpened = i+1, false
			continue
		}
		used, event := p.openFrame(line[:i], line[i+1:])
		position, found, s.justOpened = i+1+used, found || event, used == 0
	}
	for s.depth > 0 && s.frames[s.depth-1] == lineFrame {
		s.depth--
	}
	s.excess, s.skipTimes, s.justOpened = 0, false, false
	return found
}

// readSegment reads text between two brackets.
func (p *parser) readSegment(text string) {
	s := &p.legacy
	if s.depth == 0 {
		return
	}
	if top := s.frames[s.depth-1]; top >= pauseFrame {
		if heap, start := findHeap(text); start >= 0 && (heap.CapacityBytes.Known || p.collector == GraalVM) {
			s.open.Heap = heap
		}
	} else if s.inYoung {
		var start int
		s.young, start = findHeap(text)
		s.inYoung = start < 0
	}
	const maxRemarkBytes = 32 // keeps the time linear in a line of parentheses
	// These remarks can come after other output, far from the event's name.
	for c := after(text, "("); !c.bad; c = after(c.rest, "(") {
		if c.rest == "" || !isLetter(c.rest[0]) {
			continue
		}
		switch remark, _, _ := strings.Cut(c.rest[:min(len(c.rest), maxRemarkBytes)], ")"); remark {
		case "promotion failed", "concurrent mode failure", "concurrent mode interrupted", "to-space exhausted", "to-space overflow":
			s.open.Failure = remark
		case "initial-mark":
			s.open.Name = "Initial Mark"
		case "mixed":
			s.open.Name = "Mixed"
		}
	}
}

// openFrame handles a '[' between before and text, and returns how much of text it used.
func (p *parser) openFrame(before, text string) (used int, event bool) {
	s := &p.legacy
	inner, closed := text, false
	if end := indexBracket(text); end >= 0 {
		inner, closed = text[:end], text[end] == ']'
	}
	c := cursor{rest: inner}
	switch {
	case c.accept("Times: "):
		p.readTimes(c.rest)
	case s.depth == 0 && p.holding && p.collector == G1 && (c.accept("Eden: ") || c.accept(" ")):
		p.readG1Heap(c.rest)
	case c.accept("CMS-concurrent-"), c.accept("ASCMS-concurrent-"):
		p.setCollector(CMS)
		p.readLegacyPhase(before, c.rest, closed)
		s.skipTimes = true // they hold the application's too
	case c.accept("GC concurrent-"):
		p.setCollector(G1)
		p.readLegacyPhase(before, c.rest, closed)
	case p.openEvent(before, inner, closed):
		return 0, true
	case c.accept("Class Histogram"), c.accept("Heap Dump"): // inside a full collection, or just after it
		p.push(partFrame)
		return 0, false
	case s.depth > 0 && s.frames[0] >= pauseFrame:
		p.openPart(before, inner)
		return 0, false
	default:
		p.push(lineFrame)
		return 0, false
	}
	if closed {
		return len(inner) + 1, true
	}
	return len(inner), true
}

func (p *parser) push(kind frameKind) {
	if s := &p.legacy; s.depth < maxFrames {
		s.frames[s.depth] = kind
		s.depth++
	} else {
		s.excess++
	}
}

// openEvent starts the pause or Shenandoah phase that a bracket opens, if it does.
func (p *parser) openEvent(before, inner string, closed bool) bool {
	s := &p.legacy
	c := cursor{rest: inner}
	var name string
	kind, shenandoah := pauseFrame, false
	switch {
	case c.accept("Incremental GC"):
		name = "Incremental GC"
	case c.accept("Full GC"):
		name = "Full"
		if strings.HasPrefix(c.rest, " (CollectOnAllocation") {
			p.setCollector(GraalVM)
		}
	case c.accept("GC remark"):
		name = "Remark"
	case c.accept("GC cleanup"):
		name = "Cleanup"
	case c.accept("GC ref-proc"), c.accept("GC Worker"), c.accept("GC locker"):
		return false
	case c.accept("GC pause"), c.accept("GC"):
		name = "Young"
	case c.accept("Concurrent "):
		kind = phaseFrame
		fallthrough
	case c.accept("Pause "):
		end := strings.IndexAny(c.rest, "(,0123456789")
		if end < 0 {
			end = len(c.rest)
		}
		name, c.rest, shenandoah = trimRightSpaces(c.rest[:end]), c.rest[end:], true
	default:
		return false
	}
	if closed && !endsWithTime(inner) {
		s.stampIsEnd = s.stampIsEnd || strings.HasSuffix(inner, ", start")
		if strings.Contains(inner, "K->") {
			p.unread("the pause has no duration")
		}
		return false
	}
	// CMS scavenges inside a remark. Before JDK 8 a plain remark has no name.
	plain := s.open.Line == p.line && s.open.Cause == "" && s.open.Name == "Young"
	if s.depth == 1 && s.frames[0] == pauseFrame && name == "Young" && (s.open.Name == "Remark" || plain) {
		s.open.Name = "Remark"
		p.push(pauseFrame)
		return true
	}
	p.abandonFrames()
	p.release()
	at, id := p.stampBefore(before)
	if id.Known {
		p.number(id.Value, 0)
	}
	if shenandoah && closed {
		p.setCollector(Shenandoah)
	} else if HasAnyPrefix(inner, "GC pause", "GC remark") {
		p.setCollector(G1)
	}
	s.young, s.inYoung = Heap{}, false
	s.open, s.openText = Event{At: at, ID: id, File: p.file, Line: p.line}, p.text
	if kind == pauseFrame {
		p.describePause(&s.open, name, &c)
	} else {
		s.open.Name = name
	}
	switch s.open.Cause {
	case "CMS Initial Mark":
		s.open.Name = "Initial Mark"
		p.setCollector(CMS)
	case remarkCause:
		s.open.Name = "Remark"
		p.setCollector(CMS)
	}
	if strings.HasPrefix(trimLeftSpaces(c.rest), "--") {
		s.open.Failure = "promotion failed"
	}
	p.push(kind)
	return true
}

// endsWithTime reports whether text ends as the inside of a timed bracket does.
func endsWithTime(text string) bool {
	return strings.HasSuffix(text, " secs") || strings.HasSuffix(text, " ms") || strings.HasSuffix(text, " sec")
}

// openPart handles a bracket inside an event. Its name can tell what the event is.
func (p *parser) openPart(before, inner string) {
	s := &p.legacy
	c := cursor{rest: inner}
	kind := partFrame
	s.inYoung = s.inYoung || HasAnyPrefix(inner, "ParNew", "ASParNew", "DefNew", "PSYoungGen")
	switch {
	case c.accept("ParNew"), c.accept("ASParNew"):
	case c.accept("DefNew"):
		if p.collector == "" {
			p.setCollector(Serial)
		}
	case c.accept("PSYoungGen"):
		p.setCollector(Parallel)
		kind = lineFrame
	case c.accept("1 CMS-initial-mark"), c.accept("1 ASCMS-initial-mark"):
		p.setCollector(CMS)
		s.open.Name, kind = "Initial Mark", lineFrame
	case c.accept("YG occupancy"), c.accept("1 CMS-remark"), c.accept("1 ASCMS-remark"):
		p.setCollector(CMS)
		s.open.Name, kind = "Remark", lineFrame
	case c.accept("CMS Perm"):
		kind = lineFrame
	case c.accept("CMS"), c.accept("ASCMS"):
		p.setCollector(CMS)
		fallthrough
	case c.accept("Tenured"):
		s.open.Name, s.open.Full = "Full", true
	case c.accept("GC ref-proc"), c.accept("Rescan"), c.accept("weak refs processing"), c.accept("Unloading"):
	case c.accept("G1Ergonomics"):
		kind = lineFrame
	default:
		// A stamp shows that HotSpot is timing something.
		if at, _ := p.calendar.before(before); !at.Known() {
			kind = lineFrame
		}
	}
	p.push(kind)
}

// closeFrame handles a ']' after text, and reports whether it was part of an event.
func (p *parser) closeFrame(text string) bool {
	s := &p.legacy
	switch {
	case s.excess > 0:
		s.excess--
		return false
	case s.depth == 0:
		if _, d := cutDuration(text); d.Known && strings.HasSuffix(text, " secs") {
			p.unread("it ends an event whose beginning is missing")
			p.release()
			s.skipTimes = strings.Contains(text, "/") // the end of a phase of CMS
			return true
		}
		return false
	}
	top := s.frames[s.depth-1]
	// A part that closes at once needs no duration. Any other bare bracket is the application's.
	if top != lineFrame && !endsWithTime(text) && (top != partFrame || !s.justOpened) {
		return false
	}
	s.depth--
	if s.depth > 0 || top < pauseFrame {
		s.skipTimes = s.skipTimes || top == pauseFrame
		return top != lineFrame
	}
	// The comma shows that the number has not lost its first digits.
	before, d := cutDuration(text)
	if !d.Known || !strings.HasSuffix(before, ",") {
		p.unread("its duration is torn, or not a number")
		return true
	}
	p.finishEvent(top, d.Value, text)
	return true
}

func (p *parser) finishEvent(kind frameKind, d time.Duration, closing string) {
	s := &p.legacy
	open := &s.open
	if s.stampIsEnd || open.At == p.arrival {
		open.At = open.At.Add(-d)
	}
	open.Duration = known(d)
	if kind == phaseFrame {
		open.Kind, open.Collector = Concurrent, p.collector
		*p.emit(Concurrent, open.At) = *open
		return
	}
	// Without details, JDK 7 shows CMS's two pauses only by their lack of an arrow.
	if open.Name == "Young" && open.Cause == "" && !open.Heap.AfterBytes.Known && strings.HasPrefix(closing, "GC ") && strings.Contains(closing, "K(") {
		open.Name = "Initial Mark or Remark"
		p.setCollector(CMS)
	}
	if p.collector == G1 && open.Failure == "promotion failed" {
		open.Failure = "to-space exhausted"
	}
	open.Kind = Pause
	setGenerations(open, s.young)
	*p.hold(open.At, d) = *open
	s.skipTimes = false
}

// abandonFrames gives up an event that never reached its duration.
func (p *parser) abandonFrames() {
	s := &p.legacy
	if s.depth > 0 && s.frames[0] == pauseFrame {
		e := p.emit(Unread, Stamp{})
		e.Name, e.Cause, e.File, e.Line = s.openText, "the pause is cut off before its duration", s.open.File, s.open.Line
	}
	s.depth, s.excess = 0, 0
}

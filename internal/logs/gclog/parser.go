package gclog

import (
	"hash/maphash"
	"slices"
	"strings"
	"time"
)

// A parser turns lines into events. This file holds what the formats share: the
// choice of reader, the queue of events and the boundaries between processes.
type parser struct {
	queue    []Event
	summary  *Summary
	envelope envelope
	calendar calendar

	file string
	line int64
	text string
	// fileHasEvents is set by each event, and cleared by each new file.
	fileHasEvents bool
	// arrival is a log shipper's stamp on the line.
	arrival Stamp
	// decorated says that the log has had unified logging's decorators.
	decorated bool
	// rotated says that JDK 8 has just opened a new file, and so repeats its banner.
	rotated bool
	// scannedBytes is from a line of Go's pacer, and waits for the line of its cycle.
	scannedBytes Maybe[int64]
	jstat        jstatState
	seed         maphash.Seed

	disorder
	process
}

// process is the state that ends with the process that wrote the log.
type process struct {
	begun, fromStart bool
	// switched says that this process replaced another with no line to announce it.
	switched    bool
	first, last Stamp
	// lastRow equals last while only rows of statistics have moved the clock.
	lastRow   Stamp
	highestID Maybe[int64]
	collector string
	writer    string
	// maxHeapBytes is what a JVM last stated, or 0.
	maxHeapBytes int64

	// held is a pause that waits for its CPU and heap lines, or for a pause around it.
	held    Event
	holding bool

	unified    unifiedState
	legacy     legacyState
	safepoints safepointState
	openJ9     openJ9State
	recent     recent
	history    history
	totals     *CPUTotals
}

func (p *parser) readLine(raw string) {
	line, arrival := p.envelope.open(raw)
	line = trimRightSpaces(trimLeftSpaces(line))
	if line == "" {
		return
	}
	p.text, p.arrival = line, arrival
	if p.isG1Timing(line) || line[0] == '[' && p.readDecorated(line) || stampsItself(line) && p.isRepeat(line, Stamp{}) {
		return
	}
	if line[0] == 'g' && p.readGo(line) || line[0] == '<' && p.readOpenJ9(line) || p.readJstat(line) {
		return
	}
	if !p.readMessage(line, &decorators{at: arrival}) && !p.readLegacy(line) {
		p.readEmbedded(line)
	}
}

// stampsItself picks out the lines of Go, OpenJ9 and JDK 8 that no other event could equal.
func stampsItself(line string) bool {
	return strings.HasPrefix(line, "gc ") || line[0] == '<' && strings.Contains(line, ` timestamp="`) || isDigit(line[0]) && (strings.HasSuffix(line, " secs]") || strings.HasSuffix(line, " seconds"))
}

// readEmbedded looks for an event behind an unknown prefix, or behind output
// that the application did not end with a newline.
func (p *parser) readEmbedded(line string) {
	p.readPacer(line)
	if i := findDecorators(line, &p.calendar); i > 0 && p.readDecorated(line[i:]) {
		return
	}
	if i := strings.Index(line, `# "`); p.safepoints.listing && i > 0 && p.readMessage(line[i:], &decorators{}) {
		return
	}
	for rest := line; ; rest = rest[1:] {
		i := strings.Index(rest, "gc ")
		if i < 0 {
			break
		}
		rest = rest[i:]
		if p.readGo(rest) {
			return
		}
	}
	for _, opening := range [...]string{"GC(", `Safepoint "`, "Allocation Stall (", timeoutPrefix} {
		i := strings.Index(line, opening)
		if i <= 0 {
			continue
		}
		// Among decorated lines this one is a quotation, or damaged.
		if p.decorated && opening != timeoutPrefix {
			if opening != "GC(" || strings.Contains(line[i:], ") Pause ") {
				p.unread("it lacks the decorators of the other lines")
			}
			return
		}
		if p.readMessage(line[i:], &decorators{at: p.arrival}) {
			return
		}
	}
	if isFragment(line) {
		p.unread("it is a piece of an event whose beginning is missing")
	} else if looksLikeEvent(line) {
		p.unread(unknownForm)
	}
}

const unknownForm = "it is in no form that gcbench knows"

// looksLikeEvent reports whether a line has a heap's change and a time, or the words of a runtime that is not read.
func looksLikeEvent(line string) bool {
	if _, start := findHeap(line); start >= 0 {
		return strings.Contains(line[start:], "sec") || strings.Contains(line[start:], "ms") || strings.Contains(line[start:], "%)->")
	}
	return strings.Contains(line, " ms clock") || strings.Contains(line, "GC freed ")
}

// isFragment recognises the end of a line that was cut, or torn by other output.
func isFragment(line string) bool {
	if _, d := cutDuration(line); d.Known && strings.HasSuffix(line, "ms") && !strings.HasSuffix(line, " ms") {
		return strings.Contains(line, "Pause ") || strings.Contains(line, "M->") || strings.Contains(line, "Stall (")
	}
	return slices.ContainsFunc([]string{"MB goal, ", "Reaching safepoint: ", "were stopped: ", "Stopping threads took: "},
		func(words string) bool { return strings.Contains(line, words) })
}

// begin marks the start of a process's events, if that is still to do.
func (p *parser) begin() {
	p.fileHasEvents = true
	if p.begun {
		return
	}
	p.begun = true
	at := p.first
	// Someone who trims a log of JDK 8 often leaves its banner, which has no stamp.
	const maxQuietStart = 10 * time.Minute
	if p.fromStart && at.HasUptime && at.Uptime < maxQuietStart {
		at = at.Add(-at.Uptime)
	}
	p.queue = append(p.queue, Event{Kind: Begin, At: at, Collector: p.collector, File: p.file, Line: p.line})
}

// emit queues an event for the caller to fill in, before it queues another.
func (p *parser) emit(kind Kind, at Stamp) *Event {
	if kind != Unread {
		p.begin()
	}
	p.queue = slices.Grow(p.queue, 1)[:len(p.queue)+1]
	e := &p.queue[len(p.queue)-1]
	*e = Event{}
	e.Kind, e.At, e.Collector, e.File, e.Line = kind, at, p.collector, p.file, p.line
	return e
}

// emitEnded queues an event whose line was written as it ended.
func (p *parser) emitEnded(kind Kind, end Stamp, d time.Duration) *Event {
	e := p.emit(kind, end.Add(-d))
	e.Duration = known(d)
	return e
}

// hold starts a pause that later lines add to.
func (p *parser) hold(start Stamp, d time.Duration) *Event {
	p.release()
	p.begin()
	p.held = Event{Kind: Pause, At: start, Duration: known(d), File: p.file, Line: p.line}
	p.holding = true
	return &p.held
}

func (p *parser) release() {
	if p.holding {
		p.held.Collector = p.collector
		p.queue = append(p.queue, p.held)
		p.holding = false
	}
}

// releaseIfWhole lets a held pause go ahead of a concurrent phase, unless lines of it are still to come.
func (p *parser) releaseIfWhole() {
	remark := p.collector == CMS && p.held.Name == "Remark"
	if remark || p.held.User.Known && p.held.Cause != remarkCause {
		p.release()
	}
}

func (p *parser) unread(why string) {
	if n := len(p.queue); n > 0 && p.queue[n-1].Kind == Unread && p.queue[n-1].Line == p.line {
		return
	}
	e := p.emit(Unread, Stamp{})
	e.Name, e.Cause = p.text, why
}

// finish ends the current process.
func (p *parser) finish() {
	p.finishJstat()
	p.abandonFrames()
	p.release()
	p.finishTimeout()
	p.finishTotals()
	if p.begun {
		p.emit(End, p.last)
	}
	if p.switched && !p.fromStart {
		p.summary.Switches++
	}
	p.process = process{history: history{hashes: p.history.hashes[:0]}}
}

// start handles a line that only a starting process writes.
func (p *parser) start() {
	if p.begun {
		p.finish()
	}
	p.fromStart = true
}

// followWriter ends the process when a shipper's prefix names another.
func (p *parser) followWriter() {
	writer := p.envelope.writer
	if writer == p.writer || writer == "" {
		return
	}
	if p.writer != "" && p.begun {
		p.finish()
		p.switched = !p.interleaved // each writer's lines have been brought together
	}
	p.writer = writer
}

// observe follows the clock. One that goes back belongs to another process.
func (p *parser) observe(at Stamp) {
	p.followWriter()
	if !at.Known() {
		return
	}
	if ahead, ok := at.Sub(p.last); ok && ahead < 0 {
		if p.isLate(at, -ahead) {
			return
		}
		switched, pending := p.begun, p.safepoints
		p.finish()
		p.switched = switched
		// A timeout with no stamp comes before the first line that has one.
		if !pending.timeoutAt.Known() && !pending.lateInRow {
			p.safepoints.late = pending.late
		}
	}
	if !p.first.Known() {
		p.first = at
	}
	p.last = at
}

// isLate tells a line that is out of order from one of a new process. Threads
// take their stamps before they queue for the log.
func (p *parser) isLate(at Stamp, behind time.Duration) bool {
	const slack, earlySlack, early = time.Second, 10 * time.Millisecond, 10 * time.Second
	if at.HasUptime && at.Uptime < early && 2*behind > p.last.Uptime-p.first.Uptime {
		return behind < earlySlack // a short run has little to go back by
	}
	return behind < slack
}

// number follows the collections' numbers, to notice missing parts of the log.
func (p *parser) number(id, firstID int64) {
	// The JVM numbers a few collections that it then does not run or log.
	const maxSilentIDs = 4
	expected := p.highestID.Value + 1
	if !p.highestID.Known {
		expected = firstID
		p.fromStart = p.fromStart || id == firstID && !p.begun
	}
	if skipped := id - expected; (p.highestID.Known || p.fromStart) && skipped > 0 && (skipped > maxSilentIDs || p.collector == Go) {
		p.summary.MissingCycles += skipped
	}
	p.highestID = known(max(id, p.highestID.Value))
}

func (p *parser) setCollector(name string) {
	if p.collector != name {
		p.collector = name
		p.summary.Collectors = appendNew(p.summary.Collectors, name)
	}
}

// appendNew adds a name to a short list of distinct ones.
func appendNew(names []string, name string) []string {
	const maxNames, maxNameBytes = 32, 256 // no real log comes near; they bound memory
	name = name[:min(len(name), maxNameBytes)]
	if len(names) >= maxNames || slices.Contains(names, name) {
		return names
	}
	return append(names, strings.Clone(name))
}

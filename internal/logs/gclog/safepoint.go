package gclog

import (
	"strings"
	"time"
)

const (
	stoppedPrefix = "Total time for which application threads were stopped"
	timeoutPrefix = "# SafepointSynchronize::begin: "
)

// safepointState is what the lines before a safepoint's own say of it.
type safepointState struct {
	// operation is from "Entering safepoint region", in JDK 9 to 12.
	operation string
	// listing says that the threads of a timeout are being listed.
	listing   bool
	timeoutAt Stamp
	late      []string
	// lateInRow says that a row of statistics has already had those threads.
	lateInRow bool
}

func (p *parser) readSafepointMessage(message string, d *decorators) bool {
	c := cursor{rest: message}
	switch {
	case c.accept(`Safepoint "`):
		p.observe(d.at)
		p.readSafepoint(c.rest, d.at)
	case c.accept(stoppedPrefix):
		p.observe(d.at)
		p.readStopped(c.rest, d.at)
	case c.accept("Entering safepoint region: "):
		p.observe(d.at)
		p.safepoints.operation = c.rest
	case c.accept("Application time: "):
		p.observe(d.at)
	case c.accept(timeoutPrefix):
		p.observe(d.at)
		p.finishTimeout()
		if strings.HasPrefix(c.rest, "Threads which did not reach") {
			p.safepoints.listing, p.safepoints.timeoutAt = true, d.at
			p.safepoints.late, p.safepoints.lateInRow = nil, false
		}
	case p.safepoints.listing && c.accept(`# "`):
		if end := strings.LastIndexByte(c.rest, '"'); end >= 0 {
			p.safepoints.late = appendNew(p.safepoints.late, c.rest[:end])
		}
	case d.recognised:
		return p.readRow(message, d.at)
	default:
		return false
	}
	return true
}

// readSafepoint reads the line of JDK 13 and later. Releases add and drop
// fields, so each is found by its key:
//
//	Safepoint "Cleanup", Time since last: 9 ns, Reaching safepoint: 5 ns, At safepoint: 2 ns, Total: 7 ns
func (p *parser) readSafepoint(text string, end Stamp) {
	operation, fields, _ := strings.Cut(text, `"`)
	total := durationAfter(fields, "Total:")
	if !total.Known {
		p.unread("the safepoint has no Total")
		return
	}
	p.emitSafepoint(operation, end, total.Value, durationAfter(fields, "Reaching safepoint:"))
}

// readStopped reads the rest of the line of JDK 12 and earlier:
//
//	: 0.0099559 seconds, Stopping threads took: 0.0000198 seconds
func (p *parser) readStopped(text string, end Stamp) {
	c := cursor{rest: text}
	c.expect(":")
	c.skipSpaces()
	total := c.duration()
	if c.bad {
		p.unread("the stopped time is cut off")
		return
	}
	p.emitSafepoint(p.safepoints.operation, end, total, durationAfter(c.rest, "Stopping threads took:"))
}

func (p *parser) emitSafepoint(operation string, end Stamp, total time.Duration, reaching Maybe[time.Duration]) {
	p.release()
	p.finishTimeout()
	e := p.emitEnded(Safepoint, end, total)
	reaching.Value = min(reaching.Value, total)
	e.Name, e.ToSafepoint, e.Threads = operation, reaching, p.safepoints.late
	p.safepoints = safepointState{}
}

func (p *parser) finishTimeout() {
	if p.safepoints.listing {
		p.safepoints.listing = false
		p.emit(Timeout, p.safepoints.timeoutAt).Threads = p.safepoints.late
	}
}

// readRow reads a row of safepoint statistics. Up to JDK 12 it begins with the
// uptime at the safepoint's start, and has milliseconds of spin, block, sync,
// cleanup and vmop, where sync holds spin and block:
//
//	155623.484: RevokeBias [ 1595 0 0 ] [ 0 0 127 7 0 ] 0
//
// Later it has two counts of threads, and nanoseconds from sync to total.
func (p *parser) readRow(text string, end Stamp) bool {
	open := strings.IndexByte(text, '[')
	if open < 1 || !strings.HasPrefix(text[open:], "[ ") {
		return false
	}
	c := cursor{rest: text[open:]}
	_, threads := c.integers()
	if c.bad || threads != 2 && threads != 3 {
		return false
	}
	times, count := c.integers()
	var at Stamp
	var sync, total time.Duration
	operation := strings.TrimSpace(text[:open])
	switch {
	case !c.bad && threads == 3 && count == 5:
		split := strings.LastIndex(operation, ": ")
		if split >= 0 {
			at, _ = p.calendar.before(operation[:split+len(": ")])
			operation = operation[split+len(": "):]
		}
		sync = c.spanOf(decimal{whole: times[2]}, time.Millisecond)
		total = c.spanOf(decimal{whole: times[2] + times[3] + times[4]}, time.Millisecond)
	case !c.bad && threads == 2 && count >= 3:
		total = c.spanOf(decimal{whole: times[count-1]}, time.Nanosecond)
		sync = min(total, time.Duration(times[0]))
		at = end.Add(-total)
	default:
		c.bad = true
	}
	if c.bad {
		if end.Known() || startsWithDigit(text) && strings.Contains(operation, ": ") {
			p.unread("the row of safepoint statistics is cut off")
		}
		return false
	}
	// Rows move the clock only in a log that has nothing else. Elsewhere they
	// come in batches, long after the lines around them.
	if !p.last.Known() || p.last == p.lastRow {
		p.observe(at)
		p.lastRow = p.last
	}
	p.release()
	p.finishTimeout()
	e := p.emit(SafepointRow, at)
	e.Name, e.Duration, e.ToSafepoint = operation, known(total), known(sync)
	if p.safepoints.lateInRow {
		p.safepoints.late = nil
	} else if sync > 0 {
		e.Threads = p.safepoints.late
	}
	p.safepoints.lateInRow = true
	return true
}

// integers reads a bracketed list of up to five whole numbers.
func (c *cursor) integers() (values [5]int64, count int) {
	c.skipSpaces()
	c.expect("[")
	for c.skipSpaces(); count < len(values) && startsWithDigit(c.rest); c.skipSpaces() {
		values[count] = c.integer()
		count++
	}
	c.expect("]")
	return values, count
}

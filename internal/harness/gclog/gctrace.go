package gclog

import (
	"strings"
	"time"
)

// readGo reads a line of GODEBUG=gctrace=1 from Go 1.5 or later, which has five
// clock figures in 1.5 and three since:
//
//	gc 7 @0.208s 0%: 0.1+16+0.2 ms clock, 0.4+5.0/15/2.9+0.8 ms cpu, 11->11->7 MB, 12 MB goal, 4 P
func (p *parser) readGo(line string) bool {
	c := cursor{rest: line}
	if !c.accept("gc ") {
		return p.readEarlyGo(line)
	}
	c.accept("#")
	id := c.integer()
	if !c.accept(" @") {
		return false
	}
	at := uptimeStamp(time.Duration(c.scale(c.decimal(), int64(time.Second))))
	c.expect("s ")
	c.integer()
	c.expect("%")
	c.group() // a remark, such as "(checking for goroutine leaks)"
	c.expect(": ")
	first := c.span(time.Millisecond)
	var concurrent, last time.Duration
	figures := 1
	for ; c.accept("+"); figures++ {
		concurrent += last
		last = c.span(time.Millisecond)
	}
	c.expect(" ms clock")
	if c.bad || figures != 3 && figures != 5 {
		p.unread("its clock figures are cut off, or other output is mixed into them")
		return true
	}
	total := first + concurrent + last
	at = at.withWall(p.arrival.Add(-total))
	p.nextGoCycle(id, at)
	p.last = at.Add(total)

	cause := ""
	if strings.HasSuffix(line, "(forced)") {
		cause = "forced"
	}
	part := func(kind Kind, name string, offset, d time.Duration) *Event {
		e := p.emit(kind, at.Add(offset))
		e.Name, e.Cause, e.ID, e.Duration = name, cause, known(id), known(d)
		return e
	}
	part(Pause, "Sweep termination", 0, first)
	part(Concurrent, "Mark", first, concurrent)
	part(Pause, "Mark termination", first+concurrent, last)
	cycle := part(Cycle, "GC", 0, total)
	if readTrace(c, cycle); cycle.Trace == nil || !cycle.Heap.LiveBytes.Known {
		p.unread("its pauses count, but its CPU or heap figures are cut off or torn")
	}
	return true
}

func (p *parser) nextGoCycle(id int64, at Stamp) {
	p.followWriter()
	if p.highestID.Known && id <= p.highestID.Value || p.begun && p.collector != Go {
		p.finish()
		p.switched = true
	}
	if !p.begun {
		p.first = at
	}
	p.setCollector(Go)
	p.number(id, 1)
}

// readTrace reads what follows the clock figures, as far as that is whole.
func readTrace(c cursor, cycle *Event) {
	c.expect(", ")
	trace := &Trace{Pause: c.span(time.Millisecond)}
	c.expect("+")
	trace.Assist = c.span(time.Millisecond)
	for c.accept("+") { // Go 1.5 has two more concurrent phases here
		trace.Background += trace.Assist
		trace.Assist = c.span(time.Millisecond)
	}
	c.expect("/")
	trace.Background += c.span(time.Millisecond)
	c.expect("/")
	trace.Idle = c.span(time.Millisecond)
	c.expect("+")
	trace.Pause += c.span(time.Millisecond)
	if c.expect(" ms cpu"); c.bad {
		return
	}
	cycle.Trace = trace

	c.expect(", ")
	start := c.mebibytes()
	c.expect("->")
	end := c.mebibytes()
	c.expect("->")
	live := c.mebibytes()
	if c.expect(" MB"); c.bad {
		return
	}
	cycle.Heap = Heap{
		BeforeBytes: known(start), AfterBytes: known(live), LiveBytes: known(live),
		AllocatedBytes: known(max(0, end-start)),
	}
	for c.accept(", ") {
		n := c.decimal()
		switch {
		case c.accept(" MB goal"):
			trace.GoalBytes = known(c.scale(n, miB))
		case c.accept(" MB stacks"):
			trace.StackBytes = known(c.scale(n, miB))
		case c.accept(" MB globals"):
			trace.GlobalBytes = known(c.scale(n, miB))
		case c.accept(" P"):
			trace.Procs = known(n.whole)
		}
	}
}

// mebibytes reads a size of gctrace, whose "MB" are binary and rounded down.
func (c *cursor) mebibytes() int64 { return c.scale(decimal{whole: c.integer()}, miB) }

// readEarlyGo reads Go 1.4 and earlier, which stopped the world for the whole
// collection and wrote no stamps:
//
//	gc3(2): 1+20+310+4 us, 4 -> 8 MB, 1200 (1500-300) objects, ...
func (p *parser) readEarlyGo(line string) bool {
	c := cursor{rest: line}
	c.expect("gc")
	id := c.integer()
	c.expect("(")
	c.integer()
	if !c.accept("): ") {
		return false
	}
	sum := c.integer()
	for c.accept("+") && sum < maxNumber {
		sum += c.integer()
	}
	unit := time.Millisecond
	if c.accept(" us") {
		unit = time.Microsecond
	} else {
		c.expect(" ms")
	}
	d := c.spanOf(decimal{whole: sum}, unit)
	if c.bad {
		p.unread("its times are cut off, or other output is mixed into them")
		return true
	}
	p.nextGoCycle(id, p.arrival.Add(-d))
	p.last = p.arrival
	// The sizes are left out: their meaning changed from release to release.
	e := p.emitEnded(Pause, p.arrival, d)
	e.Name, e.ID = "Collection", known(id)
	return true
}

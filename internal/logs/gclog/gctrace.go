package gclog

import (
	"strings"
	"time"
)

// readGo reads a line of GODEBUG=gctrace=1 from Go 1.5 or later, which has five
// clock figures in 1.5 and three since:
//
//	gc 7 @0.208s 0%: 0.1+16+0.2 ms clock, 0.4+5.0/15/2.9+0.8 ms cpu, 11->11->7 MB, 12 MB goal, 4 P
func (p *parser) readGo(line string) (found bool) {
	// Cycles run together where a paste or an export lost the newlines.
	for line != "" {
		end := nextGoCycleIn(line)
		found = p.readGoCycle(line[:end]) || found
		if line = line[end:]; !found {
			break
		}
	}
	return found
}

// nextGoCycleIn returns where a line's second "gc 7 @" begins, or its length.
func nextGoCycleIn(line string) int {
	for from := strings.IndexByte(line, '@') + 1; ; {
		i := strings.IndexByte(line[from:], '@')
		if i < 0 {
			return len(line)
		}
		before := strings.TrimRight(line[:from+i], "0123456789# ")
		if strings.HasSuffix(before, "gc") && len(before) > from {
			return len(before) - len("gc")
		}
		from += i + 1
	}
}

func (p *parser) readGoCycle(line string) bool {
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
	var clock timeList
	clock.read(&c)
	c.expect(" ms clock")
	first, concurrent, last := clock.values[0], clock.values[1], clock.values[2]
	if clock.separatedBy("++++") {
		concurrent, last = concurrent+last+clock.values[3], clock.values[4]
	} else if !clock.separatedBy("++") {
		c.bad = true
	}
	if c.bad {
		p.unread("its clock figures are cut off, or other output is mixed into them")
		return true
	}
	// A first cycle, like a JVM's banner, always begins a process.
	if p.isReplayed(line[:len(line)-len(c.rest)], id > 1 && id <= p.highestID.Value) {
		return true
	}
	total := first + concurrent + last
	at = at.withWall(p.arrival.Add(-total))
	p.nextGoCycle(id, at)
	p.last = at.Add(total)

	cause := ""
	if strings.Contains(c.rest, "(forced)") {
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
	readTrace(c, cycle)
	if cycle.Trace != nil {
		cycle.Trace.ScannedBytes = p.scannedBytes
		// Up to Go 1.8 a forced cycle marks within its pause, and repeats the last cycle's figures for marking.
		if cause != "" && concurrent == 0 {
			cycle.Trace.Assist, cycle.Trace.Background, cycle.Trace.Idle = 0, 0, 0
		}
	}
	p.scannedBytes = Maybe[int64]{}
	if cycle.Trace == nil || !cycle.Heap.LiveBytes.Known {
		p.unread("its pauses count, but its CPU or heap figures are cut off or torn")
	}
	return true
}

// readPacer reads the line that GODEBUG=gcpacertrace=1 writes before a cycle's own:
//
//	pacer: 25% CPU (25 exp.) for 4194304+8192+65536 B work (4268032 B exp.) in ...
func (p *parser) readPacer(line string) {
	c := after(after(line, "pacer: ").rest, " exp.) for ")
	heapBytes := c.integer()
	if c.accept("+") && strings.Contains(c.rest, " B work") {
		p.scannedBytes = known(heapBytes)
	}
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

// A timeList is a run of milliseconds, such as 0.4+5.0/15/2.9+0.8. These are most of
// a line, so they have a loop of their own.
type timeList struct {
	values     [7]time.Duration
	separators [7]byte
	// count is that of the separators.
	count int
}

func (f *timeList) read(c *cursor) {
	text, i := c.rest, 0
	for {
		start := i
		var value time.Duration
		for ; i < len(text) && isDigit(text[i]) && value <= maxEventDuration; i++ {
			value = 10*value + time.Duration(text[i]-'0')*time.Millisecond
		}
		if i == start || value > maxEventDuration || f.count == len(f.values) {
			c.bad = true
			return
		}
		if i+1 < len(text) && (text[i] == '.' || text[i] == ',') {
			place := 3 // a tenth of a millisecond is the fourth place of a second
			for i++; i < len(text) && isDigit(text[i]) && place < len(places); i, place = i+1, place+1 {
				value += time.Duration(int64(text[i]-'0') * places[place])
			}
		}
		f.values[f.count] = value
		if i == len(text) || text[i] != '+' && text[i] != '/' {
			c.rest = text[i:]
			return
		}
		f.separators[f.count] = text[i]
		f.count, i = f.count+1, i+1
	}
}

func (f *timeList) separatedBy(separators string) bool {
	return string(f.separators[:f.count]) == separators
}

// readTrace reads what follows the clock figures, as far as that is whole.
func readTrace(c cursor, cycle *Event) {
	c.expect(", ")
	var cpu timeList
	cpu.read(&c)
	c.expect(" ms cpu")
	if c.bad {
		return
	}
	var trace *Trace
	switch v := &cpu.values; {
	case cpu.separatedBy("+//+"):
		trace = &Trace{Pause: v[0] + v[4], Assist: v[1], Background: v[2], Idle: v[3]}
	case cpu.separatedBy("+++//+"): // Go 1.5 has two more concurrent phases
		trace = &Trace{Pause: v[0] + v[6], Assist: v[3], Background: v[1] + v[2] + v[4], Idle: v[5]}
	default:
		return
	}
	cycle.Trace = trace

	c.expect(", ")
	start := c.mebibytes()
	c.expect("->")
	end := c.mebibytes()
	c.expect("->")
	live := c.mebibytes()
	c.expect(" MB")
	if c.bad {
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

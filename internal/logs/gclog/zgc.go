package gclog

import (
	"strings"
	"time"
)

// zState gathers the lines of ZGC's cycles, of which a young and an old one can
// be running at once.
type zState struct {
	minor, major zCycle
}

type zCycle struct {
	id              Maybe[int64]
	start           Stamp
	live, allocated Maybe[int64]
	// youngLive is from the last young collection of a major cycle, with which the old one begins.
	youngLive Maybe[int64]
	young     Maybe[time.Duration]
}

// isZPhase tells ZGC's phases from their parts, in a log that hides their level.
func isZPhase(t *title) bool {
	namesThread := t.groups.rest != "" // only a part does
	return !namesThread &&
		!HasAnyPrefix(t.name, "Roots", "Weak Roots", "References", "Classes", "Mark Root", "Mark Follow", "Mark Try", "Mark Idle", "Remap Remembered", "Relocate Rem")
}

// readZ reads the lines of a ZGC cycle that are neither pauses nor phases.
func (p *parser) readZ(id int64, text, generation string, d *decorators) {
	z := &p.unified.z
	c := cursor{rest: trimLeftSpaces(text)}
	// Each table of a major cycle covers one generation, so those give only the live size.
	cycle := &z.minor
	switch {
	case c.accept("Major Collection ("):
		p.readZCycle(id, text, &z.major, d)
	case c.accept("Minor Collection ("), c.accept("Garbage Collection ("):
		p.readZCycle(id, text, cycle, d)
	case cycle.id == known(id) && c.accept("Live:"):
		cycle.live = lastSize(c)
	case z.major.id == known(id) && c.accept("Live:"):
		if size := lastSize(c); generation == "young" {
			z.major.youngLive = size
		} else if size.Known && z.major.youngLive.Known {
			z.major.live = known(size.Value + z.major.youngLive.Value)
		}
	case cycle.id == known(id) && c.accept("Allocated:"):
		cycle.allocated = lastSize(c)
	case generation != "" && (c.accept("Young Generation") || c.accept("Old Generation")):
		if _, took := cutDuration(text); took.Known && generation == "young" && z.major.id == known(id) {
			z.major.young = known(z.major.young.Value + took.Value)
		}
	case c.accept("Max Capacity:"):
		c.skipSpaces()
		if bytes := c.size(); !c.bad {
			p.maxHeapBytes = bytes
		}
	case c.accept("Allocation Stalls:"):
		p.summary.StallsTallied = p.summary.StallsTallied || strings.ContainsAny(c.rest, "123456789")
		p.summary.StallsLogged = true
	case p.readStall(text, d):
	case d.tags == "gc" && !d.detail && looksLikeEvent(text):
		p.unread(unknownForm)
	}
}

// lastSize reads the last figure of a table's row, which is that of the cycle's end.
func lastSize(c cursor) (size Maybe[int64]) {
	for {
		c.rest = strings.TrimLeft(c.rest, " -")
		value := c.size()
		if c.bad {
			return size
		}
		size = known(value)
		c.group()
	}
}

// readZCycle reads the first or last line of a cycle:
//
//	Minor Collection (Allocation Rate) 24M(60%)->36M(90%) 0.012s
func (p *parser) readZCycle(id int64, text string, cycle *zCycle, d *decorators) {
	p.setCollector(ZGC)
	t := readTitle(text)
	if !t.heap.AfterBytes.Known {
		if strings.HasSuffix(text, ")") {
			*cycle = zCycle{id: known(id), start: d.at}
		} else if !strings.HasSuffix(text, " Aborted") { // as the JVM exits
			p.unread("the cycle's sizes are cut off")
		}
		return
	}
	// Stalls have the same tag and level as this line.
	p.summary.StallsLogged = true
	if cycle.id != known(id) {
		*cycle = zCycle{}
	}
	if elapsed, ok := d.at.Sub(cycle.start); ok && !t.duration.Known && elapsed >= 0 {
		t.duration = known(elapsed)
	}
	p.release()
	e := p.emit(Cycle, d.at.Add(-t.duration.Value))
	e.Name, e.ID, e.Duration, e.Heap = t.name, known(id), t.duration, t.heap
	e.Cause, _ = t.groups.group()
	e.Heap.AllocatedBytes, e.Heap.CapacityBytes, e.YoungPart = cycle.allocated, p.zCapacity(text, t.heap), cycle.young
	if t.name == "Minor Collection" {
		e.Generation = "young"
	} else {
		e.Heap.LiveBytes = cycle.live
	}
}

// zCapacity is the heap's stated size, or else what a cycle's percentage shows of it.
func (p *parser) zCapacity(text string, heap Heap) Maybe[int64] {
	if p.maxHeapBytes > 0 {
		return known(p.maxHeapBytes)
	}
	// The percentage is a whole number, so a lower one is too rough.
	const leastPercent = 20
	c := after(text, "M(")
	if percent := c.integer(); c.accept("%") && percent >= leastPercent {
		return known(heap.BeforeBytes.Value / percent * 100)
	}
	return Maybe[int64]{}
}

// readStall reads "Allocation Stall (main) 0.727ms".
func (p *parser) readStall(message string, d *decorators) bool {
	kind := Stall
	c := cursor{rest: message}
	if c.accept("Relocation Stall (") {
		kind = RelocationStall
	} else if !c.accept("Allocation Stall (") {
		return false
	}
	p.observe(d.at)
	text, duration := cutDuration(c.rest)
	thread, whole := strings.CutSuffix(text, ")")
	switch {
	case whole && duration.Known:
		p.setCollector(ZGC)
		p.emitEnded(kind, d.at, duration.Value).Name = thread
	case !whole: // with a parenthesis and no duration, it marks the start
		p.unread("the stall has no duration")
	}
	return true
}

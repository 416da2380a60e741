package gclog

import (
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
	"time"
)

// openJ9State gathers what OpenJ9 logs while it has stopped all threads.
type openJ9State struct {
	open Event
	// reading is where the next mem-info goes.
	reading *Maybe[int64]
}

// readOpenJ9 reads a line of its -verbose:gc. It has a decoder for each line, since a log is seldom a whole document.
func (p *parser) readOpenJ9(line string) (found bool) {
	if p.collector != OpenJ9 && !strings.Contains(line, "<verbosegc") && !strings.Contains(line, "<exclusive-") {
		return false
	}
	for decoder := xml.NewDecoder(strings.NewReader(line)); ; {
		token, err := decoder.RawToken()
		if err != nil {
			break
		}
		if element, ok := token.(xml.StartElement); ok {
			found = true
			p.readElement(element)
		}
	}
	if !found && HasAnyPrefix(line, "<exclusive-end", "<gc-end") {
		p.unread("it is cut off")
	}
	return found
}

func (p *parser) readElement(element xml.StartElement) {
	attribute := func(name string) string {
		if i := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
			return element.Attr[i].Value
		}
		return ""
	}
	millis := func(name string) Maybe[time.Duration] {
		c := cursor{rest: attribute(name)}
		return Maybe[time.Duration]{c.span(time.Millisecond), !c.bad}
	}
	// Its stamps are in local time, with no zone.
	at, _ := p.calendar.read(attribute("timestamp") + "Z")
	s := &p.openJ9
	switch element.Name.Local {
	case "initialized":
		p.followOpenJ9(attribute("id"), at)
	case "attribute":
		if bytes, err := strconv.ParseInt(attribute("value"), 0, 64); err == nil && attribute("name") == "maxHeapSize" {
			p.summary.MaxHeapBytes = max(p.summary.MaxHeapBytes, bytes)
		}
	case "exclusive-start":
		p.followOpenJ9(attribute("id"), at)
		*s = openJ9State{}
	case "af-start":
		s.open.Cause = "Allocation Failure"
	case "sys-start":
		s.open.Cause = "System.gc()"
	case "gc-start":
		if !s.open.Heap.BeforeBytes.Known {
			s.reading = &s.open.Heap.BeforeBytes
		}
	case "gc-end":
		s.reading = &s.open.Heap.AfterBytes
		s.open.Name, s.open.Full = openJ9Name(attribute("type"))
		s.open.User.Add(millis("usertimems"))
		s.open.Sys.Add(millis("systemtimems"))
	case "mem-info":
		free, total := cursor{rest: attribute("free")}, cursor{rest: attribute("total")}
		if freeBytes, totalBytes := free.integer(), total.integer(); s.reading != nil && !free.bad && !total.bad && freeBytes <= totalBytes {
			*s.reading, s.open.Heap.CapacityBytes = known(totalBytes-freeBytes), known(totalBytes)
		}
		s.reading = nil
	case "exclusive-end":
		p.endOpenJ9Pause(at, millis("durationms"))
	}
	p.setCollector(OpenJ9)
}

// followOpenJ9 goes by the elements' numbers, since every file of a rotated log has the heading of a new process.
func (p *parser) followOpenJ9(id string, at Stamp) {
	number, err := strconv.ParseInt(id, 10, 64)
	if err == nil && p.highestID.Known && number < p.highestID.Value {
		p.start()
	}
	p.observe(at)
	p.highestID = Maybe[int64]{number, err == nil}
}

func openJ9Name(kind string) (name string, full bool) {
	switch kind {
	case "scavenge", "partial gc":
		return "Young", false
	case "global", "global garbage collect":
		return "Full", true
	}
	return kind, false
}

func (p *parser) endOpenJ9Pause(end Stamp, d Maybe[time.Duration]) {
	if !d.Known {
		p.unread("the pause has no duration")
		return
	}
	open := p.openJ9.open
	p.observe(end)
	p.setCollector(OpenJ9)
	e := p.emitEnded(Pause, end, d.Value)
	e.Name, e.Full, e.Cause, e.User, e.Sys = open.Name, open.Full, open.Cause, open.User, open.Sys
	if open.Heap.BeforeBytes.Known && open.Heap.AfterBytes.Known {
		e.Heap = open.Heap
	}
	p.openJ9 = openJ9State{}
}

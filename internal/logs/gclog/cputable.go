package gclog

import (
	"strings"
	"time"
)

// readTotalsRow reads a line of the table of -Xlog:cpu (JDK 26), whose columns
// are seconds, a percentage and a number of cores:
//
//	Garbage Collection    124.8134   30.42   2.0
func (p *parser) readTotalsRow(message string) bool {
	c := cursor{rest: trimLeftSpaces(message)}
	seconds := func() Maybe[time.Duration] {
		c.skipSpaces()
		value := c.scale(c.decimal(), int64(time.Second))
		c.expect(" ") // another column shows that the number is whole
		return Maybe[time.Duration]{time.Duration(value), !c.bad}
	}
	switch t := p.totals; {
	case c.accept("Total  "), c.accept("Total ") && startsWithDigit(c.rest):
		if s := seconds(); s.Known {
			t.Process = s.Value
		}
	case c.accept("Garbage Collection "):
		if s := seconds(); s.Known {
			t.GC = s.Value
		}
	case c.accept("GC Threads "):
		t.GCThreads = seconds()
	case c.accept("VM Thread "):
		t.VMThread = seconds()
	case c.accept("String Deduplication "):
		t.StringDedup = seconds()
	case c.accept("WARNING: CPU time sampling"):
		t.Unreliable = true
	case strings.HasPrefix(c.rest, "===="):
		p.finishTotals()
	default:
		return false
	}
	return true
}

func (p *parser) finishTotals() {
	totals := p.totals
	p.totals = nil
	switch {
	case totals == nil:
	case totals.Process < 0 || totals.GC < 0:
		p.unread("the table of CPU time that ends here lacks its Total or Garbage Collection row")
	default:
		p.release()
		p.emit(ProcessCPU, p.last).Totals = totals
	}
}

package gclog

import (
	"slices"
	"strings"
	"time"
)

// InConcurrentCycle names the pauses that jstat counts apart from collections.
const InConcurrentCycle = "In a concurrent cycle"

// jstatKinds are the columns that count pauses. Each has their time beside it, under its name and a T.
var jstatKinds = [...]struct{ column, name string }{{"YGC", "Young"}, {"FGC", "Full"}, {"CGC", InConcurrentCycle}}

// jstatState is the table that jstat -gc, -gcutil or -gccause is printing.
type jstatState struct {
	columns []string
	last    jstatRow
	rows    int
}

// A jstatRow has totals since the JVM started.
type jstatRow struct {
	at     Stamp
	counts [len(jstatKinds)]int64
	times  [len(jstatKinds)]time.Duration
}

// readJstat gives each pause between two rows their mean length, and spreads them evenly.
func (p *parser) readJstat(line string) bool {
	s := &p.jstat
	if (line[0] == 'S' || line[0] == 'T' || line[0] == 'P') && strings.Contains(line, "YGC") && strings.Contains(line, "FGCT") {
		s.columns = strings.Fields(strings.Clone(line))
		return true
	}
	if s.columns == nil || !isDigit(line[0]) && line[0] != '-' {
		return false
	}
	fields := strings.Fields(line)
	row, ok := s.parse(fields)
	// Only Shenandoah has full collections and no survivor space. It counts each phase of a cycle as one.
	if first := slices.IndexFunc(s.columns, func(name string) bool { return strings.HasPrefix(name, "S0") }); ok && first >= 0 && fields[first] == "-" && row.counts[1] > 0 {
		p.unread("jstat's counts for Shenandoah are not of pauses; give its GC log")
		return true
	}
	if !ok {
		p.unread("the row of jstat lacks a count or a time")
		return true
	}
	restarted := false
	for i := range row.counts {
		restarted = restarted || row.counts[i] < s.last.counts[i] || row.times[i] < s.last.times[i]
	}
	if restarted {
		p.finish()
	}
	p.observe(row.at)
	if s.rows > 0 {
		p.emitBetween(s.last, row)
	}
	s.last, s.rows = row, s.rows+1
	return true
}

func (s *jstatState) parse(fields []string) (row jstatRow, ok bool) {
	ok = true
	read := func(column string, unit time.Duration) int64 {
		i := slices.Index(s.columns, column)
		if i < 0 || i < len(fields) && fields[i] == "-" {
			return 0
		}
		c := cursor{rest: fields[min(i, len(fields)-1)]}
		value := c.scale(c.decimal(), int64(unit))
		// The last column shows that the one before it is whole.
		ok = ok && i < len(fields)-1 && !c.bad && c.rest == ""
		return value
	}
	if s.columns[0] == "Timestamp" {
		row.at = uptimeStamp(time.Duration(read("Timestamp", time.Second)))
	}
	for i, kind := range jstatKinds {
		row.counts[i], row.times[i] = read(kind.column, 1), time.Duration(read(kind.column+"T", time.Second))
	}
	return row, ok
}

func (p *parser) emitBetween(from, to jstatRow) {
	// More is a damaged row, and would fill the memory.
	const maxPauses = 200_000
	var all, done int64
	for i := range jstatKinds {
		all += to.counts[i] - from.counts[i]
	}
	if all > maxPauses {
		p.unread("it has too many collections for one row; give jstat an interval")
		return
	}
	p.summary.Averaged = true
	gap, _ := to.at.Sub(from.at)
	for i, kind := range jstatKinds {
		left := min(to.times[i]-from.times[i], maxEventDuration)
		for count := to.counts[i] - from.counts[i]; count > 0; count-- {
			e := p.emit(Pause, from.at.Add(gap/time.Duration(all)*time.Duration(done)))
			e.Name, e.Full, e.Duration = kind.name, kind.name == "Full", known(left/time.Duration(count))
			left -= e.Duration.Value
			done++
		}
	}
}

// finishJstat takes a lone row for all that has happened since the JVM started.
func (p *parser) finishJstat() {
	if s := &p.jstat; s.rows == 1 {
		p.first = s.last.at.Add(-s.last.at.Uptime)
		p.emitBetween(jstatRow{at: p.first}, s.last)
	}
	p.jstat.last, p.jstat.rows = jstatRow{}, 0
}

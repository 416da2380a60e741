package gclog

import (
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/lists"
)

// InConcurrentCycle names the pauses that jstat counts apart from collections.
const InConcurrentCycle = "In a concurrent cycle"

// jstatKinds are the columns that count pauses. Each has their time beside it, under its name and a T.
var jstatKinds = [...]struct{ column, name string }{{"YGC", "Young"}, {"FGC", "Full"}, {"CGC", InConcurrentCycle}}

// jstatState is the table that jstat -gc, -gcutil or -gccause is printing.
type jstatState struct {
	columns []string
	// shifted says that rows have words in front which the header lacks, or the other way round.
	shifted bool
	last    jstatRow
	rows    int
	// forward and back count the steps from row to row.
	forward, back int
}

// A jstatRow has totals since the JVM started.
type jstatRow struct {
	at     Stamp
	counts [len(jstatKinds)]int64
	times  [len(jstatKinds)]time.Duration
	// noSurvivors says that the heap has no survivor space.
	noSurvivors bool
	// source is what stands in front of the row, apart from a date.
	source string
}

// jstatColumns returns the names in jstat's header, with any words of a prefix, or nil for another line.
func jstatColumns(line string) []string {
	if !strings.Contains(line, "YGC") {
		return nil
	}
	columns := strings.Fields(strings.Clone(line))
	if !slices.Contains(columns, "YGC") || !slices.Contains(columns, "YGCT") && !slices.Contains(columns, "FGC") {
		return nil
	}
	return columns
}

// timesEveryPause is false for the tables of -gcnew, -gcold and -gccapacity.
func (s *jstatState) timesEveryPause() bool {
	return slices.Contains(s.columns, "YGCT") && slices.Contains(s.columns, "FGCT") && slices.Contains(s.columns, "GCT")
}

// readJstat gives each pause between two rows their mean length, and spreads them evenly.
func (p *parser) readJstat(line string) bool {
	s := &p.jstat
	if columns := jstatColumns(line); columns != nil {
		s.columns, s.shifted = columns, false
		if !s.timesEveryPause() {
			p.unread("this table of jstat does not time every pause; use jstat -gc -t")
		}
		return true
	}
	if !s.timesEveryPause() {
		return false
	}
	row, ok := s.parse(strings.Fields(line))
	switch {
	case !ok && !isDigit(line[0]) && line[0] != '-':
		return false
	case !ok:
		p.unread("the row of jstat lacks a count or a time")
		return true
	// Only Shenandoah has full collections and no survivor space. It counts each phase of a cycle as one.
	case row.noSurvivors && row.counts[1] > 0:
		p.unread("jstat's counts for Shenandoah are not of pauses; give its GC log")
		return true
	case s.rows > 0 && row.source != s.last.source:
		p.unread("it is from another source than the rows before it; give each host's rows as a file of their own")
		return true
	}
	if s.rows > 0 && row.precedes(s.last) {
		s.back++
		p.finish()
	} else if s.rows > 0 && s.last.precedes(row) {
		s.forward++
	}
	row.at = row.at.withWall(p.arrival)
	p.observe(row.at)
	if s.rows > 0 {
		p.emitBetween(s.last, row)
	}
	s.last, s.rows = row, s.rows+1
	return true
}

// precedes reports whether any total is less than in the other row, which cannot then be an earlier one of the same JVM.
func (r jstatRow) precedes(other jstatRow) bool {
	for i := range r.counts {
		if r.counts[i] < other.counts[i] || r.times[i] < other.times[i] {
			return true
		}
	}
	return r.at.Uptime < other.at.Uptime
}

// parse finds the columns where the header has them, or else from the right, where GCT is the last number, since a script may put anything in front.
func (s *jstatState) parse(fields []string) (jstatRow, bool) {
	end := len(fields) - 1
	for end >= 0 && !isDigit(fields[end][0]) {
		end--
	}
	shift := end - slices.Index(s.columns, "GCT")
	// A row that was cut short looks shifted too, but its times do not add up.
	if row, ok, addsUp := s.parseAt(fields, 0); ok && (addsUp || shift == 0 && !s.shifted) {
		return row, true
	}
	row, ok, addsUp := s.parseAt(fields, shift)
	s.shifted = s.shifted || ok && addsUp
	return row, ok && addsUp
}

// sourceOf leaves out of a row's prefix the numbers, days, months and zones of a date.
func sourceOf(prefix []string) string {
	const ofDates = " Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec "
	return strings.Join(lists.Filter(prefix, func(word string) bool {
		isZone := len(word) <= len("CEST") && strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
		return !isStampLike(word) && !isZone && !strings.Contains(ofDates, " "+strings.Trim(word, "[,")+" ")
	}), " ")
}

func (s *jstatState) parseAt(fields []string, shift int) (row jstatRow, ok, addsUp bool) {
	ok = true
	field := func(column string) string {
		i := slices.Index(s.columns, column)
		if i < 0 {
			return "-"
		}
		if i+shift < 0 || i+shift >= len(fields) {
			return ""
		}
		return fields[i+shift]
	}
	read := func(column string, unit time.Duration) int64 {
		c := cursor{rest: field(column)}
		if c.rest == "-" {
			return 0
		}
		value := c.scale(c.decimal(), int64(unit))
		ok = ok && !c.bad && c.rest == ""
		return value
	}
	if slices.Contains(s.columns, "Timestamp") {
		row.at = uptimeStamp(time.Duration(read("Timestamp", time.Second)))
	}
	row.noSurvivors = slices.ContainsFunc(s.columns, func(name string) bool { return strings.HasPrefix(name, "S0") && field(name) == "-" })
	unexplained := time.Duration(read("GCT", time.Second))
	for i, kind := range jstatKinds {
		row.counts[i], row.times[i] = read(kind.column, 1), time.Duration(read(kind.column+"T", time.Second))
		unexplained -= row.times[i]
		ok = ok && !strings.ContainsAny(field(kind.column), ".,")
	}
	if first := slices.IndexFunc(s.columns, func(name string) bool { return name == "Timestamp" || strings.HasPrefix(name, "S0") }); ok && first >= 0 {
		row.source = sourceOf(fields[:max(0, first+shift)])
	}
	// Each time is rounded to a millisecond.
	return row, ok, unexplained.Abs() <= 2*time.Millisecond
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
		// A date alone does not say how long that is.
		if !s.last.at.HasUptime {
			s.last.at, p.last = Stamp{}, Stamp{}
		}
		p.first = s.last.at.Add(-s.last.at.Uptime)
		p.emitBetween(jstatRow{at: p.first}, s.last)
	}
	p.jstat.last, p.jstat.rows = jstatRow{}, 0
}

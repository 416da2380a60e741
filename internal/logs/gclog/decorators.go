package gclog

import (
	"cmp"
	"strings"
	"time"
)

// decorators are the bracketed fields before a message of unified logging. Any
// may be absent: [time][utctime][uptime][timemillis][uptimemillis][timenanos]
// [uptimenanos][hostname][pid][tid][level][tags].
type decorators struct {
	at   Stamp
	tags string
	// number is the first id of a process or a thread, and numbers counts them.
	number  string
	numbers int
	// detail says that the level is debug or trace.
	detail bool
	// recognised says that a field can only be the JVM's, or a stamp.
	recognised bool
	// onlyNanos says that the uptime came from a field of nanoseconds alone.
	onlyNanos bool
}

// readDecorators returns the message that follows the decorators of line.
func readDecorators(line string, calendar *calendar) (d decorators, message string) {
	for line != "" && line[0] == '[' {
		end := strings.IndexByte(line, ']')
		if end < 0 || !d.add(trimRightSpaces(line[1:end]), calendar) {
			break
		}
		line = line[end+1:]
	}
	return d, strings.TrimPrefix(line, " ")
}

func (d *decorators) add(field string, calendar *calendar) bool {
	switch {
	case field == "":
		return false
	case startsWithDate(field):
		date, _ := calendar.read(field)
		d.at, d.recognised = d.at.withWall(date), true
	case isDigit(field[0]):
		d.addNumber(field)
	case field == "info", field == "warning", field == "error":
		d.recognised = true
	case field == "debug", field == "trace":
		d.detail, d.recognised = true, true
	case hasTag(field, "gc"), hasTag(field, "safepoint"), field == "cpu":
		d.tags, d.recognised = field, true
	default: // a host name, or other tags
		return strings.IndexByte(field, ' ') < 0
	}
	return true
}

// hasTag reports whether a list of tags begins with the given one.
func hasTag(tags, first string) bool {
	return strings.HasPrefix(tags, first) && (len(tags) == len(first) || tags[len(first)] == ',')
}

func (d *decorators) addNumber(field string) {
	// 1e12 ms is the year 2001 as a date, and 31 years as an uptime.
	const firstEpochMillis = 1e12
	c := cursor{rest: field}
	n := c.decimal()
	var unit time.Duration
	switch c.rest {
	case "s":
		unit = time.Second
	case "ms":
		unit = time.Millisecond
	case "ns":
		unit = time.Nanosecond
	case "":
		d.number = cmp.Or(d.number, field)
		d.numbers++
		return
	default:
		return
	}
	value := time.Duration(c.scale(n, int64(unit)))
	if c.bad {
		return
	}
	d.recognised = true
	// timenanos counts from any origin, and looks like uptimenanos, which comes
	// after it. Either will do alone; beside a coarser uptime it must agree.
	const agreement = 10 * time.Millisecond
	switch {
	case unit == time.Millisecond && n.whole >= firstEpochMillis:
		d.at = d.at.withWall(wallStamp(value, 0))
	case !d.at.HasUptime:
		d.at.Uptime, d.at.HasUptime = value, true
		d.onlyNanos = unit == time.Nanosecond
	case unit == time.Nanosecond && (d.onlyNanos || (value-d.at.Uptime).Abs() < agreement):
		d.at.Uptime = value
	}
}

// findDecorators returns where decorators begin inside a line, or -1.
func findDecorators(line string, calendar *calendar) int {
	// A limit keeps the time linear in a line that is all brackets.
	const maxTries = 8
	from := 1
	for range maxTries {
		i := strings.IndexByte(line[min(from, len(line)):], '[')
		if i < 0 {
			break
		}
		from += i
		if d, _ := readDecorators(line[from:], calendar); d.recognised {
			return from
		}
		from++
	}
	return -1
}

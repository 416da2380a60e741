package gclog

import (
	"strings"
	"time"
)

// A Stamp is a moment on either or both of a log's two clocks.
type Stamp struct {
	// Uptime counts from the start of the process.
	Uptime time.Duration
	// Wall counts from the Unix epoch.
	Wall time.Duration
	// ZoneSeconds is the offset east of UTC in which the log wrote Wall.
	ZoneSeconds int32
	Clocks
}

// Clocks says which parts of a stamp are known. As a struct of its own, it
// leaves a Stamp few enough fields to stay in registers.
type Clocks struct{ HasUptime, HasWall bool }

func uptimeStamp(uptime time.Duration) Stamp {
	return Stamp{Uptime: uptime, Clocks: Clocks{HasUptime: true}}
}

func wallStamp(wall time.Duration, zoneSeconds int32) Stamp {
	return Stamp{Wall: wall, ZoneSeconds: zoneSeconds, Clocks: Clocks{HasWall: true}}
}

// Known reports whether either clock is.
func (s Stamp) Known() bool { return s.HasUptime || s.HasWall }

// Add moves the stamp by d.
func (s Stamp) Add(d time.Duration) Stamp {
	if s.HasUptime {
		s.Uptime += d
	}
	if s.HasWall {
		s.Wall += d
	}
	return s
}

// Sub returns s - earlier, on a clock that both have. It prefers the uptime,
// which no one adjusts.
func (s Stamp) Sub(earlier Stamp) (d time.Duration, ok bool) {
	switch {
	case s.HasUptime && earlier.HasUptime:
		return s.Uptime - earlier.Uptime, true
	case s.HasWall && earlier.HasWall:
		return s.Wall - earlier.Wall, true
	}
	return 0, false
}

// Time returns Wall in the log's own zone.
func (s Stamp) Time() time.Time {
	return time.Unix(0, int64(s.Wall)).In(time.FixedZone("", int(s.ZoneSeconds)))
}

// withWall fills in a missing wall clock from other.
func (s Stamp) withWall(other Stamp) Stamp {
	if !s.HasWall {
		s.Wall, s.ZoneSeconds, s.HasWall = other.Wall, other.ZoneSeconds, other.HasWall
	}
	return s
}

const (
	minuteLayout = "2006-01-02T15:04"
	// jvmDateBytes is the length of 2016-04-14T22:30:09.108+0200.
	jvmDateBytes = 28
)

// A calendar reads ISO 8601 dates. It remembers the last minute, which most lines share.
type calendar struct {
	minute string
	start  time.Duration
}

func startsWithDate(text string) bool {
	return len(text) > len(minuteLayout) && text[4] == '-' && text[10] == 'T' && isDigit(text[0])
}

// read takes a date with a fraction of a second and a zone. A coarser date
// cannot place a pause, so it is refused.
func (k *calendar) read(text string) (at Stamp, rest string) {
	if !startsWithDate(text) {
		return Stamp{}, text
	}
	if minute := text[:len(minuteLayout)]; minute != k.minute {
		const lastYear = 2200 // nanoseconds since 1970 overflow in 2262
		start, err := time.Parse(minuteLayout, minute)
		if err != nil || start.Unix() < 0 || start.Year() > lastYear {
			return Stamp{}, text
		}
		k.minute, k.start = strings.Clone(minute), time.Duration(start.UnixNano())
	}
	c := cursor{rest: text[len(minuteLayout):]}
	c.expect(":")
	length := len(c.rest)
	seconds := c.span(time.Second)
	if c.bad || length-len(c.rest) <= len("59") {
		return Stamp{}, text
	}
	zone, rest, ok := cutZone(c.rest)
	if !ok {
		return Stamp{}, text
	}
	return wallStamp(k.start+seconds-time.Duration(zone)*time.Second, zone), rest
}

// cutZone reads Z, +0200 or +02:00.
func cutZone(text string) (seconds int32, rest string, ok bool) {
	if text != "" && text[0] == 'Z' {
		return 0, text[1:], true
	}
	if len(text) < len("+0200") || text[0] != '+' && text[0] != '-' {
		return 0, text, false
	}
	m := 3
	if text[m] == ':' && len(text) >= len("+02:00") {
		m++
	}
	if !isDigit(text[1]) || !isDigit(text[2]) || !isDigit(text[m]) || !isDigit(text[m+1]) {
		return 0, text, false
	}
	pair := func(i int) int32 { return int32(text[i]-'0')*10 + int32(text[i+1]-'0') }
	seconds = pair(1)*3600 + pair(m)*60
	if text[0] == '-' {
		seconds = -seconds
	}
	return seconds, text[m+2:], true
}

// before reads the "DATE: UPTIME: #ID: " of JDK 8 from the end of text. Each
// part is optional. Two threads can write their stamps into each other, and
// such a tangle is refused.
func (k *calendar) before(text string) (at Stamp, id Maybe[int64]) {
	text, ok := strings.CutSuffix(text, ": ")
	if !ok {
		return at, id
	}
	start := numberStart(text, len(text))
	if start > 0 && text[start-1] == '#' {
		c := cursor{rest: text[start:]}
		id = Maybe[int64]{c.integer(), !c.bad}
		text, ok = strings.CutSuffix(text[:start-1], ": ")
		if !ok {
			return at, id
		}
		start = numberStart(text, len(text))
	}
	const fractionBytes = len(".000")
	if len(text)-start > fractionBytes && !isDigit(text[len(text)-fractionBytes]) {
		c := cursor{rest: text[start:]}
		uptime := c.scale(c.decimal(), int64(time.Second))
		if c.bad || c.rest != "" || start > 0 && strings.IndexByte("+-:", text[start-1]) >= 0 {
			return at, id
		}
		at = uptimeStamp(time.Duration(uptime))
		text = strings.TrimSuffix(text[:start], ": ")
	}
	if len(text) >= jvmDateBytes {
		if date, rest := k.read(text[len(text)-jvmDateBytes:]); rest == "" {
			at = at.withWall(date)
		}
	}
	return at, id
}

package logreport

import (
	"fmt"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

type clock uint8

const (
	noClock clock = iota
	uptimeClock
	wallClock
	// localClock is the wall clock in whatever zone the log writes.
	localClock
)

// A Moment is one end of an incident. The zero value leaves that end open.
type Moment struct {
	text  string
	clock clock
	value time.Duration
}

// ParseOptions reads the flags --since, --until and --target, of which any may be empty.
func ParseOptions(since, until, target string) (options Options, err error) {
	if options.Since, err = ParseMoment(since); since != "" && err != nil {
		return options, fmt.Errorf("--since: %w", err)
	}
	if options.Until, err = ParseMoment(until); until != "" && err != nil {
		return options, fmt.Errorf("--until: %w", err)
	}
	if target != "" {
		if options.Target, err = units.ParseDuration(target); err != nil {
			return options, fmt.Errorf("--target: %w", err)
		}
		if options.Target <= 0 {
			return options, fmt.Errorf("--target: %s is not above zero; give a length such as 50ms", target)
		}
	}
	return options, nil
}

// ParseMoment reads an uptime, such as 90s or 1h30m, or a date with a time of
// day. A bare number is seconds of uptime, as logs write it.
func ParseMoment(text string) (Moment, error) {
	text = strings.TrimSpace(text)
	date := strings.NewReplacer(" +", "+", " -", "-", " ", "T").Replace(strings.ToUpper(text))
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		for _, zone := range []string{"", "Z07:00", "Z0700"} {
			t, err := time.Parse(layout+zone, date)
			if err != nil || !time.Unix(0, t.UnixNano()).Equal(t) {
				continue
			}
			if zone == "" {
				return Moment{text, localClock, time.Duration(t.UnixNano())}, nil
			}
			return Moment{text, wallClock, time.Duration(t.UnixNano())}, nil
		}
	}
	uptime := text
	if _, unit := units.Split(text); unit == "" {
		uptime += "s"
	}
	d, err := units.ParseDuration(uptime)
	if err != nil && strings.Contains(text, ",") {
		return Moment{}, err
	}
	if err != nil || d < 0 {
		return Moment{}, fmt.Errorf("%q is neither an uptime, such as 90s or 1h30m, nor a date, such as 2024-03-01T10:20:30", text)
	}
	return Moment{text, uptimeClock, d}, nil
}

func (m Moment) given() bool { return m.clock != noClock }

// after returns how long after at the moment is, if at has its clock.
func (m Moment) after(at gclog.Stamp) (time.Duration, bool) {
	switch m.clock {
	case uptimeClock:
		return m.value - at.Uptime, at.HasUptime
	case wallClock:
		return m.value - at.Wall, at.HasWall
	case localClock:
		return m.value - at.Wall - time.Duration(at.ZoneSeconds)*time.Second, at.HasWall
	}
	return 0, false
}

// overlaps reports whether an event touches the chosen time, and whether its stamp can tell.
func (o *Options) overlaps(at gclog.Stamp, d time.Duration) (inside, placed bool) {
	inside = true
	if o.Since.given() {
		wait, ok := o.Since.after(at)
		if !ok {
			return false, false
		}
		inside = wait <= d
	}
	if o.Until.given() {
		wait, ok := o.Until.after(at)
		return inside && ok && wait >= 0, ok
	}
	return inside, true
}

// A processClock puts the events of one process on one axis: its uptime, or
// else the time since its first stamp.
type processClock struct {
	origin gclog.Stamp
	// both is the latest stamp to have had both clocks.
	both gclog.Stamp
	// from and to are the ends of the log, and stopsFrom and stopsTo those of the chosen stops.
	from, to           time.Duration
	stopsFrom, stopsTo time.Duration
	anyStop            bool
}

// complete fills in the date of a stamp that has only an uptime.
func (c *processClock) complete(at *gclog.Stamp) {
	switch {
	case at.HasUptime && at.HasWall:
		c.both = *at
	case at.HasUptime && c.both.HasWall:
		*at = c.both.Add(at.Uptime - c.both.Uptime)
	}
}

func (c *processClock) position(at gclog.Stamp) (time.Duration, bool) {
	if c.origin.HasUptime {
		return at.Uptime, at.HasUptime
	}
	return at.Sub(c.origin)
}

// cover widens the process's span to hold an event.
func (c *processClock) cover(at gclog.Stamp, d time.Duration) {
	if !c.origin.Known() {
		c.origin = at
		c.from, c.to = at.Uptime, at.Uptime
	}
	if start, ok := c.position(at); ok {
		c.from, c.to = min(c.from, start), max(c.to, start+d)
	}
}

// span returns the part of the process that lies in the chosen time. A stop
// counts whole, so the span stretches to hold one that crosses an end.
func (c *processClock) span(o *Options) time.Duration {
	reference := c.origin
	if c.both.Known() {
		reference = c.both
	}
	position, _ := c.position(reference)
	from, to := c.from, c.to
	for _, m := range []*Moment{&o.Since, &o.Until} {
		wait, ok := m.after(reference)
		switch {
		case !m.given():
		case !ok:
			return 0
		case m == &o.Since:
			from = max(from, position+wait)
		default:
			to = min(to, position+wait)
		}
	}
	if c.anyStop {
		from, to = min(from, c.stopsFrom), max(to, c.stopsTo)
	}
	return max(0, to-from)
}

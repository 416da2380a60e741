package logreport

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// A ranking keeps the longest stops, up to a limit.
type ranking struct {
	count int64
	// kept is in order of length, the longest first.
	kept []Stop
	// anonymous says that a kept stop has lacked the name of its operation.
	anonymous bool
}

// add counts a stop, and describes it only if it is long enough to keep.
func (r *ranking) add(d time.Duration, limit int, describe func() Stop) {
	r.count++
	if len(r.kept) == limit && Millis(d) <= r.kept[limit-1].Duration {
		return
	}
	s := describe()
	s.order = r.count
	i, _ := slices.BinarySearchFunc(r.kept, s.Duration, func(k Stop, d Millis) int { return cmp.Or(cmp.Compare(d, k.Duration), -1) })
	r.kept = slices.Insert(r.kept, i, s)[:min(len(r.kept)+1, limit)]
	r.anonymous = r.anonymous || s.Operation == nil
}

func (r *ranking) byTime() []Stop {
	slices.SortFunc(r.kept, func(a, b Stop) int { return cmp.Compare(a.order, b.order) })
	return append([]Stop{}, r.kept...)
}

// name gives an earlier stop its operation, from a row of statistics. JDK 8
// prints those in batches, long after the stops.
func (r *ranking) name(row *stop, process int) {
	if !r.anonymous {
		return
	}
	for i := range r.kept {
		s := &r.kept[i]
		if s.Operation != nil || s.Uptime == nil || s.Process != process || (time.Duration(s.Duration)-row.duration).Abs() > rowShortfall {
			continue
		}
		if sameStop(row.at, gclog.Stamp{Uptime: time.Duration(*s.Uptime), Clocks: gclog.Clocks{HasUptime: true}}, time.Duration(s.Duration)) {
			s.Operation = new(copyText(row.operation))
			if s.Cause == unnamed {
				s.Cause = *s.Operation
			}
			return
		}
	}
}

func causeOf(s *stop, pauses []pause) string {
	var causes []string
	for _, p := range pauses {
		cause := p.operation + " pause"
		if remarks := slices.DeleteFunc([]string{p.cause, p.failure}, func(s string) bool { return s == "" }); len(remarks) > 0 {
			cause += " (" + strings.Join(remarks, "; ") + ")"
		}
		causes = append(causes, cause)
	}
	if len(causes) == 0 {
		return cmp.Or(copyText(s.operation), unnamed)
	}
	cause := strings.Join(causes, ", then ")
	if s.operation != "" && !isCollection(s.operation) {
		cause = s.operation + ", with a " + cause
	}
	return copyText(cause)
}

func (t *stopTracker) describe(s *stop, cause string) Stop {
	return Stop{
		Process: t.processes, Duration: Millis(s.duration), Cause: cause, Threads: copyTexts(s.threads), File: s.file, Line: s.line,
		Uptime: ifKnown(Seconds(s.at.Uptime), s.at.HasUptime), Time: ifKnown(s.at.Time().Format(dateLayout), s.at.HasWall),
		ToSafepoint: ifKnown(Millis(s.toSafepoint.Value), s.toSafepoint.Known), Operation: ifKnown(copyText(s.operation), s.operation != ""),
	}
}

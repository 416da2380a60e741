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
	limit int
	count int64
	// kept is in order of length, the longest first.
	kept []ranked
	// anonymous says that a kept stop has lacked the name of its operation.
	anonymous bool
}

type ranked struct {
	Stop
	order int64
}

// wants counts a stop, and reports whether it is long enough to keep.
func (r *ranking) wants(d time.Duration) bool {
	r.count++
	return len(r.kept) < r.limit || Millis(d) > r.kept[len(r.kept)-1].Duration
}

func (r *ranking) add(s Stop) {
	i, _ := slices.BinarySearchFunc(r.kept, s.Duration, func(k ranked, d Millis) int { return cmp.Or(cmp.Compare(d, k.Duration), -1) })
	r.kept = slices.Insert(r.kept, i, ranked{s, r.count})
	r.kept = r.kept[:min(len(r.kept), r.limit)]
	r.anonymous = r.anonymous || s.Operation == nil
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

func (r *ranking) byLength() []Stop {
	stops := []Stop{}
	for _, s := range r.kept {
		stops = append(stops, s.Stop)
	}
	return stops
}

func (r *ranking) byTime() []Stop {
	slices.SortFunc(r.kept, func(a, b ranked) int { return cmp.Compare(a.order, b.order) })
	return r.byLength()
}

func causeOf(s *stop, pauses []pause) string {
	var causes []string
	for _, p := range pauses {
		cause := p.name + " pause"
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
	described := Stop{
		Process: t.processes, Duration: Millis(s.duration), Cause: cause, Threads: copyTexts(s.threads), File: s.file, Line: s.line,
	}
	if s.at.HasUptime {
		described.Uptime = new(Seconds(s.at.Uptime))
	}
	if s.at.HasWall {
		described.Time = new(s.at.Time().Format(dateLayout))
	}
	if s.toSafepoint.Known {
		described.ToSafepoint = new(Millis(s.toSafepoint.Value))
	}
	if s.operation != "" {
		described.Operation = new(copyText(s.operation))
	}
	return described
}

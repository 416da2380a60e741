package logreport

import (
	"cmp"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/mmu"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

const (
	// maxWaiting is more than the pauses that one safepoint can hold: a young
	// collection, then full ones with and without soft references.
	maxWaiting = 8
	// maxRecentRows is more than the safepoints that share one millisecond's stamp.
	maxRecentRows = 64
	// maxStampDelay is how late a busy host may stamp a safepoint's line.
	maxStampDelay = time.Second
	// rowTolerance covers the rounding of two stamps.
	rowTolerance = 2 * time.Millisecond
	// rowShortfall is what a row can lose, as each of its three times is cut to milliseconds.
	rowShortfall = 3 * time.Millisecond
	// maxListed bounds the memory of a target that every stop misses.
	maxListed    = 1000
	longestShown = 5
)

// A stop is a time in which no application thread ran.
type stop struct {
	at          gclog.Stamp
	duration    time.Duration
	toSafepoint gclog.Maybe[time.Duration]
	operation   string
	threads     []string
	file        string
	line        int64
}

// A pause waits for the safepoint that holds it.
type pause struct {
	stop
	cause, failure string
	inside         bool
}

// A stopTracker joins pauses, safepoints and rows of statistics, which describe
// the same stops, so that each stop counts once.
type stopTracker struct {
	*analysis
	waiting, claimed []pause
	// recentRows wait for the safepoint lines that they name.
	recentRows []stop
	// linesSeen says that this process logs safepoint lines, which make its rows redundant.
	linesSeen bool

	all             tally
	gc, toSafepoint time.Duration
	other           groups
	otherTotal      time.Duration
	// uncovered are the pauses that lay in no safepoint.
	uncovered Totals
	// unexplained is the work of GC's safepoints that held no pause.
	unexplained Totals

	utilisation               *mmu.Tracker
	worst                     []Utilisation
	longest, over, stallsOver ranking
}

func (t *stopTracker) add(e *gclog.Event, inside bool) {
	d := e.Duration.Value
	switch e.Kind {
	case gclog.Pause:
		t.all.logged = true
		t.waiting = append(t.waiting, pause{stopOf(e), e.Cause, e.Failure, inside})
		if e.Collector == gclog.Go {
			t.releasePauses(len(t.waiting))
		} else if len(t.waiting) > maxWaiting {
			t.settleRow()
			t.releasePauses(max(0, len(t.waiting)-maxWaiting))
		}
	case gclog.SafepointRow:
		t.all.logged = true
		t.settleRow()
		row := stopOf(e)
		t.recentRows = append(t.recentRows[max(0, len(t.recentRows)-maxRecentRows):], row)
		t.longest.name(&row, t.processes)
		t.over.name(&row, t.processes)
	case gclog.Safepoint:
		t.all.logged, t.linesSeen = true, true
		s := stopOf(e)
		t.claimRow(&s)
		t.claimPauses(&s, 0, maxStampDelay)
		if inside {
			t.record(&s, t.claimed)
		}
	case gclog.Stall:
		if inside && t.Target > 0 && d > t.Target {
			s := stopOf(e)
			s.operation = ""
			t.stallsOver.add(d, maxListed, func() Stop { return t.describe(&s, "allocation stall of "+copyText(e.Name)) })
		}
	}
}

func stopOf(e *gclog.Event) stop {
	return stop{e.At, e.Duration.Value, e.ToSafepoint, e.Name, e.Threads, e.File, e.Line}
}

// sameStop reports whether a row of statistics began with a stop. The stop's own
// stamp can be late, but not by the length of a long stop.
func sameStop(row, start gclog.Stamp, d time.Duration) bool {
	late, ok := start.Sub(row)
	return ok && late > -rowTolerance && late < rowTolerance+d/2
}

// claimRow gives a safepoint what its row of statistics knows.
func (t *stopTracker) claimRow(s *stop) {
	for i, row := range t.recentRows {
		unstamped := !s.at.HasUptime && len(t.recentRows) == 1 && row.duration <= s.duration
		if !unstamped && !sameStop(row.at, s.at, s.duration) {
			continue
		}
		s.operation = cmp.Or(s.operation, row.operation)
		if s.threads == nil {
			s.threads = row.threads
		}
		t.recentRows = t.recentRows[i+1:]
		return
	}
}

// settleRow counts the last row as a stop, in a log that has no safepoint lines.
func (t *stopTracker) settleRow() {
	if len(t.recentRows) == 0 || t.linesSeen {
		return
	}
	row := t.recentRows[0]
	t.recentRows = t.recentRows[1:]
	t.claimPauses(&row, rowShortfall, rowTolerance) // a row is stamped as it begins, so never late
	var paused time.Duration
	for _, p := range t.claimed {
		paused += p.duration
	}
	row.duration = max(row.duration, row.toSafepoint.Value+paused)
	inside, _ := t.overlaps(row.at, row.duration)
	// A row of a batch comes after its pause has counted on its own.
	if start, ok := t.clock.position(row.at); ok && t.clock.anyStop && start < t.clock.stopsTo-rowTolerance &&
		len(t.claimed) == 0 && isCollection(row.operation) && t.uncovered.Count > 0 {
		row.duration = row.toSafepoint.Value
	}
	if inside {
		t.record(&row, t.claimed)
	}
}

// claimPauses moves the waiting pauses that fit in a safepoint to claimed.
func (t *stopTracker) claimPauses(s *stop, slack, maxDelay time.Duration) {
	stale := 0
	for _, p := range t.waiting {
		if before, ok := s.at.Sub(p.at); !ok || before-p.duration < maxDelay {
			break
		}
		stale++
	}
	t.releasePauses(stale)

	// The two durations come from different timers.
	room := s.duration + s.duration/100 + 10*time.Microsecond + slack
	t.claimed = t.claimed[:0]
	left := t.waiting[:0]
	for _, p := range t.waiting {
		after, ok := p.at.Sub(s.at)
		if p.duration <= room && (!ok || after <= s.duration+slack+rowTolerance) {
			room -= p.duration
			t.claimed = append(t.claimed, p)
		} else {
			left = append(left, p)
		}
	}
	t.waiting = left
}

// releasePauses counts the oldest waiting pauses as stops of their own.
func (t *stopTracker) releasePauses(n int) {
	for i := range n {
		if p := &t.waiting[i]; p.inside {
			t.uncovered.add(p.duration)
			t.record(&stop{at: p.at, duration: p.duration, file: p.file, line: p.line}, t.waiting[i:i+1])
		}
	}
	t.waiting = t.waiting[:copy(t.waiting, t.waiting[n:])]
}

// isCollection reports whether a VM operation is a collector's, by the names of JDK 7 to 25.
func isCollection(operation string) bool {
	return gclog.HasAnyPrefix(operation,
		"G1", "GenCollect", "Parallel", "Serial", "CMS_", "CGC_", "Shenandoah", "ZMark", "ZRelocate", "ZOperation",
		"ZVerify", "XMark", "XRelocate", "XVerify", "CollectForMetadata", "CollectForCodeCache", "EpsilonCollect")
}

func (t *stopTracker) record(s *stop, pauses []pause) {
	work := s.duration - s.toSafepoint.Value
	t.toSafepoint += s.toSafepoint.Value
	name := "GC"
	if s.operation == "" && len(pauses) > 0 || isCollection(s.operation) {
		t.gc += work
		if len(pauses) == 0 {
			t.unexplained.add(work)
		}
	} else {
		// A heap dump collects first, and then does much else.
		for _, p := range pauses {
			share := min(p.duration, work)
			t.gc, work = t.gc+share, work-share
		}
		name = s.operation
		t.other.add(name, work)
		t.otherTotal += work
	}
	t.all.add(name, s.duration)

	if start, ok := t.clock.position(s.at); ok {
		kind := otherStop
		if name == "GC" && 2*s.toSafepoint.Value < s.duration {
			kind = gcStop
		}
		t.timeline.add(kind, start, int64(s.duration))
		// Stops cannot overlap. Where rounded stamps say that they do, the later one moves.
		if t.clock.anyStop {
			start = max(start, t.clock.stopsTo)
		} else {
			t.clock.stopsFrom, t.clock.anyStop = start, true
		}
		t.clock.stopsTo = start + s.duration
		t.utilisation.Add(mmu.Stop{Start: start, End: t.clock.stopsTo})
	}
	describe := func() Stop { return t.describe(s, causeOf(s, pauses)) }
	t.longest.add(s.duration, longestShown, describe)
	if t.Target > 0 && s.duration > t.Target {
		t.over.add(s.duration, maxListed, describe)
	}
}

// lowest folds one process's curve into the worst of all.
func lowest(worst []Utilisation, curve []mmu.Point) []Utilisation {
	for i, point := range curve {
		if i == len(worst) {
			worst = append(worst, Utilisation{Millis(point.Window), point.Utilisation})
		}
		worst[i].Utilisation = min(worst[i].Utilisation, point.Utilisation)
	}
	return worst
}

func (t *stopTracker) endProcess(span time.Duration) {
	t.worst = lowest(t.worst, t.utilisation.Curve(span))
	t.utilisation, t.recentRows, t.linesSeen = mmu.NewTracker(mmuWindows), nil, false
}

func (t *stopTracker) report(r *Report) {
	r.LongestStops = append([]Stop{}, t.longest.kept...)
	if t.Target > 0 {
		r.Target = &OverTarget{Target: Millis(t.Target), Count: t.over.count, Stops: t.over.byTime()}
		if r.Stalls != nil {
			r.Target.StallCount, r.Target.Stalls = &t.stallsOver.count, t.stallsOver.byTime()
		}
	}
	if !t.all.logged {
		return
	}
	s := &Stopped{Distribution: *t.all.distribution(), Complete: r.Safepoints != nil, GC: Millis(t.gc), OtherByName: t.other.sorted()}
	s.Other = ifKnown(Millis(t.otherTotal), s.Complete)
	s.ToSafepoint = ifKnown(Millis(t.toSafepoint), s.Complete && r.Safepoints.ToSafepoint != nil)
	if r.Span != nil {
		s.Share, r.MMU = new(float64(s.Total)/float64(*r.Span)), t.worst
	}
	r.Stopped = s
}

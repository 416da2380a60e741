package logreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

const (
	safepointFlags = "-Xlog:safepoint (JDK 9 and later) or -XX:+PrintGCApplicationStoppedTime"
	detailFlags    = "-Xlog:gc* (JDK 9 and later) or -XX:+PrintGCDetails"
	stampFlags     = "the uptime decorator of -Xlog, or -XX:+PrintGCTimeStamps"
)

// explainUnavailable says why each missing figure is missing.
func explainUnavailable(r *Report, shared, averaged bool) map[string]string {
	why := map[string]string{}
	note := func(key string, missing bool, jvm, goRuntime string) {
		if missing && r.has(gclog.Go) {
			why[key] = goRuntime
		} else if missing {
			why[key] = jvm
		}
	}
	both := func(key string, missing bool, reason string) { note(key, missing, reason, reason) }

	both("pauses", r.Pauses == nil, "the log has no pause lines; add "+detailFlags)
	both("stopped", r.Stopped == nil, "the log has no pause or safepoint lines; add -Xlog:gc*,safepoint")
	note("safepoints", r.Safepoints == nil, "the log has no safepoint lines; add "+safepointFlags,
		"the trace leaves out stops that are not GC's; the metric /sched/pauses/total/other:seconds has them")
	stalls := "only ZGC logs allocation stalls"
	if r.has(gclog.ZGC) {
		stalls = "the log lacks the lines with the bare tag gc; add -Xlog:gc"
	}
	note("stalls", r.Stalls == nil, stalls, "Go makes a goroutine assist instead; see GC's CPU time")
	concurrent := "the log has no finished concurrent phase or cycle; " + detailFlags + " logs them"
	if r.has(gclog.Serial) || r.has(gclog.Parallel) {
		concurrent = "this collector does all its work in pauses"
	}
	note("concurrent", r.Concurrent == nil, concurrent, "Go 1.4 and earlier did all the work in pauses")

	cpu := "add -Xlog:cpu (JDK 26) for all of it, or -Xlog:gc+cpu or -XX:+PrintGCDetails for that of the pauses"
	if r.has(gclog.ZGC) || r.has(gclog.Shenandoah) {
		cpu = "add -Xlog:cpu (JDK 26); earlier JDKs log no CPU time for this collector"
	}
	if r.Since != nil || r.Until != nil {
		cpu = "no pause in the chosen time has CPU figures, which -Xlog:gc+cpu or -XX:+PrintGCDetails adds; -Xlog:cpu serves only a whole process"
	}
	note("gc_cpu_s", r.GCCPU == nil, cpu, "no line has CPU figures, which came with Go 1.5")

	noTime := ""
	if shared {
		noTime = "several processes share the log"
	} else if r.Span == nil {
		noTime = "the log has no time stamps; add " + stampFlags
	}
	both("allocation", r.Allocation == nil, cmp.Or(noTime, "it takes two successive readings of the heap; "+detailFlags+" logs them"))
	live := "no collection gives the heap's size; " + detailFlags + " logs it"
	if shared {
		live = noTime
	}
	note("live", r.Live == nil, live, cmp.Or(noTime, "no line has the live size, which came with Go 1.5"))
	if averaged {
		noTime = "jstat does not show single pauses; a GC log does"
	}
	both("mmu", len(r.MMU) == 0, cmp.Or(noTime, "the log has no stops, or covers under a millisecond"))
	return why
}

// A minor cycle of ZGC may start a page for each of its ages, and leave it nearly empty.
const zPagesOfACycle, zPageBytes = 16, 2 * units.MiB

// bytesPerMinorCycle is what was allocated for each cycle of generational ZGC, or NaN.
func (r *Report) bytesPerMinorCycle() float64 {
	if r.Allocation == nil || r.Span == nil || r.Cycles == nil || !slices.ContainsFunc(r.Cycles.ByName, func(g Group) bool { return g.Name == "Minor Collection" }) {
		return math.NaN()
	}
	return r.Allocation.BytesPerSecond * time.Duration(*r.Span).Seconds() / float64(r.Cycles.Count)
}

// warnings are the reasons to doubt the figures.
func (a *analysis) warnings(r *Report, summary gclog.Summary, shared bool) []string {
	all := append([]string{}, summary.Warnings...)
	safepoints, rows := &a.tallies[gclog.Safepoint], &a.tallies[gclog.SafepointRow]
	warn := func(when bool, format string, args ...any) {
		if when {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	if r.Unread.Count > 0 {
		first := r.Unread.Examples[0]
		warn(true, "Not understood: %s that may be GC events, so the totals may be too low. The first is %s:%d: %s.",
			units.Count(r.Unread.Count, "line"), first.File, first.Line, first.Reason)
	}
	warn(shared, "Several processes seem to share this log: it changes between them %d times. Totals are for them all, and "+
		"whatever needs a clock is left out. Split the log by process.", summary.Switches)
	warn(!shared && r.Processes > 1, "The log holds %d processes. Totals are for them all; the live size is that of the one with the most collections.", r.Processes)
	warn(!shared && r.Processes > 1 && (a.Since.clock == uptimeClock || a.Until.clock == uptimeClock),
		"An uptime picks that part of each process. Give a date to pick one incident.")
	warn(r.has(gclog.Go) && slices.ContainsFunc(r.Collectors, func(c string) bool { return c != gclog.Go }),
		"The log mixes Go and the JVM, and GC's CPU time is that of one of them. Split the log by process.")
	warn(!shared && summary.MissingCycles > 0, "The log's numbering skips %s. Totals hold only what is here, so shares and rates are too low. "+
		"Give every file of a rotated set, unfiltered.", units.Count(summary.MissingCycles, "collection"))
	warn(summary.Repeats > 0, "The log has %s twice, as when -verbose:gc stands beside -Xlog, or the pages of an export overlap. Each is counted once.",
		units.Count(summary.Repeats, "line"))
	if bytes := r.bytesPerMinorCycle(); bytes < zPagesOfACycle*zPageBytes {
		warn(true, "ZGC counts whole pages of 2 MiB, with those that it copies into, and these cycles are only %s apart. "+
			"So the allocation rate may be several times too high. A log from a larger heap gives a truer one.", units.Bytes(bytes))
	}
	warn(summary.Averaged, "jstat gives only counts and totals, so the longest pause, the percentiles and --target are unavailable. A GC log has them.")
	warn(summary.LongLines > 0, "Too long to read whole: %s. Only the end of such a line is searched for an event.", units.Count(summary.LongLines, "line"))
	warn(a.placed < a.events, "Left out for lack of a time stamp: %s.", units.Count(a.events-a.placed, "event"))
	warn(summary.StallsTallied && r.Stalls == nil, "ZGC's tables count stalled threads, but the stalls' own lines are missing. Add -Xlog:gc.")
	// A log that was cut can lose the line of its last safepoint, which holds up to two pauses.
	uncovered := a.stops.uncovered
	warn(safepoints.logged && uncovered.Count > 2,
		"No safepoint line covers %s (%s). Stopped time holds those too, but not what else stopped the JVM around them.",
		units.Count(uncovered.Count, "pause"), formatDuration(uncovered.Total))
	// A few such safepoints are normal: they find that another thread's collection has made room.
	unexplained := a.stops.unexplained
	warn(safepoints.logged && r.Pauses != nil && unexplained.Total > max(noticeable, r.Pauses.Total/10),
		"No pause line explains %s of GC (%s). If the GC log covers less time than the safepoint log, the figures of pauses are too low.",
		units.Count(unexplained.Count, "safepoint"), formatDuration(unexplained.Total))
	// The statistics also have the safepoints of the JVM's exit.
	warn(safepoints.logged && rows.Count > safepoints.Count+2,
		"The statistics list %s (%s), and the GC log only %s. Stopped time follows the GC log, so it is too low.",
		units.Count(rows.Count, "safepoint"), formatDuration(rows.Total), humanize.Comma(safepoints.Count))
	warn(r.Safepoints != nil && r.Safepoints == r.Statistics, "The safepoints come from statistics, which JDK 12 and earlier cut down to whole "+
		"milliseconds, and may print for slow ones only. For exact times add %s.", safepointFlags)
	return all
}

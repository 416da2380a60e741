package logreport

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/mmu"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// Options narrow or widen a report.
type Options struct {
	// Since and Until choose the events that overlap that time.
	Since, Until Moment
	// Target, if positive, asks for the stops that were longer.
	Target time.Duration
	// Events, if set, receives each chosen event.
	Events *CSV
	// Observe, if set, is shown each chosen event, and the number of its process.
	Observe func(e *gclog.Event, process int)
}

// maxUnreadExamples are enough to show what kind of line was not understood.
const maxUnreadExamples = 10

// An analysis takes in a log's events one by one.
type analysis struct {
	Options

	processes int
	clock     processClock
	span      time.Duration
	// first and last are the ends of the whole log.
	first, last gclog.Stamp

	events, placed, chosen int64
	untimedCycles          int64
	unread                 Unread

	// tallies has one for each kind of event.
	tallies                           [gclog.Unread]tally
	fullCauses, failures, lateThreads groups

	stops    stopTracker
	heap     heapTracker
	cpu      cpuTracker
	timeline timeline
}

// Analyse reads a log. An error that the user can mend is marked with [fault.Input].
// It returns at an interrupt, even while a silent pipe blocks the read.
func Analyse(ctx context.Context, inputs []gclog.Input, options Options) (*Report, error) {
	var report *Report
	done := make(chan error, 1)
	go func() {
		var err error
		report, err = read(ctx, inputs, options)
		done <- err
	}()
	select {
	case err := <-done:
		return report, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func read(ctx context.Context, inputs []gclog.Input, options Options) (*Report, error) {
	if options.Since.given() && options.Since.clock == options.Until.clock && options.Until.value <= options.Since.value {
		return nil, fault.Inputf("--since %s is not before --until %s", options.Since.text, options.Until.text)
	}
	a := &analysis{Options: options, unread: Unread{Examples: []UnreadLine{}}}
	a.stops = stopTracker{analysis: a, utilisation: mmu.NewTracker(mmuWindows)}
	a.heap.timeline = &a.timeline
	summary, err := gclog.Read(ctx, inputs, a.add)
	if err != nil {
		return nil, fault.Input(err)
	}
	a.endProcess()
	if err := a.check(summary); err != nil {
		return nil, fault.Input(err)
	}
	return a.report(summary), nil
}

func (a *analysis) add(e *gclog.Event) {
	switch e.Kind {
	case gclog.Unread:
		a.unread.Count++
		if a.unread.Count <= maxUnreadExamples {
			a.unread.Examples = append(a.unread.Examples, UnreadLine{e.File, e.Line, e.Cause, copyText(e.Name)})
		}
		return
	case gclog.Begin:
		a.endProcess()
		a.processes++
	}
	d := e.Duration.Value
	if e.At.Known() {
		a.clock.complete(&e.At)
		if !a.clock.origin.Known() {
			a.timeline.beginProcess(e.At)
		}
		a.clock.cover(e.At, d)
		if !a.first.Known() {
			a.first = e.At
		}
		a.last = e.At
	}
	if e.Kind == gclog.Begin || e.Kind == gclog.End {
		return
	}
	a.events++
	t, counts := &a.tallies[e.Kind], !e.Nested && (e.Duration.Known || e.Kind == gclog.Cycle)
	if e.Kind == gclog.Cycle && !e.Duration.Known {
		a.untimedCycles++
	}
	t.logged = t.logged || counts
	inside, placed := a.overlaps(e.At, d)
	if placed {
		a.placed++
	}
	// A safepoint can reach into the chosen time while its pause does not.
	a.stops.add(e, inside)
	if !inside {
		return
	}
	a.chosen++
	if counts {
		a.count(t, e)
	}
	for _, thread := range e.Threads {
		if e.Kind == gclog.Timeout {
			a.lateThreads.add(thread, 0)
		}
	}
	a.cpu.add(e)
	a.heap.add(e, &a.clock)
	if a.Observe != nil {
		a.Observe(e, a.processes)
	}
	if a.Events != nil && (a.Target <= 0 || d > a.Target && e.Kind != gclog.Concurrent && e.Kind != gclog.Cycle) {
		a.Events.write(e, a.processes)
	}
}

func (a *analysis) count(t *tally, e *gclog.Event) {
	d, name := e.Duration.Value, e.Name
	if e.Generation != "" && e.Kind != gclog.Cycle {
		name += " (" + e.Generation + ")"
	}
	t.add(name, d)
	if e.Cause != "" && e.Kind != gclog.Concurrent {
		t.causes.add(e.Cause, d)
	}
	if e.Full {
		a.fullCauses.add(e.Cause, d)
	}
	if e.Failure != "" {
		a.failures.add(e.Failure, d)
	}
	if e.ToSafepoint.Known {
		t.toSafepoint.add(e.ToSafepoint.Value)
	}
}

func (a *analysis) endProcess() {
	if a.processes == 0 {
		return
	}
	a.stops.settleRow()
	a.stops.releasePauses(len(a.stops.waiting))
	span := a.clock.span(&a.Options) // 0 without stamps
	a.span += span
	a.stops.endProcess(span)
	a.heap.endProcess()
	a.timeline.endProcess(a.clock.to)
	a.clock = processClock{}
}

// HowToLog gives the flags that produce a log with all that the report can use.
const HowToLog = `To write a full log, run the program with:
  JDK 9 and later:   -Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags
  JDK 8 and earlier: -Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintGCApplicationStoppedTime
  Go:                GODEBUG=gctrace=1, and keep its standard error`

// check refuses a log that has nothing to report.
func (a *analysis) check(summary gclog.Summary) error {
	files := nameFiles(summary.Files)
	switch {
	case a.events == 0 && a.unread.Count > 0:
		line := a.unread.Examples[0]
		return fmt.Errorf("%s: no GC events could be read. Line %d of %s looks like one, but %s:\n  %s\nThe log must be as the runtime wrote it. %s",
			files, line.Line, line.File, line.Reason, line.Text, HowToLog)
	case a.events == 0 && len(summary.Collectors) > 0:
		return fmt.Errorf("%s: no GC events: the JVM started with %s, but logged no collection. Let it run longer. %s",
			files, summary.Collectors[0], HowToLog)
	case a.events == 0:
		return fmt.Errorf("%s: no GC events in %s; it is not a GC log of Go or of a JVM. %s%s",
			files, units.Count(summary.Lines, "line"), HowToLog, strings.Join(slices.Insert(summary.Warnings, 0, ""), "\n"))
	case a.placed == 0 && !a.first.Known():
		return fmt.Errorf("%s: the log has no time stamps, so --since and --until cannot pick from it. %s", files, HowToLog)
	case a.placed == 0:
		return fmt.Errorf("%s: the log lacks the clock that --since or --until is given in. It runs from %s to %s: give a time of that form",
			files, describeStamp(a.first), describeStamp(a.last))
	case a.chosen == 0 && a.span == 0:
		return fmt.Errorf("%s: the time that --since and --until pick is outside the log, which runs from %s to %s",
			files, describeStamp(a.first), describeStamp(a.last))
	}
	return nil
}

// maxSwitches lets a log go over to a running process twice, as joined excerpts do.
const maxSwitches = 2

func (a *analysis) report(summary gclog.Summary) *Report {
	stalls := &a.tallies[gclog.Stall]
	stalls.logged = stalls.logged || summary.StallsLogged && !summary.StallsTallied
	r := &Report{
		FormatVersion: formatVersion, Files: summary.Files, Lines: summary.Lines, Processes: a.processes,
		Collectors: copyTexts(summary.Collectors), Versions: copyTexts(summary.Versions),
		Since: ifKnown(a.Since.text, a.Since.given()), Until: ifKnown(a.Until.text, a.Until.given()), Unread: a.unread,
		Pauses: a.tallies[gclog.Pause].distribution(), Stalls: stalls.distribution(), RelocationStalls: a.tallies[gclog.RelocationStall].distribution(),
		Concurrent: a.tallies[gclog.Concurrent].distribution(), Cycles: a.tallies[gclog.Cycle].distribution(),
		Safepoints: a.tallies[gclog.Safepoint].describe("safepoint_lines"), Statistics: a.tallies[gclog.SafepointRow].describe("statistics"),
		LateThreads: []Counted{}, MaxHeapBytes: summary.MaxHeapBytes,
	}
	r.Safepoints = cmp.Or(r.Safepoints, r.Statistics)
	for _, thread := range a.lateThreads.sorted() {
		r.LateThreads = append(r.LateThreads, Counted{thread.Name, thread.Count})
	}
	shared := summary.Switches > maxSwitches
	if a.span > 0 && !shared {
		r.Span, r.timeline = new(Seconds(a.span)), &a.timeline
		r.Allocation = a.heap.allocation()
	}
	if !shared {
		r.Live = a.heap.live()
	}
	a.stops.report(r)
	// A log that was cut lacks the start of its first cycle, and one of -Xlog:gc alone that of each.
	if r.Cycles != nil && a.untimedCycles > int64(a.processes) {
		r.Cycles.forget(true)
	}
	if summary.Averaged && r.Stopped != nil {
		r.Pauses.forget(false)
		r.Stopped.forget(false)
		r.MMU, r.LongestStops, r.Target, r.timeline = nil, []Stop{}, nil, nil
	}
	a.cpu.report(r, a.Since.given() || a.Until.given())
	r.Warnings = a.warnings(r, summary, shared)
	r.Unavailable = explainUnavailable(r, shared, summary.Averaged)
	r.Findings = a.findings(r)
	return r
}

func (t *tally) describe(source string) *Safepoints {
	if !t.logged {
		return nil
	}
	return &Safepoints{*t.distribution(), source, ifKnown(t.toSafepoint, t.toSafepoint.Count > 0)}
}

func copyTexts(texts []string) []string {
	kept := []string{}
	for _, text := range texts {
		kept = append(kept, copyText(text))
	}
	return kept
}

// mmuWindows run from the resolution of most logs' stamps to a minute.
var mmuWindows = []time.Duration{
	time.Millisecond, 5 * time.Millisecond, 10 * time.Millisecond, 50 * time.Millisecond, 100 * time.Millisecond, 500 * time.Millisecond,
	time.Second, 5 * time.Second, 10 * time.Second, time.Minute,
}

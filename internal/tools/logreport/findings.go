package logreport

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// noticeable is about the least delay that a service's callers can see.
const noticeable = Millis(10 * time.Millisecond)

// findings draws the conclusions, the weightiest first.
func (a *analysis) findings(r *Report) []Finding {
	all := []Finding{}
	add := func(id, text string) {
		if text != "" {
			all = append(all, Finding{id, text})
		}
	}
	add("hidden_stops", hiddenStops(r))
	if r.Statistics != nil && r.Statistics.Max >= r.Safepoints.Max+max(noticeable, r.Safepoints.Max/10) {
		add("statistics_exceed_log", fmt.Sprintf("The safepoint statistics have a stop of %s, while the longest in the GC log is %s. Stopped time follows the GC log, so it is too low.",
			formatDuration(r.Statistics.Max), formatDuration(r.Safepoints.Max)))
	}
	add("stopped", stoppedTime(r))
	add("target", missedTarget(r))
	add("slow_safepoint", slowSafepoint(r))
	if threads := a.lateThreads.sorted(); len(threads) > 0 {
		add("late_threads", "Threads that held up a safepoint past its timeout: "+listCounts(threads, `"`)+".")
	}
	if r.Stalls != nil && r.Stalls.Count > 0 {
		add("stalls", fmt.Sprintf("Threads waited %s for memory in %s, the longest for %s. No pause counts that time. Give ZGC a larger heap or more CPU.",
			formatDuration(r.Stalls.Total), units.Count(r.Stalls.Count, "allocation stall"), formatDuration(r.Stalls.Max)))
	}
	add("full_collections", fullCollections(r, a.fullCauses.sorted()))
	if kinds := a.failures.sorted(); len(kinds) > 0 {
		add("collector_failures", fmt.Sprintf("The collector ran out of room or was interrupted in %s, which took %s: %s. Try a larger heap.",
			units.Count(sum(kinds).Count, "pause"), formatDuration(sum(kinds).Total), listCounts(kinds, "")))
	}
	add("chained_stops", chainedStops(r))
	if starved := a.cpu.starved; starved.Count > 0 {
		add("starved_pauses", fmt.Sprintf("In %s, which took %s, the JVM got under half of one CPU. Look for a CPU quota, swapping or a blocked log file.",
			units.Count(starved.Count, "long pause"), formatDuration(starved.Total)))
	}
	add("hidden_cpu", hiddenCPU(r))
	// The pacer aims for no assists at all, so a quarter means that it is behind.
	if trace := a.cpu.trace; 4*trace.Assist > trace.Total() {
		add("assists", fmt.Sprintf("Goroutines were made to assist for %s, %s of GC's time on Ps. That delays them, and no pause counts it. A higher GOGC makes it rarer.",
			formatDuration(trace.Assist), units.PrecisePercent(float64(trace.Assist)/float64(trace.Total()))))
	}
	add("live_growth", liveGrowth(r.Live))
	if r.Safepoints == nil && !r.has(gclog.Go) && !r.has(gclog.OpenJ9) && !r.has(gclog.GraalVM) {
		add("no_safepoints", "The log has no safepoints, so the JVM was stopped for longer than it shows. Add "+safepointFlags+".")
	}
	return all
}

func hiddenStops(r *Report) string {
	if r.Safepoints == nil || r.Pauses == nil {
		return ""
	}
	// Under a quarter, the pauses tell the story well enough.
	s := r.Stopped
	if hidden := r.Safepoints.Total - r.Pauses.Total; hidden < noticeable || 4*hidden < r.Safepoints.Total {
		return ""
	}
	text := fmt.Sprintf("Safepoints stopped this JVM for %s, and its GC pauses explain %s.", formatDuration(r.Safepoints.Total), formatDuration(r.Pauses.Total))
	switch overhead := s.GC - r.Pauses.Total; {
	case s.ToSafepoint != nil && *s.ToSafepoint >= max(*s.Other, overhead):
		return text + fmt.Sprintf(" Waiting for threads to reach a safepoint took %s.", formatDuration(*s.ToSafepoint))
	case *s.Other < overhead || len(s.OtherByName) == 0:
		return text + fmt.Sprintf(" Another %s passed in GC's own safepoints but outside its timers, as when writing the log blocks.", formatDuration(overhead))
	case s.OtherByName[0].Name == unnamed:
		return text + fmt.Sprintf(" Other VM operations took %s; to name them add -XX:+PrintSafepointStatistics -XX:PrintSafepointStatisticsCount=1.", formatDuration(*s.Other))
	}
	return text + fmt.Sprintf(" Other VM operations took %s, led by %s with %s.", formatDuration(*s.Other), s.OtherByName[0].Name, formatDuration(s.OtherByName[0].Total))
}

func stoppedTime(r *Report) string {
	s := r.Stopped
	switch {
	case s == nil:
		return ""
	case s.Count == 0:
		return "The log has no stop in the chosen time."
	}
	text := fmt.Sprintf("The application was stopped for %s in %s", formatDuration(s.Total), units.Count(s.Count, "stop"))
	if !s.Complete {
		text = fmt.Sprintf("GC paused the application for %s in %s", formatDuration(s.Total), units.Count(s.Count, "pause"))
	}
	if s.Share != nil {
		text += fmt.Sprintf(", %s of %s", units.PrecisePercent(*s.Share), formatDuration(*r.Span))
	}
	if len(r.LongestStops) == 0 {
		return text + "."
	}
	return text + fmt.Sprintf(". The longest took %s: %s.", formatDuration(s.Max), r.LongestStops[0].Cause)
}

func missedTarget(r *Report) string {
	t := r.Target
	if t == nil {
		return ""
	}
	text := "The log has no pauses or safepoints to hold against the target."
	if r.Stopped != nil {
		text = fmt.Sprintf("%s of %s took longer than the target of %s.", humanize.Comma(t.Count), units.Count(r.Stopped.Count, "stop"), formatDuration(t.Target))
	}
	if t.StallCount != nil && *t.StallCount > 0 {
		text += fmt.Sprintf(" Single threads waited longer than that in %s.", units.Count(*t.StallCount, "allocation stall"))
	}
	return text
}

func slowSafepoint(r *Report) string {
	var longest Millis
	for _, s := range []*Safepoints{r.Safepoints, r.Statistics} {
		if s != nil && s.ToSafepoint != nil {
			longest = max(longest, s.ToSafepoint.Max)
		}
	}
	if longest < noticeable {
		return ""
	}
	text := fmt.Sprintf("Reaching one safepoint took %s, which no GC pause counts. The usual causes are a long counted loop, "+
		"a large array copy, and a thread that gets no CPU or waits for a page.", formatDuration(longest))
	if len(r.LateThreads) == 0 {
		text += fmt.Sprintf(" To name the late threads add -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=%d.", time.Duration(longest/2).Milliseconds())
	}
	return text
}

func fullCollections(r *Report, causes []Group) string {
	if len(causes) == 0 {
		return ""
	}
	total := sum(causes)
	text := fmt.Sprintf("%s took %s", units.Count(total.Count, "full collection"), formatDuration(total.Total))
	if len(causes) > 1 || causes[0].Name != unnamed {
		text += ": " + listCounts(causes, "")
	}
	text += "."
	caused := func(name string) bool {
		return slices.ContainsFunc(causes, func(g Group) bool { return strings.HasPrefix(g.Name, name) })
	}
	if caused("System") && (r.has(gclog.G1) || r.has(gclog.CMS)) {
		text += " -XX:+ExplicitGCInvokesConcurrent makes System.gc() concurrent."
	}
	if caused("Metadata GC Threshold") {
		text += " A larger -XX:MetaspaceSize avoids those for metadata."
	}
	return text
}

// chainedStops finds the longest window that was mostly stopped, though no one stop comes near that.
func chainedStops(r *Report) string {
	text := ""
	for _, point := range r.MMU {
		stopped := Millis((1 - point.Utilisation) * float64(point.Window))
		if point.Utilisation < 0.5 && stopped > max(2*r.Stopped.Max, noticeable) {
			text = fmt.Sprintf("Stops come in chains: in the worst %s the application ran %s of the time, though no stop exceeds %s.",
				formatDuration(point.Window), units.PrecisePercent(point.Utilisation), formatDuration(r.Stopped.Max))
		}
	}
	return text
}

func hiddenCPU(r *Report) string {
	paused := ""
	if r.Pauses != nil {
		paused = ", while its pauses add up to " + formatDuration(r.Pauses.Total)
	}
	switch {
	case r.CPU != nil && r.CPU.ProcessShare != nil:
		return fmt.Sprintf("GC used %s of CPU, %s of the process's%s.", formatDuration(*r.GCCPU), units.PrecisePercent(*r.CPU.ProcessShare), paused)
	case r.CPU != nil && r.CPU.Source == fromTrace:
		return fmt.Sprintf("GC held Ps for %s (wall time on a P, not CPU time)%s.", formatDuration(*r.GCCPU), paused)
	case r.Concurrent != nil && r.Concurrent.Count > 0 && (r.Pauses == nil || r.Concurrent.Total > r.Pauses.Total):
		return fmt.Sprintf("GC ran beside the application for %s%s. The log has no CPU figure for the concurrent work; "+
			"-Xlog:cpu (JDK 26) gives one.",
			formatDuration(r.Concurrent.Total), paused)
	case r.CPU != nil && r.Pauses != nil && Millis(*r.GCCPU) > max(2*r.Pauses.Total, 10*noticeable):
		return fmt.Sprintf("GC used %s of CPU on several cores%s.", formatDuration(*r.GCCPU), paused)
	}
	return ""
}

func liveGrowth(live *Live) string {
	// Fewer readings, a shorter time or a looser fit would flag every start-up.
	const minSamples, minSpan, minRSquared, minGrowth = 10, time.Minute, 0.7, 0.2
	if live == nil || live.RSquared == nil || live.Source == liveSourceNames[afterAny] || live.Samples < minSamples || time.Duration(*live.Over) < minSpan {
		return ""
	}
	if *live.RSquared < minRSquared || *live.BytesPerSecond*time.Duration(*live.Over).Seconds() < minGrowth*float64(live.MaxBytes) {
		return ""
	}
	return fmt.Sprintf("The live size grew steadily, from %s to %s in %s (%s, estimated). That is a leak, or a cache still filling.",
		units.Bytes(live.FirstBytes), units.Bytes(live.LastBytes), formatDuration(*live.Over), describeSlope(*live.BytesPerSecond, *live.Over))
}

package logreport

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// maxGroupsShown keeps a table to a glance. The JSON has them all.
const maxGroupsShown = 8

func (t *table) addGroups(depth int, all []Group, cells func(Group) []string) {
	if len(all) > maxGroupsShown+1 {
		all = append(all[:maxGroupsShown:maxGroupsShown], Group{overflowName, sum(all[maxGroupsShown:])})
	}
	for _, g := range all {
		t.add(depth, cells(g)...)
	}
}

func totalsCells(g Group) []string {
	if g.Count == 0 {
		return []string{g.Name, "0"}
	}
	return []string{g.Name, number(g.Count), length(g.Total), length(g.Max)}
}

func (r *Report) headline() string {
	parts := []string{cmp.Or(strings.Join(r.Collectors, ", "), "Collector not named")}
	if len(r.Versions) > 0 {
		parts = append(parts, "JDK "+strings.Join(r.Versions, ", "))
	}
	parts = append(parts, count(r.Lines, "line"))
	if r.Processes > 1 {
		parts = append(parts, fmt.Sprintf("%d processes", r.Processes))
	}
	if r.Span != nil {
		parts = append(parts, length(*r.Span))
	}
	if r.Since != nil {
		parts = append(parts, "since "+*r.Since)
	}
	if r.Until != nil {
		parts = append(parts, "until "+*r.Until)
	}
	return strings.Join(parts, " · ")
}

// opening is what a reader must see, even one who reads no further.
func (r *Report) opening() []section {
	findings := section{Title: "Findings"}
	for _, f := range r.Findings {
		findings.Items = append(findings.Items, f.Text)
	}
	return filled(findings, section{Title: "Warnings", Items: r.Warnings})
}

func (r *Report) details() []section {
	return filled(r.stopsSection(), r.stallsSection(), r.stoppedSection(), r.eventsSection(), r.causesSection(),
		r.cpuSection(), r.memorySection(), r.mmuSection(), r.unreadSection())
}

func filled(all ...section) []section {
	var kept []section
	for _, s := range all {
		if len(s.Items)+len(s.Notes)+len(s.Table.Rows) > 0 {
			s.Table.dropEmptyColumns()
			kept = append(kept, s)
		}
	}
	return kept
}

// noteGap explains a missing figure.
func (r *Report) noteGap(s *section, key, label string) {
	if why, missing := r.Unavailable[key]; missing {
		s.Notes = append(s.Notes, label+": unavailable. "+strings.ToUpper(why[:1])+why[1:]+".")
	}
}

func (r *Report) stopsSection() section {
	if r.Target == nil {
		return r.listStops("Longest stops (measured)", r.LongestStops, int64(len(r.LongestStops)))
	}
	return r.listStops("Stops over "+length(r.Target.Target)+" (measured)", r.Target.Stops, r.Target.Count)
}

func (r *Report) stallsSection() section {
	if r.Target == nil || r.Target.StallCount == nil {
		return section{}
	}
	return r.listStops("Allocation stalls over "+length(r.Target.Target)+" (measured)", r.Target.Stalls, *r.Target.StallCount)
}

func (r *Report) listStops(title string, stops []Stop, total int64) section {
	s := section{Title: title, Table: table{Columns: columns("Began:", "Process", "Uptime", "Length", "To safepoint", "Cause:", "Held up by:", "Line:")}}
	for _, stop := range stops {
		began, process, uptime, line := "", "", "", fmt.Sprint(stop.Line)
		if stop.Time != nil {
			began = *stop.Time
		}
		if r.Processes > 1 {
			process = fmt.Sprint(stop.Process)
		}
		if stop.Uptime != nil {
			uptime = fmt.Sprintf("%.3f s", time.Duration(*stop.Uptime).Seconds())
		}
		if len(r.Files) > 1 {
			line = stop.File + ":" + line
		}
		s.Table.add(0, began, process, uptime, length(stop.Duration), optional(stop.ToSafepoint), stop.Cause, strings.Join(stop.Threads, ", "), line)
	}
	if total > int64(len(stops)) {
		s.Notes = []string{fmt.Sprintf("These are the longest %s of %s. --format csv lists them all.", number(int64(len(stops))), number(total))}
	}
	return s
}

func optional(d *Millis) string {
	if d == nil {
		return ""
	}
	return length(*d)
}

func (r *Report) stoppedSection() section {
	s := section{Title: "Stopped time (measured)", Table: table{Columns: columns("Spent on", "Total", "Share", "Count", "Longest")}}
	r.noteGap(&s, "stopped", "Stopped time")
	stopped := r.Stopped
	if stopped == nil || !stopped.Complete || stopped.Total == 0 {
		return s
	}
	part := func(name string, d Millis) []string {
		return []string{name, length(d), percent(float64(d) / float64(stopped.Total))}
	}
	counted := func(g Group) []string { return append(part(g.Name, g.Total), number(g.Count), length(g.Max)) }
	s.Table.add(0, counted(Group{"All stops", stopped.Totals})...)
	s.Table.add(1, part("GC", stopped.GC)...)
	if stopped.ToSafepoint != nil {
		s.Table.add(1, append(part("Time to safepoint", *stopped.ToSafepoint), "", length(r.Safepoints.ToSafepoint.Max))...)
	} else {
		s.Notes = append(s.Notes, "Time to safepoint: unavailable. This JDK does not log it, so it lies within the other parts.")
	}
	s.Table.add(1, part("Other VM operations", *stopped.Other)...)
	s.Table.addGroups(2, stopped.OtherByName, counted)
	if r.Pauses == nil && stopped.GC == 0 {
		s.Notes = append(s.Notes, "The log has no pause lines, so a safepoint that it does not name may be GC's.")
	}
	return s
}

func (r *Report) eventsSection() section {
	s := section{Title: "Events (measured)", Table: table{Columns: columns("Kind", "Count", "Total", "Longest", "p50", "p90", "p99", "p99.9")}}
	add := func(key, label string, d *Distribution) {
		r.noteGap(&s, key, label)
		if d == nil {
			return
		}
		cells := totalsCells(Group{label, d.Totals})
		if d.Count > 0 {
			cells = append(cells, optional(d.P50), optional(d.P90), optional(d.P99), optional(d.P999))
		}
		s.Table.add(0, cells...)
		if len(d.ByName) != 1 || d.ByName[0].Name != unnamed && d != r.Cycles {
			s.Table.addGroups(1, d.ByName, totalsCells)
		}
	}
	add("pauses", "GC pauses", r.Pauses)
	r.noteGap(&s, "safepoints", "Safepoints")
	if r.Safepoints != r.Statistics {
		add("", "Safepoints", &r.Safepoints.Distribution)
	}
	if r.Statistics != nil {
		add("", "Safepoint statistics", &r.Statistics.Distribution)
	}
	add("stalls", "Allocation stalls", r.Stalls)
	add("", "Relocation stalls", r.RelocationStalls)
	add("concurrent", "Concurrent work", r.Concurrent)
	add("", "Whole cycles", r.Cycles)
	if r.Concurrent != nil {
		s.Notes = append(s.Notes, "Concurrent work is elapsed time, not CPU time. Phases that overlap each count.")
	}
	return s
}

func (r *Report) causesSection() section {
	s := section{Title: "Why GC ran (measured)", Table: table{Columns: columns("Cause", "Pauses", "Total", "Longest")}}
	if r.Cycles != nil {
		s.Table.Columns[1].Title = "Cycles"
		s.Table.addGroups(0, r.Cycles.ByCause, totalsCells)
	} else if r.Pauses != nil {
		s.Table.addGroups(0, r.Pauses.ByCause, totalsCells)
	}
	return s
}

func (r *Report) cpuSection() section {
	s := section{Title: "GC CPU", Table: table{Columns: columns("Part", "Time", "Which is:")}}
	r.noteGap(&s, "gc_cpu_s", "GC CPU")
	if r.CPU == nil {
		return s
	}
	s.Title += " (" + r.CPU.Basis + ")"
	meaning := ""
	if r.CPU.ProcessShare != nil {
		meaning = percent(*r.CPU.ProcessShare) + " of the process's " + length(*r.CPU.Process)
	} else if r.CPU.Cores != nil {
		meaning = units.Digits(*r.CPU.Cores, 2) + " cores on average"
	}
	s.Table.add(0, "Total", length(*r.GCCPU), meaning)
	for _, part := range r.CPU.Parts {
		s.Table.add(1, strings.NewReplacer("_", " ", "gc", "GC", "vm", "VM").Replace(part.Name), length(part.CPU))
	}
	s.Notes = []string{r.CPU.Note}
	return s
}

func (r *Report) memorySection() section {
	s := section{Title: "Memory (estimated)"}
	if a := r.Allocation; a != nil {
		s.Items = append(s.Items, fmt.Sprintf("Allocation: %s/s, from the heap's growth in %s of the log's %s.",
			units.Bytes(a.BytesPerSecond), length(a.Over), length(*r.Span)))
	}
	if r.Allocation != nil && r.has(gclog.Shenandoah) {
		s.Items[0] += " The copies that Shenandoah makes count too, so it is too high."
	}
	r.noteGap(&s, "allocation", "Allocation rate")
	r.noteGap(&s, "live", "Live size")
	if r.Live == nil {
		return s
	}
	live := r.Live
	text := fmt.Sprintf("Live size: %s at first, %s at last and %s at most, in %s.",
		units.Bytes(live.FirstBytes), units.Bytes(live.LastBytes), units.Bytes(live.MaxBytes), count(live.Samples, "reading"))
	switch {
	case live.RSquared != nil:
		text += fmt.Sprintf(" Trend: %s over %s (R² %.2f).", describeSlope(*live.BytesPerSecond, *live.Over), length(*live.Over), *live.RSquared)
	case live.BytesPerSecond != nil:
		text += " Trend: flat."
	default:
		text += " A trend needs three readings with time stamps."
	}
	s.Items = append(s.Items, text+" "+map[string]string{
		liveSourceName(afterMarking): "The readings are what marking found, or what a full collection left.",
		liveSourceName(afterOld):     "The readings follow collections of the old generation. They hold some garbage, so they are too high.",
		liveSourceName(afterAny):     "The readings follow young collections. They hold the old generation's garbage, so their growth shows no leak.",
	}[live.Source])
	return s
}

func (r *Report) mmuSection() section {
	s := section{Title: "Minimum mutator utilisation (estimated)"}
	r.noteGap(&s, "mmu", "Utilisation")
	if len(r.MMU) == 0 {
		return s
	}
	titles, cells := []string{"Window"}, []string{"Running"}
	for _, point := range r.MMU {
		titles, cells = append(titles, length(point.Window)), append(cells, percent(point.Utilisation))
	}
	s.Table.Columns = columns(titles...)
	s.Table.add(0, cells...)
	s.Notes = []string{"The share of the worst window of each length in which the application ran. Stalls, assists and concurrent work are left out."}
	return s
}

func (r *Report) unreadSection() section {
	s := section{Title: "Lines not understood: " + number(r.Unread.Count)}
	for _, line := range r.Unread.Examples {
		s.Items = append(s.Items, fmt.Sprintf("%s:%d: %s: %s", line.File, line.Line, line.Reason, line.Text))
	}
	return s
}

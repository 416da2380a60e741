package logreport

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"k8s.io/utils/ptr"

	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
)

// maxGroupsShown keeps a table to a glance. The JSON has them all.
const maxGroupsShown = 8

type section = document.Section

// figuresTable returns an empty table with a column of names, and then columns of figures.
func figuresTable(titles ...string) *table.Table {
	t := &table.Table{}
	for i, title := range titles {
		t.Columns = append(t.Columns, table.Column{Title: title, Figures: i > 0})
	}
	return t
}

// withTable adds the columns that some row fills to the section.
func withTable(s *section, t *table.Table) *section {
	t.Columns = slices.DeleteFunc(t.Columns, table.Column.Empty)
	if t.Rows() > 0 {
		s.Tables = append(s.Tables, &document.Table{Table: t})
	}
	return s
}

func addGroups(t *table.Table, indent string, all []Group, cells func(Group) []string) {
	if len(all) > maxGroupsShown+1 {
		all = append(all[:maxGroupsShown:maxGroupsShown], Group{overflowName, sum(all[maxGroupsShown:])})
	}
	for _, g := range all {
		g.Name = indent + g.Name
		t.AddRow(cells(g)...)
	}
}

func totalsCells(g Group) []string {
	if g.Count == 0 {
		return []string{g.Name, "0"}
	}
	return []string{g.Name, humanize.Comma(g.Count), formatDuration(g.Total), formatDuration(g.Max)}
}

func (r *Report) headline() string {
	parts := []string{cmp.Or(strings.Join(r.Collectors, ", "), "Collector not named")}
	if len(r.Versions) > 0 {
		parts = append(parts, "JDK "+strings.Join(r.Versions, ", "))
	}
	parts = append(parts, units.Count(r.Lines, "line"))
	if r.Processes > 1 {
		parts = append(parts, fmt.Sprintf("%d processes", r.Processes))
	}
	if r.Span != nil {
		parts = append(parts, formatDuration(*r.Span))
	}
	if r.Since != nil {
		parts = append(parts, "since "+*r.Since)
	}
	if r.Until != nil {
		parts = append(parts, "until "+*r.Until)
	}
	return strings.Join(parts, " · ")
}

// noteUnavailable explains a missing figure.
func (r *Report) noteUnavailable(s *section, key, label string) {
	if why, missing := r.Unavailable[key]; missing {
		s.Notes = append(s.Notes, label+": unavailable. "+strings.ToUpper(why[:1])+why[1:]+".")
	}
}

func (r *Report) stopsSection() *section {
	if r.Target == nil {
		return r.listStops("Longest stops (measured)", r.LongestStops, int64(len(r.LongestStops)))
	}
	return r.listStops("Stops over "+formatDuration(r.Target.Target)+" (measured)", r.Target.Stops, r.Target.Count)
}

func (r *Report) stallsSection() *section {
	if r.Target == nil || r.Target.StallCount == nil {
		return &section{}
	}
	return r.listStops("Allocation stalls over "+formatDuration(r.Target.Target)+" (measured)", r.Target.Stalls, *r.Target.StallCount)
}

func (r *Report) listStops(title string, stops []Stop, total int64) *section {
	s := &section{Title: title}
	t := figuresTable("Began", "Process", "Uptime", "Length", "To safepoint")
	t.Columns = append(t.Columns, table.Column{Title: "Cause"}, table.Column{Title: "Held up by"}, table.Column{Title: "Line"})
	for _, stop := range stops {
		var process, uptime string
		line := fmt.Sprint(stop.Line)
		if r.Processes > 1 {
			process = fmt.Sprint(stop.Process)
		}
		if stop.Uptime != nil {
			uptime = fmt.Sprintf("%.3f s", time.Duration(*stop.Uptime).Seconds())
		}
		if len(r.Files) > 1 {
			line = stop.File + ":" + line
		}
		t.AddRow(ptr.Deref(stop.Time, ""), process, uptime, formatDuration(stop.Duration), optional(stop.ToSafepoint), stop.Cause, strings.Join(stop.Threads, ", "), line)
	}
	if total > int64(len(stops)) {
		s.Notes = []string{fmt.Sprintf("These are the longest %s of %s. --format csv lists them all.", humanize.Comma(int64(len(stops))), humanize.Comma(total))}
	}
	return withTable(s, t)
}

func optional(d *Millis) string {
	if d == nil {
		return ""
	}
	return formatDuration(*d)
}

func (r *Report) stoppedSection() *section {
	s := &section{Title: "Stopped time (measured)"}
	t := figuresTable("Spent on", "Total", "Share", "Count", "Longest")
	r.noteUnavailable(s, "stopped", "Stopped time")
	stopped := r.Stopped
	if stopped == nil || !stopped.Complete || stopped.Total == 0 {
		return s
	}
	part := func(name string, d Millis) []string {
		return []string{name, formatDuration(d), units.PrecisePercent(float64(d) / float64(stopped.Total))}
	}
	counted := func(g Group) []string {
		return append(part(g.Name, g.Total), humanize.Comma(g.Count), formatDuration(g.Max))
	}
	t.AddRow(counted(Group{"All stops", stopped.Totals})...)
	t.AddRow(part("  GC", stopped.GC)...)
	if stopped.ToSafepoint != nil {
		t.AddRow(append(part("  Time to safepoint", *stopped.ToSafepoint), "", formatDuration(r.Safepoints.ToSafepoint.Max))...)
	} else {
		s.Notes = append(s.Notes, "Time to safepoint: unavailable. This JDK does not log it, so it lies within the other parts.")
	}
	t.AddRow(part("  Other VM operations", *stopped.Other)...)
	addGroups(t, "    ", stopped.OtherByName, counted)
	if r.Pauses == nil && stopped.GC == 0 {
		s.Notes = append(s.Notes, "The log has no pause lines, so a safepoint that it does not name may be GC's.")
	}
	return withTable(s, t)
}

func (r *Report) eventsSection() *section {
	s := &section{Title: "Events (measured)"}
	t := figuresTable("Kind", "Count", "Total", "Longest", "p50", "p90", "p99", "p99.9")
	add := func(key, label string, d *Distribution) {
		r.noteUnavailable(s, key, label)
		if d == nil {
			return
		}
		cells := totalsCells(Group{label, d.Totals})
		if d.Count > 0 {
			cells = append(cells, optional(d.P50), optional(d.P90), optional(d.P99), optional(d.P999))
		}
		t.AddRow(cells...)
		if len(d.ByName) != 1 || d.ByName[0].Name != unnamed && d != r.Cycles {
			addGroups(t, "  ", d.ByName, totalsCells)
		}
	}
	add("pauses", "GC pauses", r.Pauses)
	r.noteUnavailable(s, "safepoints", "Safepoints")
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
	return withTable(s, t)
}

func (r *Report) causesSection() *section {
	s := &section{Title: "Why GC ran (measured)"}
	t := figuresTable("Cause", "Pauses", "Total", "Longest")
	if r.Cycles != nil {
		t.Columns[1].Title = "Cycles"
		addGroups(t, "", r.Cycles.ByCause, totalsCells)
	} else if r.Pauses != nil {
		addGroups(t, "", r.Pauses.ByCause, totalsCells)
	}
	return withTable(s, t)
}

func (r *Report) cpuSection() *section {
	s := &section{Title: "GC CPU"}
	t := figuresTable("Part", "Time")
	t.Columns = append(t.Columns, table.Column{Title: "Which is"})
	r.noteUnavailable(s, "gc_cpu_s", "GC CPU")
	if r.CPU == nil {
		return s
	}
	s.Title += " (" + r.CPU.Basis + ")"
	meaning := ""
	if r.CPU.ProcessShare != nil {
		meaning = units.PrecisePercent(*r.CPU.ProcessShare) + " of the process's " + formatDuration(*r.CPU.Process)
	} else if r.CPU.Cores != nil {
		meaning = units.Digits(*r.CPU.Cores, 2) + " cores on average"
	}
	t.AddRow("Total", formatDuration(*r.GCCPU), meaning)
	for _, part := range r.CPU.Parts {
		t.AddRow("  "+strings.NewReplacer("_", " ", "gc", "GC", "vm", "VM").Replace(part.Name), formatDuration(part.CPU))
	}
	s.Notes = []string{r.CPU.Note}
	return withTable(s, t)
}

func (r *Report) memorySection() *section {
	s := &section{Title: "Memory (estimated)"}
	if a := r.Allocation; a != nil {
		s.Items = append(s.Items, fmt.Sprintf("Allocation: %s/s, from the heap's growth in %s of the log's %s.",
			units.Bytes(a.BytesPerSecond), formatDuration(a.Over), formatDuration(*r.Span)))
		if r.has(gclog.Shenandoah) {
			s.Items[0] += " The copies that Shenandoah makes count too, so it is too high."
		}
	}
	r.noteUnavailable(s, "allocation", "Allocation rate")
	r.noteUnavailable(s, "live", "Live size")
	if r.Live == nil {
		return s
	}
	live := r.Live
	text := fmt.Sprintf("Live size: %s at first, %s at last and %s at most, in %s.",
		units.Bytes(live.FirstBytes), units.Bytes(live.LastBytes), units.Bytes(live.MaxBytes), units.Count(live.Samples, "reading"))
	switch {
	case live.RSquared != nil:
		text += fmt.Sprintf(" Trend: %s over %s (R² %.2f).", describeSlope(*live.BytesPerSecond, *live.Over), formatDuration(*live.Over), *live.RSquared)
	case live.BytesPerSecond != nil:
		text += " Trend: flat."
	default:
		text += " A trend needs three readings with time stamps."
	}
	s.Items = append(s.Items, text+" "+map[string]string{
		liveSourceNames[afterMarking]: "The readings are what marking found, or what a full collection left.",
		liveSourceNames[afterOld]:     "The readings follow collections of the old generation. They hold some garbage, so they are too high.",
		liveSourceNames[afterAny]:     "The readings follow young collections. They hold the old generation's garbage, so their growth shows no leak.",
	}[live.Source])
	return s
}

func (r *Report) mmuSection() *section {
	s := &section{Title: "Minimum mutator utilisation (estimated)"}
	r.noteUnavailable(s, "mmu", "Utilisation")
	if len(r.MMU) == 0 {
		return s
	}
	titles, cells := []string{"Window"}, []string{"Running"}
	for _, point := range r.MMU {
		titles = append(titles, formatDuration(point.Window))
		cells = append(cells, units.PrecisePercent(point.Utilisation))
	}
	t := figuresTable(titles...)
	t.AddRow(cells...)
	s.Notes = []string{"The share of the worst window of each length in which the application ran. Stalls, assists and concurrent work are left out."}
	return withTable(s, t)
}

func (r *Report) unreadSection() *section {
	s := &section{Title: "Lines not understood: " + humanize.Comma(r.Unread.Count)}
	for _, line := range r.Unread.Examples {
		s.Items = append(s.Items, fmt.Sprintf("%s:%d: %s: %s", line.File, line.Line, line.Reason, line.Text))
	}
	return s
}

// WriteJSON writes the report as one object.
func (r *Report) WriteJSON(w io.Writer) error { return textfile.WriteJSON(w, r) }

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error { return r.document("", nil).WriteText(w) }

// WriteHTML writes the report as one page that needs no other file and runs no script.
func (r *Report) WriteHTML(w io.Writer) error { return r.document("GC log: ", r.plots()).WriteHTML(w) }

// document starts with what a reader must see, even one who reads no further.
func (r *Report) document(titlePrefix string, plots []*document.Figure) *section {
	findings := &section{Title: "Findings"}
	for _, f := range r.Findings {
		findings.Items = append(findings.Items, f.Text)
	}
	sections := []*section{
		findings, {Title: "Warnings", Alerts: r.Warnings}, {Title: "Plots", Figures: plots},
		r.stopsSection(), r.stallsSection(), r.stoppedSection(), r.eventsSection(), r.causesSection(),
		r.cpuSection(), r.memorySection(), r.mmuSection(), r.unreadSection(),
	}
	isEmpty := func(s *section) bool {
		return len(s.Alerts)+len(s.Items)+len(s.Figures)+len(s.Tables)+len(s.Notes) == 0
	}
	return &section{Title: titlePrefix + nameFiles(r.Files), Paragraphs: []string{r.headline()}, Sections: slices.DeleteFunc(sections, isEmpty)}
}

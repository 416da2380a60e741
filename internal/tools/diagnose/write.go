package diagnose

import (
	"fmt"
	"io"
	"path"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
)

// WriteJSON writes the diagnosis as one object.
func (d *Diagnosis) WriteJSON(w io.Writer) error {
	return textfile.WriteJSON(w, d)
}

// WriteText writes the diagnosis for a terminal, without its warnings.
func (d *Diagnosis) WriteText(w io.Writer) error {
	p := page{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)}
	p.line(d.Subject)
	if len(d.Environment) > 0 {
		p.line("Run with your " + strings.Join(d.Environment, " "))
	}

	c := &d.CPU
	p.heading("1. Is GC a real share of the CPU?")
	p.figure("GC in all", c.Share, percent)
	p.figure("  explicit", c.Explicit, percent)
	p.figure("    of which assists", c.Assists, percent)
	p.figure("  write barriers", c.Barriers, percent)
	p.figure("  sweeping", c.Sweeping, percent)
	p.figure("the allocator, besides", c.Allocating, percent)
	p.figure("cores that GC keeps busy", c.Cores, units.Short)
	p.figure("time paused", c.Paused, percent)
	p.figure("cycles", c.Cycles, count)
	p.notes(c.Notes)

	a := &d.Allocation
	p.heading("2. What allocates?")
	p.figure("rate", a.BytesPerSecond, func(n float64) string { return units.Bytes(n) + "/s" })
	p.figure("bytes", a.Bytes, units.Bytes)
	p.figure("objects", a.Objects, count)
	p.ranking("By bytes", a.ByBytes)
	p.ranking("By count", a.ByObjects)
	if a.ByBytes == nil {
		p.ranking("By time in the allocator", a.ByCPU)
	}
	p.notes(a.Notes)

	l := &d.Live
	p.heading("3. What is live, and how dense in pointers?")
	p.figure("live", l.Bytes, units.Bytes)
	p.figure("  of which lasting", l.Lasting, units.Bytes)
	p.figure("objects", l.Objects, count)
	p.figure("mean object", l.ObjectBytes, units.Bytes)
	p.figure("scanned for pointers", l.Scanned, percent)
	p.figure("headroom", l.Headroom, units.Bytes)
	p.ranking("By bytes", l.ByBytes)
	p.ranking("By count", l.ByObjects)
	p.notes(l.Notes)

	p.verdict(&d.Verdict)
	return p.Flush()
}

func count(n float64) string { return humanize.Comma(int64(n)) }

type page struct{ *tabwriter.Writer }

// line keeps a name from a profile from making columns or lines of its own.
func (p page) line(fields ...string) {
	for i, field := range fields {
		fields[i] = strings.NewReplacer("\t", " ", "\n", " ").Replace(escape.Terminal(field))
	}
	fmt.Fprintln(p, strings.Join(fields, "\t"))
}

func (p page) heading(text string) {
	p.line()
	p.line(text)
}

func (p page) figure(name string, f *Figure, format func(float64) string) {
	if f != nil {
		p.line("  "+name, format(f.Value), string(f.Basis)+", "+f.Source)
	}
}

func (p page) ranking(title string, r *Ranking) {
	if r == nil {
		return
	}
	p.line(fmt.Sprintf("  %s (%s, %s)", title, r.Basis, r.Source))
	for _, s := range r.Sites {
		fields := []string{fmt.Sprintf("    %4s", percent(s.Share))}
		if s.Bytes > 0 {
			fields = append(fields, units.Bytes(s.Bytes), units.Count(s.Objects, "object"))
		}
		p.line(append(fields, s.label())...)
	}
}

func (p page) notes(notes []string) {
	for _, note := range notes {
		p.line("  " + note)
	}
}

func (p page) verdict(v *Verdict) {
	title := "Lever: " + v.Lever.words()
	if len(v.Doubts) > 0 {
		title += " (not certain)"
	}
	p.heading(title)
	p.notes(v.Reasons)
	p.notes(v.Doubts)
	p.notes(v.Advice)
	if len(v.Savings) > 0 {
		p.line("  The CPU that a change could save (modelled)")
	}
	for _, s := range v.Savings {
		p.line(fmt.Sprintf("    %4s", percent(s.Share.Value)), s.Change)
	}
}

func (l Lever) words() string {
	if l == MoreMemory {
		return "give it more memory"
	}
	return strings.ReplaceAll(string(l), "_", " ")
}

func (s Site) label() string {
	if s.File == "" {
		return s.Name
	}
	return fmt.Sprintf("%s (%s:%d)", s.Name, path.Base(strings.ReplaceAll(s.File, `\`, "/")), s.Line)
}

func percent(share float64) string {
	if share > 0 && share < 0.0995 {
		return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*share), ".0") + "%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

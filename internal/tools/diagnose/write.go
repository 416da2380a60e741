package diagnose

import (
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/render/table"
)

// WriteJSON writes the diagnosis as one object.
func (d *Diagnosis) WriteJSON(w io.Writer) error { return textfile.WriteJSON(w, d) }

// WriteText writes the diagnosis for a terminal, without its warnings.
func (d *Diagnosis) WriteText(w io.Writer) error {
	p := page{table.NewPrinter(w)}
	p.Line(d.Subject)
	if len(d.Environment) > 0 {
		p.Line("Run with your " + strings.Join(d.Environment, " "))
	}

	c := &d.CPU
	p.heading("1. Is GC a real share of the CPU?")
	p.figure("GC in all", c.Share, units.Percent)
	p.figure("  explicit", c.Explicit, units.Percent)
	p.figure("    of which assists", c.Assists, units.Percent)
	p.figure("  write barriers", c.Barriers, units.Percent)
	p.figure("  sweeping", c.Sweeping, units.Percent)
	p.figure("change in GC's share", c.Change, func(share float64) string { return fmt.Sprintf("%+.1f points", 100*share) })
	p.figure("the allocator, besides", c.Allocating, units.Percent)
	p.figure("cores that GC keeps busy", c.Cores, units.Short)
	p.figure("time paused", c.Paused, units.Percent)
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
	p.figure("scanned for pointers", l.Scanned, units.Percent)
	p.figure("headroom", l.Headroom, units.Bytes)
	p.figure("growth", l.Growth, units.Bytes)
	p.ranking("By growth", l.ByGrowth)
	p.ranking("By bytes", l.ByBytes)
	p.ranking("By count", l.ByObjects)
	p.notes(l.Notes)

	p.verdict(&d.Verdict)
	p.settings(d)
	return p.Flush()
}

func count(n float64) string { return humanize.Comma(int64(n)) }

type page struct{ *table.Printer }

func (p page) heading(text string) {
	p.Line("")
	p.Line(text)
}

func (p page) figure(name string, f *Figure, format func(float64) string) {
	if f != nil {
		p.Row(name, format(f.Value), string(f.Basis)+", "+f.Source)
	}
}

func (p page) ranking(title string, r *Ranking) {
	if r == nil {
		return
	}
	p.Line(fmt.Sprintf("  %s (%s, %s)", title, r.Basis, r.Source))
	for _, s := range r.Sites {
		fields := []string{fmt.Sprintf("  %4s", units.Percent(s.Share))}
		if s.Bytes > 0 {
			fields = append(fields, units.Bytes(s.Bytes), units.Count(s.Objects, "object"))
		}
		p.Row(append(fields, s.label())...)
	}
}

func (p page) notes(notes []string) {
	for _, note := range notes {
		p.Line("  " + note)
	}
}

func (p page) verdict(v *Verdict) {
	title := "Lever: " + strings.NewReplacer(string(MoreMemory), "give it more memory", "_", " ").Replace(string(v.Lever))
	if len(v.Doubts) > 0 {
		title += " (not certain)"
	}
	p.heading(title)
	p.notes(slices.Concat(v.Reasons, v.Doubts, v.Advice))
	inCode := lists.Filter(v.Savings, func(s Saving) bool { return s.Lever != MoreMemory })
	if len(inCode) > 0 {
		p.Line("  The CPU that a change to the code could save (modelled)")
	}
	for _, s := range inCode {
		p.Row(fmt.Sprintf("  %4s", units.Percent(s.Share.Value)), s.Change)
	}
}

func (p page) settings(d *Diagnosis) {
	if len(d.Settings) == 0 && len(d.SettingsNotes) == 0 {
		return
	}
	p.heading("What a setting would save (a prediction)")
	if len(d.Settings) > 0 {
		p.Row("Setting", "CPU saved", "GC's cost", "Memory")
	}
	for _, s := range d.Settings {
		saved, cost, memory := "unavailable", units.Digits(s.CostRatio.Value, 2)+"×", "unavailable"
		if r := s.CPUSaving; s.Today {
			saved = "(today)"
		} else if r != nil {
			saved = fmt.Sprintf("%d%% (%d to %d)", points(r.Value), points(r.Lo), points(r.Hi))
		} else if s.CostRatio.Lo < s.CostRatio.Hi {
			cost += fmt.Sprintf(" (%s to %s)", units.Digits(s.CostRatio.Lo, 2), units.Digits(s.CostRatio.Hi, 2))
		}
		if s.MemoryBytes != nil {
			memory = units.Bytes(*s.MemoryBytes)
		}
		if s.Recommended {
			memory += "  <- recommended"
		}
		p.Row(s.Setting, saved, cost, memory)
	}
	p.notes(d.SettingsNotes)
	p.Line("  To measure it: " + d.Confirm)
}

func points(share float64) int { return int(math.Round(100 * share)) }

func (s Site) label() string {
	if s.File == "" {
		return s.Name
	}
	place := path.Base(strings.ReplaceAll(s.File, `\`, "/"))
	if s.Line > 0 {
		place += fmt.Sprint(":", s.Line)
	}
	return fmt.Sprintf("%s (%s)", s.Name, place)
}

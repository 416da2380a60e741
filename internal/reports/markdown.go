package reports

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/escape"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/reports/summary"
	"github.com/gcbench/gcbench/internal/units"
)

// markdownTables are those of each section. A column or row with no figure is left out.
var markdownTables = []struct {
	title   string
	columns []column
}{
	{"Cost", slices.Concat(terminalColumns, []column{{"GC cores", record.GCCores}})},
	{"Where the CPU went", []column{
		{"pause", record.GCPauseCPU}, {"assist", record.GCAssistCPU}, {"dedicated", record.GCDedicatedCPU}, {"idle marking", record.GCIdleCPU},
		{"implicit", record.ImplicitCPU}, {"cache", record.CacheCPU}, {"sampled GC share", record.SampledGCShare},
	}},
	{"Latency and memory", []column{
		{"paused", record.PauseTotal}, {"longest pause", record.PauseMax}, {"stalled", record.StallTotal},
		{"median request", record.LatencyP50}, {"99th percentile", record.LatencyP99},
		{"live", record.LiveBytes}, {"peak RSS", record.PeakRSS},
	}},
}

func (r *Report) writeMarkdown(w io.Writer, sections []*section) error {
	var md strings.Builder
	title := "gcbench report"
	if r.Run.Manifest != nil {
		title += ": " + escape.Markdown(r.Run.Manifest.Sweep.Name)
	}
	fmt.Fprintf(&md, "# %s\n\n%s in %s. Figures are for one iteration, ± their 95%% interval over forks. %s\n",
		title, units.Count(len(r.Run.Forks), "fork"), units.Count(len(r.Cells), "cell"), strings.Join(r.caveats(), " "))
	for _, note := range r.notes() {
		fmt.Fprintf(&md, "\n**Note:** %s.\n", escape.Markdown(note))
	}
	concerns := summary.Concerns(r.Cells)
	if len(concerns) > 0 {
		md.WriteString("\nSome cells carry [warnings](#warnings).\n")
	}
	for _, s := range sections {
		fmt.Fprintf(&md, "\n## %s\n", escape.Markdown(s.title))
		if s.plot != "" {
			fmt.Fprintf(&md, "\n![Cost against heap](%s)\n", s.plot)
		}
		for i, t := range markdownTables {
			if rows := s.table(t.columns, i == 0); len(rows) > 1 {
				fmt.Fprintf(&md, "\n### %s\n\n", t.title)
				writeMarkdownTable(&md, rows)
			}
		}
	}
	if len(concerns) > 0 {
		md.WriteString("\n## Warnings\n")
	}
	for _, c := range concerns {
		fmt.Fprintf(&md, "\n### %s\n\n", escape.Markdown(c.Code))
		for i, cell := range c.Cells {
			fmt.Fprintf(&md, "- On %s: %s.\n", escape.Markdown(cell.String()), escape.Markdown(c.Messages[i]))
		}
	}
	r.writeMethod(&md)
	_, err := io.WriteString(w, md.String())
	return err
}

func writeMarkdownTable(md *strings.Builder, rows [][]string) {
	for i, row := range rows {
		for _, field := range row {
			md.WriteString("| " + escape.Markdown(field) + " ")
		}
		md.WriteString("|\n")
		if i == 0 {
			md.WriteString(strings.Repeat("|---", keyColumns) + strings.Repeat("|---:", len(row)-keyColumns) + "|\n")
		}
	}
}

func (r *Report) writeMethod(md *strings.Builder) {
	md.WriteString("\n## Method\n\n")
	if m := r.Run.Manifest; m != nil {
		fmt.Fprintf(md, "- Run by gcbench %s on %s, with seed %d.\n", escape.Markdown(m.Gcbench), m.Created.Format("2006-01-02 15:04 MST"), m.Sweep.Seed)
		fmt.Fprintf(md, "- Host: %s.\n", escape.Markdown(m.Host.String()))
		fmt.Fprintf(md, "- Each fork is a fresh process, with %s after a warm-up of %s. Rounds interleave the cells.\n",
			units.Count(m.Sweep.Iterations, "measured iteration"), escape.Markdown(m.Sweep.Warmup))
		for _, c := range m.Collectors {
			text := fmt.Sprintf("%s: %s, %s", c.Name, c.Basis, c.Runtime)
			if c.Use != c.Name {
				text += ", as " + c.Use
			}
			for _, option := range slices.Sorted(maps.Keys(c.Options)) {
				text += ", " + option + "=" + c.Options[option]
			}
			fmt.Fprintf(md, "- Collector %s.\n", escape.Markdown(text))
		}
	}
	md.WriteString("- Intervals are Student's t over the forks' means, and Fieller's for shares and cores. Where one is uneven, ± is its wider side; summary.csv has both limits.\n")
	if slices.ContainsFunc(r.Cells, func(c *summary.Cell) bool { return c.Basis == record.Modelled }) {
		md.WriteString("- A model has no noise. Its interval, if it has several forks, covers the workload's randomness and not the model's error.\n")
	}
}

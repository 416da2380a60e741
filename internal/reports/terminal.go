package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gcbench/gcbench/internal/escape"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/reports/summary"
	"github.com/gcbench/gcbench/internal/units"
)

var terminalColumns = []column{
	{"wall", record.Wall}, {"CPU", record.ProcessCPU}, {"GC CPU", record.GCCPU}, {"GC share", record.GCShare}, {"cycles", record.GCCycles},
}

// WriteTable writes the short table for a terminal.
func (r *Report) WriteTable(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, s := range r.sections() {
		fmt.Fprintf(out, "%s\n", escape.Terminal(s.title))
		for _, row := range s.table(terminalColumns, true) {
			for i := range row {
				row[i] = escape.Terminal(row[i])
			}
			fmt.Fprintf(out, "  %s\n", strings.Join(row, "\t"))
		}
		fmt.Fprintln(out)
	}
	if len(r.Cells) > 0 {
		fmt.Fprintln(out, "Figures are for one iteration, ± their 95% interval over forks.")
	}
	for _, caveat := range r.caveats() {
		fmt.Fprintln(out, caveat)
	}
	return out.Flush()
}

// Warnings returns a line for each note on the run, and for each kind of warning on its cells.
func (r *Report) Warnings() []string {
	lines := r.notes()
	for _, c := range summary.Concerns(r.Cells) {
		line := fmt.Sprintf("%s: %s: %s", c.Code, c.Cells[0].Cell, c.Messages[0])
		if len(c.Cells) > 1 {
			line += fmt.Sprintf(" (and %s)", units.Count(len(c.Cells)-1, "more cell"))
		}
		lines = append(lines, line)
	}
	return lines
}

// caveats say what kind of figure each of the run's sources gives.
func (r *Report) caveats() []string {
	var caveats []string
	for _, c := range r.Cells {
		caveat := sourceCaveats[c.GCCPUSource]
		if c.Basis == record.Modelled {
			caveat = "Modelled figures rest on uncalibrated unit costs: trust their trends, not their seconds."
		}
		if caveat != "" && !slices.Contains(caveats, caveat) {
			caveats = append(caveats, caveat)
		}
	}
	return caveats
}

// sourceCaveats is keyed by gc_cpu_source.
var sourceCaveats = map[string]string{
	"runtime_share": "Go's GC CPU is an estimate: GC's share by the runtime's counters, times the measured process CPU.",
}

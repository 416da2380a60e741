package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/document"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/reports/internal/barriers"
)

// summary returns what a terminal shows, and the warnings that go with it.
func (r *report) summary(everyCell bool) (text string, warnings []string) {
	var extras strings.Builder
	tables := lists.Map(r.Workloads, func(w *analysis.Workload) *table.Table {
		return r.turnsTable(escape.Terminal(w.Name)+", in turns", w.Cells)
	})
	for _, t := range append(tables, iterationTable(r.Run), barriers.Table(r.Run, summaries(r.Cells))) {
		if t != nil {
			fmt.Fprintf(&extras, "\n%s\n", strings.TrimSpace(t.Title+"\n"+t.Terminal()+strings.Join(document.Wrap("", t.Note), "\n")))
		}
	}
	warnings = r.warnings()
	if everyCell {
		for _, g := range r.Groups {
			text += fmt.Sprintf("%s\n%s\n", escape.Terminal(g.Title()), costTable("", g.Cells).Terminal())
		}
		lines := append(lists.Map(r.answers, (*answer).text), r.caveats()...)
		return text + escape.Terminal(strings.Join(append(lines, ""), "\n")) + extras.String(), warnings
	}
	text, whole := r.brief(len(warnings) + strings.Count(extras.String(), "\n") + 1)
	if !whole {
		// The report has each in full. Notes on the run itself come first, and stay whole.
		const room = document.TextWidth - len("warning: ")
		warnings = r.notes()
		for _, c := range summary.Concerns(summaries(r.Cells)) {
			where := "in 1 cell"
			if len(c.Cells) > 1 {
				where = fmt.Sprintf("in %d cells. In one", len(c.Cells))
			}
			warnings = append(warnings, shortened(fmt.Sprintf("%s: %s, %s", c.Code, where, c.Messages[0]), room-1))
		}
	}
	return text + extras.String(), warnings
}

// warnings returns a line for each note on the run, and for each kind of warning on its cells.
func (r *report) warnings() []string {
	lines := r.notes()
	for _, c := range summary.Concerns(summaries(r.Cells)) {
		line := fmt.Sprintf("%s: %s: %s", c.Code, c.Cells[0].Cell, c.Messages[0])
		if len(c.Cells) > 1 {
			line += fmt.Sprintf(" (and %s)", units.Count(len(c.Cells)-1, "more cell"))
		}
		lines = append(lines, line)
	}
	return lines
}

// caveats say what kind of figures the run has.
func (r *report) caveats() []string {
	if len(r.Cells) == 0 {
		return nil
	}
	caveats := append([]string{"Figures are for one iteration, ± their 95% interval over forks."}, r.sourceCaveats()...)
	if slices.ContainsFunc(r.Cells, tookTurns) {
		caveats = append(caveats, "A cell's own figures come from its forks that ran alone. Those that took turns give only ratios between cells.")
	}
	if m := r.Run.Manifest; m != nil && slices.ContainsFunc(m.Cells, func(c record.PlannedCell) bool { return c.Operations > 0 }) {
		caveats = append(caveats, "A benchmark's iteration is b.N operations, without its set-up.")
	}
	if errors := summary.ModelErrors(summaries(r.Cells)); errors != "" {
		caveats = append(caveats, errors)
	}
	return caveats
}

func (r *report) sourceCaveats() []string {
	var sources []string
	for _, c := range r.Cells {
		sources = append(sources, c.Sources()...)
	}
	return lists.Distinct(sources, func(source string) string { return sourceCaveats[source] })
}

// sourceCaveats is keyed by gc_cpu_source.
var sourceCaveats = map[string]string{
	"runtime_share":    "Go's GC CPU is an estimate: GC's share by the runtime's counters, times the measured process CPU.",
	"jvm_threads":      "The JVM's GC CPU is the sum over its GC threads, told by their names.",
	"sampler":          "A Go program's GC CPU is the share of samples, taken from outside, that were marking or assisting, times the measured process CPU.",
	"library":          "A Go program's GC CPU is its own estimate: GC's share by the runtime's counters, times the measured process CPU.",
	"gctrace":          "A Go program's GC CPU is an estimate: the sum in its gctrace, less the time that its threads waited for a CPU.",
	"unavailable":      "Where GC CPU is missing, the program gave no way to measure it.",
	"jvm_total_gc_cpu": "The JVM's GC CPU is its own measurement, from getTotalGcCpuTime.",
}

// maxIterationsShown is about a screen.
const maxIterationsShown = 50

// iterationTable returns each iteration of a run that is one short fork, or
// else nil. Such a run has no intervals, so its iterations are all that shows its spread.
func iterationTable(run *record.Run) *table.Table {
	if len(run.Forks) != 1 || len(run.Forks[0].Iterations) > maxIterationsShown {
		return nil
	}
	rows := run.Forks[0].Iterations
	figure := func(title string, m record.Metric) table.Column {
		return table.Numbers(title, rows, func(it record.Iteration) stats.Interval { return stats.Point(it.Values.Get(m)) }).In(m.Definition().Unit)
	}
	t := &table.Table{Title: "Each iteration"}
	t.Add(figure("GC cores", record.GCCores), figure("process cores", record.ProcessCores), figure("GC share", record.GCShare))
	if t.Rows() == 0 {
		return nil
	}
	t.Columns = append([]table.Column{table.Counts("iteration", rows, func(it record.Iteration) int { return it.Index })}, t.Columns...)
	t.Add(table.Text("phase", rows, func(it record.Iteration) string {
		if it.Warmup {
			return "warm-up"
		}
		return "measured"
	}))
	return t
}

package fit

import (
	"fmt"
	"math"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/render/table"
)

// A row is one figure of the program beside the workload's.
type row struct {
	figure        Figure
	observed, run float64
}

func (r row) name() string   { return aboutFigures[r.figure].name }
func (r row) error() float64 { return r.run/r.observed - 1 }

func (r *Result) rows(observation int) (rows []row) {
	got := Unknown()
	if r.got != nil {
		got = r.got[observation]
	}
	for figure, observed := range r.evidence.Observations[observation].Figures {
		if !math.IsNaN(observed) {
			rows = append(rows, row{Figure(figure), observed, got[figure]})
		}
	}
	return rows
}

// Text says what was read, how closely the workload matches, and where each of its values came from.
func (r *Result) Text() string {
	origins := r.origins()
	var t table.Table
	t.Add(
		table.Text("Part", origins, func(o origin) string { return o.topic }),
		table.Text("Value", origins, func(o origin) string { return o.value }),
		table.Text("Basis", origins, func(o origin) string { return o.basis }),
		table.Text("From", origins, func(o origin) string { return o.why }),
	)
	return fmt.Sprintf("%s\n\n%s\n%s\n\n%s\n", r.evidence.Source, t.Terminal(), strings.Join(r.match(), "\n"), strings.Join(r.howToCompare(), "\n"))
}

// match returns the lines that set the program's figures beside the workload's.
func (r *Result) match() (lines []string) {
	for i := range r.evidence.Observations {
		rows := r.rows(i)
		var t table.Table
		t.Add(
			table.Text("Figure", rows, row.name),
			table.Text("Program", rows, func(r row) string { return aboutFigures[r.figure].format(r.observed) }),
		)
		if r.bench == nil {
			lines = append(lines, "The workload has not been run, so how closely it matches these figures is unknown:")
		} else {
			lines = append(lines, r.bench.settings[i].describe(r.design)...)
			t.Add(table.Text("Workload", rows, row.runText), table.Text("Error", rows, row.errorText))
		}
		lines = append(lines, strings.Split(strings.TrimRight(t.Terminal(), "\n"), "\n")...)
	}
	if r.evidence.cpuEstimated {
		lines = append(lines, "(The program's process CPU is estimated from "+r.evidence.cpuFrom+".)")
	}
	return lines
}

func (r row) runText() string {
	if math.IsNaN(r.run) {
		return "unavailable"
	}
	return aboutFigures[r.figure].format(r.run)
}

func (r row) errorText() string {
	if math.IsNaN(r.run) || r.observed == 0 {
		return ""
	}
	return fmt.Sprintf("%+d%%", int(math.Round(100*r.error())))
}

func (s *setting) describe(d design) []string {
	lines := []string{fmt.Sprintf("The match, %s in one fresh run on %s, with %s and a heap of %s:", s.kind.Basis, s.kind.Name, units.Count(s.cpus, "CPU"), heapWord(s.heap()))}
	if s.scale < 1 {
		lines = append(lines, fmt.Sprintf("(The heap and the live data were %s of their size, and the figures are scaled back.)", units.PrecisePercent(s.scale)))
	}
	if s.hurried || d.bytesPerSecond > 0 && !s.modelled() {
		lines = append(lines, "(It ran at full speed, since the program's pace would have taken too long.)")
	} else if s.threadShare(d) < 1 {
		lines = append(lines, "(It ran one thread on each CPU, and the rate is scaled back.)")
	}
	return lines
}

func (r *Result) howToCompare() []string {
	e, bytes := r.evidence, rounded(r.design.iterationBytes/requestBytes)*requestBytes
	lengths := fmt.Sprintf("On the program's runtime an iteration allocates %s, as the program does in %s", units.Bytes(bytes), units.Seconds(bytes/e.main().Figures[Rate]))
	if times := units.Short(e.allocatedBytes / bytes); e.allocatedBytes > 0 && times != "1" {
		lengths += fmt.Sprintf("; the whole log is %s iterations", times)
	}
	return []string{"An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.", lengths + "."}
}

// mismatches warns of a fit that should not be trusted.
func (r *Result) mismatches() []string {
	// Beyond this, a miss is not the noise of one brief run.
	const maxError, minWeight = 0.25, 1
	if r.bench == nil {
		return nil
	}
	var missed []string
	tooCheap := false
	for _, row := range r.rows(0) {
		about := aboutFigures[row.figure]
		if about.weight >= minWeight && math.Abs(row.error()) > maxError && math.Abs(row.run-row.observed) > about.slack {
			missed = append(missed, fmt.Sprintf("%s by %s", about.name, row.errorText()))
			tooCheap = tooCheap || row.run < row.observed && (row.figure == GCCPU || row.figure == Pauses || row.figure == Concurrent)
		}
	}
	if len(missed) == 0 {
		return r.bench.warnings
	}
	remedy := "check the heap, the CPUs and the threads, and give them with --heap, --cpus and --threads"
	smaller := r.design
	smaller.lastingObjectBytes = 0
	if tooCheap && smaller.bounded().lastingObjectBytes == r.design.lastingObjectBytes {
		remedy = "its objects are as small as they can be, so the program's heap is costlier to trace than any workload's, or its log is from a slower or busier host"
	}
	return append(r.bench.warnings, fmt.Sprintf("the workload misses the program's figures (%s); %s", strings.Join(missed, ", "), remedy))
}

package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/render/table"
)

// A row is one figure of the log beside the workload's.
type row struct {
	name        string
	logged, run float64
	format      func(float64) string
	// major marks those that a fit is judged by.
	major bool
}

func (r row) error() float64 { return r.run/r.logged - 1 }

func (r *Result) rows() []row {
	e, nan := r.evidence, math.NaN()
	got := figures{nan, nan, nan, nan, nan, nan, nan, nan, nan}
	if r.got != nil {
		got = *r.got
	}
	cpu, live := "CPU of pauses per GB", "Live size"
	if e.isGo() {
		cpu = "GC CPU per GB"
	}
	if !e.liveSeen {
		live = "Live size, at most"
	}
	rate := func(n float64) string { return units.Bytes(n) + "/s" }
	return slices.DeleteFunc([]row{
		{"Allocation rate", e.bytesPerSecond, got.bytesPerSecond, rate, true},
		{live, e.liveBytes, got.liveBytes, units.Bytes[float64], true},
		{"Cycles per GB", e.cycles, got.cycles, units.Short, true},
		{cpu, e.cpu, got.cpu, units.Seconds, e.isGo()},
		{"Pause time per GB", e.pauses, got.pauses, units.Seconds, e.pausesDoTheWork()},
		{"Young pause time per GB", e.youngPauses, got.youngPauses, units.Seconds, false},
		{"Concurrent time per GB", e.concurrent, got.concurrent, units.Seconds, !e.pausesDoTheWork()},
		{"Bytes promoted", e.promoted, got.promoted, percent, false},
	}, func(r row) bool { return math.IsNaN(r.logged) })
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
	return fmt.Sprintf("%s\n\n%s\n%s\n\n%s\n", r.source(), t.Terminal(), strings.Join(r.match(), "\n"), strings.Join(r.howToCompare(), "\n"))
}

func (r *Result) source() string {
	e, basis := r.evidence, "as the log shows"
	if r.options.Heap == e.heap {
		basis = "as given"
	}
	return fmt.Sprintf("The log is of %s: %s and %s allocated in %s, with a heap of %s, %s.", e.title(),
		units.Count(e.cycleCount, "collection"), units.Bytes(e.allocatedBytes), units.Seconds(e.spanSeconds), heapWord(e.heap), basis)
}

// match returns the lines that set the log's figures beside the workload's.
func (r *Result) match() []string {
	rows := r.rows()
	var t table.Table
	t.Add(
		table.Text("Figure", rows, func(r row) string { return r.name }),
		table.Text("Log", rows, func(r row) string { return r.format(r.logged) }),
	)
	lines := []string{"The workload has not been run, so how closely it matches these figures is unknown:"}
	if b := r.bench; b != nil {
		lines = []string{fmt.Sprintf("The match, %s in one fresh run on %s, with %s and a heap of %s:", b.kind.Basis, b.kind.Name, units.Count(b.cpus, "CPU"), heapWord(b.heap()))}
		if b.scale < 1 {
			lines = append(lines, fmt.Sprintf("(The heap and the pools were %s of their size, and the figures are scaled back.)", percent(b.scale)))
		}
		if b.hurried {
			lines = append(lines, "(It ran at full speed, since the program's pace would have taken too long.)")
		} else if b.threadShare(r.design) < 1 {
			lines = append(lines, "(It ran one thread on each CPU, and the rate is scaled back.)")
		}
		t.Add(
			table.Text("Workload", rows, func(r row) string {
				if math.IsNaN(r.run) {
					return "unavailable"
				}
				return r.format(r.run)
			}),
			table.Text("Error", rows, func(r row) string {
				if math.IsNaN(r.run) || r.logged == 0 {
					return ""
				}
				return fmt.Sprintf("%+d%%", int(math.Round(100*r.error())))
			}),
		)
	}
	return append(lines, strings.Split(strings.TrimRight(t.Terminal(), "\n"), "\n")...)
}

func (r *Result) howToCompare() []string {
	w, bytes := r.design.workload()
	iterationBytes := float64(w.Requests) * bytes
	return []string{
		"An iteration is no unit of the program's work, so compare for each byte allocated: gc_cpu_s / alloc_bytes.",
		fmt.Sprintf("On the log's runtime an iteration allocates %s, as the program does in %s; the whole log is %s iterations.",
			units.Bytes(iterationBytes), units.Seconds(iterationBytes/r.evidence.bytesPerSecond), units.Short(r.evidence.allocatedBytes/iterationBytes)),
	}
}

// mismatches warns of a fit that should not be trusted.
func (r *Result) mismatches() []string {
	// Beyond this, a miss is not the noise of one brief run.
	const maxError = 0.25
	if r.bench == nil {
		return nil
	}
	var missed []string
	for _, row := range r.rows() {
		if row.major && math.Abs(row.error()) > maxError {
			missed = append(missed, fmt.Sprintf("%s by %+.0f%%", row.name, 100*row.error()))
		}
	}
	if len(missed) == 0 {
		return r.bench.warnings
	}
	remedy := "check the heap, the CPUs and the threads, and give them with --heap, --cpus and --threads"
	if _, logged, run := r.evidence.cost(*r.got); r.design.objectBytes == minNodeBytes && run < logged {
		remedy = "its objects are as small as they can be, so the program's heap is costlier to trace than any workload's, or its log is from a slower or busier host"
	}
	return append(r.bench.warnings, fmt.Sprintf("the workload misses the log's figures (%s); %s", strings.Join(missed, ", "), remedy))
}

package logreport

import (
	"fmt"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// The sources of GC's CPU time.
const (
	fromTable  = "jvm_cpu_table"
	fromPauses = "pause_user_sys"
	fromTrace  = "gctrace_wall_on_p"
)

// minStarvedPause is ten ticks of the clock that User and Sys come from.
const minStarvedPause = 100 * time.Millisecond

// A cpuTracker sums each kind of CPU figure that a log has.
type cpuTracker struct {
	user, sys  time.Duration
	pauseLines int64
	// starved are the pauses in which the process got under half of one CPU.
	starved Totals

	trace  gclog.Trace
	traces int64

	table  gclog.CPUTotals
	tables int
}

func (c *cpuTracker) add(e *gclog.Event) {
	switch {
	case e.User.Known:
		c.user += e.User.Value
		c.sys += e.Sys.Value
		c.pauseLines++
		if d := e.Duration.Value; d >= minStarvedPause && 2*(e.User.Value+e.Sys.Value) < d {
			c.starved.add(d)
		}
	case e.Trace != nil:
		c.traces++
		c.trace.Pause += e.Trace.Pause
		c.trace.Assist += e.Trace.Assist
		c.trace.Background += e.Trace.Background
		c.trace.Idle += e.Trace.Idle
	case e.Totals != nil:
		c.tables++
		c.table.Process += e.Totals.Process
		c.table.GC += e.Totals.GC
		c.table.GCThreads.Add(e.Totals.GCThreads)
		c.table.VMThread.Add(e.Totals.VMThread)
		c.table.StringDedup.Add(e.Totals.StringDedup)
		c.table.Unreliable = c.table.Unreliable || e.Totals.Unreliable
	}
}

// report picks the best source. The JVM's table is for a whole process, so it
// cannot serve for a part of one.
func (c *cpuTracker) report(r *Report, windowed bool) {
	var total time.Duration
	switch {
	case c.tables > 0 && !windowed && (c.tables >= r.Processes || c.pauseLines == 0):
		total, r.CPU = c.table.GC, c.describeTable(r.Processes)
	case c.pauseLines > 0:
		total = c.user + c.sys
		r.CPU = &CPU{
			Source: fromPauses, Basis: measured, Parts: []CPUPart{{"user", Seconds(c.user)}, {"sys", Seconds(c.sys)}},
			Note: "The CPU time of the pauses, each rounded to 10 ms.",
		}
		if !r.has(gclog.Serial) && !r.has(gclog.Parallel) || len(r.Collectors) > 1 {
			r.CPU.Note += " Concurrent work is left out, so this is a lower bound; -Xlog:cpu (JDK 26) logs it all."
		}
	case c.traces > 0:
		total = c.trace.Total()
		r.CPU = &CPU{
			Source: fromTrace, Basis: estimated,
			Note: "Wall time on a P, not CPU time: a busy host or a CPU quota inflates it. Sweeping and write barriers are left out.",
			Parts: []CPUPart{
				{"pause", Seconds(c.trace.Pause)}, {"assist", Seconds(c.trace.Assist)},
				{"background", Seconds(c.trace.Background)}, {"idle", Seconds(c.trace.Idle)},
			},
		}
	default:
		return
	}
	r.GCCPU = new(Seconds(total))
	// The table counts from the start of the process, which a rotated log may have lost.
	if r.Span != nil && r.CPU.Source != fromTable {
		r.CPU.Cores = new(float64(total) / float64(*r.Span))
	}
}

func (c *cpuTracker) describeTable(processes int) *CPU {
	cpu := &CPU{
		Source: fromTable, Basis: measured, Process: new(Seconds(c.table.Process)), Parts: []CPUPart{},
		Note: "The JVM's own account, from its start to its exit. Barriers in application code are left out.",
	}
	cpu.ProcessShare = ifKnown(float64(c.table.GC)/float64(c.table.Process), c.table.Process > 0)
	for i, part := range []gclog.Maybe[time.Duration]{c.table.GCThreads, c.table.VMThread, c.table.StringDedup} {
		if part.Known {
			cpu.Parts = append(cpu.Parts, CPUPart{[...]string{"gc_threads", "vm_thread", "string_deduplication"}[i], Seconds(part.Value)})
		}
	}
	if c.tables < processes {
		cpu.Note += fmt.Sprintf(" Only %d of the %d processes logged it.", c.tables, processes)
	}
	if c.table.Unreliable {
		cpu.Note += " The JVM reported errors in its sampling, so the figure may be wrong."
	}
	return cpu
}

func (r *Report) has(collector string) bool { return slices.Contains(r.Collectors, collector) }

package logreport

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

const csvHeader = "format_version,kind,process,uptime_s,time,duration_ms,name,cause,failure,generation,nested,gc_id," +
	"to_safepoint_ms,late_threads,gc_cpu_s,gc_cpu_source,heap_before_bytes,heap_after_bytes,heap_capacity_bytes,live_bytes,file,line"

// A CSV writes a row for each event as the log is read.
type CSV struct{ writer *csv.Writer }

// NewCSV returns a CSV for [Options]. The header waits in its buffer, so that a refused log leaves no output.
func NewCSV(w io.Writer) *CSV {
	c := &CSV{csv.NewWriter(w)}
	_ = c.writer.Write(strings.Split(csvHeader, ",")) // Close reports a failure
	return c
}

// Close ends the table, and returns the first error in writing it.
func (c *CSV) Close() error {
	c.writer.Flush()
	return c.writer.Error()
}

func (c *CSV) write(e *gclog.Event, process int) {
	var date, nested, cpuSource string
	if e.At.HasWall {
		date = e.At.Time().Format(dateLayout)
	}
	if e.Kind == gclog.Concurrent {
		nested = strconv.FormatBool(e.Nested)
	}
	var cpu time.Duration
	switch {
	case e.User.Known:
		cpu, cpuSource = e.User.Value+e.Sys.Value, fromPauses
	case e.Trace != nil:
		cpu, cpuSource = e.Trace.Total(), fromTrace
	case e.Totals != nil:
		cpu, cpuSource = e.Totals.GC, fromTable
	}
	_ = c.writer.Write([]string{ // Close reports a failure
		strconv.Itoa(formatVersion), e.Kind.String(), strconv.Itoa(process),
		timeField(e.At.Uptime, e.At.HasUptime, time.Second), date, timeField(e.Duration.Value, e.Duration.Known, time.Millisecond),
		textField(e.Name), textField(e.Cause), e.Failure, e.Generation, nested, wholeField(e.ID),
		timeField(e.ToSafepoint.Value, e.ToSafepoint.Known, time.Millisecond), textField(strings.Join(e.Threads, "; ")),
		timeField(cpu, cpuSource != "", time.Second), cpuSource,
		wholeField(e.Heap.BeforeBytes), wholeField(e.Heap.AfterBytes), wholeField(e.Heap.CapacityBytes), wholeField(e.Heap.LiveBytes),
		textField(e.File), strconv.FormatInt(e.Line, 10),
	})
}

func textField(text string) string { return escape.CSV(escape.Terminal(textfile.Valid(text))) }

func timeField(d time.Duration, known bool, unit time.Duration) string {
	if !known {
		return ""
	}
	return string(appendIn(nil, d, unit))
}

func wholeField(n gclog.Maybe[int64]) string {
	if !n.Known {
		return ""
	}
	return strconv.FormatInt(n.Value, 10)
}

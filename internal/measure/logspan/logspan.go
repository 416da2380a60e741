// Package logspan cuts the GC logs of a fork into its iterations, and turns
// each part into metrics.
package logspan

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

// Log is a fork's logs, cut into its iterations.
type Log struct {
	// Spans are in the order of time. Set their bounds before Read.
	Spans []Span
	// Unread counts the lines that were not understood, and FirstUnread is one of them.
	Unread      int
	FirstUnread int64
	// HeapBytes is the most that the heap could grow to, by the first JVM's log that says, or 0.
	HeapBytes int64
}

// Span holds the events of one iteration.
type Span struct {
	StartNs, EndNs int64
	// Pauses and Safepoints are timed from StartNs.
	Pauses, Safepoints []record.Pause
	Cycles             int64
	// Trace adds up those of Go's cycles whose lines were whole, which Traced counts.
	Trace  gclog.Trace
	Traced int64
	// LiveBytes has an item for each collection that found it.
	LiveBytes []float64

	reachingNs, stallNs                       simulation.Tally
	fullCycles, peakHeapBytes, peakAfterBytes int64
	goalBytes                                 []float64
	lastTraced                                gclog.Maybe[int64]
	// cycleEndsNs are a JVM's, timed from StartNs.
	cycleEndsNs []int64
	allocation
}

// JVMOriginNs returns System.nanoTime at uptime 0, from a log decorated with
// timenanos and uptimenanos. gclog keeps only the uptime.
func JVMOriginNs(path string) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var clockNs, uptimeNs int64
	if _, err := fmt.Fscanf(file, "[%dns][%dns]", &clockNs, &uptimeNs); err != nil {
		return 0, fmt.Errorf("the JVM's log does not begin with its clocks (%w); check that TMPDIR has room", err)
	}
	return clockNs - uptimeNs, nil
}

// during returns the span that holds a time, or one that nobody reads.
func (l *Log) during(ns int64) *Span {
	i := sort.Search(len(l.Spans), func(i int) bool { return l.Spans[i].EndNs >= ns })
	if i == len(l.Spans) || ns < l.Spans[i].StartNs {
		return &Span{}
	}
	return &l.Spans[i]
}

// Read adds a log's events to the spans. originNs says when, on their clock,
// the process that wrote a line started.
func (l *Log) Read(ctx context.Context, path string, originNs func(line int64) int64) (gclog.Summary, error) {
	// A JVM's collection may have many events. It counts where the last of them ends.
	cycleEndNs := map[int64]int64{}
	var numbering gclog.Numbering
	var capacityBytes int64
	var growth gclog.Growth
	summary, err := gclog.Read(ctx, []gclog.Input{{Name: path}}, func(e *gclog.Event) {
		if e.Kind == gclog.Unread {
			l.Unread++
			if l.Unread == 1 {
				l.FirstUnread = e.Line
			}
			return
		}
		startNs, lengthNs := originNs(e.Line)+int64(e.At.Uptime), int64(e.Duration.Value)
		if e.Kind == gclog.Begin {
			growth = gclog.Growth{}
			if e.At.HasUptime && e.At.Uptime == 0 {
				growth.StartEmpty(time.Duration(startNs))
			}
		}
		growth.Add(e, time.Duration(startNs), l.spread)
		if id := numbering.Of(e); id.Known && e.Collector != gclog.Go {
			cycleEndNs[id.Value] = max(cycleEndNs[id.Value], startNs+lengthNs)
		}
		capacityBytes = max(capacityBytes, e.Heap.CapacityBytes.Value)
		// A line is stamped a little after its event ends, so a stop goes by its middle.
		placeNs := lengthNs / 2
		if e.Kind == gclog.Cycle {
			placeNs = lengthNs
		}
		s := l.during(startNs + placeNs)
		s.add(e, record.Pause{startNs - s.StartNs, lengthNs})
	})
	for _, endNs := range cycleEndNs {
		s := l.during(endNs)
		s.Cycles++
		s.cycleEndsNs = append(s.cycleEndsNs, endNs-s.StartNs)
	}
	for i := range l.Spans {
		l.Spans[i].shared = l.Spans[i].shared || summary.Switches > 0
	}
	// A collection's capacity shows how JDK 8 rounded. Alone it would read low, as it may leave out a survivor space.
	if summary.MaxHeapBytes > 0 && l.HeapBytes == 0 {
		l.HeapBytes = max(summary.MaxHeapBytes, capacityBytes)
	}
	return summary, err
}

// WarnIfUnread warns if a JVM's log had lines that were not understood.
func (l *Log) WarnIfUnread(o *record.Outcome) {
	if l.Unread > 0 {
		o.Warn(warn.UnreadLog(l.Unread, l.FirstUnread))
	}
}

func (s *Span) add(e *gclog.Event, at record.Pause) {
	switch e.Kind {
	case gclog.Pause:
		s.Pauses = append(s.Pauses, at)
	case gclog.Safepoint:
		s.Safepoints = append(s.Safepoints, at)
		s.reachingNs.Add(int64(e.ToSafepoint.Value))
	case gclog.Stall:
		s.stallNs.Add(at[1])
	}
	if e.Collector == gclog.Go {
		s.addGo(e)
		return
	}
	s.peakHeapBytes = max(s.peakHeapBytes, e.Heap.BeforeBytes.Value)
	// A pause within a concurrent cycle frees nothing, and says nothing of what is left.
	if e.Heap.AfterBytes.Value < e.Heap.BeforeBytes.Value || e.Full {
		s.peakAfterBytes = max(s.peakAfterBytes, e.Heap.AfterBytes.Value)
	}
	// A cycle of Shenandoah that degenerates after its marking has traced the heap once.
	if tracesOld(e) && (e.Name != gclog.Degenerated || e.ID != s.lastTraced) {
		s.fullCycles++
		s.lastTraced = e.ID
	}
	s.addSurvivors(e)
	// After any other collection, the heap still holds garbage.
	if e.Full && e.Heap.AfterBytes.Known {
		s.LiveBytes = append(s.LiveBytes, float64(e.Heap.AfterBytes.Value))
	}
}

// tracesOld picks one event of each collection that traces the old generation or the whole heap.
func tracesOld(e *gclog.Event) bool {
	if e.Full || e.Generation == "young" {
		return e.Full
	}
	if e.Collector == gclog.ZGC {
		return e.Kind == gclog.Cycle
	}
	return e.Kind == gclog.Pause && (strings.HasSuffix(e.Name, "Remark") || e.Name == "Final Mark" || e.Name == gclog.Degenerated)
}

func (s *Span) addGo(e *gclog.Event) {
	if e.Kind != gclog.Cycle {
		return
	}
	s.Cycles++
	if e.Trace == nil {
		return
	}
	s.Traced++
	s.Trace.Pause += e.Trace.Pause
	s.Trace.Assist += e.Trace.Assist
	s.Trace.Background += e.Trace.Background
	s.Trace.Idle += e.Trace.Idle
	// gctrace rounds sizes down to whole MiB, so the middle is the best guess.
	const halfStep = units.MiB / 2
	if heap := e.Heap; heap.LiveBytes.Known {
		s.LiveBytes = append(s.LiveBytes, float64(heap.LiveBytes.Value+halfStep))
		s.peakAfterBytes = max(s.peakAfterBytes, heap.LiveBytes.Value+halfStep)
		s.peakHeapBytes = max(s.peakHeapBytes, heap.BeforeBytes.Value+heap.AllocatedBytes.Value+halfStep)
	}
	if goal := e.Trace.GoalBytes; goal.Known {
		s.goalBytes = append(s.goalBytes, float64(goal.Value+halfStep))
	}
}

func lengths(stops []record.Pause) (t simulation.Tally) {
	for _, stop := range stops {
		t.Add(stop[1])
	}
	return t
}

// setShared sets the metrics that every log gives.
func (s *Span) setShared(v *record.Values) {
	pauses := lengths(s.Pauses)
	v.Set(record.GCCycles, float64(s.Cycles))
	v.Set(record.Pauses, float64(pauses.Count))
	v.Set(record.PauseTotal, float64(pauses.Total)/1e9)
	v.Set(record.PauseMax, float64(pauses.Max)/1e9)
	s.setAllocation(v)
	if s.peakHeapBytes > 0 {
		v.Set(record.PeakHeap, float64(s.peakHeapBytes))
	}
	if s.peakAfterBytes > 0 {
		v.Set(record.PeakAfterGC, float64(s.peakAfterBytes))
	}
	if live, err := stats.Mean(s.LiveBytes); err == nil {
		v.Set(record.LiveBytes, live)
	}
}

// SetUpTo sets a JVM's cycles and pause time, for the part of the span that had passed at a time within it.
func (s *Span) SetUpTo(ns int64, v *record.Values) {
	pauses := lengths(lists.Filter(s.Pauses, func(p record.Pause) bool { return p[0]+p[1]/2 <= ns }))
	v.Set(record.PauseTotal, float64(pauses.Total)/1e9)
	v.Set(record.GCCycles, float64(lists.Count(s.cycleEndsNs, func(endNs int64) bool { return endNs <= ns })))
}

// inOrder sorts stops that came from more than one process.
func inOrder(stops []record.Pause) []record.Pause {
	return slices.SortedFunc(slices.Values(stops), func(a, b record.Pause) int { return slices.Compare(a[:], b[:]) })
}

// SetGo sets an iteration's metrics from a gctrace. Its wall time must be set.
func (s *Span) SetGo(it *record.Iteration) {
	s.setShared(&it.Values)
	if goal, err := stats.Mean(s.goalBytes); err == nil {
		it.Values.Set(record.HeapGoal, goal)
	}
	target.RecordStops(it, inOrder(s.Pauses))
}

// SetJVM sets an iteration's metrics from a JVM's log. Its wall time must be set.
func (s *Span) SetJVM(it *record.Iteration, stallsLogged bool) {
	v, stops := &it.Values, lengths(s.Safepoints)
	seconds := func(m record.Metric, ns int64) { v.Set(m, float64(ns)/1e9) }
	s.setShared(v)
	v.Set(record.GCFullCycles, float64(s.fullCycles))
	v.Set(record.Safepoints, float64(stops.Count))
	seconds(record.SafepointTotal, stops.Total)
	seconds(record.TimeToSafepoint, s.reachingNs.Total)
	seconds(record.TimeToSafepointMax, s.reachingNs.Max)
	if stallsLogged {
		v.Set(record.Stalls, float64(s.stallNs.Count))
		seconds(record.StallTotal, s.stallNs.Total)
		seconds(record.StallMax, s.stallNs.Max)
	}
	target.RecordStops(it, inOrder(s.Safepoints))
}

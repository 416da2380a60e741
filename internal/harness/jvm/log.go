package jvm

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"sort"

	"github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/harness/gclog"
	"github.com/gcbench/gcbench/internal/harness/target"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/simulation"
	"github.com/gcbench/gcbench/internal/units"
)

// forkLog is a JVM's log, cut into its iterations.
type forkLog struct {
	iterations []iterationLog
	// unread counts the lines that were not understood, and firstUnread is one of them.
	unread      int
	firstUnread int64
}

// iterationLog holds the events of one iteration. Its times are in nanoseconds from the start of that.
type iterationLog struct {
	pauses, stops                     []record.Pause
	reachingNs, stallNs, pausesMet    simulation.Tally
	cycles, fullCycles, peakHeapBytes int64
	liveBytes                         []float64
}

// originNs returns System.nanoTime at uptime 0. Each line of the log has both clocks, and gclog keeps the uptime.
func originNs(path string) (int64, error) {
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

func readLog(ctx context.Context, path string, reports []report) (*forkLog, error) {
	origin, err := originNs(path)
	if err != nil {
		return nil, err
	}
	log := &forkLog{iterations: make([]iterationLog, len(reports))}
	// during returns the iteration that was running at a time, and the time within it.
	during := func(ns int64) (*iterationLog, int64) {
		i := sort.Search(len(reports), func(i int) bool { return reports[i].StartNs+reports[i].WallNs >= ns })
		if i == len(reports) || ns < reports[i].StartNs {
			return &iterationLog{}, 0
		}
		return &log.iterations[i], ns - reports[i].StartNs
	}
	// A collection may have many events. It counts where the last of them ends.
	cycleEndNs := map[int64]int64{}
	_, err = gclog.Read(ctx, []gclog.Input{{Name: path}}, func(e *gclog.Event) {
		if e.Kind == gclog.Unread {
			if log.unread++; log.unread == 1 {
				log.firstUnread = e.Line
			}
			return
		}
		startNs, lengthNs := origin+int64(e.At.Uptime), int64(e.Duration.Value)
		if e.ID.Known {
			cycleEndNs[e.ID.Value] = max(cycleEndNs[e.ID.Value], startNs+lengthNs)
		}
		// A line is stamped a little after its event ends, so a stop goes by its middle.
		placeNs := lengthNs / 2
		if e.Kind == gclog.Cycle {
			placeNs = lengthNs
		}
		it, atNs := during(startNs + placeNs)
		it.add(e, atNs-placeNs)
	})
	for _, endNs := range cycleEndNs {
		it, _ := during(endNs)
		it.cycles++
	}
	return log, err
}

func (l *iterationLog) add(e *gclog.Event, startNs int64) {
	lengthNs := int64(e.Duration.Value)
	switch e.Kind {
	case gclog.Pause:
		l.pauses = append(l.pauses, record.Pause{startNs, lengthNs})
	case gclog.Safepoint:
		l.stops = append(l.stops, record.Pause{startNs, lengthNs})
		l.reachingNs.Add(int64(e.ToSafepoint.Value))
	case gclog.Stall:
		l.stallNs.Add(lengthNs)
	}
	l.peakHeapBytes = max(l.peakHeapBytes, e.Heap.BeforeBytes.Value)
	if e.Full {
		l.fullCycles++
	}
	// After any other collection, the heap still holds garbage.
	if e.Full && e.Heap.AfterBytes.Known {
		l.liveBytes = append(l.liveBytes, float64(e.Heap.AfterBytes.Value))
	}
}

// matchRequests counts the pauses that each logged request met. The file holds
// pairs of times, when a request was due and when it ended, iteration by iteration.
func (l *forkLog) matchRequests(path string, reports []report) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	in := bufio.NewReader(file)
	for i, r := range reports {
		times := make([]int64, 2*r.RequestsLogged)
		if err := binary.Read(in, binary.LittleEndian, times); err != nil {
			return fmt.Errorf("reading the times of the JVM's requests: %w", err)
		}
		it := &l.iterations[i]
		pausesBefore := func(ns int64) int {
			return sort.Search(len(it.pauses), func(i int) bool { return it.pauses[i][0]+it.pauses[i][1]/2 > ns-r.StartNs })
		}
		for ; len(times) > 0; times = times[2:] {
			it.pausesMet.Add(int64(pausesBefore(times[1]) - pausesBefore(times[0])))
		}
	}
	return nil
}

func lengths(stops []record.Pause) (t simulation.Tally) {
	for _, stop := range stops {
		t.Add(stop[1])
	}
	return t
}

func (l *iterationLog) convert(r report, a algorithm, it *record.Iteration) {
	v := &it.Values
	count := func(m record.Metric, n int64) { v.Set(m, float64(n)) }
	seconds := func(m record.Metric, ns int64) { v.Set(m, float64(ns)/1e9) }
	pauses, stops := lengths(l.pauses), lengths(l.stops)
	count(record.GCCycles, l.cycles)
	count(record.GCFullCycles, l.fullCycles)
	count(record.Pauses, pauses.Count)
	seconds(record.PauseTotal, pauses.Total)
	seconds(record.PauseMax, pauses.Max)
	count(record.Safepoints, stops.Count)
	seconds(record.SafepointTotal, stops.Total)
	seconds(record.TimeToSafepoint, l.reachingNs.Total)
	seconds(record.TimeToSafepointMax, l.reachingNs.Max)
	if !a.unloggedStalls {
		count(record.Stalls, l.stallNs.Count)
		seconds(record.StallTotal, l.stallNs.Total)
		seconds(record.StallMax, l.stallNs.Max)
	}
	v.Set(record.PausesPerRequest, float64(l.pausesMet.Total)/float64(l.pausesMet.Count))
	count(record.PausesPerRequestMax, l.pausesMet.Max)
	count(record.PeakHeap, max(l.peakHeapBytes, r.PeakHeapBytes))
	if live, err := stats.Mean(l.liveBytes); err == nil {
		v.Set(record.LiveBytes, live)
	}
	target.RecordStops(it, l.stops)
}

func (l *forkLog) warn(o *record.Outcome) {
	if l.unread > 0 {
		o.Warnf("unread_log", "%s of the JVM's log could not be read, from line %d on, so pauses may be missing; run 'gcbench log' on it to see them",
			units.Count(l.unread, "line"), l.firstUnread)
	}
}

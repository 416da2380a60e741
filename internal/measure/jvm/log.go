package jvm

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"sort"

	"github.com/gcbench/gcbench/internal/measure/logspan"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

// forkLog is a JVM's log, cut into its iterations.
type forkLog struct {
	logspan.Log
	// pausesMet tallies, for each iteration, the pauses that its requests met.
	pausesMet []simulation.Tally
}

func readLog(ctx context.Context, path string, reports []report) (*forkLog, error) {
	originNs, err := logspan.JVMOriginNs(path)
	if err != nil {
		return nil, err
	}
	log := &forkLog{pausesMet: make([]simulation.Tally, len(reports))}
	for _, r := range reports {
		log.Spans = append(log.Spans, logspan.Span{StartNs: r.StartNs, EndNs: r.StartNs + r.WallNs})
	}
	_, err = log.Read(ctx, path, func(int64) int64 { return originNs })
	return log, err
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
		pauses := l.Spans[i].Pauses
		pausesBefore := func(ns int64) int {
			return sort.Search(len(pauses), func(i int) bool { return pauses[i][0]+pauses[i][1]/2 > ns-r.StartNs })
		}
		for ; len(times) > 0; times = times[2:] {
			l.pausesMet[i].Add(int64(pausesBefore(times[1]) - pausesBefore(times[0])))
		}
	}
	return nil
}

func (l *forkLog) convert(r report, a algorithm, it *record.Iteration) {
	v, met := &it.Values, l.pausesMet[it.Index]
	v.Set(record.PeakHeap, 0) // unless the log shows more
	l.Spans[it.Index].SetJVM(it, !a.unloggedStalls)
	v.Set(record.PeakHeap, max(v.Get(record.PeakHeap), float64(r.PeakHeapBytes)))
	v.Set(record.PausesPerRequest, float64(met.Total)/float64(met.Count))
	v.Set(record.PausesPerRequestMax, float64(met.Max))
}

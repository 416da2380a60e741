package jvm

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"slices"
	"sort"

	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/jvmfacts"
	"github.com/gcbench/gcbench/internal/measure/logspan"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

type threadCPU struct {
	Name  string
	CPUNs int64
}

// CPUSeconds returns the process's CPU time. The sum over its threads is exact, unless one has ended.
func (r progress) CPUSeconds() float64 {
	const tickErrorNs = 20e6 // user and system time are each cut to 10 ms
	var sumNs int64
	for _, thread := range r.Threads {
		sumNs += thread.CPUNs
	}
	if sumNs == 0 || r.ProcessCPUNs > sumNs+tickErrorNs {
		return float64(r.ProcessCPUNs) / 1e9
	}
	return float64(sumNs) / 1e9
}

// sourceOf picks the best source of GC CPU that all of a fork's iterations have.
func sourceOf(reports []report) string {
	switch {
	case !slices.ContainsFunc(reports, func(r report) bool { return r.GCCPUNs < 0 }):
		return record.FromJVMTotal
	case !slices.ContainsFunc(reports, func(r report) bool { return len(r.Threads) == 0 }):
		return record.FromJVMThreads
	}
	return record.FromNothing
}

func (c *collector) convertProgress(r progress, source string, cpus int, v *record.Values) {
	seconds := func(m record.Metric, ns int64) { v.Set(m, float64(ns)/1e9) }
	v.Set(record.ProcessCPU, r.CPUSeconds())
	v.Set(record.IdleCores, max(0, float64(cpus)*float64(r.WallNs)/1e9-r.CPUSeconds()))
	seconds(record.Wall, r.WallNs)
	v.Set(record.AllocBytes, float64(r.AllocBytes))
	var threads jvmfacts.CPU
	for _, thread := range r.Threads {
		threads[jvmfacts.RoleOf(thread.Name)] += thread.CPUNs
	}
	threads = threads.Under(c.neverFrees)
	if len(r.Threads) > 0 {
		threads.SetParts(v, c.jdk.release >= c.splitFrom)
	}
	switch source {
	case record.FromJVMTotal:
		seconds(record.GCCPU, r.GCCPUNs)
		seconds(record.GCCPURuntime, r.GCCPUNs)
	case record.FromJVMThreads:
		v.Set(record.GCCPU, threads.GCSeconds())
	}
}

func warnOfThreads(o *record.Outcome, measured []report) {
	// Below this part of the process's CPU, GC's share is right to the digits that reports show.
	const maxUnclassifiedShare = 0.001
	if o.GCCPUSource == record.FromNothing {
		o.Warn(warn.NoGCCPUInJDK())
	}
	names, totalNs := map[string]bool{}, int64(0)
	for _, r := range measured {
		for _, thread := range r.Threads {
			if jvmfacts.RoleOf(thread.Name) == jvmfacts.Unclassified {
				names[thread.Name] = true
				totalNs += thread.CPUNs
			}
		}
	}
	if share := float64(totalNs) / 1e9 / o.Sum(record.ProcessCPU); share > maxUnclassifiedShare && o.GCCPUSource == record.FromJVMThreads {
		o.Warn(warn.UnclassifiedThreads(share, slices.Sorted(maps.Keys(names))))
	}
}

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

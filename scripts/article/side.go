package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// side holds the cells of the model, or those of the JVM.
type side struct {
	family string
	cells  map[cellKey]*summary.Cell
	// manifest is that of the last run read, and nil if there was none.
	manifest *record.Manifest
}

// cellKey names a cell. Its collector has no family.
type cellKey struct {
	workload, collector string
	heapMiB             int64
}

type fork = *record.Fork

func (s *side) read(dir string) error {
	run, err := record.OpenFolder(dir)
	if err != nil {
		return err
	}
	if len(run.Damage) > 0 {
		return fmt.Errorf("%s is damaged: %s; run it again", dir, run.Damage[0])
	}
	s.manifest = run.Manifest
	s.add(run)
	return nil
}

func (s *side) add(run *record.Run) {
	for _, c := range summary.Of(run) {
		s.cells[cellKey{c.Workload, strings.TrimPrefix(c.Collector, s.family+"/"), c.HeapBytes / units.MiB}] = c
	}
}

// heaps returns those that a workload ran in, rising.
func (s *side) heaps(workload string) []int64 {
	var heaps []int64
	for at := range s.cells {
		if at.workload == workload {
			heaps = append(heaps, at.heapMiB)
		}
	}
	slices.Sort(heaps)
	return slices.Compact(heaps)
}

func (s *side) largestHeap(workload string) int64 {
	return slices.Max(append(s.heaps(workload), 0))
}

const unavailable = "unavailable"

// figure is an estimate, or the reason why there is none.
type figure struct {
	stats.Estimate
	missing string
}

// get estimates a measure from one value for each fork.
func (s *side) get(m measure, workload, collector string, heapMiB int64) figure {
	c := s.cells[cellKey{workload, collector, heapMiB}]
	if c == nil {
		return figure{missing: unavailable}
	}
	// Once a fork has failed, the rest would be a biased sample.
	if c.Status != record.OK {
		return figure{missing: string(c.Status)}
	}
	values := lists.Map(c.Forks, m)
	if slices.ContainsFunc(values, math.IsNaN) {
		return figure{missing: unavailable}
	}
	return figure{Estimate: stats.MeanOf(values)}
}

// result is a figure as it is shown.
type result struct {
	stats.Interval
	missing string
}

func (f figure) alone() result {
	if f.missing != "" {
		return result{missing: f.missing}
	}
	return result{Interval: f.Interval().Within(0, math.Inf(1))}
}

func (f figure) over(under figure) result {
	if missing := cmp.Or(f.missing, under.missing); missing != "" {
		return result{missing: missing}
	}
	if under.Value == 0 {
		return result{missing: unavailable}
	}
	return result{Interval: stats.Ratio(f.Estimate, under.Estimate).Within(0, math.Inf(1))}
}

// measure gives a fork's value, or NaN.
type measure func(fork) float64

// pooled is a fork's figure for a metric, or NaN unless every measured iteration has it.
func pooled(f fork, m record.Metric) float64 {
	if slices.ContainsFunc(f.Iterations, func(it record.Iteration) bool { return !it.Warmup && !it.Values.Has(m) }) {
		return math.NaN()
	}
	return summary.ForkValue(f, m)
}

func wall(f fork) float64             { return pooled(f, record.Wall) }
func processCPU(f fork) float64       { return pooled(f, record.ProcessCPU) }
func paused(f fork) float64           { return pooled(f, record.PauseTotal) }
func longestPause(f fork) float64     { return pooled(f, record.PauseMax) }
func pausesPerRequest(f fork) float64 { return pooled(f, record.PausesPerRequest) }
func processCores(f fork) float64     { return processCPU(f) / wall(f) }
func otherCores(f fork) float64       { return (processCPU(f) - gcCPU(f)) / wall(f) }
func gcShare(f fork) float64          { return gcCPU(f) / processCPU(f) }
func gcCPUOverPauses(f fork) float64  { return gcCPU(f) / paused(f) }
func safepointShare(f fork) float64   { return pooled(f, record.TimeToSafepoint) / wall(f) }
func concurrentShare(f fork) float64  { return 1 - pooled(f, record.GCPauseCPU)/gcCPU(f) }

// throughput is in bytes allocated a second, which compares sweeps of different lengths.
func throughput(f fork) float64 { return pooled(f, record.AllocBytes) / wall(f) }

// stalledShare takes a thread for each CPU.
func stalledShare(f fork) float64 { return pooled(f, record.StallTotal) / wall(f) / float64(f.CPUs) }

func gcCPU(f fork) float64 { return pooled(f, record.GCCPU) }

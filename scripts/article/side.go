package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/results"
)

// side holds the cells of the model, or those of the JVM.
type side struct {
	family string
	cells  map[cellKey]cell
	// manifest is that of the last run read, and nil if there was none.
	manifest *record.Manifest
}

// cellKey names a cell. Its collector has no family.
type cellKey struct {
	workload, collector string
	heapMiB             int64
}

type cell struct {
	forks map[int]fork
	// failure is the status of a fork that failed. The rest would be a biased sample.
	failure string
}

// fork is the measured iterations of one.
type fork []results.Row

func (s *side) read(dir string) error {
	run, err := results.Open(dir)
	if err != nil {
		return err
	}
	if damage := run.Damage(); len(damage) > 0 {
		return fmt.Errorf("%s is damaged: %s; run it again", dir, damage[0])
	}
	s.add(run)
	text, err := os.ReadFile(filepath.Join(dir, record.ManifestFile))
	if err != nil {
		return err
	}
	s.manifest = &record.Manifest{}
	return json.Unmarshal(text, s.manifest)
}

func (s *side) add(run *results.Run) {
	if s.cells == nil {
		s.cells = map[cellKey]cell{}
	}
	for row := range run.Rows() {
		at := cellKey{row.Workload, strings.TrimPrefix(row.Collector, s.family+"/"), row.HeapBytes / units.MiB}
		c := s.cells[at]
		if c.forks == nil {
			c.forks = map[int]fork{}
		}
		if row.Status != string(record.OK) {
			c.failure = row.Status
		} else if !row.Warmup {
			c.forks[row.Fork] = append(c.forks[row.Fork], row)
		}
		s.cells[at] = c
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
	if c.failure != "" {
		return figure{missing: c.failure}
	}
	var values []float64
	for _, index := range slices.Sorted(maps.Keys(c.forks)) {
		values = append(values, m(c.forks[index]))
	}
	if len(values) == 0 || slices.ContainsFunc(values, math.IsNaN) {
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

func (f fork) mean(column string) float64 {
	sum := 0.0
	for _, row := range f {
		value, known := row.Metric(column)
		if !known {
			return math.NaN()
		}
		sum += value
	}
	return sum / float64(len(f))
}

func wall(f fork) float64             { return f.mean("wall_s") }
func processCPU(f fork) float64       { return f.mean("process_cpu_s") }
func paused(f fork) float64           { return f.mean("pause_total_s") }
func pausesPerRequest(f fork) float64 { return f.mean("pauses_per_request") }
func processCores(f fork) float64     { return processCPU(f) / wall(f) }
func otherCores(f fork) float64       { return (processCPU(f) - gcCPU(f)) / wall(f) }
func gcShare(f fork) float64          { return gcCPU(f) / processCPU(f) }
func gcCPUOverPauses(f fork) float64  { return gcCPU(f) / paused(f) }
func safepointShare(f fork) float64   { return f.mean("time_to_safepoint_total_s") / wall(f) }
func concurrentShare(f fork) float64  { return 1 - f.mean("gc_pause_cpu_s")/gcCPU(f) }

// throughput is in bytes allocated a second, which compares sweeps of different lengths.
func throughput(f fork) float64 { return f.mean("alloc_bytes") / wall(f) }

// stalledShare takes a thread for each CPU.
func stalledShare(f fork) float64 { return f.mean("stall_total_s") / wall(f) / float64(f[0].CPUs) }

// gcCPU adds the model's refinement, which a JVM runs on its GC threads.
func gcCPU(f fork) float64 {
	if refinement := f.mean("refine_cpu_s"); !math.IsNaN(refinement) {
		return f.mean("gc_cpu_s") + refinement
	}
	return f.mean("gc_cpu_s")
}

func longestPause(f fork) float64 {
	longest := 0.0
	for i := range f {
		longest = max(longest, f[i:i+1].mean("pause_max_s"))
	}
	return longest
}

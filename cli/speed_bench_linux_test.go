package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/record"
)

// timedSweep is a sweep that has run, with its wall time, its forks' CPU time, and that of the whole command.
type timedSweep struct {
	*record.Run
	wallSeconds, forkCPUSeconds, cpuSeconds float64
}

func timeSweep(b *testing.B, format string, args ...any) timedSweep {
	dir := b.TempDir()
	sweep, out := filepath.Join(dir, "sweep.yaml"), filepath.Join(dir, "out")
	if err := os.WriteFile(sweep, fmt.Appendf(nil, format, args...), 0o666); err != nil {
		b.Fatal(err)
	}
	cpuOf := func(who int) float64 {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			b.Fatal(err)
		}
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
	}
	started, forksBefore, ownBefore := time.Now(), cpuOf(syscall.RUSAGE_CHILDREN), cpuOf(syscall.RUSAGE_SELF)
	if code := execute(b.Context(), []string{"run", sweep, "--out", out}, nil, io.Discard, io.Discard); code != 0 {
		b.Fatalf("exit code %d for "+format, append([]any{code}, args...)...)
	}
	s := timedSweep{wallSeconds: time.Since(started).Seconds(), forkCPUSeconds: cpuOf(syscall.RUSAGE_CHILDREN) - forksBefore}
	s.cpuSeconds = s.forkCPUSeconds + cpuOf(syscall.RUSAGE_SELF) - ownBefore
	var err error
	s.Run, err = record.OpenFolder(out)
	if err != nil || slices.ContainsFunc(s.Forks, func(f *record.Fork) bool { return f.Status != record.OK }) {
		b.Fatalf("a fork failed (%v) in "+format, append([]any{err}, args...)...)
	}
	b.ReportMetric(0, "ns/op")
	return s
}

// BenchmarkSpeedOfModels gives the whole command's CPU time for a real Go cell over that for each model, for the same requests.
func BenchmarkSpeedOfModels(b *testing.B) {
	const sweep = "{workloads: %s, collectors: %s, heaps: %s, cpus: all, vary: {compute: 0}, forks: 1, warmup: 1, iterations: 2}"
	for _, workload := range []string{"xalan", "petclinic"} {
		b.Run(workload, func(b *testing.B) {
			for b.Loop() {
				var ratios []float64
				goSeconds := timeSweep(b, sweep, workload, "go", "4x").cpuSeconds
				for _, d := range collectors.Registered() {
					heap := "4x"
					if d.Properties.NeverFrees {
						heap = "default"
					}
					ratio := goSeconds / timeSweep(b, sweep, workload, "{use: model/"+d.Name+", check: off}", heap).cpuSeconds
					b.ReportMetric(ratio, d.Name)
					ratios = append(ratios, ratio)
				}
				median, _ := stats.Median(ratios)
				b.ReportMetric(median, "ratio-median")
				b.ReportMetric(slices.Min(ratios), "ratio-least")
			}
		})
	}
}

// BenchmarkSpeedOnTwoCores gives the wall time of model cells on one core over that on two.
func BenchmarkSpeedOnTwoCores(b *testing.B) {
	allowed := host.Probe().Allowed
	if len(allowed) < 2 {
		b.Skip("it needs two cores")
	}
	const sweep = "{workloads: xalan, collectors: [model/serial, model/parallel, model/g1, model/go], heaps: [4x, 6x, 8x, 12x], cpus: 4, warmup: 1, iterations: 3, pin: '%s'}"
	for b.Loop() {
		b.ReportMetric(timeSweep(b, sweep, host.FormatCPUs(allowed[:1])).wallSeconds/timeSweep(b, sweep, host.FormatCPUs(allowed[:2])).wallSeconds, "ratio")
	}
}

// BenchmarkSpeedOfASweep gives its wall time, reports included, over that of its forks' set-up and iterations.
func BenchmarkSpeedOfASweep(b *testing.B) {
	for b.Loop() {
		s, inForks := timeSweep(b, "{workloads: [xalan, petclinic], heaps: [3x, 6x], forks: 2, warmup: 1, iterations: 3}"), 0.0
		for _, f := range s.Forks {
			inForks += f.SetUpSeconds
			for _, it := range f.Iterations {
				inForks += it.Values.Get(record.Wall)
			}
		}
		b.ReportMetric(s.wallSeconds/inForks, "ratio")
	}
}

// BenchmarkSpeedAtTenTimes gives the forks' CPU time for ten times the work over that of the work.
func BenchmarkSpeedAtTenTimes(b *testing.B) {
	const sweep = `{collectors: [model/g1, model/go], heaps: {from: 3x, to: 9x, steps: %d}, cpus: 2, warmup: 0, iterations: 1, workloads: {name: w, requests: %d,
  objects: {count: 500, size: 64, refs: 2, shape: tree, temporary: 0.9}, pools: {name: p, size: %dMiB, entry: {count: 50, size: 64, refs: 2, shape: tree}, replace: 0.2}}}`
	for name, larger := range map[string][]any{"requests": {2, 50_000, 4}, "requests-and-live": {2, 50_000, 40}, "cells": {20, 5000, 4}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(timeSweep(b, sweep, larger...).forkCPUSeconds/timeSweep(b, sweep, 2, 5000, 4).forkCPUSeconds, "ratio")
			}
		})
	}
}

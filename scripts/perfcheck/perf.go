//go:build linux

package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/gotest"
)

// sample is one of perf's. The names in its stack are perf's, from the ELF symbols.
type sample struct {
	pid   int
	atNs  int64
	stack string
}

// underPerf runs this program with those arguments beside busy loops, and returns its output and perf's samples.
func underPerf(ctx context.Context, dir string, asUser []string, busy []int, args ...string) (out string, samples []sample, err error) {
	stop, err := child.StartBusy(ctx, busy)
	if err != nil {
		return "", nil, err
	}
	// The rate is unrelated to gcbench's, so that the two sample different moments.
	perf := strings.Fields("perf record -q -N -e cpu-clock -F 1499 -g -k CLOCK_MONOTONIC -o perf.data --")
	out, err = gotest.Output(ctx, dir, nil, slices.Concat(perf, asUser, []string{"./perfcheck"}, args)...)
	stop()
	if err != nil {
		return "", nil, err
	}
	script, err := gotest.Output(ctx, dir, nil, strings.Fields("perf script -i perf.data --no-inline -F pid,time,ip,sym")...)
	if err != nil {
		return "", nil, err
	}
	// It writes a paragraph for each sample, of its process, its time and its frames.
	for paragraph := range strings.SplitSeq(script, "\n\n") {
		words := strings.Fields(paragraph)
		if len(words) < 2 {
			continue
		}
		pid, pidErr := strconv.Atoi(words[0])
		seconds, timeErr := strconv.ParseFloat(strings.TrimSuffix(words[1], ":"), 64)
		if pidErr == nil && timeErr == nil {
			samples = append(samples, sample{pid, int64(seconds * 1e9), paragraph})
		}
	}
	return out, samples, nil
}

// perfShare is GC's share of one process's samples in a span. The rule shares nothing with gcbench's:
// a sample is GC's if it is under one of the three ways into the collector, and not under the sweeper.
func perfShare(samples []sample, pid int, fromNs, toNs int64) (share float64, count int, err error) {
	collector := regexp.MustCompile(`runtime\.(gcBgMarkWorker|gcAssistAlloc|gcStart)\b`)
	gc := 0
	for _, s := range samples {
		if s.pid == pid && fromNs <= s.atNs && s.atNs < toNs {
			count++
			if collector.MatchString(s.stack) && !strings.Contains(s.stack, "runtime.sweepone") {
				gc++
			}
		}
	}
	if gc == 0 {
		return 0, 0, fmt.Errorf("none of perf's %d samples is in the collector", count)
	}
	return float64(gc) / float64(count), count, nil
}

//go:build linux

package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/scripts/perfcheck/probe"
)

// perfShare reads perf script's output: a paragraph for each sample, of its
// process, its time and its frames. The names are perf's, from the ELF symbols,
// and the rule shares nothing with gcbench's: a sample is GC's if it is under one of the
// three ways into the collector, and not under the sweeper.
func perfShare(script string, of probe.Report) (share float64, samples int, err error) {
	head := regexp.MustCompile(`^\s*(\d+)\s+([\d.]+):`)
	collector := regexp.MustCompile(`runtime\.(gcBgMarkWorker|gcAssistAlloc|gcStart)\b`)
	gc := 0
	for sample := range strings.SplitSeq(script, "\n\n") {
		m := head.FindStringSubmatch(sample)
		if m == nil || m[1] != strconv.Itoa(of.PID) {
			continue
		}
		seconds, err := strconv.ParseFloat(m[2], 64)
		if err != nil {
			return 0, 0, err
		}
		if ns := int64(seconds * 1e9); of.FromNs <= ns && ns < of.ToNs {
			samples++
			if collector.MatchString(sample) && !strings.Contains(sample, "runtime.sweepone") {
				gc++
			}
		}
	}
	if gc == 0 {
		return 0, 0, fmt.Errorf("none of perf's %d samples is in the collector", samples)
	}
	return float64(gc) / float64(samples), samples, nil
}

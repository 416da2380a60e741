package goruntime

import (
	"os"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/gcbench/gcbench/internal/record"
)

// activity is what a CPU sample caught the process doing. Where a stack shows
// several, the later one here wins: a cycle that starts by finishing the sweep is sweeping.
type activity int

const (
	application activity = iota
	barrier
	collection
	sweeping
	activities
)

// markers maps the starts of the runtime's function names to what they are part of.
var markers = []struct {
	prefix string
	activity
}{
	{"runtime.gcBgMarkWorker", collection},
	{"runtime.gcAssistAlloc", collection},
	{"runtime.gcStart", collection},
	{"runtime.gcMark", collection},
	{"runtime.gcDrain", collection},
	{"runtime._GC", collection},
	{"runtime.wbBufFlush", barrier},
	{"runtime.gcWriteBarrier", barrier},
	{"gcWriteBarrier", barrier},
	{"runtime.bulkBarrier", barrier},
	{"runtime.bgsweep", sweeping},
	{"runtime.sweepone", sweeping},
	{"runtime.deductSweepCredit", sweeping},
	{"runtime.(*sweepLocked).sweep", sweeping},
	{"runtime.(*mheap).reclaim", sweeping},
}

func classify(sample *profile.Sample) activity {
	found := application
	for _, location := range sample.Location {
		for _, line := range location.Line {
			for _, marker := range markers {
				if line.Function != nil && strings.HasPrefix(line.Function.Name, marker.prefix) {
					found = max(found, marker.activity)
				}
			}
		}
	}
	return found
}

const (
	// With fewer samples, a share's standard error can pass 5 points.
	minSamples = 100
	// A profile misses threads that block; below this part of the CPU its shares are biased.
	minCoverage = 0.9
)

// addSamples spreads the shares of a fork's profile over its measured
// iterations. A profile has no clock, so they all get the same shares.
func addSamples(o *record.Outcome, path string) {
	data, err := os.ReadFile(path)
	var parsed *profile.Profile
	if err == nil {
		parsed, err = profile.ParseData(data)
	}
	if err != nil {
		o.Warnf("profile", "the CPU profile could not be read (%v); check that the disk has room", err)
		return
	}
	var counts [activities]float64
	var samples float64
	for _, sample := range parsed.Sample {
		counts[classify(sample)] += float64(sample.Value[0])
		samples += float64(sample.Value[0])
	}
	coverage := samples * float64(parsed.Period) / 1e9 / o.Sum(record.ProcessCPU)
	if samples < minSamples {
		o.Warnf("profile", "the CPU profile has only %.0f samples, so its shares are rough; raise iterations or requests", samples)
	} else if coverage < minCoverage {
		o.Warnf("profile", "the CPU profile covers only %.0f%% of the CPU time, as it does when threads often sleep or wait for a CPU, so its shares are biased; use a quiet host, or prefer gc_share", 100*coverage)
	}
	for i := range o.Iterations {
		if v := &o.Iterations[i].Values; !o.Iterations[i].Warmup {
			perSample := v.Get(record.ProcessCPU) / samples
			v.Set(record.SampledGCCPU, perSample*counts[collection])
			v.Set(record.SampledGCShare, counts[collection]/samples)
			v.Set(record.ProfileCoverage, coverage)
			v.Set(record.BarrierCPU, perSample*counts[barrier])
			v.Set(record.SweepCPU, perSample*counts[sweeping])
			v.Set(record.ImplicitCPU, perSample*(counts[barrier]+counts[sweeping]))
		}
	}
}

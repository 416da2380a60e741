package goruntime

import (
	"os"

	"github.com/google/pprof/profile"

	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/record"
)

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
	counts := gostack.CountProfile(parsed)
	samples, explicit := float64(counts.Total()), float64(counts.Explicit())
	barrier, sweeping := float64(counts[gostack.Barrier]), float64(counts[gostack.Sweeping])
	coverage := samples * float64(parsed.Period) / 1e9 / o.Sum(record.ProcessCPU)
	if samples < minSamples {
		o.Warnf("profile", "the CPU profile has only %.0f samples, so its shares are rough; raise iterations or requests", samples)
	} else if coverage < minCoverage {
		o.Warnf("profile", "the CPU profile covers only %.0f%% of the CPU time, as it does when threads often sleep or wait for a CPU, so its shares are biased; use a quiet host, or prefer gc_share", 100*coverage)
	}
	for i := range o.Iterations {
		if v := &o.Iterations[i].Values; !o.Iterations[i].Warmup {
			perSample := v.Get(record.ProcessCPU) / samples
			v.Set(record.SampledGCCPU, perSample*explicit)
			v.Set(record.SampledGCShare, explicit/samples)
			v.Set(record.ProfileCoverage, coverage)
			v.Set(record.BarrierCPU, perSample*barrier)
			v.Set(record.SweepCPU, perSample*sweeping)
			v.Set(record.ImplicitCPU, perSample*(barrier+sweeping))
		}
	}
}

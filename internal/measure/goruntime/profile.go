package goruntime

import (
	"os"

	"github.com/google/pprof/profile"

	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// A profile misses threads that block; below this part of the CPU its shares are biased.
const minCoverage = 0.9

// addSamples spreads the shares of a fork's profile over its measured
// iterations. A profile has no clock, so they all get the same shares.
func addSamples(o *record.Outcome, path string) {
	data, err := os.ReadFile(path)
	var parsed *profile.Profile
	if err == nil {
		parsed, err = profile.ParseData(data)
	}
	if err != nil {
		o.Warn(warn.UnreadableProfile(err))
		return
	}
	counts := gostack.CountProfile(parsed)
	samples := float64(counts.Total())
	coverage := samples * float64(parsed.Period) / 1e9 / o.Sum(record.ProcessCPU)
	if samples < gostack.MinSamples {
		o.Warn(warn.FewSamples(counts.Total()))
	} else if coverage < minCoverage {
		o.Warn(warn.LowCoverage(coverage))
	}
	for i := range o.Iterations {
		if it := &o.Iterations[i]; !it.Warmup {
			setSampled(&it.Values, float64(counts.Explicit())/samples, coverage)
			target.SetImplicitCPU(&it.Values, counts, it.Values.Get(record.ProcessCPU)/samples)
		}
	}
}

func setSampled(v *record.Values, share, coverage float64) {
	v.Set(record.SampledGCCPU, share*v.Get(record.ProcessCPU))
	v.Set(record.SampledGCShare, share)
	v.Set(record.ProfileCoverage, coverage)
}

package goruntime

import (
	"fmt"
	"os"

	"github.com/google/pprof/profile"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/sampler"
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

// SampledKind is Kind, with sampled_gc_cpu_s from the outside sampler: a
// reference for the estimate that holds on a busy host, where pprof does not.
func SampledKind() target.Kind {
	kind := Kind
	kind.New = func(given *yamldoc.Node) (target.Collector, []schema.Key) {
		c, options := Kind.New(given)
		c.(*collector).sampled = true
		return c, options
	}
	return kind
}

type outsideSampler struct {
	sampler *sampler.Sampler
	err     error
}

func (s *outsideSampler) start(tid int) { s.sampler, s.err = sampler.Follow(tid) }

// stop returns no profile if sampling never started.
func (s *outsideSampler) stop() (*sampler.Profile, error) {
	if s.sampler == nil {
		return nil, s.err
	}
	p := s.sampler.Stop()
	if len(p.Unreadable) > 0 {
		return nil, fmt.Errorf("the fork's samples cannot be named: %s", p.Unreadable[0])
	}
	return p, nil
}

// addOutsideSamples gives all the measured iterations one share, since a report
// can arrive a few milliseconds after its iteration ended.
func addOutsideSamples(o *record.Outcome, p *sampler.Profile, receivedNs []int64, state *os.ProcessState) {
	first := len(o.Iterations) - len(o.Measured(record.ProcessCPU))
	counts, _ := p.Between(receivedNs[first], receivedNs[len(receivedNs)-1])
	samples, visible := float64(counts.Total()), 1.0
	if !p.Kernel {
		visible = state.UserTime().Seconds() / (state.UserTime() + state.SystemTime()).Seconds()
	}
	share, coverage := visible*float64(counts.Explicit())/samples, samples*p.Period.Seconds()/o.Sum(record.ProcessCPU)
	for i := first; i < len(o.Iterations); i++ {
		setSampled(&o.Iterations[i].Values, share, coverage)
	}
}

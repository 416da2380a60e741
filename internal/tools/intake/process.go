package intake

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/inspect"
	"github.com/gcbench/gcbench/internal/measure/sampler"
)

// readPeriod is short since a JVM tells only what it allocated between its last two collections.
const readPeriod = 100 * time.Millisecond

// Process watches a running Go program or JVM. If that ends meanwhile, it returns what it saw until then.
func Process(ctx context.Context, pid int, interval time.Duration) (*Sources, error) {
	p, err := inspect.Open(pid)
	if err != nil {
		return nil, fault.Inputf("process %d: %w", pid, err)
	}
	defer p.Close()
	s := &Sources{Program: p.Name, Settings: p.Settings}
	if p.Lacks != nil {
		s.warnf("its heap's sizes, its cycles and its allocation are unavailable: %v", p.Lacks)
	}
	var attached *sampler.Sampler
	if p.IsGo {
		if attached, err = sampler.Attach(pid); err == nil {
			defer attached.Stop()
		} else {
			s.warnf("GC's share of the CPU is unavailable: %v", err)
		}
	}
	fromNs := host.MonotonicNs()
	readings, err := readFor(ctx, p, interval)
	toNs := host.MonotonicNs()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(readings) < 2:
		return nil, fault.Inputf("process %d: %w", pid, err)
	}
	s.setSpan("the runtime's counters", readings...)
	watched := units.Seconds(s.Span.Values[counters.Seconds])
	s.Subject = fmt.Sprintf("%s (process %d, %s), over %s", p.Name, pid, cmp.Or(p.Version, "a JVM"), watched)
	if err != nil {
		s.warnf("the process ended after %s, so the figures are of that time", watched)
	}
	if attached != nil {
		s.addSamples(attached.Stop(), p.Executable, fromNs, toNs)
	}
	return s, nil
}

func readFor(ctx context.Context, p *inspect.Process, interval time.Duration) (readings []counters.Reading, err error) {
	for end := time.Now().Add(interval); err == nil; err = sleep(ctx, min(readPeriod, time.Until(end))) {
		reading, err := p.Read()
		if err != nil {
			return readings, err
		}
		if readings = append(readings, reading); !time.Now().Before(end) {
			return readings, nil
		}
	}
	return readings, err
}

func (s *Sources) addSamples(profile *sampler.Profile, executable string, fromNs, toNs int64) {
	if err := profile.CheckStacks(); err != nil {
		s.warnf("GC's share of the CPU is unavailable: %v", err)
		return
	}
	counts, _ := profile.Between(fromNs, toNs)
	if float64(profile.Lost) > sampler.MaxMissingShare*float64(counts.Total()) {
		s.warnf("%s were lost, so the shares are rough", units.Count(profile.Lost, "sample"))
	}
	// Without privilege the kernel's time is not sampled. Little of it is the collector's.
	if !profile.Kernel {
		counts[gostack.Application] += max(0, int64(s.Span.Values[counters.CPUSeconds]/profile.Period.Seconds())-counts.Total())
	}
	s.Samples = &Samples{counts, profile.Allocators(executable)}
}

package diagnose

import (
	"math"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/gostack"
)

// With fewer samples, a share's standard error can pass 5 points.
const minSamples = 100

// addCPUProfile reads a profile that the program took of itself.
func (e *evidence) addCPUProfile(file *profiles.File) {
	const source = "CPU profile"
	p := file.Profile
	counts := gostack.CountProfile(p)
	if counts.Total() <= 0 {
		e.warnf("the CPU profile has no samples: the program was idle; profile it under load")
		return
	}
	callers, named := map[profiles.Place]int64{}, false
	for _, sample := range p.Sample {
		for name := range gostack.Functions(sample) {
			named = named || profiles.InRuntime(name)
		}
		if gostack.Classify(gostack.Functions(sample)) == gostack.Allocating {
			callers[profiles.Caller(sample)] += sample.Value[0]
		}
	}
	if !named {
		e.warnf("the CPU profile names no function of Go's runtime, so it is left out; give one as runtime/pprof writes it")
		return
	}
	total := float64(counts.Total())
	share := func(n int64) *Figure { return &Figure{float64(n) / total, Measured, source} }
	c := &e.CPU
	c.Share = share(counts.Explicit() + counts.Implicit())
	c.Explicit, c.Assists = share(counts.Explicit()), share(counts[gostack.Assist])
	c.Barriers, c.Sweeping, c.Allocating = share(counts[gostack.Barrier]), share(counts[gostack.Sweeping]), share(counts[gostack.Allocating])
	e.shareError = samplingError(c.Share.Value, counts.Total())
	if total < minSamples {
		e.warnf("there are only %s of the CPU, so its shares are rough; run for longer, or under more load", units.Count(counts.Total(), "sample"))
	}
	e.addAllocators(callers, source)
	if p.DurationNanos <= 0 || p.Period <= 0 {
		return
	}
	cores := total * float64(p.Period) / float64(p.DurationNanos)
	e.CPU.Cores = &Figure{cores * e.CPU.Share.Value, Measured, source}
	// Below one busy core, the program must have been asleep or waiting for some of the time.
	if cores < 0.9 {
		e.warnf("the program used only %s cores; a CPU profile misses time in threads that often sleep or wait for a CPU, so GC's share may be overstated; 'gcbench diagnose -- CMD' has no such bias", units.Short(cores))
	}
}

// addAllocators ranks the allocator's callers, unless a single sample would be over 5% of them.
func (e *evidence) addAllocators(callers map[profiles.Place]int64, source string) {
	const leastSamples = 20
	var sites []Site
	var total int64
	for place, n := range callers {
		sites = append(sites, Site{Name: place.Name, File: place.File, Line: place.Line, Share: float64(n)})
		total += n
	}
	if total >= leastSamples {
		e.Allocation.ByCPU = rank(sites, Measured, source)
	}
}

// samplingError is half of Agresti and Coull's 95% interval, which does not vanish at a share of 0.
func samplingError(share float64, samples int64) float64 {
	n := float64(samples)
	p := (share*n + 2) / (n + 4)
	return 2 * math.Sqrt(p*(1-p)/(n+4))
}

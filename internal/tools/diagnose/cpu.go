package diagnose

import (
	"math"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/tools/intake"
)

// addCPUProfiles diagnoses the later of two, and says how GC's share has moved.
func (e *evidence) addCPUProfiles(pair intake.Profiles) {
	e.addCPUProfile(pair.Latest)
	if pair.Earlier == nil {
		return
	}
	earlier := newEvidence("")
	earlier.addCPUProfile(pair.Earlier)
	if was, c := earlier.CPU.Share, &e.CPU; was != nil && c.Share != nil {
		c.Change = &Figure{c.Share.Value - was.Value, Measured, "since " + pair.Earlier.Name}
		if math.Abs(c.Change.Value) < math.Hypot(e.shareError, earlier.shareError) {
			c.Notes = append(c.Notes, "The two profiles have too few samples to show that GC's share has changed.")
		}
	} else {
		e.warnf("the two CPU profiles cannot be compared, since one has no samples of Go code")
	}
}

// addCPUProfile reads a profile that the program took of itself.
func (e *evidence) addCPUProfile(file *profiles.File) {
	const source = "CPU profile"
	p := file.Profile
	counts, owner := gostack.CountProfile(p), profiles.OwnerIn(p)
	callers, named := map[profiles.Place]int64{}, false
	for _, sample := range p.Sample {
		for name := range gostack.Functions(sample) {
			named = named || profiles.InRuntime(name)
		}
		if gostack.Classify(gostack.Functions(sample)) == gostack.Allocating {
			callers[owner.Caller(sample)] += sample.Value[0]
		}
	}
	if !named && counts.Total() > 0 {
		e.warnf("the CPU profile names no function of Go's runtime, so it is left out; give one as runtime/pprof writes it")
		return
	}
	e.addSamples(counts, callers, source)
	if counts.Total() <= 0 || p.DurationNanos <= 0 || p.Period <= 0 {
		return
	}
	cores := float64(counts.Total()) * float64(p.Period) / float64(p.DurationNanos)
	e.CPU.Cores = &Figure{cores * e.CPU.Share.Value, Measured, source}
	// Below one busy core, the program must have been asleep or waiting for some of the time.
	if cores < 0.9 {
		e.warnf("the program used only %s cores; a CPU profile misses time in threads that often sleep or wait for a CPU, so GC's share may be overstated; --pid has no such bias", units.Short(cores))
	}
}

func (e *evidence) addSamples(counts gostack.Counts, callers map[profiles.Place]int64, source string) {
	if counts.Total() <= 0 {
		e.warnf("the %s has no samples: the program was idle; watch it under load", source)
		return
	}
	share := func(n int64) *Figure { return &Figure{float64(n) / float64(counts.Total()), Measured, source} }
	c := &e.CPU
	c.Share = share(counts.Explicit() + counts.Implicit())
	c.Explicit, c.Assists = share(counts.Explicit()), share(counts[gostack.Assist])
	c.Barriers, c.Sweeping, c.Allocating = share(counts[gostack.Barrier]), share(counts[gostack.Sweeping]), share(counts[gostack.Allocating])
	e.shareError = samplingError(c.Share.Value, counts.Total())
	if counts.Total() < gostack.MinSamples {
		e.warnf("there are only %s of the CPU, so its shares are rough; run for longer, or under more load", units.Count(counts.Total(), "sample"))
	}
	e.addAllocators(callers, source)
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

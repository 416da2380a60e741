package fit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/compile"
)

// The ways in which a value came about.
const (
	read    = "read"
	fitted  = "fitted"
	guessed = "guessed"
	given   = "given"
)

// An origin says where a value of the workload came from.
type origin struct{ topic, value, basis, why string }

// The topics, which the file's comments look origins up by.
const (
	aboutRequests       = "requests"
	aboutThreads        = "threads"
	aboutCompute        = "compute"
	aboutSerial         = "serial share"
	aboutRate           = "rate"
	aboutSizes          = "new objects"
	aboutShape          = "shapes"
	aboutLive           = "live size"
	aboutLasting        = "lasting data"
	aboutLifetime       = "its lifetime"
	aboutBursts         = "its bursts"
	aboutLastingDensity = "its objects"
	aboutSettledDensity = "settled objects"
	aboutTurnover       = "their turnover"
	aboutStores         = "stores"
	aboutGrowth         = "growth"
	aboutOwn            = "threads' own data"
	aboutCode           = "compiled code"
)

// unless gives the origin another basis and reason if the condition holds.
func (o origin) unless(condition bool, basis, why string) origin {
	if condition {
		o.basis, o.why = basis, why
	}
	return o
}

// unlessFitted says so if trials moved the knob.
func (r *Result) unlessFitted(k knob, o origin) origin {
	name := r.fitted[k]
	if name != "" && !strings.HasPrefix(name, "GC") {
		name = strings.ToLower(name[:1]) + name[1:]
	}
	return o.unless(name != "", fitted, "to "+name)
}

func (r *Result) origins() []origin {
	d, e := r.design, r.evidence
	w, o := d.workload(), e.main()
	from := cmp.Or(e.sizesFrom, "the evidence")
	density := func(topic string, k knob, bytes float64) origin {
		value := units.Bytes(bytes) + " mean"
		if bytes < minNodeBytes {
			value = "small, in lists"
		}
		return r.unlessFitted(k, origin{topic, value, guessed, "as large as new objects; this sets the density of pointers"}.
			unless(len(e.Kept) > 0, read, "from "+from+"; this sets the density of pointers"))
	}
	list := append(r.timeOrigins(w.Requests, compile.KindsOf(w)[0].ComputeRounds, w.SerialShare, w.RatePerSecond),
		origin{aboutSizes, units.Bytes(d.allocated.MeanBytes()) + " mean", guessed, "a typical mix; give a heap profile or a class histogram"}.
			unless(len(e.Kept) > 0, guessed, "the sizes of live objects in "+from+", which shows no others").
			unless(len(e.Allocated) > 0, read, "from "+from+", rounded"),
		origin{aboutShape, "trees", guessed, "no log or profile shows shapes or loads"},
		r.unlessFitted(liveKnob, origin{aboutLive, units.Bytes(d.liveBytes), guessed, "the least that pauses left, which holds garbage too"}.
			unless(o.has(Live), read, "what marking found or whole collections left").
			unless(e.liveCounted, read, "the total of "+from)),
		r.unlessFitted(lastingKnob, origin{aboutLasting, units.Bytes(d.lastingBytes), guessed, "the part of the live size that comes and goes"}.
			unless(e.lasting != nil, read, "what sites hold in "+from+" that have freed most of their objects").
			unless(o.has(Survived), read, "what young collections copied")),
		r.unlessFitted(lifetimeKnob, origin{aboutLifetime, units.Bytes(d.lifetimeBytes), guessed, "no figure called for another"}.
			unless(e.lasting != nil, read, "by Little's law, from "+from)),
		density(aboutLastingDensity, lastingDensityKnob, d.lastingObjectBytes),
		density(aboutSettledDensity, settledDensityKnob, d.settledObjectBytes),
		origin{aboutTurnover, units.PrecisePercent(d.turnover) + " of bytes", guessed, "lifetimes explain what is promoted"}.
			unless(d.turnover > usualTurnover, fitted, "to bytes promoted"),
		r.unlessFitted(storesKnob, origin{aboutStores, units.Short(d.storesPerByte*requestBytes+float64(d.youngStores)) + " a request", guessed, "a JVM's log shows none"}.
			unless(o.isGo(), guessed, "for a barrier of a quarter of GC CPU; give a CPU profile or a run folder").
			unless(e.barrierFrom != "", read, "the barrier's cost in "+e.barrierFrom)),
	)
	if d.burstBytes >= minBurstBytes {
		list = append(list, r.unlessFitted(burstKnob, origin{aboutBursts, units.Bytes(d.burstBytes), read, "how unevenly objects survive"}))
	}
	if d.own() != nil {
		list = append(list, origin{aboutOwn, units.Bytes(d.ownBytes()), read, "what has settled beyond the least heap on one thread"})
	}
	if w.CompiledMethods > 0 {
		list = append(list, r.unlessFitted(codeKnob, origin{aboutCode, units.Count(w.CompiledMethods, "method"), guessed, "from the length of a remark pause"}))
	}
	if d.growth != nil {
		list = append(list, origin{aboutGrowth, "to " + units.Bytes(d.peakBytes()), read, "the live size over the bytes allocated, in " + units.Count(growthSteps, "phase")})
	}
	return list
}

func (r *Result) timeOrigins(requests, rounds int, serialShare, ratePerSecond float64) []origin {
	d, e := r.design, r.evidence
	cpuFrom, cpuKnown := cmp.Or(e.cpuFrom, "the evidence"), e.hasCPU()
	cpuBasis := read
	if e.cpuEstimated {
		cpuBasis = guessed
	}
	threads := origin{aboutThreads, fmt.Sprint(d.threads), guessed, "one for each GB/s allocated; give --threads or --cpu-time"}.
		unless(cpuKnown, read, "enough for the busy cores, by "+cpuFrom).
		unless(r.options.Threads > 0, given, "by --threads")
	if d.onEachCPU {
		threads = origin{aboutThreads, "one on each CPU", read, "as the program has"}
	}
	list := []origin{
		{aboutRequests, fmt.Sprintf("%d of %s", requests, units.Bytes(requestBytes)), guessed, "enough for several collections; not the program's requests"},
		threads,
		r.unlessFitted(computeKnob, origin{aboutCompute, fmt.Sprint(rounds, " rounds"), guessed, "the time for each byte, as if the threads never waited"}.
			unless(cpuKnown, cpuBasis, "the time for each byte, by "+cpuFrom).
			unless(!cpuKnown && ratePerSecond > 0, guessed, "the program allocates so slowly that it is taken to wait; give --cpu-time")),
	}
	if serialShare > 0 {
		list = append(list, r.unlessFitted(serialKnob, origin{aboutSerial, units.PrecisePercent(serialShare), cpuBasis, "what keeps the threads to the busy cores"}))
	}
	if ratePerSecond > 0 {
		list = append(list, origin{aboutRate, units.Short(ratePerSecond) + "/s", read, "the allocation rate of a program that waits"})
	}
	return list
}

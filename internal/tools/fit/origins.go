package fit

import (
	"fmt"
	"math"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/profiles"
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
	aboutRequests  = "requests"
	aboutThreads   = "threads"
	aboutCompute   = "compute"
	aboutRate      = "rate"
	aboutSizes     = "new objects"
	aboutShape     = "shapes"
	aboutLive      = "both pools"
	aboutDensity   = "live objects"
	aboutPromotion = "long-lived"
	aboutRecent    = "in flight"
	aboutTurnover  = "short-lived"
	aboutGrowth    = "growth"
)

func percent(share float64) string { return units.Short(100*share) + "%" }

// unless gives the origin another basis and reason if the condition holds.
func (o origin) unless(condition bool, basis, why string) origin {
	if condition {
		o.basis, o.why = basis, why
	}
	return o
}

func (r *Result) origins() []origin {
	d, e, k, memory := r.design, r.evidence, r.fitted, r.memory()
	w, bytes := d.workload()
	cost := "GC's cost"
	if r.got != nil {
		cost, _, _ = e.cost(*r.got)
	}
	source := "a profile"
	if r.profile != nil {
		source = "the " + string(r.profile.Kind)
	}
	live := "the least that young collections left, which holds garbage too"
	if e.liveCounted {
		live = "the total of " + source
	} else if e.liveSeen {
		live = "the log's mean live size"
	}
	list := []origin{
		{aboutRequests, fmt.Sprintf("%d of %s", w.Requests, units.Bytes(bytes)), guessed, "enough for ten collections or more; not the program's requests"},
		origin{aboutThreads, fmt.Sprint(d.threads), guessed, "one for each GB/s allocated; give --threads"}.
			unless(e.busyProcs > 0, read, fmt.Sprintf("the Ps, of %d, that were busy during marking", e.procs)).
			unless(r.options.Threads > 0, given, "by --threads"),
		origin{aboutCompute, fmt.Sprint(w.ComputeRounds, " rounds"), guessed, "the log's time for each byte, at a typical CPU's speed"}.
			unless(k.compute, fitted, "to the log's allocation rate, as if the threads never waited").
			unless(w.RatePerSecond > 0, guessed, "the program allocates so slowly that it is taken to wait"),
	}
	if w.RatePerSecond > 0 {
		list = append(list, origin{aboutRate, units.Short(w.RatePerSecond) + "/s", read, "the log's allocation rate"})
	}
	list = append(list,
		origin{aboutSizes, units.Bytes(d.allocated.meanBytes()) + " mean", guessed, "a typical mix; give a heap profile or a class histogram"}.
			unless(memory != nil, guessed, "the sizes of live objects in "+source+", which shows no others").
			unless(memory != nil && r.profile.Kind == profiles.Heap && memory.Allocated.Bytes > 0, read, "from "+source+", rounded"),
		origin{aboutShape, "trees, 2 refs", guessed, "no log or profile shows shapes, loads or stores"},
		origin{aboutLive, units.Bytes(d.liveBytes), guessed, live}.
			unless(e.liveSeen, read, live).
			unless(k.live, fitted, "to "+live),
		origin{aboutDensity, units.Bytes(d.objectBytes) + " mean", guessed, "a typical mix; this sets the density of pointers"}.
			unless(memory != nil, guessed, "the sizes of new objects in "+source+", which shows too few live ones").
			unless(hasLiveSizes(memory), read, "from "+source+"; this sets the density of pointers").
			unless(k.density, fitted, "the density of pointers that gives the log's "+cost),
		origin{aboutPromotion, percent(d.promotion) + " of bytes", guessed, "the log shows no promotion"}.
			unless(!math.IsNaN(e.promoted), read, "the heap's growth from one young collection to the next").
			unless(k.promotion, fitted, "so that as much is promoted as in the log"),
		origin{aboutRecent, units.Bytes(d.recentBytes), guessed, "the part of the live size that turns over fast"}.
			unless(k.recent, fitted, "the survivors that give the log's "+cost),
		origin{aboutTurnover, percent(recentShare) + " of bytes", guessed, "they outlive their request; the rest die in it, most at once"},
	)
	if d.growth > 0 {
		list = append(list, origin{aboutGrowth, units.Bytes(d.growth*bytesPerGB) + "/GB", read, "the log's trend; it is written as a comment"})
	}
	return list
}

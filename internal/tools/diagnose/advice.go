package diagnose

import (
	"fmt"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
)

func (e *evidence) advise(v *Verdict) {
	add := func(format string, args ...any) { v.Advice = append(v.Advice, fmt.Sprintf(format, args...)) }
	start := func(r *Ranking, of string) {
		if r != nil {
			add("Start at %s: %s of %s.", r.Sites[0].label(), units.Percent(r.Sites[0].Share), of)
		}
	}
	switch live := e.Live.Bytes.or(0); {
	case v.Lever == AllocateLess && e.Allocation.ByBytes != nil:
		start(e.Allocation.ByBytes, "the bytes allocated")
	case v.Lever == AllocateLess:
		start(e.Allocation.ByCPU, "the allocator's time")
	case v.Lever == FewerPointers:
		start(e.Live.ByObjects, "the live objects")
		add("Keep long-lived data in a few large arrays, with indices in place of pointers.")
	case e.Runtime == goRuntime:
		add("Raise GOMEMLIMIT, or GOGC if that is below 100, until the heap can reach %s. The limit also counts the runtime's own memory.", units.Bytes(live+defaultHeadroom(live, 0)))
	case live > 0 && 2*live > e.capacityBytes:
		add("Raise -Xmx to %s or more, twice what is live. If it is that high already, raise -Xms.", units.Bytes(2*live))
	default:
		add("Raise -Xmx.")
	}
	add("'gcbench tune' measures what more memory would save, with no change to the code.")
}

// modelSavings gives each lever's saving, from the same product. It leaves out caches and a cycle's fixed cost.
func (e *evidence) modelSavings(v *Verdict) {
	c := &e.CPU
	if c.Share == nil {
		return
	}
	add := func(lever Lever, change string, share float64) {
		v.Savings = append(v.Savings, Saving{lever, change, &Figure{share, Modelled, "cycles × the cost of a cycle"}})
	}
	tracing := c.Explicit.Value + c.Barriers.or(0)
	prompted := tracing * (1 - c.Unprompted.or(0))
	add(AllocateLess, "allocate half as much", (prompted+c.Sweeping.or(0)+c.Allocating.or(0))/2)
	if e.Live.Bytes.or(minHeapBytes) >= minHeapBytes && e.holdsPointers() {
		add(FewerPointers, "halve the live pointers, in as many bytes", tracing/2)
	}
	if headroom := e.Live.Headroom; headroom != nil {
		live, factor, more := e.Live.Bytes.or(0), 2.0, headroom.Value
		if e.cycleRatio > factor {
			factor, more = e.cycleRatio, max(more, defaultHeadroom(live, 0)-headroom.Value)
		}
		// Every cycle sweeps the live part of the heap too.
		perCycle := prompted + c.Sweeping.or(0)*live/(live+headroom.Value)
		add(MoreMemory, "give the heap "+units.Bytes(more)+" more", perCycle*(1-1/factor))
	}
	if i := slices.IndexFunc(v.Savings, func(s Saving) bool { return s.Lever == v.Lever }); i > 0 {
		v.Savings[0], v.Savings[i] = v.Savings[i], v.Savings[0]
	}
}

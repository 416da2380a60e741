package diagnose

import (
	"fmt"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
)

// Lever is what to change.
type Lever string

// The levers.
const (
	None          Lever = "none"
	AllocateLess  Lever = "allocate_less"
	FewerPointers Lever = "hold_fewer_pointers"
	MoreMemory    Lever = "more_memory"
	// Unknown means that the inputs say nothing of what collecting costs.
	Unknown Lever = "unknown"
)

// A Verdict is the lever, with the reasoning that leads to it.
type Verdict struct {
	Lever Lever `json:"lever"`
	// Doubts name what is missing that could change the lever.
	Doubts  []string `json:"doubts"`
	Reasons []string `json:"reasons"`
	Advice  []string `json:"advice"`
	Savings []Saving `json:"savings"`
}

// A Saving is the most that one change could save, as a share of the process's CPU.
type Saving struct {
	Lever  Lever   `json:"lever"`
	Change string  `json:"change"`
	Share  *Figure `json:"share"`
}

const (
	minHeapBytes = gclog.MinGoalBytes
	// smallShare is the default threshold of the gate: the least change in CPU that gcbench treats as one.
	smallShare = 0.05
	// tightCycleRatio is that of a heap with 40% free after a collection, below which HotSpot
	// grows it if it can (MinHeapFreeRatio). Go's default leaves 50%.
	tightCycleRatio = 60.0 / 40
	// An object of more than eight cache lines takes longer to allocate and clear than to visit.
	largeObjectBytes = 512
	// With less of it scanned, nine tenths of a heap is as free of pointers as it can be made.
	sparseShare = 0.1
	// Past this share of the collecting, what no full heap started outweighs all that a setting governs.
	mostly = 0.5
)

// decide follows from GC's cost being cycles × the cost of a cycle. Cycles are
// bytes allocated ÷ headroom, and a cycle costs what it has to trace. Each lever
// moves one of those three terms, and the one named is the term that is out of line.
func (e *evidence) decide() Verdict {
	v := Verdict{Doubts: []string{}, Reasons: []string{}, Advice: []string{}, Savings: []Saving{}}
	switch {
	case e.CPU.Share == nil && e.CPU.Cycles == nil:
		v.Lever = Unknown
		v.because("These inputs show the heap, but not what collecting it costs.")
		return v
	case e.isSmall(&v):
		v.Lever = None
		return v
	case e.isUnprompted(&v):
		v.Lever = FewerPointers
	case e.isHeapTight(&v):
		v.Lever = MoreMemory
	case e.CPU.Share == nil && e.CPU.Cores == nil && e.Runtime == goRuntime:
		v.Lever, v.Doubts = Unknown, v.Doubts[:0]
		v.because("These counters show how often it collects, but not what that costs.")
		return v
	case e.tracingDominates(&v):
		v.Lever = FewerPointers
	default:
		v.Lever = AllocateLess
	}
	if e.cycleRatio == 0 && v.Lever != MoreMemory && e.CPU.Unprompted.or(0) <= mostly {
		v.doubt("The headroom is unknown, and too little memory can look the same.")
	}
	e.advise(&v)
	e.modelSavings(&v)
	return v
}

func (v *Verdict) because(format string, args ...any) {
	v.Reasons = append(v.Reasons, fmt.Sprintf(format, args...))
}

func (v *Verdict) doubt(text string) { v.Doubts = append(v.Doubts, text) }

func (e *evidence) isSmall(v *Verdict) bool {
	c := &e.CPU
	if c.Share == nil {
		v.doubt("GC's share of the process's CPU is unknown.")
		// Go's pauses are a small part of its collecting, and a JVM's pauses and concurrent phases are all of it.
		timed := e.Runtime == jvmRuntime && c.Paused != nil
		switch {
		case c.Cores.or(0) >= smallShare || c.Paused.or(0) >= smallShare || !(e.collectingShare < smallShare) || e.failures > 0:
			return false
		case c.Cores != nil:
			v.because("GC uses %s cores, which is small unless the program is mostly idle.", units.Short(c.Cores.Value))
		case timed:
			v.because("The JVM collects for %s of the time, which is small unless the program is mostly idle.", units.Percent(e.collectingShare))
		}
		return c.Cores != nil || timed
	}
	share := c.Share.Value
	if share-e.shareError < smallShare && share+e.shareError >= smallShare {
		v.doubt("There are too few samples to tell whether GC's share is above " + units.Percent(smallShare) + ".")
	}
	if share >= smallShare {
		return false
	}
	// One thread that collects while many wait uses little of the CPU, and much of the time.
	if paused := c.Paused.or(0); paused >= smallShare {
		v.doubt("Its pauses still take " + units.Percent(paused) + " of the elapsed time; 'gcbench tune --max-pause' looks for a setting with shorter ones.")
	}
	v.because("GC takes %s of the CPU, so no change to it can save as much as %s.", units.Percent(share), units.Percent(smallShare))
	if c.Allocating.or(0) >= smallShare {
		v.because("The allocator itself takes %s, which allocating less would still cut.", units.Percent(c.Allocating.Value))
	}
	return true
}

// isUnprompted finds cycles that neither allocation nor headroom brought on, which leaves only what each costs.
func (e *evidence) isUnprompted(v *Verdict) bool {
	if e.CPU.Unprompted.or(0) <= mostly {
		return false
	}
	v.because("A timer or an explicit call started %s of the collecting, so neither allocating less nor more memory would stop it.", units.Percent(e.CPU.Unprompted.Value))
	v.Advice = append(v.Advice, "If the program asks for these collections (runtime.GC, System.gc), first see whether it needs to.")
	if e.unpromptedInferred {
		v.doubt("The counters do not say what started a cycle, only that there are far more than the allocation explains. --pid would tell.")
	}
	if !e.holdsPointers() {
		v.doubt("Little of the heap is pointers, so collecting less often is the better cure.")
	}
	return true
}

func (e *evidence) isHeapTight(v *Verdict) bool {
	switch {
	case e.cycleRatio >= tightCycleRatio && e.Runtime == goRuntime:
		v.because("With %s live, the program may allocate only %s between cycles.", units.Bytes(e.Live.Bytes.or(0)), units.Bytes(e.Live.Headroom.Value))
		v.because("So it collects %s times as much as it would with Go's default headroom.", units.Digits(e.cycleRatio, 2))
	case e.cycleRatio >= tightCycleRatio:
		v.because("Live data fills %s of a heap of %s, which the JVM would grow if it could.", units.Percent(e.Live.Bytes.Value/e.capacityBytes), units.Bytes(e.capacityBytes))
	// One collection in ten is more than a heap that is still growing explains.
	case e.failures > 0 && float64(e.failures) >= e.CPU.Cycles.or(0)/10:
		v.because("The collector ran out of room %s in %s.", units.Count(e.failures, "time"), units.Count(int64(e.CPU.Cycles.or(0)), "collection"))
	default:
		if e.cycleRatio > 0 {
			v.because("Memory is not tight: there is %s of headroom over %s live.", units.Bytes(e.Live.Headroom.Value), units.Bytes(e.Live.Bytes.or(0)))
		}
		return false
	}
	return true
}

func (l *Live) lastingShare() float64 {
	if l.Lasting == nil || l.Bytes.or(0) == 0 {
		return 1
	}
	return l.Lasting.Value / l.Bytes.Value
}

// holdsPointers is false where something shows that the heap has few pointers to lose. Wide objects
// with a pointer each are a small share of the bytes scanned, and can still be many to visit.
func (e *evidence) holdsPointers() bool {
	scanned := e.Live.Scanned.or(1)
	return scanned >= sparseShare || scanned*e.Live.Bytes.or(0) >= minHeapBytes
}

// tracingDominates weighs the cost of what is kept against the cost of what is thrown away.
func (e *evidence) tracingDominates(v *Verdict) bool {
	c, l := &e.CPU, &e.Live
	if e.liveSizeVaries {
		v.doubt("The live size swings, and there are too few cycles to tell lasting data from work in progress; give the program more work.")
	}
	if held := l.Lasting.or(l.Bytes.or(minHeapBytes)); held < minHeapBytes {
		v.because("Only about %s stays live for long, so the cost follows what is allocated.", units.Bytes(held))
		return false
	}
	if !e.holdsPointers() {
		v.because("Only %s of the live heap is scanned for pointers, so the cost is in how many cycles there are.", units.Percent(l.Scanned.Value))
		return false
	}
	switch {
	case c.Old != nil:
		v.because("Collecting the old generation takes %s of the collector's time, and the young one %s.", units.Percent(c.Old.Value), units.Percent(1-c.Old.Value))
		return c.Old.Value > 0.5
	case c.Allocating != nil && c.Sweeping != nil:
		kept := (c.Explicit.Value + c.Barriers.or(0)) * l.lastingShare()
		dropped := c.Share.Value + c.Allocating.Value - kept
		v.because("Tracing the data that lasts takes about %s of the CPU; making, tracing and sweeping the rest takes %s.", units.Percent(kept), units.Percent(dropped))
		// The error of a difference of two shares is about twice that of one.
		if math.Abs(kept-dropped) < 2*e.shareError {
			v.doubt("Those two are too close to tell apart, so allocating less and holding fewer pointers are both worth a try.")
		}
		return kept > dropped
	case l.Objects != nil && c.Cycles != nil && e.Allocation.Objects.or(0) > 0:
		visits := l.Objects.Value * l.lastingShare() * c.Cycles.Value / e.Allocation.Objects.Value
		v.because("The collector visits about %s live objects for each one that the program allocates.", units.Digits(visits, 2))
		return visits > 1
	}
	v.doubt("Nothing here weighs the cost of tracing against that of allocating.")
	if l.Scanned != nil {
		v.because("%s of the live heap is scanned for pointers in every cycle.", units.Percent(l.Scanned.Value))
		return l.Scanned.Value > 0.5
	}
	return l.ObjectBytes.or(largeObjectBytes) < largeObjectBytes
}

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
		add("Raise GOMEMLIMIT, or GOGC if that is below 100, until the heap can reach %s. The limit also counts the runtime's own memory.", units.Bytes(gclog.GoalBytes(defaultGOGC, live, 0)))
	case live > 0 && 2*live > e.capacityBytes:
		add("Raise -Xmx to %s or more, twice what is live. If it is that high already, raise -Xms.", units.Bytes(2*live))
	default:
		add("Raise -Xmx.")
	}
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
	// A young collection does not trace the data that lasts.
	if old := c.Old.or(1); old > 0 && e.Live.Bytes.or(minHeapBytes) >= minHeapBytes && e.holdsPointers() {
		add(FewerPointers, "halve the live pointers, in as many bytes", old*tracing/2)
	}
	if headroom := e.Live.Headroom; headroom != nil {
		live, factor, more := e.Live.Bytes.or(0), 2.0, headroom.Value
		if e.cycleRatio > factor {
			factor, more = e.cycleRatio, max(more, gclog.GoalBytes(defaultGOGC, live, 0)-live-headroom.Value)
		}
		// Every cycle sweeps the live part of the heap too.
		perCycle := prompted + c.Sweeping.or(0)*live/(live+headroom.Value)
		add(MoreMemory, "give the heap "+units.Bytes(more)+" more", perCycle*(1-1/factor))
	}
	if i := slices.IndexFunc(v.Savings, func(s Saving) bool { return s.Lever == v.Lever }); i > 0 {
		v.Savings[0], v.Savings[i] = v.Savings[i], v.Savings[0]
	}
}

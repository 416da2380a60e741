package fit

import (
	"cmp"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/program"
)

// Choices that no log or profile speaks to, or that a draft starts from.
const (
	// usualLastingPart of the live size is data that comes and goes.
	usualLastingPart = 0.1
	// usualTurnover is the share of the bytes that replace data which had settled.
	usualTurnover = 0.0002
	// usualBarrierPart is what Go's write barrier costs, beside GC CPU.
	usualBarrierPart = 0.25
	// threadBytesPerSecond is about the most that one thread of a real program allocates.
	threadBytesPerSecond = 1e9
)

// Round figures for a current server. They give first values, which trials then correct.
const (
	roundSeconds        = 1.3e-9
	allocateByteSeconds = 0.2e-9
	storeSeconds        = 4e-9
	remarkMethodSeconds = 0.3e-6
	// A thread that takes longer than this for each byte is taken to be waiting, not computing.
	maxByteSeconds = 50e-9
	// So is one that is busy for less than this share of the time.
	minBusyShare = 0.85
)

// The bounds of what is fitted.
const (
	maxObjectBytes = 8192
	// Below minNodeBytes, a mean size stands for lists, which Go traces more slowly than any tree.
	minListObjectBytes = 10
	minSettledBytes    = 64 * units.KiB
	// maxLastingShare bounds the bytes that get a lifetime, and maxLastingPart their part of the live size.
	maxLastingShare, maxLastingPart = 0.5, 0.85
	maxTurnover, maxGrowthShare     = 0.3, 0.6
	maxStoresPerByte                = 0.5
	minBurstBytes, maxBurstBytes    = 2 * requestBytes, 512 * units.MiB
	// An iteration has so many collections, which leaves enough to attribute in a heap twice as large.
	iterationCycles = 6
	// growthCycles are enough to follow a heap that grows.
	growthCycles      = 40
	minIterationBytes = 192 * units.MiB
	// leastCompiledMethods is about what a JVM compiles for an empty program.
	leastCompiledMethods = 150
	// emptyMinheapBytes is for the JVM's own objects, and a region to allocate in.
	emptyMinheapBytes = 2 * units.MiB
)

// A design is the few numbers that a workload is made from. Its sizes are real bytes in its format.
type design struct {
	name   string
	format program.Format
	// With onEachCPU, threads is what the program had, and lifetimes are each thread's own.
	threads   int
	onEachCPU bool
	// allocated and kept are the sizes of new and of live objects.
	allocated, kept Mix
	iterationBytes  float64
	minheapBytes    int64

	// liveBytes is what has settled, and lastingBytes. Those live for lifetimeBytes at the mean.
	liveBytes, lastingBytes, lifetimeBytes float64
	// mostSharedBytes of what has settled are for all threads, and the rest is each one's own. 0 is no bound.
	mostSharedBytes float64
	// burstBytes of those are built at a time, where that is more than a few requests' worth.
	burstBytes float64
	// turnover is the share of the bytes that replace settled data.
	turnover float64
	// growth is what each phase adds to the live size.
	growth []float64
	// These are mean sizes, and so the distances between pointers.
	lastingObjectBytes, settledObjectBytes float64

	// These are for each byte allocated. serialSeconds is a part of computeSeconds.
	computeSeconds, serialSeconds, storesPerByte float64
	// youngStores is how many new objects a request stores into settled data.
	youngStores int
	// compiledMethods is 0 where the evidence does not show the program's code.
	compiledMethods float64
	// bytesPerSecond paces the requests, or is 0 for back to back.
	bytesPerSecond float64
}

// draft is the design that the evidence gives before anything has run. threads may be 0.
func draft(name string, e *Evidence, threads int) design {
	o := e.main()
	d := design{
		name: name, format: o.format(), onEachCPU: e.ThreadOnEachCPU, minheapBytes: e.MinheapBytes,
		allocated: typicalMix(), kept: typicalMix(), liveBytes: o.liveBytes(), turnover: usualTurnover, youngStores: 1,
		iterationBytes: max(minIterationBytes, iterationCycles*o.cycleBytes(), iterationCycles*float64(e.MinheapBytes)),
	}
	for _, mix := range []Mix{e.Kept, e.Allocated} {
		if len(mix) > 0 {
			d.allocated, d.kept = mix, mix
		}
	}
	if len(e.Kept) > 0 {
		d.kept = e.Kept
	}
	d.lastingObjectBytes, d.settledObjectBytes = d.kept.MeanBytes(), d.kept.MeanBytes()
	// Where the length of a young pause is known, stores are added only if it calls for them.
	if o.has(UsualPause) {
		d.youngStores = 0
	}
	if o.has(Remark) {
		d.compiledMethods = o.Figures[Remark] / remarkMethodSeconds
	}
	d.draftLifetimes(e)
	d.draftTime(e, threads)
	return d.bounded()
}

// growthIterationBytes goes through a long log faster, by the same sizes. That promotes more for each byte,
// so where pauses copy the survivors it is put off for as long as trials stay brief.
func (e *Evidence) growthIterationBytes() float64 {
	const maxCopyingBytes = 4 * units.GiB
	bytes := growthCycles * e.main().cycleBytes()
	if e.main().pausesDoTheWork() {
		bytes = max(bytes, maxCopyingBytes)
	}
	return min(e.allocatedBytes, bytes)
}

func (d *design) draftLifetimes(e *Evidence) {
	o := e.main()
	if e.growth != nil {
		d.liveBytes = e.growth[0]
		for i, bytes := range e.growth[1:] {
			d.growth = append(d.growth, bytes-e.growth[i])
		}
		d.iterationBytes = e.growthIterationBytes()
	}
	// Of the lifetimes that the evidence allows, the shorter are the likelier.
	d.lifetimeBytes, d.lastingBytes = o.cycleBytes(), usualLastingPart*d.liveBytes
	switch {
	case o.has(Survived):
		d.lastingBytes = o.Figures[Survived] * o.cycleBytes()
		// Of bursts that come at random, the variance over the mean is the size.
		d.burstBytes = d.lastingBytes * math.Pow(orZero(o.Figures[Unevenness]), 2)
	case e.lasting != nil:
		d.lastingBytes, d.lifetimeBytes = e.lasting.bytes, e.lasting.lifetimeBytes
	}
	if e.SoloMinheapBytes > 0 && e.ThreadOnEachCPU {
		d.mostSharedBytes = max(units.MiB, float64(e.SoloMinheapBytes-emptyMinheapBytes))
	}
}

func (d *design) draftTime(e *Evidence, threads int) {
	o := e.main()
	running := o.runningSeconds()
	busy := math.NaN()
	if i := slices.IndexFunc(e.Observations, func(o Observation) bool { return o.has(ProcessCPU) }); i >= 0 {
		f := &e.Observations[i].Figures
		busy = (f[ProcessCPU] - cmp.Or(orZero(f[GCCPU]), orZero(f[Pauses]))) / bytesPerGB
	}
	// Go's background marking takes from a busy program's time, and its idle marking from nobody's.
	cores := busy / running
	if o.isGo() {
		cores = min(o.Figures[ProcessCPU]/bytesPerGB/running, cores/(1-min(0.5, o.Figures[GCCPU]/bytesPerGB/running/float64(max(1, o.CPUs)))))
	}
	needed := cmp.Or(orZero(cores)*minBusyShare, o.Figures[Rate]/threadBytesPerSecond)
	d.threads = cmp.Or(threads, int(within(math.Ceil(needed), 1, float64(cmp.Or(o.CPUs, program.MaxThreads)))))
	if d.onEachCPU {
		d.threads = o.CPUs
	}
	if math.IsNaN(busy) {
		busy = running * float64(d.threads)
	}
	if o.isGo() {
		// The barrier is on only while Go marks, and that takes a quarter of the CPUs.
		const markingShare = 0.25
		barrierPart := cmp.Or(orZero(o.Figures[BarrierCPU]/o.Figures[GCCPU]), usualBarrierPart)
		d.storesPerByte = barrierPart * markingShare * busy / storeSeconds
	}
	d.computeSeconds = busy - allocateByteSeconds - d.storesPerByte*storeSeconds/2
	switch {
	case d.computeSeconds > maxByteSeconds && math.IsNaN(cores):
		d.computeSeconds, d.bytesPerSecond = maxByteSeconds/10, o.Figures[Rate]
	case cores < minBusyShare:
		d.bytesPerSecond = o.Figures[Rate]
	case d.threads > 1 && cores < minBusyShare*float64(d.threads):
		d.serialSeconds = minBusyShare * busy / cores
	}
}

func (d design) bounded() design {
	// A pool may have only so many entries, and each thread needs some of its own.
	const maxLiveBytes = program.MaxHeapBytes / 2
	leastSettledBytes := max(minSettledBytes, float64(d.threads)*4*maxObjectBytes)
	if d.minheapBytes > 0 {
		d.liveBytes = min(d.liveBytes, float64(d.minheapBytes-emptyMinheapBytes))
	}
	d.liveBytes = within(d.liveBytes, 2*leastSettledBytes, maxLiveBytes)
	d.lastingBytes = within(d.lastingBytes, units.KiB, min(maxLastingPart*d.liveBytes, d.liveBytes-leastSettledBytes))
	leastLifetimeBytes := max(d.lastingBytes/maxLastingShare, float64(d.threads)*requestBytes)
	d.lifetimeBytes = within(d.lifetimeBytes, leastLifetimeBytes, max(leastLifetimeBytes, min(maxLiveBytes, d.lastingBytes/minLastingShare)))
	// A lifetime must be longer than a burst on each thread.
	d.burstBytes = min(d.burstBytes, maxBurstBytes, d.liveBytes/2, d.lifetimeBytes/(lifetimeSteps+1)/float64(d.threads))
	d.turnover = within(d.turnover, 0, maxTurnover)
	if d.compiledMethods > 0 {
		d.compiledMethods = within(d.compiledMethods, leastCompiledMethods, program.MaxCompiledMethods)
	}
	if d.growth != nil {
		d.iterationBytes = max(d.iterationBytes, slices.Max(d.growth)*growthSteps/maxGrowthShare, growthSteps*float64(d.threads)*requestBytes)
	}
	leastObjectBytes := minNodeBytes * 1.0
	if d.format == program.Go {
		leastObjectBytes = minListObjectBytes
	}
	d.lastingObjectBytes = within(d.lastingObjectBytes, leastObjectBytes, max(leastObjectBytes, d.largestLastingBytes()))
	d.settledObjectBytes = within(d.settledObjectBytes, leastObjectBytes, maxObjectBytes)
	d.storesPerByte = within(d.storesPerByte, 0, maxStoresPerByte)
	d.computeSeconds = within(d.computeSeconds, 0, maxRoundsPerByte*roundSeconds)
	d.serialSeconds = within(d.serialSeconds, 0, d.computeSeconds)
	return d
}

// largestLastingBytes bounds their mean size, so that small temporaries can still bring all new objects near the program's mean.
func (d design) largestLastingBytes() float64 {
	const tolerance = 1.05
	share, small := d.lastingBytes/d.lifetimeBytes, d.allocated.between(0, maxNodeBytes)
	if len(small) == 0 {
		return maxObjectBytes
	}
	lackingObjects := 1/(tolerance*d.allocated.MeanBytes()) - (1-share)/small.MeanBytes()
	return share / max(lackingObjects, share/maxObjectBytes)
}

// ownBytes is what the threads keep for themselves, in all.
func (d design) ownBytes() float64 {
	if d.mostSharedBytes == 0 {
		return 0
	}
	return max(0, d.liveBytes-d.lastingBytes-d.mostSharedBytes)
}

// peakBytes is the live size as an iteration ends.
func (d design) peakBytes() float64 {
	bytes := d.liveBytes
	for _, grown := range d.growth {
		bytes += grown
	}
	return bytes
}

// withLifetime changes it, and with it the lasting bytes, so that as much survives a collection of that many bytes.
func (d design) withLifetime(lifetimeBytes, cycleBytes float64) design {
	young := func(lifetimeBytes float64) float64 { return -math.Expm1(-2 * cycleBytes / lifetimeBytes) }
	d.lastingBytes *= young(d.lifetimeBytes) / young(lifetimeBytes)
	d.lifetimeBytes = lifetimeBytes
	return d
}

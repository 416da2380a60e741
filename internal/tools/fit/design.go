package fit

import (
	"cmp"
	"math"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

// Choices that no log or profile speaks to.
const (
	// requestBytes is large enough to hold every size, and small beside any heap.
	requestBytes = 256 * units.KiB
	// temporaryShare of a request's own objects die at once.
	temporaryShare = 0.9
	// recentShare of the bytes outlive their request for a while.
	recentShare = 0.2
	// usualRecentPart of the live size is such data.
	usualRecentPart = 0.1
	// usualPromotion is the share of the bytes that live long.
	usualPromotion = 0.02
	// threadBytesPerSecond is about the most that one thread of a real program allocates.
	threadBytesPerSecond = 1e9
)

// Round figures for a current server. They give the first value of compute, which runs then correct.
const (
	roundSeconds        = 1.6e-9
	allocateByteSeconds = 0.6e-9
	// A thread that takes longer than this for each byte is taken to be waiting, not computing.
	maxByteSeconds = 50e-9
)

// The bounds of what is fitted.
const (
	maxObjectBytes = 8192
	minPoolBytes   = 64 * units.KiB
	maxPromotion   = 0.6
	maxRecentPart  = 0.9
	// iterationCycles leaves room for heaps twice as large before an iteration has too few to attribute.
	iterationCycles   = 10
	minIterationBytes = 64 * units.MiB
)

// A design is the few numbers that a workload is made from. Its sizes are real bytes in its format.
type design struct {
	name    string
	format  program.Format
	threads int
	// allocated and kept are the sizes of new and of live objects.
	allocated, kept mix
	iterationBytes  float64
	// liveBytes is both pools, and recentBytes the one that turns over fast.
	liveBytes, recentBytes float64
	// objectBytes is the mean size of a live object, and so the distance between pointers.
	objectBytes float64
	promotion   float64
	// computeSeconds is for each byte allocated.
	computeSeconds float64
	// bytesPerSecond paces the requests, or is 0 for back to back.
	bytesPerSecond float64
	growth         float64
}

// draft is the design that the evidence gives before anything has run. memory may be nil.
func draft(name string, e *evidence, memory *profiles.Memory, threads int) design {
	d := design{
		name: name, format: e.format(), allocated: typicalMix(), kept: typicalMix(),
		threads:        cmp.Or(threads, e.busyProcs, int(min(math.Ceil(e.bytesPerSecond/threadBytesPerSecond), program.MaxThreads))),
		iterationBytes: max(minIterationBytes, iterationCycles*bytesPerGB/e.cycles),
		liveBytes:      e.liveBytes, promotion: usualPromotion, growth: e.growth,
	}
	if allocated, kept := mixesOf(memory); len(allocated) > 0 {
		d.allocated, d.kept = allocated, kept
	}
	d.recentBytes, d.objectBytes = usualRecentPart*d.liveBytes, d.kept.meanBytes()
	if !math.IsNaN(e.promoted) {
		d.promotion = e.promoted
	}
	stopped := orZero(e.pauses) / bytesPerGB
	d.computeSeconds = (1/e.bytesPerSecond-stopped)*float64(d.threads) - allocateByteSeconds
	if d.computeSeconds > maxByteSeconds {
		d.computeSeconds, d.bytesPerSecond = maxByteSeconds/10, e.bytesPerSecond
	}
	return d.bounded()
}

// mixesOf returns the sizes of new and of live objects. Where the profile has only one, it serves for both.
func mixesOf(memory *profiles.Memory) (allocated, kept mix) {
	if memory == nil {
		return nil, nil
	}
	allocated = mixOf(memory.Sizes, func(u profiles.Usage) profiles.Amount { return u.Allocated })
	if hasLiveSizes(memory) {
		kept = mixOf(memory.Sizes, func(u profiles.Usage) profiles.Amount { return u.Live })
	}
	if len(allocated) == 0 {
		return kept, kept
	}
	if len(kept) == 0 {
		return allocated, allocated
	}
	return allocated, kept
}

// hasLiveSizes reports whether enough of a profile's samples were live to show a mix.
func hasLiveSizes(memory *profiles.Memory) bool {
	const minSamples = 10
	return memory != nil && memory.Interval == 0 && memory.Live.Bytes > minSamples*memory.SampleBytes
}

func orZero(n float64) float64 {
	if math.IsNaN(n) {
		return 0
	}
	return n
}

func within(n, least, most float64) float64 { return min(max(n, least), most) }

func (d design) minPoolBytes() float64 {
	// Each thread needs entries of its own.
	return max(minPoolBytes, float64(d.threads)*4*maxObjectBytes)
}

func (d design) bounded() design {
	// A pool may have only so many entries.
	const maxLiveBytes = program.MaxHeapBytes / 2
	d.liveBytes = within(d.liveBytes, 2*d.minPoolBytes(), maxLiveBytes)
	d.recentBytes = within(d.recentBytes, d.minPoolBytes(), min(maxRecentPart*d.liveBytes, d.liveBytes-d.minPoolBytes()))
	d.objectBytes = within(d.objectBytes, minNodeBytes, maxObjectBytes)
	d.promotion = within(d.promotion, 0, maxPromotion)
	d.computeSeconds = within(d.computeSeconds, 0, maxByteSeconds)
	return d
}

// The places of the pools in a workload.
const (
	settledPool = iota
	recentPool
)

// workload lays the design out, and returns the real bytes that a request allocates.
func (d design) workload() (w *workloads.Workload, bytes float64) {
	w = &workloads.Workload{Name: d.name, Requests: 1, Threads: d.threads}
	nodes, buffers := d.allocated.split()
	_, allBytes := d.allocated.totals()
	ownShare, planned := 1-recentShare-d.promotion, float64(requestBytes)
	// Buffers that hold under a hundredth of the bytes are left out. Others come at least once in a request.
	if objects, bytes := buffers.totals(); bytes < allBytes/100 {
		buffers = nil
	} else {
		planned = max(planned, allBytes/objects/ownShare)
	}
	for _, group := range []struct {
		name, shape string
		refs        int
		mix         mix
	}{{"nodes", "tree", 2, nodes}, {"buffers", "flat", 0, buffers}} {
		objects, _ := group.mix.totals()
		if count := int(math.Round(planned * ownShare * objects / allBytes)); count > 0 {
			w.Objects = append(w.Objects, workloads.Group{
				Name: group.name, Temporary: temporaryShare,
				Objects: workloads.Objects{Count: count, Sizes: group.mix.sizes(), Refs: group.refs, Shape: group.shape},
			})
		}
	}
	own, _ := compile.Program(w, d.threads)
	bytes = own.Footprint(d.format).Allocated.Bytes / ownShare
	w.Pools = []workloads.Pool{
		settledPool: d.pool("settled", "random", d.liveBytes-d.recentBytes, d.promotion*bytes),
		recentPool:  d.pool("recent", "fifo", d.recentBytes, recentShare*bytes),
	}
	const maxRequests, minRate = 1e9, 0.01
	w.Requests = int(within(rounded(d.iterationBytes/bytes), float64(d.threads), maxRequests))
	w.ComputeRounds = int(min(rounded(d.computeSeconds*bytes/roundSeconds), maxRequests))
	if d.bytesPerSecond > 0 {
		w.RatePerSecond = max(minRate, rounded(d.bytesPerSecond/bytes))
	}
	return w, bytes
}

// pool makes one that holds so many real bytes, and replaces so many in each request.
func (d design) pool(name, evict string, heldBytes, replacedBytes float64) workloads.Pool {
	const entryBytes = 4096
	p := workloads.Pool{Name: name, Evict: evict, Entry: workloads.Objects{
		Count: int(max(2, rounded(entryBytes/d.objectBytes))), Sizes: d.kept.withMean(d.objectBytes).sizes(), Refs: 2, Shape: "tree",
	}}
	compiled, _ := compile.Program(&workloads.Workload{Pools: []workloads.Pool{p}}, 1)
	actual, nominal := compiled.Pools[0].EntryAmount(d.format).Bytes, compiled.Pools[0].EntryAmount(program.Nominal).Bytes
	p.SizeBytes = int64(rounded(heldBytes*nominal/actual/units.KiB)) * units.KiB
	p.Replace = rounded(replacedBytes / actual)
	return p
}

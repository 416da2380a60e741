package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

const (
	// requestBytes is small beside any heap, so that short lifetimes can be resolved on many threads.
	requestBytes = 64 * units.KiB
	// temporaryShare of the small objects that get no lifetime die at once, and the rest with their request.
	temporaryShare = 0.97
	// entryBytes is the size of a piece of settled data.
	entryBytes = 4 * units.KiB
	// loadBytes are allocated for each load from settled data.
	loadBytes = 4 * units.KiB

	maxRequests      = 1e9
	maxRoundsPerByte = maxRequests / (2 * requestBytes)
	// minLastingShare keeps a lifetime within the format's limit of requests, and its count from rounding to nothing.
	minLastingShare = 1e-5
)

// The names of the workload's parts.
const (
	lastingItem, ownItem, settledPool, hotPool = "lasting", "own", "settled", "hot"
	steadyKind, burstKind, growingKind         = "steady", "burst", "growing"
)

// bands are the items that temporaries are written in. One item cannot hold sizes that are very far apart in number.
var bands = []struct {
	name        string
	least, most int
	refs        int
	shape       string
}{
	{"tiny", tinyBytes, tinyBytes, 1, "list"}, // on a JVM, only a node can be this small
	{"nodes", minNodeBytes, maxNodeBytes, 2, "tree"},
	{"buffers", maxNodeBytes + 1, 16 * units.KiB, 0, "flat"},
	{"large", 16*units.KiB + 1, maxBufferBytes, 0, "flat"},
}

// amount returns what so many objects come to in the design's format.
func (d design) amount(o workloads.Objects, count float64) program.Amount {
	o.Count = 1
	p, _ := compile.Program(&workloads.Workload{Requests: 1, Objects: []workloads.Group{{Objects: o, Temporary: 1}}}, 1)
	each := p.Footprint(d.format).Allocated
	return program.Amount{Bytes: count * each.Bytes, Objects: count * each.Objects}
}

// linked returns live objects of about that mean size, as many as come to so many bytes.
func (d design) linked(objectBytes, bytes float64) (o workloads.Objects, count float64) {
	o = workloads.Objects{Sizes: d.kept.linked(minNodeBytes, objectBytes).sizes(), Refs: 2, Shape: "tree"}
	if objectBytes < minNodeBytes {
		o = workloads.Objects{Sizes: d.kept.linked(tinyBytes, objectBytes*tinyBytes/minListObjectBytes).sizes(), Refs: 1, Shape: "list"}
	}
	return o, bytes / d.amount(o, 1).Bytes
}

func item(name string, o workloads.Objects, count float64) workloads.Group {
	whole, fraction := math.Modf(rounded(count))
	o.Count = int(whole)
	if whole >= 10 {
		o.Count, fraction = int(math.Round(count)), 0
	}
	return workloads.Group{Name: name, Objects: o, Fraction: rounded(fraction)}
}

// workload lays the design out. A request allocates requestBytes in the design's format, at the mean.
func (d design) workload() *workloads.Workload {
	w := &workloads.Workload{
		Name: d.name, Threads: d.threads, MinheapBytes: d.minheapBytes, Pools: d.pools(), CompiledMethods: int(rounded(d.compiledMethods)),
		Requests:      int(within(rounded(d.iterationBytes/requestBytes), float64(d.threads), maxRequests)),
		ComputeRounds: int(rounded(d.computeSeconds * requestBytes / roundSeconds)),
	}
	if w.ComputeRounds > 0 && d.threads > 1 {
		w.SerialShare = rounded(d.serialSeconds / d.computeSeconds)
	}
	if d.bytesPerSecond > 0 {
		const minRate = 0.01
		w.RatePerSecond = max(minRate, rounded(d.bytesPerSecond/requestBytes))
	}
	objects, count := d.linked(d.lastingObjectBytes, d.lastingBytes/d.lifetimeBytes*requestBytes)
	lasting := item(lastingItem, objects, count)
	kept := d.amount(objects, count)
	pools, _ := compile.Program(&workloads.Workload{Requests: 1, Pools: w.Pools}, d.threads)
	replaced := pools.EveryRequest(d.format).Allocated
	w.Objects = slices.Concat(d.temporaries(kept.Bytes+replaced.Bytes, kept.Objects+replaced.Objects), d.own(), []workloads.Group{lasting})

	whole, _ := compile.Program(w, d.threads)
	w.Objects[len(w.Objects)-1].Lifetimes = d.lifetimes(float64(whole.Kinds[0].Bytes))
	if d.burstBytes >= minBurstBytes || d.growth != nil {
		w.Kinds = []workloads.Kind{{Name: steadyKind, ComputeRounds: w.ComputeRounds, Objects: w.Objects}}
		w.ComputeRounds, w.Objects = 0, nil
	}
	if d.burstBytes >= minBurstBytes {
		d.addBursts(w, kept.Bytes)
	}
	if d.growth != nil {
		d.addGrowth(w)
	}
	if d.onEachCPU {
		w.Threads = 0
	}
	return w
}

// own lays out what each thread keeps for itself. A pool's size is for all threads, so this is given a very long lifetime.
func (d design) own() []workloads.Group {
	// So few of a request's bytes are no burden on a young collection.
	const share = 0.001
	if d.ownBytes() < minSettledBytes {
		return nil
	}
	objects, count := d.linked(d.settledObjectBytes, share*requestBytes)
	own := item(ownItem, objects, count)
	own.Lifetimes = []workloads.Lifetime{{Requests: int(rounded(d.ownBytes() / (share * requestBytes * float64(d.threads)))), Share: 1}}
	return []workloads.Group{own}
}

// temporaries fills a request up, with the sizes that bring the whole of it nearest to the program's mean.
func (d design) temporaries(otherBytes, otherObjects float64) (items []workloads.Group) {
	// An item with less than this share of the bytes is left out.
	const negligible = 0.002
	bytes := requestBytes - otherBytes
	// A buffer that is a large part of the live size would be all that a small heap is about.
	const mostLivePart = 1.0 / 16
	mix := d.allocated.between(0, int(max(16*units.KiB, mostLivePart*d.peakBytes())))
	if len(mix) == 0 {
		mix = Mix{16 * units.KiB: 1}
	}
	mix = mix.towards(bytes / max(requestBytes/d.allocated.MeanBytes()-otherObjects, 1e-3))
	var counts []float64
	var total float64
	_, allBytes := mix.totals()
	for _, band := range bands {
		part := mix.between(band.least, band.most)
		if count, partBytes := part.totals(); partBytes >= negligible*allBytes {
			g := workloads.Group{Name: band.name, Objects: workloads.Objects{Sizes: part.sizes(), Refs: band.refs, Shape: band.shape}}
			items, counts = append(items, g), append(counts, count)
			total += d.amount(g.Objects, count).Bytes
		}
	}
	for i, g := range items {
		items[i] = item(g.Name, g.Objects, counts[i]*bytes/total)
		items[i].Temporary = 1
		if g.Shape == "tree" {
			items[i].Temporary = temporaryShare
		}
	}
	return items
}

const lifetimeSteps = 3

// lifetimes spreads them evenly around their mean, so that no heap's size meets a sharp step.
func (d design) lifetimes(nominalRequestBytes float64) (all []workloads.Lifetime) {
	for step := range lifetimeSteps {
		requests := float64(step+1) * 2 / (lifetimeSteps + 1) * d.lifetimeBytes / (requestBytes * float64(d.threads))
		l := workloads.Lifetime{Requests: int(max(1, math.Round(requests))), Share: 1}
		// Bytes are the same on any number of threads, but cannot resolve a few requests.
		const fewRequests = 4
		if !d.onEachCPU && requests > fewRequests {
			l = workloads.Lifetime{Bytes: roundedBytes(requests * nominalRequestBytes * float64(d.threads)), Share: 1}
		}
		if last := len(all) - 1; last >= 0 && all[last].Requests == l.Requests && all[last].Bytes == l.Bytes {
			all[last].Share++
		} else {
			all = append(all, l)
		}
	}
	for i := range all {
		all[i].Share /= lifetimeSteps
	}
	return all
}

func roundedBytes(bytes float64) int64 {
	return int64(max(1, math.Round(rounded(bytes/units.KiB)))) * units.KiB
}

func (d design) pools() []workloads.Pool {
	entry, count := d.linked(d.settledObjectBytes, entryBytes)
	entry.Count = int(max(2, math.Round(count)))
	settled := workloads.Pool{
		Name: settledPool, Entry: entry, Evict: "random", Loads: requestBytes / loadBytes, Stores: workloads.Stores{Young: d.youngStores},
	}
	compiled, _ := compile.Program(&workloads.Workload{Pools: []workloads.Pool{settled}}, 1)
	actual, nominal := compiled.Pools[0].EntryAmount(d.format).Bytes, compiled.Pools[0].EntryAmount(program.Nominal).Bytes
	settled.SizeBytes = roundedBytes((d.liveBytes - d.lastingBytes - d.ownBytes()) * nominal / actual)
	settled.Replace = rounded(d.turnover * requestBytes / actual)
	stores := int(rounded(d.storesPerByte * requestBytes))
	if stores == 0 {
		return []workloads.Pool{settled}
	}
	// Most of a program's stores go to the few objects that it is working on.
	return []workloads.Pool{settled, {
		Name: hotPool, SizeBytes: int64(d.threads) * entryBytes, Evict: "fifo", Stores: workloads.Stores{Old: stores},
		Entry: workloads.Objects{Count: 1, Sizes: []workloads.Size{{Bytes: 64, Share: 1}}, Shape: "flat"},
	}}
}

// addBursts moves the lasting objects, of which a request had so many bytes, to a rare kind of request that builds many.
func (d design) addBursts(w *workloads.Workload, lastingBytes float64) {
	steady, weight := &w.Kinds[0], rounded(lastingBytes/d.burstBytes)
	last := len(steady.Objects) - 1
	each := steady.Objects[last]
	burst := item(lastingItem, each.Objects, (float64(each.Count)+each.Fraction)/weight)
	burst.Lifetimes = each.Lifetimes
	steady.Objects = steady.Objects[:last]
	w.Kinds = append(w.Kinds, workloads.Kind{Name: burstKind, Weight: &weight, Objects: []workloads.Group{burst}})
	w.Requests = int(min(rounded(float64(w.Requests)*(1+weight)), maxRequests))
	w.RatePerSecond = rounded(w.RatePerSecond * (1 + weight))
}

// addGrowth makes an iteration a run of the program, in whose phases some requests only build what is kept until its end.
func (d design) addGrowth(w *workloads.Workload) {
	objects, count := d.linked(d.settledObjectBytes, requestBytes)
	grown := item(settledPool, objects, count)
	grown.Lifetimes = []workloads.Lifetime{{Bytes: roundedBytes(2 * d.iterationBytes), Share: 1}}
	w.Kinds = append(w.Kinds, workloads.Kind{Name: growingKind, ComputeRounds: w.Kinds[0].ComputeRounds, Objects: []workloads.Group{grown}})
	for i, bytes := range d.growth {
		share := rounded(bytes * growthSteps / d.iterationBytes)
		w.Phases = append(w.Phases, workloads.Phase{
			Name: fmt.Sprint("part-", i+1), Share: 1.0 / growthSteps, Restart: i == 0,
			Weights: map[string]float64{growingKind: rounded(share / (1 - share))},
		})
	}
}

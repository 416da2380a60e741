// Package g1 models HotSpot's G1: a heap of regions, young and mixed
// evacuation pauses sized for a goal, remembered sets kept up by refinement,
// and concurrent marking from a snapshot.
package g1

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/option"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

var (
	pauseGoal = collectors.Option{
		Name: "pause_goal", Unit: collectors.Seconds, Default: 0.2, Min: 0.001, Max: 60,
		Help: "the pause that the young generation is sized for",
	}
	regionSize = collectors.Option{
		Name: "region_size", Unit: collectors.Bytes, Min: 1 << 20, Max: 512 << 20,
		Help: "rounded up to a power of two; by default heap ÷ 2048, from 1 to 32 MiB",
	}
	minYoung      = option.Share("min_young", 0.05, "the young generation's least share of the heap")
	maxYoung      = option.Share("max_young", 0.6, "its greatest, which wins where the two cross")
	reserve       = option.Share("reserve", 0.1, "the share of the heap kept free for evacuation")
	startAt       = option.Share("start_at", 0.45, "how full of old objects the heap is when marking starts")
	liveThreshold = option.Share("live_threshold", 0.85, "mixed collections take only regions that are less live than this")
	heapWaste     = option.Share("heap_waste", 0.05, "they leave the fullest regions, up to this share of the heap in garbage")
	adaptiveStart = option.Switch("adaptive_start", "after three cycles, start marking just in time instead of at start_at")
	mixedCount    = collectors.Option{
		Name: "mixed_count", Unit: collectors.Count, Default: 8, Min: 1, Max: 1000,
		Help: "how many mixed collections the old regions are spread over, at most",
	}
	refineAfter = collectors.Option{
		Name: "refine_after", Unit: collectors.Count, Min: 1, Max: 1e9,
		Help: "how many dirty cards are left for the next pause; by default what a tenth of pause_goal can search",
	}
	concurrentWorkers = hotspot.ConcurrentWorkers("(workers + 2) ÷ 4")
)

// Definition is model/g1.
var Definition = collectors.Definition{
	Name:       "g1",
	Summary:    "Regions evacuated in pauses sized for a goal, with concurrent marking and refinement",
	Properties: collectors.Properties{Moving: true, Generational: true, Concurrent: true},
	Options: []collectors.Option{
		pauseGoal, regionSize, minYoung, maxYoung, reserve, startAt, adaptiveStart, liveThreshold, mixedCount, heapWaste, refineAfter,
		hotspot.Workers, concurrentWorkers, hotspot.SerialShare, hotspot.Spin,
		hotspot.SurvivorRatio, hotspot.MaxTenuring, hotspot.TargetSurvivor, collectors.BarrierOption, hotspot.MarkingBarrier,
	},
	New: newCollector,
}

type collector struct {
	machine                 *collectors.Machine
	heap                    *collectors.Heap
	regions                 *regions.Heap
	gang                    collectors.Gang
	barrier, markingBarrier bool

	// eden, survivor and old are the regions being filled.
	eden, survivor, old *regions.Region
	edenRegions         int
	buffers             hotspot.Budget

	// toYoung and toCandidates hold the old fields that may point into the regions that a pause collects.
	toYoung, toCandidates *collectors.RememberedSet

	refinement
	evacuation
	marker
	policy
}

func newCollector(m *collectors.Machine) collectors.Collector {
	const targetRegions, minRegionBytes, maxRegionBytes = 2048, 1 << 20, 32 << 20
	h := m.Heap()
	regionBytes := cmp.Or(int64(regionSize.Int(m)), min(max(m.LimitBytes()/targetRegions, minRegionBytes), maxRegionBytes))
	c := &collector{
		machine: m, heap: h, regions: regions.NewContiguous(m, regionBytes), gang: hotspot.Gang(m),
		barrier: collectors.BarrierOption.Bool(m), markingBarrier: hotspot.MarkingBarrier.Bool(m),
		toYoung: h.NewRememberedSet(), toCandidates: h.NewRememberedSet(),
	}
	c.cards, c.cardsTarget, c.jvmCards = hotspot.NewDirtyCards(m), refineAfter.Int(m), startUpCards
	c.copier, c.marks = h.NewTracer(), h.NewTracer()
	c.copier.Within = func(r collectors.Ref) bool { return c.regions.Of(r).Chosen }
	c.copier.Marked = c.evacuate
	c.threshold, c.buffers = hotspot.MaxTenuring.Int(m), hotspot.NewBudget(m, c.regions.RegionBytes/2)
	c.sizeYoung(0)
	// A real program's start-up fills the metaspace and leaves old garbage, so its first markings are behind it.
	if m.CompiledMethods() > 0 {
		c.markings = initialSamples
	}
	m.Spawn(collectors.Normal, c.markCycles)
	m.Spawn(collectors.Normal, func(t *collectors.Thread) { t.Refine(func() { c.refine(t) }) })
	return c
}

func (c *collector) release(t *collectors.Thread, r *regions.Region) {
	if r.Old {
		c.cards.Forget(r.Start, r.End)
	}
	c.regions.Release(t, r)
}

func (c *collector) UsedBytes() int64 { return c.regions.UsedBytes() }

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	if a.Bytes > c.regions.RegionBytes/2 {
		return c.allocateHumongous(t, a)
	}
	// A buffer that no thread has filled still takes its part of eden.
	if !c.buffers.Take(t, a) {
		return false
	}
	if c.regions.Allocate(t, c.eden, a) {
		return true
	}
	if c.edenRegions >= c.edenTarget {
		return false
	}
	c.eden = c.regions.TakeLast(t)
	if c.eden != nil {
		c.edenRegions++
	}
	return c.regions.Allocate(t, c.eden, a)
}

func (c *collector) allocateHumongous(t *collectors.Thread, a collectors.Allocation) bool {
	if c.phase == idle && c.oldBytes()+a.Bytes > c.startThresholdBytes() {
		c.markingWanted = true
		c.collectYoung(t)
	}
	r := c.regions.Take(t, a.Bytes, 0)
	if r == nil {
		return false
	}
	r.Large = true
	c.regions.Allocate(t, r, a)
	c.tenure(r)
	return true
}

// tenure makes a region old where it is, with all its objects.
func (c *collector) tenure(r *regions.Region) {
	r.Old = true
	for _, object := range r.Objects {
		c.makeOld(object)
	}
}

func (c *collector) makeOld(r collectors.Ref) {
	c.cards.Place(r)
	c.heap.Header(r).Space = hotspot.Old
	if c.phase == marking {
		c.marks.Blacken(r)
	}
}

func (c *collector) isOld(r collectors.Ref) bool { return c.heap.Header(r).Space == hotspot.Old }

func (c *collector) Reclaim(t *collectors.Thread, _ collectors.Allocation, attempt int) bool {
	switch attempt {
	case 0:
		c.collectYoung(t)
	case 1:
		c.compact(t, true, false)
	case 2:
		c.compact(t, true, true)
	default:
		return false
	}
	return true
}

func (c *collector) Collect(t *collectors.Thread) { c.compact(t, false, false) }

// compactors is the gang of a full collection. Each worker leaves a region partly filled, so a small heap allows few.
func (c *collector) compactors() collectors.Gang {
	gang := c.gang
	if hotspot.Workers.Int(c.machine) == 0 {
		gang.Workers = min(gang.Workers, max(1, 2*int(c.regionsIn(heapWaste))))
	}
	return gang
}

// compact is a full collection. Only the last resort moves humongous objects.
func (c *collector) compact(t *collectors.Thread, failed, lastResort bool) {
	t.Pause("full", func() {
		c.abandonMarking()
		c.cards.Clear()
		c.jvmCards = 0
		c.toYoung.Clear()
		t.Share(c.compactors(), func() {
			t.Charge(collectors.VisitMethod, hotspot.FullPasses*c.machine.CompiledMethods())
			c.regions.Compact(t, c.marks)
		})
		if lastResort {
			c.regions.PackLarge(t)
		}
		c.eden, c.survivor, c.old, c.edenRegions = nil, nil, nil, 0
		all := c.regions.Select(regions.Any)
		for _, r := range all {
			c.tenure(r)
			// A real G1 promotes into a new region, and in a tight heap fails until chance leaves it one.
			// With no chance here, it would fail for ever, so it goes on in the last region instead.
			if !r.Large {
				c.old = r
			}
		}
		// Only fields that hold a humongous object need remembering now.
		if slices.ContainsFunc(all, c.reclaimsEagerly) {
			for _, r := range all {
				c.rememberAll(r.Objects)
			}
		}
		c.sizeYoung(0)
		c.machine.EndCycle(collectors.Cycle{Full: true, Failed: failed})
	})
}

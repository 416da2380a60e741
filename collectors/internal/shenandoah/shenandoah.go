// Package shenandoah models HotSpot's Shenandoah, with one generation: it
// marks from a snapshot, evacuates and then updates references, all beside
// the application. It slows an application that outruns it, and failing that
// finishes the cycle with the world stopped.
package shenandoah

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/option"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

var (
	minFree           = option.Share("min_free", 0.1, "a cycle starts when less than this share of the heap is free")
	garbageThreshold  = option.Share("garbage_threshold", 0.25, "a region is evacuated if more than this share of it is garbage")
	evacuationReserve = collectors.Option{
		Name: "reserve", Unit: collectors.Number, Default: 0.05, Max: 0.5,
		Help: "the share of the heap that only evacuation may use",
	}
	maxPacing = collectors.Option{
		Name: "max_pacing", Unit: collectors.Seconds, Default: 0.01, Max: 10,
		Help: "the longest that one allocation is held back; 0s turns pacing off",
	}
	fullAfter = collectors.Option{
		Name: "full_after", Unit: collectors.Count, Default: 3, Max: 1000,
		Help: "how many degenerated cycles in a row bring on a full collection",
	}
	pauseWorkers      = option.Threads(hotspot.Workers.Name, "threads in a pause; by default half of the cores")
	concurrentWorkers = hotspot.ConcurrentWorkers("a quarter of the cores")
)

// Definition is model/shenandoah.
var Definition = collectors.Definition{
	Name:       "shenandoah",
	Summary:    "Concurrent marking, evacuation and reference updating, with pacing and degenerated cycles",
	Properties: collectors.Properties{Moving: true, Concurrent: true},
	Options: []collectors.Option{
		minFree, garbageThreshold, evacuationReserve, maxPacing, fullAfter,
		pauseWorkers, concurrentWorkers, hotspot.SerialShare, hotspot.Spin, collectors.BarrierOption,
	},
	New: newCollector,
}

type collector struct {
	machine *collectors.Machine
	heap    *collectors.Heap
	regions *regions.Heap
	gang    collectors.Gang
	barrier bool
	reserve int
	// current is the region that the application fills, and target the one that evacuation does.
	current, target *regions.Region
	// degenerated counts such cycles in a row.
	degenerated   int
	compacted     bool
	lastLiveBytes int64
	// trashed counts the regions that are yet to be charged for.
	trashed int64

	cycle
	heuristics
	pacer
}

func newCollector(m *collectors.Machine) collectors.Collector {
	const targetRegions, minRegionBytes, maxRegionBytes = 2048, 256 << 10, 32 << 20
	regionBytes := min(max(m.LimitBytes()/targetRegions, minRegionBytes), maxRegionBytes)
	c := &collector{
		machine: m, heap: m.Heap(), gang: hotspot.Gang(m), barrier: collectors.BarrierOption.Bool(m),
		// Unlike G1, it rounds down to a power of two.
		regions: regions.NewContiguous(m, 1<<(bits.Len64(uint64(regionBytes))-1)),
	}
	c.gang.Workers = cmp.Or(pauseWorkers.Int(m), max(1, m.Cores()/2))
	c.reserve = int(math.Ceil(evacuationReserve.Float(m) * float64(c.regions.Count)))
	c.buffers, c.margin, c.spikeMargin = hotspot.NewBuffers(m), initialMargin, initialMargin
	c.tracer = c.heap.NewTracer()
	c.enter(idle, 0)
	workers := cmp.Or(concurrentWorkers.Int(m), max(1, m.Cores()/4))
	m.Spawn(collectors.Normal, func(t *collectors.Thread) { c.control(t, workers) })
	return c
}

func (c *collector) UsedBytes() int64 { return c.regions.UsedBytes() }

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	c.pace(t, a)
	if !c.regions.Allocate(t, c.current, a) {
		r := c.regions.Take(t, a.Bytes, c.spareRegions())
		if r == nil {
			return false
		}
		r.Large = a.Bytes > c.regions.RegionBytes
		if !r.Large {
			c.current = r
		}
		c.regions.Allocate(t, r, a)
	}
	if c.phase != marking {
		return true
	}
	// What is allocated now counts as live, so reference updating walks over all of it.
	c.updateWork.objects += int64(a.Count)
	if a.Object == collectors.Nil {
		c.sparedBytes += a.Bytes
	} else {
		c.tracer.Blacken(a.Object)
		c.updateWork.fields += int64(len(c.heap.Fields(a.Object)))
	}
	return true
}

// Store logs what a store overwrites while marking runs.
func (c *collector) Store(t *collectors.Thread, _ collectors.Ref, _ int, old, _ collectors.Ref) {
	if !c.barrier {
		return
	}
	t.Charge(collectors.MarkBarrierFast, 1)
	if c.phase == marking && old != collectors.Nil {
		t.Charge(collectors.MarkBarrierSlow, 1)
		c.tracer.Shade(t, old)
	}
}

// Load is the load-reference barrier: the application never sees an object in
// a chosen region, so it evacuates one itself, and heals the field. An object's
// Word is the cycle that last moved it, and a field's colour the one that last healed it.
func (c *collector) Load(t *collectors.Thread, holder collectors.Ref, field int, loaded collectors.Ref) {
	t.Charge(collectors.LoadBarrierFast, 1)
	if c.phase < evacuating || loaded == collectors.Nil {
		return
	}
	if c.regions.Of(loaded).Chosen {
		c.evacuate(t, loaded)
	}
	if colour := &c.heap.Colours(holder)[field]; c.heap.Header(loaded).Word == c.number && *colour != uint8(c.number) {
		t.Charge(collectors.LoadBarrierSlow, 1)
		*colour = uint8(c.number)
	}
}

func (c *collector) Reclaim(t *collectors.Thread, _ collectors.Allocation, attempt int) bool {
	switch {
	case attempt == 0 && c.degenerated < fullAfter.Int(c.machine):
		c.degenerate(t)
	case attempt == 0 || !c.compacted:
		c.compact(t, true)
	default:
		return false
	}
	return true
}

// degenerate finishes the cycle, or runs a whole one, with the world stopped.
func (c *collector) degenerate(t *collectors.Thread) {
	t.Pause("degenerated", func() {
		c.degenerating, c.compacted = true, false
		t.Share(c.gang, func() {
			c.advance(t)
			for c.phase != idle {
				c.advance(t)
			}
		})
		c.degenerating = false
	})
}

func (c *collector) Collect(t *collectors.Thread) { c.compact(t, false) }

func (c *collector) compact(t *collectors.Thread, failed bool) {
	t.Pause("full", func() {
		for _, r := range c.chosen {
			c.regions.DropMoved(r)
		}
		c.cycle = cycle{tracer: c.tracer, number: c.number + 1}
		t.Share(c.gang, func() {
			t.Charge(collectors.VisitMethod, hotspot.FullPasses*c.machine.CompiledMethods())
			c.regions.Compact(t, c.tracer)
		})
		c.current, c.target, c.degenerated, c.compacted = nil, nil, 0, true
		c.lastLiveBytes = c.tracer.MarkedBytes()
		c.enter(idle, 0)
		if failed {
			c.penalise(fullPenalty)
		} else {
			c.relearn(t.Now(), c.lastLiveBytes)
		}
		c.machine.EndCycle(collectors.Cycle{Full: true, Failed: failed})
	})
}

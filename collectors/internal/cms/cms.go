// Package cms models HotSpot's Concurrent Mark Sweep: a parallel young
// generation, and an old one that is marked beside the application by
// incremental update and swept onto free lists.
package cms

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/option"
)

var (
	startAt           = option.Share("start_at", 0.92, "how full the old generation is when a cycle starts")
	adaptiveStart     = option.Switch("adaptive_start", "start sooner if the old generation would otherwise fill before the cycle ends")
	concurrentWorkers = hotspot.ConcurrentWorkers("(workers + 3) ÷ 4")
)

// Definition is model/cms.
var Definition = collectors.Definition{
	Name:       "cms",
	Summary:    "Parallel young generation; old marked concurrently by incremental update, and swept",
	Properties: collectors.Properties{Moving: true, Generational: true, Concurrent: true},
	Options: []collectors.Option{
		startAt, adaptiveStart, hotspot.Workers, concurrentWorkers, hotspot.SerialShare, hotspot.Spin,
		hotspot.NewRatio, hotspot.SurvivorRatio, hotspot.MaxTenuring, hotspot.TargetSurvivor,
		collectors.BarrierOption, hotspot.MarkingBarrier,
	},
	New: newCollector,
}

type phase uint8

const (
	idle phase = iota
	marking
	sweeping
)

type collector struct {
	*hotspot.Nursery
	machine *collectors.Machine
	heap    *collectors.Heap
	gang    collectors.Gang
	old     freeList
	tracer  *collectors.Tracer
	// changed holds the old fields stored into since marking began: the incremental update.
	changed        *collectors.RememberedSet
	markingBarrier bool

	phase phase
	due   collectors.Signal
	// fullCollections counts the full collections, each of which abandons the cycle in progress.
	fullCollections  int
	scavenges        int
	scavengesInCycle hotspot.Average
}

func newCollector(m *collectors.Machine) collectors.Collector {
	c := &collector{
		machine: m, heap: m.Heap(), gang: hotspot.Gang(m), tracer: m.Heap().NewTracer(), changed: m.Heap().NewRememberedSet(),
		markingBarrier: collectors.BarrierOption.Bool(m) && hotspot.MarkingBarrier.Bool(m),
	}
	c.Nursery = hotspot.NewNursery(m, c.promote)
	c.old = freeList{heap: c.heap, sizeBytes: c.OldBytes}
	c.old.rebuild()
	m.Spawn(collectors.Normal, func(t *collectors.Thread) {
		for {
			t.Wait(&c.due, 0)
			c.cycle(t)
		}
	})
	return c
}

func (c *collector) UsedBytes() int64 { return c.Nursery.UsedBytes() + c.old.usedBytes }

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	if c.AllocateInEden(t, a) {
		return true
	}
	if !c.TooLarge(a) {
		return false
	}
	addr, ok := c.old.take(a.Bytes)
	if ok {
		t.Charge(collectors.FreeListAllocate, 1)
		c.startIfDue(t)
	}
	if ok && a.Object != collectors.Nil {
		c.heap.Header(a.Object).Addr = addr
		c.makeOld(t, a.Object)
	}
	return ok
}

func (c *collector) promote(t *collectors.Thread, r collectors.Ref) bool {
	addr, ok := c.old.take(c.heap.Bytes(r))
	if ok {
		t.Charge(collectors.FreeListAllocate, 1)
		c.heap.Move(t, r, addr)
		c.makeOld(t, r)
	}
	return ok
}

// makeOld makes an object old, and keeps the cycle in progress from taking it for garbage.
func (c *collector) makeOld(t *collectors.Thread, r collectors.Ref) {
	c.heap.Header(r).Space, c.old.objects = hotspot.Old, append(c.old.objects, r)
	switch c.phase {
	case marking:
		c.tracer.Shade(t, r)
	case sweeping:
		c.tracer.Blacken(r)
	}
}

// Store is one card mark, which serves both the young collections and the marker.
func (c *collector) Store(t *collectors.Thread, holder collectors.Ref, field int, old, stored collectors.Ref) {
	c.Nursery.Store(t, holder, field, old, stored)
	if c.phase == marking && c.markingBarrier && !c.IsYoung(holder) {
		c.changed.Add(holder, field)
	}
}

func (c *collector) Reclaim(t *collectors.Thread, _ collectors.Allocation, attempt int) bool {
	compact := func(t *collectors.Thread) { c.compact(t, "concurrent mode failure", true) }
	return c.MakeRoom(t, attempt, c.old.freeBytes(), c.scavenge, compact)
}

func (c *collector) scavenge(t *collectors.Thread) {
	var result hotspot.Scavenge
	t.Share(c.gang, func() { result = c.Scavenge(t, c.old.usedBytes) })
	c.scavenges++
	c.AdjustThreshold()
	c.machine.EndCycle(collectors.Cycle{SurvivedBytes: result.Cycle().SurvivedBytes, PromotedBytes: result.PromotedBytes})
	if result.Failed {
		c.compact(t, "promotion failure", true)
	}
	c.startIfDue(t)
}

func (c *collector) startIfDue(t *collectors.Thread) {
	// Until a cycle has been timed, one starts at half (CMSBootstrapOccupancy).
	const bootstrapShare = 0.5
	share := float64(c.old.usedBytes) / float64(c.old.sizeBytes)
	late := share >= bootstrapShare
	if c.scavengesInCycle.Known() {
		// The next chance to start is a scavenge away, and the last must still be safe.
		late = float64(c.old.freeBytes()) < c.ExpectedPromotionBytes()*(c.scavengesInCycle.Padded(1)+2)
	}
	if share >= startAt.Float(c.machine) || late && adaptiveStart.Bool(c.machine) {
		t.Wake(&c.due)
	}
}

func (c *collector) Collect(t *collectors.Thread) {
	c.ResetForecast()
	c.compact(t, "full", false)
}

// compact is the fallback: Serial's full collection, on one thread.
func (c *collector) compact(t *collectors.Thread, name string, failed bool) {
	t.Pause(name, func() {
		c.phase = idle
		c.fullCollections++
		c.tracer.Within = nil
		c.changed.Clear()
		c.old.sortObjects()
		space := collectors.Space{End: c.old.sizeBytes, UsedBytes: c.old.usedBytes, Objects: c.old.objects, Placed: int64(len(c.old.objects))}
		c.Compact(t, c.tracer, &space, hotspot.Compaction{WalksDead: true})
		c.old.objects = space.Objects
		c.old.rebuild()
		c.machine.EndCycle(collectors.Cycle{Full: true, Failed: failed})
	})
}

// shadeFromYoung treats the whole young generation, dead or alive, as roots.
func (c *collector) shadeFromYoung(t *collectors.Thread) {
	c.tracer.ShadeRoots(t)
	t.Charge(collectors.SweepByte, c.Nursery.UsedBytes())
	for _, r := range slices.Concat(c.Eden.Objects, c.From.Objects, c.To.Objects) {
		c.tracer.ShadeFields(t, r)
	}
}

// rescan greys what up to n changed fields hold now.
func (c *collector) rescan(t *collectors.Thread, n int) {
	for ; n > 0; n-- {
		_, target, ok := c.changed.Pop()
		if !ok {
			return
		}
		t.Charge(collectors.ScanCard, 1)
		c.tracer.Shade(t, target)
		t.Poll()
	}
}

func (c *collector) cycle(t *collectors.Thread) {
	fullCollections, scavenges := c.fullCollections, c.scavenges
	t.Pause("initial mark", func() {
		c.phase, c.tracer.Within = marking, func(r collectors.Ref) bool { return !c.IsYoung(r) }
		c.tracer.Begin()
		t.Share(c.gang, func() { c.shadeFromYoung(t) })
	})
	t.Parallel(cmp.Or(concurrentWorkers.Int(c.machine), (c.gang.Workers+3)/4), c.tracer.Drain)
	// Precleaning leaves the remark pause less to do.
	c.rescan(t, c.changed.Len())
	c.tracer.Drain(t)
	if c.fullCollections != fullCollections {
		return
	}
	t.Pause("remark", func() {
		t.Share(c.gang, func() {
			t.Charge(collectors.CheckCard, c.old.usedBytes/collectors.CardBytes)
			c.rescan(t, c.changed.Len())
			c.shadeFromYoung(t)
			c.tracer.Drain(t)
		})
		c.phase = sweeping
		c.machine.EndMarking(c.tracer, 0)
		c.Cards.Keep(func(slot collectors.Slot, _ collectors.Ref) bool { return c.tracer.IsMarked(slot.Holder) })
	})
	// The sweep has no bitmap of blocks: it visits every object, dead or alive.
	t.Spend(collectors.FreeObject, int64(len(c.old.objects)))
	if c.fullCollections != fullCollections {
		return
	}
	c.old.objects, c.phase = c.tracer.Sweep(c.old.objects), idle
	c.old.rebuild()
	c.scavengesInCycle.Add(float64(c.scavenges - scavenges))
	c.machine.EndCycle(collectors.Cycle{Full: true})
}

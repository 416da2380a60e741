// Package zgc models HotSpot's ZGC: it marks and relocates beside the
// application, behind coloured pointers and a load barrier that heals them.
// Its pauses only flip the colours. An application that outruns it stalls.
package zgc

import (
	"cmp"
	"math/bits"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/collectors/hotspot"
	"github.com/gcbench/gcbench/internal/collectors/regions"
)

var (
	generational = collectors.Option{
		Name: "generational", Unit: collectors.Switch, Default: 1,
		Help: "false is the ZGC of JDK 11 to 20: one generation, and no store barrier",
	}
	fragmentationLimit = collectors.Option{
		Name: "fragmentation_limit", Unit: collectors.Number, Default: 0.05, Max: 1,
		Help: "a page is relocated if more than this share of it is garbage",
	}
	spikeTolerance = collectors.Option{
		Name: "spike_tolerance", Unit: collectors.Number, Default: 2, Min: 0.1, Max: 100,
		Help: "how many times faster than lately the application is expected to allocate",
	}
	tenuring = collectors.Option{
		Name: "tenuring", Unit: collectors.Count, Default: 2, Max: hotspot.MaxAge - 1,
		Help: "how many young cycles an object survives before it is promoted",
	}
	concurrentWorkers = hotspot.ConcurrentWorkers("a quarter of the cores, for each generation")
)

// Definition is model/zgc.
var Definition = collectors.Definition{
	Name:       "zgc",
	Summary:    "Concurrent marking and relocation behind a load barrier, in two generations or one",
	Properties: collectors.Properties{Layout: collectors.WideRefs, Moving: true, Generational: true, Concurrent: true},
	Options: []collectors.Option{
		generational, fragmentationLimit, spikeTolerance, tenuring, concurrentWorkers, collectors.BarrierOption, hotspot.MarkingBarrier,
	},
	New: newCollector,
}

const (
	smallPageBytes = 2 << 20
	// A medium page is a 32nd of the heap, up to this.
	maxMediumPageBytes = 32 << 20
	// A page holds objects of up to an eighth of its size.
	objectsInPage = 8
)

// The sizes of page that objects share.
const (
	small = iota
	medium
	sharedSizes
)

// oldAge is the age of every old page.
const oldAge = hotspot.MaxAge

type collector struct {
	machine                               *collectors.Machine
	heap                                  *collectors.Heap
	pages                                 *regions.Heap
	pageBytes                             [sharedSizes]int64
	workers                               int
	generational, barrier, markingBarrier bool
	// filling holds the pages being filled, by age: 0 by the application, the rest by relocation.
	filling [oldAge + 1][sharedSizes]*regions.Region

	young, old generation
	// remembered holds the old fields that may point at young objects. A young
	// cycle works through previous while the barrier fills remembered.
	remembered, previous *collectors.RememberedSet
	// rootingOld says that this young marking also finds the old marking's roots.
	rootingOld bool
	colours
	director
}

func newCollector(m *collectors.Machine) collectors.Collector {
	h := m.Heap()
	c := &collector{
		machine: m, heap: h, pages: regions.New(m, smallPageBytes, false),
		workers:      cmp.Or(concurrentWorkers.Int(m), (m.Cores()+3)/4),
		generational: generational.Bool(m), barrier: collectors.BarrierOption.Bool(m), markingBarrier: hotspot.MarkingBarrier.Bool(m),
		young: generation{tracer: h.NewTracer()}, old: generation{tracer: h.NewTracer()},
		remembered: h.NewRememberedSet(), previous: h.NewRememberedSet(),
		colours: colours{remapped: 1, marked: 1}, director: director{stalls: make([]stall, m.Threads())},
	}
	mediumBytes := min(max(m.LimitBytes()/32, smallPageBytes), maxMediumPageBytes)
	c.pageBytes = [sharedSizes]int64{smallPageBytes, 1 << (bits.Len64(uint64(mediumBytes)) - 1)}
	c.young.tracer.Within = func(r collectors.Ref) bool { return !c.isOld(r) }
	c.old.tracer.Within = c.isOld
	c.young.tracer.Scanned, c.old.tracer.Scanned = c.scannedYoung, c.heal
	m.Spawn(collectors.Normal, c.youngCycles)
	m.Spawn(collectors.Normal, c.oldCycles)
	return c
}

func (c *collector) UsedBytes() int64 { return c.pages.UsedBytes() }

func (c *collector) isOld(r collectors.Ref) bool { return c.heap.Header(r).Space == hotspot.Old }

// sizeFor returns the size of page that an object shares, or sharedSizes if it needs one of its own.
func (c *collector) sizeFor(bytes int64) int {
	size := small
	for size < sharedSizes && bytes > c.pageBytes[size]/objectsInPage {
		size++
	}
	return size
}

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	size := c.sizeFor(a.Bytes)
	if size == sharedSizes || !c.pages.Allocate(t, c.filling[0][size], a) {
		bytes := a.Bytes
		if size < sharedSizes {
			bytes = c.pageBytes[size]
		}
		page := c.pages.Take(t, bytes, 0)
		if page == nil {
			return false
		}
		if page.Large = size == sharedSizes; !page.Large {
			c.filling[0][size] = page
		}
		c.pages.Allocate(t, page, a)
		c.pageTaken(t, page.SizeBytes())
	}
	if c.young.marking && a.Object == collectors.Nil {
		c.young.sparedBytes += a.Bytes
	} else if c.young.marking {
		c.young.tracer.Blacken(a.Object)
	}
	return true
}

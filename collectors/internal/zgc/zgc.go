// Package zgc models HotSpot's ZGC: it marks and relocates beside the
// application, behind coloured pointers and a load barrier that heals them.
// Its pauses only flip the colours. An application that outruns it stalls.
package zgc

import (
	"cmp"
	"math/bits"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/option"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

var (
	generational         = option.Switch("generational", "false is the ZGC of JDK 11 to 20: one generation, and no store barrier")
	fragmentationLimit   = option.Share("fragmentation_limit", 0.05, "an old page, or any with one generation, may be relocated if more than this share of it is garbage")
	youngCompactionLimit = option.Share("young_compaction_limit", 0.25, "a young page may be relocated if more than this share of it is garbage")
	spikeTolerance       = collectors.Option{
		Name: "spike_tolerance", Unit: collectors.Number, Default: 2, Min: 0.1, Max: 100,
		Help: "how many times faster than lately the application is expected to allocate",
	}
	tenuring = collectors.Option{
		Name: "tenuring", Unit: collectors.Count, Default: -1, Max: hotspot.MaxAge - 1,
		Help: "how many young cycles an object survives before it is promoted; by default chosen in each cycle",
	}
	concurrentWorkers = hotspot.ConcurrentWorkers("a quarter of the cores, or fewer in a small heap; a cycle uses as many as it needs")
)

// Definition is model/zgc.
var Definition = collectors.Definition{
	Name:       "zgc",
	Summary:    "Concurrent marking and relocation behind a load barrier, in two generations or one",
	Properties: collectors.Properties{Layout: collectors.WideRefs, Moving: true, Generational: true, Concurrent: true},
	Options: []collectors.Option{
		generational, fragmentationLimit, youngCompactionLimit, spikeTolerance, tenuring, concurrentWorkers,
		collectors.BarrierOption, hotspot.MarkingBarrier,
	},
	New: newCollector,
}

const (
	firstGenerationalJDK = 21
	smallPageBytes       = 2 << 20
	// A medium page is a 32nd of the heap, up to this.
	maxMediumPageBytes = 32 << 20
	// A page holds objects of up to an eighth of its size.
	objectsInPage = 8
	// Workers are no more than can each have a page in this share of the heap.
	workersHeapShare = 0.02
)

// The sizes of page that objects share.
const (
	small = iota
	medium
	sharedSizes
)

// oldAge is the age of every old page.
const oldAge = hotspot.MaxAge

// openPages holds a page of each shared size that objects are being put in.
type openPages [sharedSizes]*regions.Region

type collector struct {
	machine                               *collectors.Machine
	heap                                  *collectors.Heap
	pages                                 *regions.Heap
	pageBytes                             [sharedSizes]int64
	maxWorkers                            int
	generational, barrier, markingBarrier bool
	// headroomBytes is what the workers need to relocate into: a small page each, and one medium page.
	headroomBytes int64
	// oldBytes is the size of the old pages.
	oldBytes int64

	young, old generation
	// remembered holds the old fields that may point at young objects. A young
	// cycle works through previous while the barrier fills remembered.
	remembered, previous *collectors.RememberedSet
	// rootingOld says that this young marking also finds the old marking's roots.
	rootingOld bool
	colours
	allocator
	drivers
}

func newCollector(m *collectors.Machine) collectors.Collector {
	h := m.Heap()
	c := &collector{
		machine: m, heap: h, pages: regions.NewMapped(m, smallPageBytes),
		generational: generational.Bool(m) && m.JDK() >= firstGenerationalJDK, barrier: collectors.BarrierOption.Bool(m), markingBarrier: hotspot.MarkingBarrier.Bool(m),
		young:      generation{tracer: h.NewTracer(), garbageLimit: youngCompactionLimit.Float(m)},
		old:        generation{tracer: h.NewTracer(), garbageLimit: fragmentationLimit.Float(m)},
		remembered: h.NewRememberedSet(), previous: h.NewRememberedSet(),
		colours: colours{remapped: 1, marked: 1},
	}
	if !c.generational {
		c.young.garbageLimit = c.old.garbageLimit
	}
	c.maxWorkers = cmp.Or(concurrentWorkers.Int(m), max(1, min((m.Cores()+3)/4, int(workersHeapShare*float64(c.pages.Count)))))
	mediumBytes := min(max(m.LimitBytes()/32, smallPageBytes), maxMediumPageBytes)
	c.pageBytes = [sharedSizes]int64{smallPageBytes, 1 << (bits.Len64(uint64(mediumBytes)) - 1)}
	c.headroomBytes = int64(c.maxWorkers) * smallPageBytes
	if c.pageBytes[medium] > smallPageBytes {
		c.headroomBytes += c.pageBytes[medium]
	}
	c.eden = make([]*regions.Region, 1)
	if c.share(c.old.garbageLimit) >= float64(m.Cores())*smallPageBytes {
		c.eden = make([]*regions.Region, m.Cores())
	}
	c.rate.stepBytes = c.pages.CapacityBytes() / samplesInHeap
	c.young.tracer.Within = func(r collectors.Ref) bool { return !c.isOld(r) }
	c.old.tracer.Within = c.isOld
	c.young.tracer.Scanned, c.old.tracer.Scanned = c.scannedYoung, c.heal
	m.Spawn(collectors.Normal, c.driveMinors)
	m.Spawn(collectors.Normal, c.driveMajors)
	m.Spawn(collectors.Normal, c.tick)
	return c
}

func (c *collector) UsedBytes() int64 { return c.pages.UsedBytes() }

func (c *collector) isOld(r collectors.Ref) bool { return c.heap.Header(r).Space == hotspot.Old }

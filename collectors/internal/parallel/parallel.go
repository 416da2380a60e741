// Package parallel models HotSpot's Parallel collector: a gang of workers
// shares each pause, and a policy resizes the young generation's spaces.
package parallel

import (
	"time"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/option"
)

var adaptive = option.Switch("adaptive", "resize the survivor spaces and the tenuring threshold after each young collection")

// Definition is model/parallel.
var Definition = collectors.Definition{
	Name:       "parallel",
	Summary:    "Generational, with every pause shared among workers and adaptive sizing",
	Properties: collectors.Properties{Moving: true, Generational: true},
	Options: []collectors.Option{
		hotspot.Workers, hotspot.SerialShare, hotspot.Spin, adaptive,
		hotspot.NewRatio, hotspot.SurvivorRatio, hotspot.MaxTenuring, collectors.BarrierOption,
	},
	New: func(m *collectors.Machine) collectors.Collector {
		c := &collector{Generations: hotspot.NewGenerations(m), machine: m, gang: hotspot.Gang(m)}
		c.Threshold, c.Copiers = min(c.Threshold, initialTenuring), min(c.gang.Workers, m.Cores())
		return c
	},
}

// HotSpot's defaults, under the names of their flags.
const (
	initialTenuring    = 7    // InitialTenuringThreshold
	readyAfter         = 5    // AdaptiveSizePolicyReadyThreshold: the young collections before anything adapts
	minSurvivorRatio   = 3    // MinSurvivorRatio: a survivor space is at most a third of the young generation
	thresholdTolerance = 1.1  // ThresholdTolerance
	overheadTimeLimit  = 0.98 // GCTimeLimit
	overheadFreeLimit  = 0.02 // GCHeapFreeLimit
	overheadThreshold  = 5    // GCOverheadLimitThreshold
)

// spaceAlignmentBytes is the step in which a space is resized, and so its least size.
const spaceAlignmentBytes = 512 << 10

// stripeBytes is a worker's piece of the card table. Dirty or not, it starts with a search for the object that reaches into it.
const stripeBytes = 128 * collectors.CardBytes

type collector struct {
	*hotspot.Generations
	machine *collectors.Machine
	gang    collectors.Gang

	survived    hotspot.PaddedAverage
	young, full cost
	setUp       bool
	// overheadCount counts the full collections in a row that took nearly all the time and freed nearly nothing.
	overheadCount int
}

// cost is the share of wall time that one kind of pause takes.
type cost struct {
	share   hotspot.Average
	lastEnd time.Duration
}

func (c *cost) add(start, end time.Duration) float64 {
	share := float64(end-start) / float64(end-c.lastEnd)
	c.share.Add(share)
	c.lastEnd = end
	return share
}

func (c *collector) Reclaim(t *collectors.Thread, _ collectors.Allocation, attempt int) bool {
	return c.overheadCount < overheadThreshold && c.MakeRoom(t, attempt, c.Old.FreeBytes(), c.scavenge, c.compact)
}

func (c *collector) scavenge(t *collectors.Thread) {
	start := t.Now()
	var result hotspot.Scavenge
	t.Share(c.gang, func() {
		t.Charge(collectors.CheckStripe, c.Old.UsedBytes/stripeBytes)
		result = c.Scavenge(t, c.Old.UsedBytes)
	})
	c.young.add(start, t.Now())
	c.overheadCount = 0
	c.machine.EndCycle(result.Cycle())
	if result.Failed {
		c.compact(t)
	} else if adaptive.Bool(c.machine) {
		c.adapt(result)
	}
}

// adapt fits the empty survivor space to what survives, gives eden the rest,
// and promotes sooner or later by which kind of collection costs more.
func (c *collector) adapt(result hotspot.Scavenge) {
	survivedBytes, overflowed := result.SurvivedBytes+result.WastedBytes, result.OverflowBytes > 0
	if overflowed {
		survivedBytes += result.PromotedBytes
	}
	c.survived.Add(float64(survivedBytes))
	if c.survived.Samples() < readyAfter || !c.setUp {
		return
	}
	youngBytes := c.machine.LimitBytes() - c.OldBytes
	wanted := int64(c.survived.Forecast())
	bytes := min((wanted/spaceAlignmentBytes+1)*spaceAlignmentBytes, youngBytes/minSurvivorRatio) &^ 7
	if c.To.Start < c.Eden.Start {
		c.To.End = c.To.Start + bytes
		c.Eden.Start = c.To.End
	} else {
		c.To.Start = c.To.End - bytes
		c.Eden.End = c.To.Start
	}
	c.OpenEden()

	young, full := c.young.share.Mean(), c.full.share.Mean()
	switch {
	case overflowed, wanted > youngBytes/minSurvivorRatio, young > full*thresholdTolerance:
		c.Threshold = max(c.Threshold-1, min(c.Threshold, 1))
	case full > young*thresholdTolerance:
		c.Threshold = min(c.Threshold+1, hotspot.MaxTenuring.Int(c.machine))
	}
}

func (c *collector) Collect(t *collectors.Thread) {
	// The policy does not learn from a collection that the program asked for.
	before := c.full
	c.compact(t)
	c.full.share = before.share
	// The first ends set-up, through which a real fork collects in full, so that the policy learns nothing from that either.
	if !c.setUp {
		c.ResetForecast()
		c.setUp, c.survived, c.young.share = true, hotspot.PaddedAverage{}, hotspot.Average{}
	}
}

func (c *collector) compact(t *collectors.Thread) {
	t.Pause("full", func() {
		start := t.Now()
		t.Share(c.gang, func() { c.Compact(t, c.Marks, &c.Old, hotspot.Compaction{}) })
		freeBytes := c.Old.FreeBytes() + c.Eden.FreeBytes()
		c.overheadCount++
		if c.full.add(start, t.Now()) < overheadTimeLimit || float64(freeBytes) > overheadFreeLimit*float64(c.machine.LimitBytes()) {
			c.overheadCount = 0
		}
		c.machine.EndCycle(collectors.Cycle{Full: true})
	})
}

package g1

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

type phase uint8

const (
	idle phase = iota
	marking
	rebuilding // the candidates' remembered sets
	preparing  // for one more young pause
	mixing
)

// marker is the state of the old generation's cycle.
type marker struct {
	marks         *collectors.Tracer
	phase         phase
	markingWanted bool
	markingDue    collectors.Signal
	// cycle changes when a cycle starts or a full collection abandons it.
	cycle int
	// survivors are the young objects of the snapshot that are yet to be scanned.
	survivors []collectors.Ref
	// candidates are the old regions worth collecting, emptiest first.
	candidates []*regions.Region
}

// startMarking takes the snapshot, at the end of a young pause.
func (c *collector) startMarking(t *collectors.Thread) {
	c.phase, c.markingWanted, c.cycle, c.markingStart = marking, false, c.cycle+1, t.Now()
	c.marks.Within = c.isOld
	c.marks.Begin()
	c.marks.ShadeRoots(t)
	for _, r := range c.regions.Select(func(r *regions.Region) bool { return !r.Old }) {
		c.survivors = append(c.survivors, r.Objects...)
	}
	t.Wake(&c.markingDue)
}

func (c *collector) abandonMarking() {
	c.cycle, c.survivors, c.marks.Within = c.cycle+1, nil, nil
	c.endMixing()
}

func (c *collector) scanSurvivor(t *collectors.Thread) bool {
	if len(c.survivors) == 0 {
		return false
	}
	c.marks.ShadeFields(t, c.survivors[0])
	c.survivors = c.survivors[1:]
	return true
}

func (c *collector) markCycles(t *collectors.Thread) {
	workers := cmp.Or(concurrentWorkers.Int(c.machine), min(c.gang.Workers, max(1, (hotspot.MostWorkers(c.machine)+2)/4)))
	for {
		for c.phase != marking {
			t.Wait(&c.markingDue, 0)
		}
		cycle := c.cycle
		t.Spend(collectors.MarkRuntime, 1)
		t.Parallel(workers, func(t *collectors.Thread) {
			for c.scanSurvivor(t) || c.marks.Step(t) {
				t.Poll()
			}
		})
		if c.cycle != cycle {
			continue
		}
		var objects, fields int64
		t.Pause("remark", func() { t.Share(c.gang, func() { objects, fields = c.remark(t) }) })
		t.Parallel(workers, func(t *collectors.Thread) {
			t.Spend(collectors.ScrubObject, objects/int64(workers))
			t.Spend(collectors.ScanRef, fields/int64(workers))
		})
		if c.cycle == cycle {
			t.Pause("cleanup", c.cleanup)
			t.Spend(collectors.ClearByte, c.oldBytes())
		}
	}
}

// remark ends the marking, frees the regions with nothing live, and picks the
// candidates. It returns how many live objects must be stepped over to scrub the
// dead ones between, and how many fields read to rebuild the candidates' remembered sets.
func (c *collector) remark(t *collectors.Thread) (objects, fields int64) {
	t.Charge(collectors.MarkCycle, 1)
	t.Charge(collectors.VisitMethod, hotspot.UnloadPasses*c.machine.CompiledMethods())
	c.marks.Drain(t)
	c.phase = rebuilding
	c.machine.EndMarking(c.marks, 0)
	c.toYoung.Keep(func(slot collectors.Slot, _ collectors.Ref) bool { return c.marks.IsMarked(slot.Holder) })
	old := c.regions.Select(func(r *regions.Region) bool { return r.Old })
	for _, r := range old {
		t.Charge(collectors.ManageRegion, 1)
		c.regions.Sweep(r, c.marks)
		objects += int64(len(r.Objects))
		switch {
		case r == c.old:
		case r.LiveBytes == 0:
			c.release(t, r)
		case !r.Large && float64(r.LiveBytes) < liveThreshold.Float(c.machine)*float64(r.SizeBytes()):
			r.Candidate, c.candidates = true, append(c.candidates, r)
		}
	}
	slices.SortStableFunc(c.candidates, func(a, b *regions.Region) int { return cmp.Compare(a.LiveBytes, b.LiveBytes) })
	if len(c.candidates) > 0 {
		for _, r := range old {
			fields += c.rememberAll(r.Objects)
		}
	}
	return objects, fields
}

func (c *collector) cleanup() {
	c.prune()
	if len(c.candidates) > 0 {
		c.phase = preparing
	} else {
		c.endMixing()
	}
	c.machine.EndCycle(collectors.Cycle{Full: true})
}

func (c *collector) endMixing() {
	for _, r := range c.candidates {
		r.Candidate = false
	}
	c.phase, c.candidates, c.markingWanted = idle, nil, false
	c.toCandidates.Clear()
}

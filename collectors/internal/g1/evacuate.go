package g1

import (
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

// evacuation is the state of a young or mixed pause.
type evacuation struct {
	copier                        *collectors.Tracer
	threshold                     int
	ages                          hotspot.Ages
	survivorRegions, maxSurvivors int
	promotedBytes                 int64
	failed                        bool
	// tenured lists the objects that this pause left in old regions.
	tenured []collectors.Ref
}

func (c *collector) collectYoung(t *collectors.Thread) {
	old, name := c.takeMixed(t), "young"
	startsMarking := c.markingWanted && c.phase == idle
	if len(old) > 0 {
		name = "mixed"
	} else if startsMarking {
		name = "young, starting to mark"
	}
	t.Pause(name, func() {
		start := t.Now()
		chosen := append(c.regions.Select(func(r *regions.Region) bool { return !r.Old || c.reclaimsEagerly(r) }), old...)
		youngRegions := c.edenRegions + c.survivorRegions
		t.Share(c.gang, func() {
			// The marker must be done with the survivors before they move.
			for c.scanSurvivor(t) {
			}
			c.evacuateAll(t, chosen, len(old) > 0)
		})
		if len(old) == 0 && youngRegions > 0 {
			c.secondsPerRegion.Add((t.Now() - start).Seconds() / float64(youngRegions))
		}
		if startsMarking {
			t.Share(collectors.Gang{Workers: c.gang.Workers, Awake: true}, func() { c.startMarking(t) })
		}
		c.redirty(t)
		c.afterPause(t)
		c.machine.EndCycle(collectors.Cycle{SurvivedBytes: c.ages.TotalBytes() + c.promotedBytes, PromotedBytes: c.promotedBytes, Failed: c.failed})
	})
}

func (c *collector) evacuateAll(t *collectors.Thread, chosen []*regions.Region, mixed bool) {
	c.ages, c.survivorRegions, c.promotedBytes, c.failed, c.tenured = hotspot.Ages{}, 0, 0, false, c.tenured[:0]
	c.eden, c.survivor, c.edenRegions = nil, nil, 0
	c.maxSurvivors = min(c.maxSurvivors, c.regions.Free)
	c.scanDirtyCards(t)
	for _, r := range chosen {
		r.Chosen = true
	}
	sets := []*collectors.RememberedSet{c.toYoung}
	if mixed {
		sets = append(sets, c.toCandidates)
		// A field in a chosen region is no root, and is filed again if its object lives.
		for _, set := range sets {
			set.Keep(func(slot collectors.Slot, _ collectors.Ref) bool { return !c.regions.Of(slot.Holder).Chosen })
		}
	}
	c.copier.Begin()
	c.copier.ShadeRoots(t)
	for _, set := range sets {
		set.Keep(func(slot collectors.Slot, target collectors.Ref) bool {
			if c.setFor(target) == c.toYoung || target != collectors.Nil && c.regions.Of(target).Chosen {
				c.cards.Scan(t, slot)
			}
			c.copier.Shade(t, target)
			return c.setFor(target) == set
		})
	}
	c.cards.EndScan(t)
	c.copier.Drain(t)
	// Workers copy into buffers of their own, which are sized so that their unused ends come to this share.
	if c.old != nil {
		c.regions.Waste(c.old, int64(bufferWaste*float64(c.promotedBytes)))
	}
	c.learnSurvival(chosen)

	var retained []*regions.Region
	for _, r := range chosen {
		r.Objects, r.Chosen = c.copier.Sweep(r.Objects), false
		c.regions.DropMoved(r)
		if len(r.Objects) == 0 {
			c.release(t, r)
		} else if !r.Large {
			retained = append(retained, r)
		}
	}
	// A region that could not be emptied stays as an old one, garbage and all.
	for _, r := range retained {
		r.Candidate = false
		c.cards.Forget(r.Start, r.End)
		t.Charge(collectors.RestoreObject, int64(len(r.Objects)))
		c.tenure(r)
		c.tenured = slices.Concat(c.tenured, r.Objects)
	}
	c.rememberAll(c.tenured)
}

func (c *collector) evacuate(t *collectors.Thread, r collectors.Ref) {
	from := c.regions.Of(r)
	if from.Large {
		return
	}
	header, wasYoung := c.heap.Header(r), !c.isOld(r)
	if wasYoung && header.Age == 0 {
		from.LiveBytes += c.heap.Bytes(r)
	}
	if wasYoung && int(header.Age) < c.threshold && c.copyToSurvivor(t, r) {
		header.Age++
		c.ages[header.Age] += c.heap.Bytes(r)
		return
	}
	if !c.regions.Evacuate(t, &c.old, r) {
		c.failed = true
		return
	}
	c.old.Old = true
	if wasYoung {
		c.promotedBytes += c.heap.Bytes(r)
	}
	c.makeOld(r)
	c.tenured = append(c.tenured, r)
}

func (c *collector) copyToSurvivor(t *collectors.Thread, r collectors.Ref) bool {
	if c.regions.Copy(t, c.survivor, r) {
		return true
	}
	if c.survivorRegions >= c.maxSurvivors || c.regions.Free == 0 {
		return false
	}
	c.survivor, c.survivorRegions = c.regions.TakeLast(t), c.survivorRegions+1
	c.survivor.Age = 1 // which tells it from eden
	return c.regions.Copy(t, c.survivor, r)
}

package zgc

import (
	"math"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/hotspot"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

// threshold returns the age from which this cycle promotes. It is higher the faster objects die
// with age and the less of the heap survives, and lower when the collector is hardly keeping up.
func (c *collector) threshold(survivors []*regions.Region, garbageBytes, allocatedBytes int64) int {
	if fixed := tenuring.Int(c.machine); fixed >= 0 {
		return fixed
	}
	var live hotspot.Ages
	var liveBytes int64
	oldest := 0
	for _, page := range survivors {
		live[page.Age] += page.LiveBytes
		liveBytes, oldest = liveBytes+page.LiveBytes, max(oldest, int(page.Age))
	}
	var survival, steps float64
	for age := 1; age <= oldest; age++ {
		if live[age] > 0 && live[age-1] > 0 {
			survival, steps = survival+float64(live[age])/float64(live[age-1]), steps+1
		}
	}
	decay := 1.0
	if steps > 0 {
		decay = steps / survival
	}
	const leastBase, mostBase = 2, 16
	base := max(leastBase, mostBase*min(1, float64(allocatedBytes)/float64(garbageBytes+1)))
	wanted := decay * math.Log(float64(c.pages.CapacityBytes())/float64(max(1, liveBytes))) / math.Log(base)
	// Each age strands some partly filled pages, so a small heap allows few.
	affordable := math.Ceil(c.share(youngCompactionLimit.Float(c.machine)) / float64(c.headroomBytes))
	return int(min(max(1, math.Round(wanted)), float64(oldest+1), affordable, oldAge-1))
}

// age makes the surviving pages a cycle older, and promotes the objects of those that have reached the threshold.
// A page that is not to be relocated becomes old as it is, with all its garbage.
func (c *collector) age(t *collectors.Thread, pages []*regions.Region, threshold int) (promotedBytes int64) {
	var promoted []collectors.Ref
	for _, page := range pages {
		page.Age++
		if int(page.Age) <= threshold {
			continue
		}
		promoted, promotedBytes = append(promoted, page.Objects...), promotedBytes+page.LiveBytes
		page.Age = oldAge
		if !page.Candidate {
			c.young.freedBytes += page.SizeBytes() - page.LiveBytes
			c.countIfOld(page)
		}
	}
	for _, r := range promoted {
		c.heap.Header(r).Space = hotspot.Old
		if c.old.marking {
			c.old.tracer.Blacken(r)
		}
	}
	fields := hotspot.Remember(c.heap, c.remembered, promoted)
	// Finding those fields is a further pass over what is promoted.
	t.Spend(collectors.CompactObject, int64(len(promoted)))
	t.Spend(collectors.UpdateRef, fields)
	return promotedBytes
}

// countIfOld counts a page as old if its objects are.
func (c *collector) countIfOld(page *regions.Region) {
	if page.Age == oldAge && !page.Old {
		page.Old = true
		c.oldBytes += page.SizeBytes()
	}
}

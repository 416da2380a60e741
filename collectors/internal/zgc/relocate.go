package zgc

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

// sweep frees the pages in which a marking found nothing, and returns the others.
func (c *collector) sweep(t *collectors.Thread, g *generation) (survivors []*regions.Region) {
	g.liveBytes = 0
	for _, page := range g.snapshot {
		t.Charge(collectors.ManageRegion, 1)
		c.pages.Sweep(page, g.tracer)
		if page.LiveBytes == 0 {
			g.freedBytes += page.SizeBytes()
			c.release(t, page)
		} else {
			survivors, g.liveBytes = append(survivors, page), g.liveBytes+page.LiveBytes
		}
	}
	return survivors
}

// choose returns the pages to relocate, emptiest first, and makes them candidates. It takes more only
// while they would fit in enough fewer, so a lone page stays where it is however little lives in it.
func (c *collector) choose(g *generation, pages []*regions.Region) (chosen []*regions.Region) {
	for _, size := range [...]int{medium, small} {
		pageBytes := c.pageBytes[size]
		sparse := slices.DeleteFunc(slices.Clone(pages), func(page *regions.Region) bool {
			return page.Large || (page.SizeBytes() > smallPageBytes) != (size == medium) || float64(pageBytes-page.LiveBytes) <= g.garbageLimit*float64(pageBytes)
		})
		slices.SortStableFunc(sparse, func(a, b *regions.Region) int { return cmp.Compare(a.LiveBytes, b.LiveBytes) })
		// The largest object may not fit in what is left of a page.
		usableBytes := pageBytes - pageBytes/objectsInPage
		var liveBytes, taken, filled int64
		for i, page := range sparse {
			liveBytes += page.LiveBytes
			from, to := int64(i+1), (liveBytes+usableBytes-1)/usableBytes
			if float64(to-filled) < (1-g.garbageLimit)*float64(from-taken) {
				taken, filled = from, to
			}
		}
		chosen = append(chosen, sparse[:taken]...)
	}
	for _, page := range chosen {
		page.Candidate = true
		g.freedBytes += page.SizeBytes() - page.LiveBytes
	}
	return chosen
}

func (c *collector) startRelocating(t *collectors.Thread, g *generation, pages []*regions.Region) {
	flipColours(t, "relocate start", &c.remapped)
	for _, page := range pages {
		page.Candidate, page.Chosen = false, true
	}
	g.relocating = true
}

// relocateAll gives each worker new pages for each age. What it leaves of them is lost until they are collected.
func (c *collector) relocateAll(t *collectors.Thread, g *generation, pages []*regions.Region) {
	var targets [oldAge + 1]*regions.Region // the workers share their medium pages
	g.run(t, func(t *collectors.Thread) {
		var own [oldAge + 1]*regions.Region
		for len(pages) > 0 && !g.resized {
			page := pages[0]
			pages = pages[1:]
			if page.SizeBytes() > smallPageBytes {
				c.relocatePage(t, page, &targets[page.Age])
			} else {
				c.relocatePage(t, page, &own[page.Age])
			}
		}
	})
	g.relocating = false
}

// relocatePage frees a page as soon as it is empty: stale pointers find their
// objects by a table on the side. With no page to move to, it packs this one in place.
func (c *collector) relocatePage(t *collectors.Thread, page *regions.Region, to **regions.Region) {
	for _, r := range page.Objects {
		if c.pages.Of(r) == page && !c.relocate(t, page, r, to) {
			c.pages.DropMoved(page)
			c.pages.Slide(t, page)
			c.countIfOld(page)
			page.Chosen, *to = false, page
			t.Poll()
			return
		}
		t.Poll()
	}
	c.release(t, page)
}

func (c *collector) relocate(t *collectors.Thread, from *regions.Region, r collectors.Ref, to **regions.Region) bool {
	if c.pages.Copy(t, *to, r) {
		return true
	}
	page := c.take(t, from.SizeBytes())
	if page == nil {
		return false
	}
	page.Age, *to = from.Age, page
	c.countIfOld(page)
	return c.pages.Copy(t, page, r)
}

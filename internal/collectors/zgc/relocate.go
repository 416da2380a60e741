package zgc

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/collectors/regions"
)

// choose frees the empty pages, and returns those worth relocating, emptiest first.
func (c *collector) choose(t *collectors.Thread, pages []*regions.Region, tracer *collectors.Tracer) []*regions.Region {
	var sparse []*regions.Region
	for _, page := range pages {
		t.Charge(collectors.ManageRegion, 1)
		if c.pages.Sweep(page, tracer); page.LiveBytes == 0 {
			c.release(t, page)
		} else if !page.Large && float64(page.SizeBytes()-page.LiveBytes) > fragmentationLimit.Float(c.machine)*float64(page.SizeBytes()) {
			sparse = append(sparse, page)
		}
	}
	slices.SortStableFunc(sparse, func(a, b *regions.Region) int { return cmp.Compare(a.LiveBytes, b.LiveBytes) })
	return sparse
}

func (c *collector) release(t *collectors.Thread, page *regions.Region) {
	c.pages.Release(t, page)
	t.Wake(&c.progress)
}

func (c *collector) relocateAll(t *collectors.Thread, g *generation, pages []*regions.Region) {
	for _, page := range pages {
		page.Chosen = true
	}
	g.relocating = true
	t.Poll()
	flipColours(t, "relocate start", &c.remapped)
	t.Parallel(c.workers, func(t *collectors.Thread) {
		for len(pages) > 0 {
			page := pages[0]
			pages = pages[1:]
			c.relocatePage(t, page)
		}
	})
	g.relocating = false
}

// relocatePage frees a page as soon as it is empty: stale pointers find their
// objects by a table on the side. With no page to move to, it packs this one in place.
func (c *collector) relocatePage(t *collectors.Thread, page *regions.Region) {
	for _, r := range page.Objects {
		if c.pages.Of(r) == page && !c.relocate(t, page, r) {
			c.pages.DropMoved(page)
			c.pages.Slide(t, page)
			page.Chosen, c.filling[page.Age][c.sizeFor(c.heap.Bytes(r))] = false, page
			return
		}
		t.Poll()
	}
	c.release(t, page)
}

func (c *collector) relocate(t *collectors.Thread, from *regions.Region, r collectors.Ref) bool {
	size := c.sizeFor(c.heap.Bytes(r))
	to := &c.filling[from.Age][size]
	if c.pages.Copy(t, *to, r) {
		return true
	}
	page := c.pages.Take(t, c.pageBytes[size], 0)
	if page == nil {
		return false
	}
	page.Age, page.Old, *to = from.Age, from.Old, page
	return c.pages.Copy(t, page, r)
}

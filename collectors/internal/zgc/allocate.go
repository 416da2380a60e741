package zgc

import (
	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/regions"
)

// jvmPages stand for the JVM's own objects: its log shows 1 to 2 MiB live before a workload starts.
const jvmPages = 1

// allocator hands pages to the application, and keeps the queue of threads that wait for one.
type allocator struct {
	// eden holds the small page that each core allocates in, or one for all if the heap is too small for that.
	eden       []*regions.Region
	edenMedium *regions.Region
	// barrierTargets holds the pages that the load barrier relocates into, by age.
	barrierTargets [oldAge + 1]openPages
	rate           allocationRate
	stalled        []*stall
	// reservedPages counts the free pages kept for stalled threads that have yet to run.
	reservedPages int
	// served counts the pages that the application has been given or promised.
	served int
	// asleep counts the threads in a stall, or woken from one and not yet running.
	asleep int
	// codeIsCold says that the application has filled a page, and so a core's cache, since the last pass over its code.
	codeIsCold bool
}

// stall is a thread's wait for pages.
type stall struct {
	pages int
	// youngsBefore and oldsBefore are the markings that had started when it began.
	youngsBefore, oldsBefore int
	failed                   bool
	over                     collectors.Signal
}

func (c *collector) freePages() int { return max(0, c.pages.Free-c.reservedPages-jvmPages) }

func (c *collector) takenBytes() int64 {
	return c.pages.CapacityBytes() - int64(c.freePages())*smallPageBytes
}

func (c *collector) youngBytes() int64 {
	return c.takenBytes() - c.oldBytes - jvmPages*smallPageBytes
}

// sizeFor returns the size of page that an object shares, or sharedSizes if it needs one of its own.
func (c *collector) sizeFor(bytes int64) int {
	size := small
	for size < sharedSizes && bytes > c.pageBytes[size]/objectsInPage {
		size++
	}
	return size
}

// placeFor returns where the page for an allocation is kept, or nil if it needs its own, and the size of a new one.
func (c *collector) placeFor(t *collectors.Thread, bytes int64) (place **regions.Region, pageBytes int64) {
	switch {
	case bytes <= smallPageBytes/objectsInPage && t.ID() < len(c.eden):
		return &c.eden[t.ID()], smallPageBytes
	case bytes <= smallPageBytes/objectsInPage:
		return &c.eden[t.ID()%len(c.eden)], smallPageBytes
	case c.sizeFor(bytes) == medium:
		return &c.edenMedium, c.pageBytes[medium]
	}
	return nil, bytes
}

func (c *collector) take(t *collectors.Thread, bytes int64) *regions.Region {
	return c.pages.Take(t, bytes, c.reservedPages+jvmPages)
}

func (c *collector) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	if place, pageBytes := c.placeFor(t, a.Bytes); place == nil || !c.pages.Allocate(t, *place, a) {
		page := c.take(t, pageBytes)
		if page == nil {
			return false
		}
		page.Large = place == nil
		if !page.Large {
			*place = page
		}
		c.pages.Allocate(t, page, a)
		c.served, c.codeIsCold = c.served+1, true
		if c.rate.allocated(t.Now(), page.SizeBytes()) {
			c.direct(t)
		}
	}
	if c.young.marking && a.Object == collectors.Nil {
		c.young.sparedBytes += a.Bytes
	} else if c.young.marking {
		c.young.tracer.Blacken(a.Object)
	}
	return true
}

// Reclaim is an allocation stall. The thread queues for a page of its own, and
// passes it on if another thread has meanwhile put one in place for both.
func (c *collector) Reclaim(t *collectors.Thread, a collectors.Allocation, _ int) bool {
	place, pageBytes := c.placeFor(t, a.Bytes)
	s := &stall{pages: int((pageBytes + smallPageBytes - 1) / smallPageBytes), youngsBefore: c.young.started, oldsBefore: c.whole().started}
	c.stalled = append(c.stalled, s)
	c.askMinor(t, c.maxWorkers)
	c.asleep++
	t.Stall(&s.over, 0)
	c.asleep--
	if s.failed {
		return false
	}
	c.reservedPages -= s.pages
	if place != nil && *place != nil && (*place).FreeBytes() >= a.Bytes {
		c.serveStalled(t)
	}
	return true
}

// release frees a page. Stalled threads come first, even before the relocation that freed it.
func (c *collector) release(t *collectors.Thread, page *regions.Region) {
	if page.Old {
		c.oldBytes -= page.SizeBytes()
	}
	c.pages.Release(t, page)
	c.serveStalled(t)
}

func (c *collector) serveStalled(t *collectors.Thread) {
	for len(c.stalled) > 0 && c.stalled[0].pages <= c.freePages() {
		c.reservedPages += c.stalled[0].pages
		c.served++
		c.endStall(t)
	}
}

func (c *collector) endStall(t *collectors.Thread) {
	t.Wake(&c.stalled[0].over)
	c.stalled = c.stalled[1:]
}

// stalledForOld reports whether the longest stall has outlasted the start of a young marking, but not of an old one.
func (c *collector) stalledForOld() bool {
	return len(c.stalled) > 0 && c.stalled[0].youngsBefore < c.young.started && c.stalled[0].oldsBefore == c.whole().started
}

// failStalled gives up on the stalls that a whole collection has not ended.
func (c *collector) failStalled(t *collectors.Thread) {
	for len(c.stalled) > 0 && c.stalled[0].oldsBefore < c.whole().started {
		c.stalled[0].failed = true
		c.endStall(t)
	}
}

// askForStalled follows a cycle: a stall gets a minor collection first, and then major ones.
func (c *collector) askForStalled(t *collectors.Thread) {
	switch {
	case len(c.stalled) == 0:
	case c.stalled[0].youngsBefore == c.young.started:
		c.askMinor(t, c.maxWorkers)
	default:
		c.major.ask(t, wholeHeap, c.maxWorkers, c.maxWorkers)
	}
}

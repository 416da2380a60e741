package gclog

import "strings"

// generations gathers the lines of gc+heap that come before a pause's own.
type generations struct {
	regionBytes        int64
	id                 int64
	survivor, promoted Maybe[int64]
}

// readGeneration reads a line such as "Tenured: 0K(87424K)->1234K(87424K)" or "Old regions: 2->5".
func (p *parser) readGeneration(id int64, text string) bool {
	name, sizes, _ := strings.Cut(text, ": ")
	g := &p.unified.generations
	if g.id != id {
		*g = generations{regionBytes: g.regionBytes, id: id}
	}
	switch name {
	case "DefNew", "ParNew", "PSYoungGen":
		heap, _ := findHeap(sizes)
		g.survivor = heap.AfterBytes
	case "Tenured", "CMS", "ParOldGen", "PSOldGen":
		heap, start := findHeap(sizes)
		g.promoted = Maybe[int64]{heap.AfterBytes.Value - heap.BeforeBytes.Value, start >= 0}
	case "Survivor regions":
		_, after, ok := readRegions(sizes)
		// The last region is half full, on average.
		g.survivor = Maybe[int64]{max(0, after*g.regionBytes-g.regionBytes/2), ok && g.regionBytes > 0}
	case "Old regions":
		before, after, ok := readRegions(sizes)
		g.promoted = Maybe[int64]{(after - before) * g.regionBytes, ok && g.regionBytes > 0}
	default:
		return false
	}
	return true
}

func readRegions(text string) (before, after int64, ok bool) {
	const maxRegions = 1 << 30
	c := cursor{rest: text}
	before = c.integer()
	ok = !c.bad && c.accept("->")
	after = c.integer()
	return before, after, ok && !c.bad && max(before, after) < maxRegions
}

// readRegionSize reads what follows "Heap Region Size: ".
func (g *generations) readRegionSize(c cursor) {
	const maxRegionBytes = 1 << 30
	if bytes := c.size(); !c.bad && bytes <= maxRegionBytes {
		g.regionBytes = bytes
	}
}

// giveTo completes a pause of unified logging.
func (g *generations) giveTo(e *Event) {
	if g.id == e.ID.Value && e.IsYoung() && g.survivor.Known && g.promoted.Known {
		e.Heap.SurvivorBytes, e.Heap.PromotedBytes = g.survivor, g.promoted
	}
	g.survivor, g.promoted = Maybe[int64]{}, Maybe[int64]{}
}

// setGenerations completes a pause of JDK 8, which gives the young generation's sizes beside the whole heap's.
func setGenerations(e *Event, young Heap) {
	if whole := &e.Heap; e.IsYoung() && young.AfterBytes.Known && whole.AfterBytes.Known {
		whole.SurvivorBytes = young.AfterBytes
		whole.PromotedBytes = known(whole.AfterBytes.Value - young.AfterBytes.Value - (whole.BeforeBytes.Value - young.BeforeBytes.Value))
	}
}

package gclog

import "strings"

// WholeCycle is the name of the concurrent event in which Shenandoah sums up a cycle.
const WholeCycle = "GC"

// Degenerated is the name of the pause in which Shenandoah finishes a cycle that ran out of memory.
const Degenerated = "Degenerated GC"

// shenandoahState is what the lines of a cycle have said so far.
type shenandoahState struct {
	id int64
	// generation is named on only some of the lines.
	generation string
	// announced says that a line for the whole cycle is to come, and counted that a phase has counted on its own.
	announced, counted bool
	// garbageBytes is what marking found dead, and waits for the next reading of the heap.
	garbageBytes Maybe[int64]
}

// readGarbage reads "36888K (56%)": what the cycle will free, and its share of all the garbage.
func (s *shenandoahState) readGarbage(id int64, c cursor) {
	// The percentage is a whole number, rounded down, so a lower one is too rough.
	const leastPercent = 20
	bytes := c.size()
	c.expect(" (")
	percent := c.integer()
	c.expect("%")
	if generation := s.generationOf(id, ""); !c.bad && percent >= leastPercent && (generation == "" || generation == "global") {
		s.garbageBytes = known(int64(float64(bytes) * 100 / min(100, float64(percent)+0.5)))
	}
}

// giveLiveTo sets the live size of the first reading after marking. What a cycle leaves holds much garbage too.
func (s *shenandoahState) giveLiveTo(e *Event) {
	if !s.garbageBytes.Known || !e.Heap.BeforeBytes.Known {
		return
	}
	if live := e.Heap.BeforeBytes.Value - s.garbageBytes.Value; live > 0 && e.ID.Value == s.id && e.Name != WholeCycle {
		e.Heap.LiveBytes = known(live)
	}
	s.garbageBytes.Known = false
}

func (s *shenandoahState) generationOf(id int64, named string) string {
	if s.id != id {
		*s = shenandoahState{id: id}
	}
	if named != "" {
		s.generation = named
	}
	return s.generation
}

// readShenandoahPhase returns a phase's generation, and whether another event holds its time.
func (p *parser) readShenandoahPhase(id int64, t *title) (generation string, nested bool) {
	s, groups := &p.unified.shenandoah, t.groups
	for group, ok := groups.group(); ok; group, ok = groups.group() {
		if group == "Young" || group == "Old" || group == "Global" {
			generation = strings.ToLower(group)
			p.setCollector(Shenandoah)
		}
	}
	generation = s.generationOf(id, generation)
	if t.name == WholeCycle {
		s.announced = !t.duration.Known
		return generation, s.counted
	}
	s.counted = s.counted || t.duration.Known && !s.announced
	return generation, s.announced
}

package gclog

import "strings"

// WholeCycle is the name of the concurrent event in which Shenandoah sums up a cycle.
const WholeCycle = "GC"

// shenandoahState is what the lines of a cycle have said so far.
type shenandoahState struct {
	id int64
	// generation is named on only some of the lines.
	generation string
	// announced says that a line for the whole cycle is to come, and counted that a phase has counted on its own.
	announced, counted bool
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

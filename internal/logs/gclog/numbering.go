package gclog

// Numbering gives the events of one JVM the numbers of their collections. JDK 8 logs none by
// default, so there it counts as later JDKs do: a number for each pause that collects on
// its own, and one for all the pauses and phases of a concurrent cycle.
type Numbering struct {
	last int64
	// cycle is the number of the concurrent cycle under way.
	cycle Maybe[int64]
}

// Of returns an event's number, if it is part of a collection. It must be shown the events in order.
func (n *Numbering) Of(e *Event) Maybe[int64] {
	switch {
	case e.ID.Known || e.Kind != Pause && e.Kind != Concurrent:
		return e.ID
	// Deduplication follows any pause, and Shenandoah's reset and uncommit lie outside its cycles.
	case e.Kind == Concurrent && (e.Name == "string-deduplication" || e.Name == "uncommit" || e.Collector == Shenandoah && e.Name == "reset"):
		return Maybe[int64]{}
	case e.Kind == Concurrent:
		return n.cycle
	}
	switch e.Name {
	case "Initial Mark", "Init Mark":
		own := n.next()
		n.cycle = own
		if e.Collector == G1 { // there it is a young collection too
			n.cycle = n.next()
		}
		return own
	case "Initial Mark or Remark":
		if ended := n.cycle; ended.Known {
			n.cycle = Maybe[int64]{}
			return ended
		}
		n.cycle = n.next()
		return n.cycle
	case "Remark", "Cleanup", "Final Mark", "Final Evac", "Init Update Refs", "Final Update Refs", Degenerated:
		if !n.cycle.Known || e.Cause == "Outside of Cycle" {
			n.cycle = n.next()
		}
		return n.cycle
	}
	return n.next()
}

func (n *Numbering) next() Maybe[int64] {
	n.last++
	return known(n.last)
}

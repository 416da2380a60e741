package hotspot

import "github.com/gcbench/gcbench/collectors"

// Generations is the heap of Serial and Parallel: a nursery over an old generation that is filled from its start.
type Generations struct {
	*Nursery
	Old collectors.Space
	// Marks is the tracer of a full collection.
	Marks *collectors.Tracer
}

// NewGenerations divides a machine's heap.
func NewGenerations(m *collectors.Machine) *Generations {
	g := &Generations{Marks: m.Heap().NewTracer()}
	g.Nursery = NewNursery(m, g.Old.Copy)
	g.Old.Start, g.Old.End = min(m.RuntimeBytes(), g.OldBytes), g.OldBytes
	return g
}

// UsedBytes returns how much of both generations is filled.
func (g *Generations) UsedBytes() int64 { return g.Nursery.UsedBytes() + g.Old.UsedBytes }

// Allocate places an object in eden or, if it is too large for that, in the old generation.
func (g *Generations) Allocate(t *collectors.Thread, a collectors.Allocation) bool {
	if g.AllocateInEden(t, a) {
		return true
	}
	placed := g.TooLarge(a) && g.Old.Allocate(t, a)
	if placed && a.Object != collectors.Nil {
		g.makeOld(a.Object)
	}
	return placed
}

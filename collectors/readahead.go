package collectors

// readAhead speeds the simulator up, and changes no result. It reads what a trace is about to,
// in loops whose cache misses overlap where the trace's would wait in turn.
type readAhead struct {
	indexes []uint32
	// blocks holds those read lately.
	blocks [64]Ref
	// sum keeps the reads from being compiled away.
	sum uint32
}

// readSpans reads the next spans' grey objects and what those point at, and returns how many spans that was.
func (a *readAhead) readSpans(h *Heap, q *spanQueue) (spans int) {
	const enough = 256
	indexes, sum := a.indexes[:0], a.sum
	for ; q.next+spans < len(q.queue) && len(indexes) < enough; spans++ {
		for _, g := range q.waiting[q.queue[q.next+spans]] {
			o := &h.objects[g.object]
			indexes = append(indexes, o.first, o.first+o.fields-1)
		}
	}
	for i, field := range indexes {
		indexes[i] = uint32(h.fields[field])
	}
	for _, r := range indexes {
		sum += h.objects[r].bytes
	}
	a.indexes, a.sum = indexes, sum
	return spans
}

// readBlock reads an object's neighbours, for a structure that was allocated in one piece.
func (a *readAhead) readBlock(h *Heap, r Ref) {
	const blockObjects, lineObjects = 64, 2
	block := r / blockObjects
	if recent := &a.blocks[block%Ref(len(a.blocks))]; *recent != block {
		*recent = block
		objects, sum := h.objects[block*blockObjects:], a.sum
		for i := 0; i < min(blockObjects, len(objects)); i += lineObjects {
			sum += objects[i].bytes
		}
		a.sum = sum
	}
}

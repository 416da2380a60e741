package collectors

// maxBatchedBytes is the largest object whose span keeps its own mark bits (gcUsesSpanInlineMarkBits).
const maxBatchedBytes = 512

// spanQueue holds grey objects by their span, and the spans in the order in which they got their first.
type spanQueue struct {
	// waiting is indexed by a span's number. Spans 1 GiB apart share a list, which makes the odd batch too large.
	waiting [][]greyObject
	queue   []uint32
	next    int
	// warmed is how far along the queue warm has read. ahead is its scratch, and sum keeps its reads from being compiled away.
	warmed int
	ahead  []uint32
	sum    uint32
}

const spanLists = 1 << 17

func (q *spanQueue) add(addr int64, r Ref) {
	span := uint32(uint64(addr) / slabBytes % spanLists)
	if int(span) >= len(q.waiting) {
		q.waiting = extend(q.waiting, int(span)+1-len(q.waiting))
	}
	if len(q.waiting[span]) == 0 {
		q.queue = append(q.queue, span)
	}
	q.waiting[span] = append(q.waiting[span], greyObject{object: r})
}

func (q *spanQueue) clear() {
	for _, span := range q.queue[q.next:] {
		q.waiting[span] = q.waiting[span][:0]
	}
	q.queue, q.next, q.warmed = q.queue[:0], 0, 0
}

// takeSpan moves the grey objects of the longest-waiting span to the stack, if there is one.
func (tr *Tracer) takeSpan(t *Thread) bool {
	q := &tr.spans
	if q.next == len(q.queue) {
		q.clear()
		return false
	}
	if q.next == q.warmed {
		q.warm(tr.heap)
	}
	batch := &q.waiting[q.queue[q.next]]
	if q.next++; len(*batch) == 1 {
		t.Charge(scanAlone, 1)
	} else {
		t.Charge(scanBatch, 1)
	}
	tr.grey, *batch = append(tr.grey, *batch...), (*batch)[:0]
	return true
}

// warm changes no result. It reads what the next spans' scans will, in loops whose cache misses overlap where the scans' would wait in turn.
func (q *spanQueue) warm(h *Heap) {
	const enough = 128
	ahead, sum := q.ahead[:0], q.sum
	for ; q.warmed < len(q.queue) && len(ahead) < enough; q.warmed++ {
		for _, g := range q.waiting[q.queue[q.warmed]] {
			ahead = append(ahead, uint32(g.object))
		}
	}
	for i, r := range ahead {
		o := &h.objects[r]
		ahead[i], ahead = o.first, append(ahead, o.first+o.fields-1)
	}
	for i, field := range ahead {
		ahead[i] = uint32(h.fields[field])
	}
	for _, r := range ahead {
		sum += h.objects[r].bytes
	}
	q.ahead, q.sum = ahead, sum
}

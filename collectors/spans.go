package collectors

// maxBatchedBytes is the largest object whose span keeps its own mark bits (gcUsesSpanInlineMarkBits).
const maxBatchedBytes = 512

// spanQueue holds grey objects by their span, and the spans in the order in which they got their first.
type spanQueue struct {
	// waiting is indexed by a span's number. Spans 1 GiB apart share a list, which makes the odd batch too large.
	waiting [][]greyObject
	queue   []uint32
	next    int
	// read is how far along the queue the tracer has read ahead.
	read int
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
	q.queue, q.next, q.read = q.queue[:0], 0, 0
}

// takeSpan moves the grey objects of the longest-waiting span to the stack, if there is one.
func (tr *Tracer) takeSpan(t *Thread) bool {
	q := &tr.spans
	if q.next == len(q.queue) {
		q.clear()
		return false
	}
	if q.next == q.read {
		q.read += tr.ahead.readSpans(tr.heap, q)
	}
	batch := &q.waiting[q.queue[q.next]]
	q.next++
	if len(*batch) == 1 {
		t.Charge(scanAlone, 1)
	} else {
		t.Charge(scanBatch, 1)
	}
	tr.grey, *batch = append(tr.grey, *batch...), (*batch)[:0]
	return true
}

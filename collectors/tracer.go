package collectors

// maxTracers lets a young collection run while an old one is marking.
const maxTracers = 2

// fieldsPerStep cuts a large array into pieces that a pause can come between.
const fieldsPerStep = 1024

// Tracer marks by the three colours: an object is white until Shade greys it,
// and black once Step has scanned its fields.
type Tracer struct {
	// Within, if set, limits tracing to the objects for which it is true, such as the young.
	Within func(r Ref) bool
	// Marked, if set, is called as each object turns grey.
	Marked func(t *Thread, r Ref)
	// Scanned, if set, is called with each range of fields that has been scanned.
	Scanned func(t *Thread, r Ref, from, to int)
	// BySpan makes small grey objects wait with the others of their 8 KiB, to be scanned together, as in Go's Green Tea.
	BySpan bool

	spans       spanQueue
	ahead       readAhead
	heap        *Heap
	lane        int
	cycle       uint8
	grey        []greyObject
	markedBytes int64
	// steps and scannedFields are since Begin.
	steps, scannedFields int64
	// lines and pages are those that it has read lately, each in the one place that its address allows.
	lines [recentLines]uint32
	pages [recentPages]uint32
}

// What a core's own caches keep for a tracer: 32 KiB of lines, and the pages of its first TLB.
const recentLines, recentPages = 512, 64

// visits counts a tracer's work, so that a step charges each kind once and not for each object.
type visits struct{ marked, lines, pages int64 }

func (v visits) charge(t *Thread) {
	t.Charge(MarkObject, v.marked)
	t.Charge(traceLine, v.lines)
	t.Charge(tracePage, v.pages)
	if t.pause == nil && len(t.machine.cores) > 1 {
		t.Charge(markShared, v.marked)
	}
}

// touch counts the reading of an object from memory. So a scattered heap costs more to trace than a packed one.
func (tr *Tracer) touch(v *visits, addr int64) {
	line, page := uint32(uint64(addr)/lineBytes), uint32(uint64(addr)/nearBytes)
	if tr.lines[line%recentLines] == line {
		return
	}
	tr.lines[line%recentLines] = line
	v.lines++
	if tr.pages[page%recentPages] != page {
		tr.pages[page%recentPages] = page
		v.pages++
	}
}

type greyObject struct {
	object    Ref
	nextField uint32
}

// NewTracer returns a tracer with marks of its own. A heap has room for two.
func (h *Heap) NewTracer() *Tracer {
	h.tracers++
	if h.tracers > maxTracers {
		panic(modelFault("the collector asked for a third tracer"))
	}
	return &Tracer{heap: h, lane: h.tracers - 1, cycle: 1}
}

// Begin makes every object white.
func (tr *Tracer) Begin() {
	tr.grey, tr.markedBytes = tr.grey[:0], 0
	tr.steps, tr.scannedFields = 0, 0
	tr.spans.clear()
	tr.cycle++
	if tr.cycle == 0 {
		for i := range tr.heap.objects {
			tr.heap.objects[i].marks[tr.lane] = 0
		}
		tr.cycle = 1
	}
}

// IsMarked reports whether the object is grey or black.
func (tr *Tracer) IsMarked(r Ref) bool { return tr.heap.objects[r].marks[tr.lane] == tr.cycle }

// MarkedBytes returns the size of all that is grey or black.
func (tr *Tracer) MarkedBytes() int64 { return tr.markedBytes }

// Progress returns the steps that it has taken since Begin, and the fields that those scanned.
func (tr *Tracer) Progress() (steps, fields int64) { return tr.steps, tr.scannedFields }

// Blacken marks an object without scanning it, as for one allocated during marking.
func (tr *Tracer) Blacken(r Ref) {
	if o := &tr.heap.objects[r]; o.marks[tr.lane] != tr.cycle {
		o.marks[tr.lane] = tr.cycle
		tr.markedBytes += int64(o.bytes)
	}
}

// Shade greys an object if it is white, and charges t. It ignores Nil.
func (tr *Tracer) Shade(t *Thread, r Ref) {
	if r != Nil && !tr.IsMarked(r) {
		tr.shadeAll(t, []Ref{r}, visits{})
	}
}

// ShadeRoots greys what the machine's roots hold.
func (tr *Tracer) ShadeRoots(t *Thread) {
	for r := range t.machine.Roots(t) {
		tr.Shade(t, r)
	}
}

// ShadeFields greys what an object points at, whatever its own colour.
func (tr *Tracer) ShadeFields(t *Thread, holder Ref) {
	fields := tr.heap.Fields(holder)
	t.Charge(ScanRef, int64(len(fields)))
	tr.shadeAll(t, fields, visits{})
}

// shadeAll greys the white ones of some objects, and charges t for that and for earlier visits.
func (tr *Tracer) shadeAll(t *Thread, targets []Ref, v visits) {
	objects, lane := tr.heap.objects, tr.lane&(maxTracers-1)
	for _, r := range targets {
		o := &objects[r]
		if r == Nil || o.marks[lane] == tr.cycle {
			continue
		}
		if o.bytes == 0 {
			panic(tr.heap.lost(r, "and a later trace reached it"))
		}
		if tr.Within != nil && !tr.Within(r) {
			continue
		}
		o.marks[lane] = tr.cycle
		tr.markedBytes += int64(o.bytes)
		v.marked++
		if !tr.heap.headerless {
			tr.touch(&v, o.Addr)
		}
		if tr.BySpan && o.fields > 0 && o.bytes <= maxBatchedBytes {
			tr.spans.add(o.Addr, r)
		} else if o.fields > 0 {
			tr.grey = append(tr.grey, greyObject{object: r})
		}
		if tr.Marked != nil {
			tr.Marked(t, r)
		}
	}
	if v != (visits{}) {
		v.charge(t)
	}
}

// Step scans one grey object, or a piece of a large one. It returns false if there is none.
func (tr *Tracer) Step(t *Thread) bool {
	if len(tr.grey) == 0 && !tr.takeSpan(t) {
		return false
	}
	last := len(tr.grey) - 1
	g := tr.grey[last]
	fields := tr.heap.Fields(g.object)
	from := int(g.nextField)
	to := min(from+fieldsPerStep, len(fields))
	tr.grey[last].nextField = uint32(to)
	if to == len(fields) {
		tr.grey = tr.grey[:last]
	}
	if !tr.BySpan && fields[0] == g.object+1 {
		tr.ahead.readBlock(tr.heap, g.object)
		tr.ahead.readBlock(tr.heap, fields[len(fields)-1])
	}
	t.Charge(scanObject, 1)
	t.Charge(ScanRef, int64(to-from))
	var v visits
	if tr.heap.headerless {
		tr.touch(&v, tr.heap.Header(g.object).Addr)
	}
	tr.shadeAll(t, fields[from:to], v)
	tr.scannedFields += int64(to - from)
	tr.steps++
	if tr.Scanned != nil {
		tr.Scanned(t, g.object, from, to)
	}
	return true
}

// Run is Step until the thread's slice is over, or for that many steps. It returns false if nothing is grey.
func (tr *Tracer) Run(t *Thread, steps int) bool {
	for ; steps > 0; steps-- {
		if !tr.Step(t) {
			return false
		}
		if t.clockPs >= t.pollAtPs {
			break
		}
	}
	return true
}

// Drain scans until nothing is grey, polling as it goes.
func (tr *Tracer) Drain(t *Thread) {
	for tr.Step(t) {
		t.Poll()
	}
}

// Trace marks all that the roots reach, from scratch. It is for a pause.
func (tr *Tracer) Trace(t *Thread) {
	tr.Begin()
	tr.ShadeRoots(t)
	tr.Drain(t)
}

// Sweep frees the white objects in a list, and returns it with the others.
func (tr *Tracer) Sweep(objects []Ref) []Ref {
	kept := objects[:0]
	for _, r := range objects {
		if tr.IsMarked(r) {
			kept = append(kept, r)
		} else {
			tr.heap.Free(r)
		}
	}
	return kept
}

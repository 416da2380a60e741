package gclog

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// unifiedState is what one line of unified logging leaves for later ones.
type unifiedState struct {
	// afterCMSPhase says that the next CPU line is that of a concurrent phase.
	afterCMSPhase bool
	phaseID       int64
	failure       string
	generations   generations
	z             zState
	shenandoah    shenandoahState
}

// readDecorated reads a line of unified logging (JDK 9 and later).
func (p *parser) readDecorated(line string) bool {
	d, message := readDecorators(line, &p.calendar)
	if len(message) == len(line) {
		return false
	}
	d.at = d.at.withWall(p.arrival)
	// Lines run together where files were joined, or a paste or an export lost the newlines.
	next := ""
	if i := findDecorators(message, &p.calendar); i > 0 {
		message, next = trimRightSpaces(message[:i]), message[i:]
	}
	if p.byPID && d.number != "" {
		p.envelope.writer += d.number
	}
	if d.at.Known() && p.isReplayed(line[:len(line)-len(next)], p.goesBack(d.at) && mayBeginReplay(message, d.at)) {
		return next == "" || p.readDecorated(next)
	}
	if (strings.HasSuffix(message, "s") || strings.HasPrefix(message, `Safepoint "`)) && d.at.Known() && next == "" && p.isRepeat(message, d.at) {
		return true
	}
	ours := p.readMessage(message, &d)
	if !ours && d.tags != "" {
		p.observe(d.at)
		if d.tags == "gc" && !d.detail && looksLikeEvent(message) {
			p.unread(unknownForm)
		}
		ours = true
	}
	p.decorated = p.decorated || ours
	return next != "" && p.readDecorated(next) || ours
}

// readMessage reads what follows the decorators, and reports whether it is the JVM's.
func (p *parser) readMessage(message string, d *decorators) bool {
	c := cursor{rest: message}
	switch {
	case c.accept("GC("):
		id := c.integer()
		if !c.accept(")") {
			return false
		}
		c.accept(" ")
		p.observe(d.at)
		p.readCollection(id, c.rest, d)
		return true
	case p.totals != nil && p.readTotalsRow(message):
	case p.readSafepointMessage(message, d), p.readStall(message, d):
		return true
	case c.accept("=== CPU time Statistics"):
		p.observe(d.at)
		p.finishTotals()
		p.totals = &CPUTotals{Process: -1, GC: -1}
	case p.readMaxHeap(message, d):
	case !p.readBanner(message, d):
		return false
	}
	p.observe(d.at)
	return true
}

// readBanner reads the lines that the JVM writes as it starts.
func (p *parser) readBanner(message string, d *decorators) bool {
	c := cursor{rest: message}
	if c.accept("Heap Region Size: ") {
		p.unified.generations.readRegionSize(c)
		return false
	}
	collector, version := "", ""
	switch {
	case message == "Using Concurrent Mark Sweep":
		collector = CMS
	case message == "Using The Z Garbage Collector":
		collector = ZGC
	case c.accept("Using "):
		collector = c.rest
		if !slices.Contains([]string{Serial, Parallel, G1, Shenandoah, Epsilon}, collector) {
			return false
		}
	// An application may well write its version too.
	case (d.tags == "gc,init" || strings.HasSuffix(message, " (release)")) && c.accept("Version: "):
		version, _, _ = strings.Cut(c.rest, " ")
	case c.accept("CardTable entry size: "), c.accept("Heap region size: "), c.accept("Initializing The Z Garbage Collector"):
	default:
		return false
	}
	p.start()
	p.observe(d.at)
	p.fromStart = true // observe may have cleared it
	if strings.HasPrefix(message, "Heap region size: ") {
		p.unified.generations.readRegionSize(c)
	}
	if collector != "" {
		p.setCollector(collector)
	}
	if version != "" {
		p.summary.Versions = appendNew(p.summary.Versions, version)
	}
	return true
}

// readMaxHeap reads the heap's size from the lines that the JVM writes as it starts.
func (p *parser) readMaxHeap(message string, d *decorators) bool {
	c := cursor{rest: message}
	var bytes int64
	switch {
	case (d.tags == "gc,init" || d.tags == "") && (c.accept("Heap Max Capacity: ") || c.accept("Max Capacity: ")),
		d.tags == "gc" && c.accept("Non-resizeable heap; start/max: "):
		bytes = c.size()
	case d.tags == "gc,heap,coops" && c.accept("Heap address: "): // before JDK 15
		c = after(c.rest, ", size: ")
		bytes = c.mebibytes()
	default:
		return false
	}
	if !c.bad {
		p.summary.MaxHeapBytes = max(p.summary.MaxHeapBytes, bytes)
		p.maxHeapBytes = bytes
	}
	return true
}

// readCollection reads what follows "GC(n) ".
func (p *parser) readCollection(id int64, text string, d *decorators) {
	if p.highestID.Known && !d.at.HasUptime && id+2 < p.highestID.Value && strings.HasPrefix(text, "Pause Young") {
		p.finish() // without an uptime, only the numbers show a new process
		p.switched = true
		p.observe(d.at)
	}
	p.number(id, 0)
	if len(text) < len("y: ") {
		return
	}
	generation := ""
	if text[1] == ':' && text[2] == ' ' {
		switch text[0] {
		case 'y', 'Y':
			generation = "young"
		case 'O':
			generation = "old"
		}
		text = text[3:]
	}
	if generation != "" {
		p.setCollector(ZGC)
	}
	c := cursor{rest: text}
	switch {
	case c.accept("Pause "):
		p.readPause(id, c.rest, generation, d)
	case HasAnyPrefix(text, "Incremental GC (", "Full GC ("): // some releases of GraalVM
		p.readPause(id, text, generation, d)
	// Generational Shenandoah goes on about each object that it leaves young, which is no failure.
	case c.accept("Concurrent mode failure"), text == "Promotion failed" && c.accept(text), c.accept("To-space exhausted"):
		p.unified.failure = strings.ToLower(text[:len(text)-len(c.rest)])
	case c.accept("Concurrent "):
		p.readPhase(id, c.rest, generation, d)
	case c.accept("Collectable Garbage: "):
		p.unified.shenandoah.readGarbage(id, c)
	case c.accept("User="):
		p.readPauseCPU(id, text, d)
	case p.collector != ZGC && p.readGeneration(id, text):
	default:
		p.readZ(id, text, generation, d)
	}
}

// A title is the text of an event, such as
// "Young (Normal) (G1 Evacuation Pause) 15M->4M(40M) 3.479ms".
type title struct {
	name     string
	groups   cursor // at the parenthesised remarks
	heap     Heap
	duration Maybe[time.Duration]
}

func readTitle(text string) title {
	var t title
	text, t.duration = cutDuration(text)
	if heap, start := findHeap(text); start >= 0 {
		t.heap, text = heap, text[:start]
	}
	name, _, _ := strings.Cut(text, "(")
	t.name, t.groups = strings.TrimRight(name, " ,"), cursor{rest: text[len(name):]}
	return t
}

// isDetail picks out the parts of ZGC's pauses, in a log that hides their level.
func isDetail(name string) bool {
	return HasAnyPrefix(name, "Roots", "Weak Roots", "Mark Try") || strings.HasSuffix(name, " TLABS")
}

func (p *parser) readPause(id int64, text, generation string, d *decorators) {
	t := readTitle(text)
	if d.detail || isDetail(t.name) {
		return
	}
	if !t.duration.Known {
		if own, _, found := strings.Cut(strings.ReplaceAll(text, " |", "\t"), "\t"); found {
			p.readPause(id, trimRightSpaces(own), generation, d) // a table has other columns after it
		} else if !marksStart(text, d.tags) {
			p.unread("the pause has no duration")
		}
		return
	}
	innerFull, failure := false, p.unified.failure
	if p.holding && p.encloses(id, t.name) {
		innerFull, failure, p.holding = p.held.Full, cmp.Or(failure, p.held.Failure), false
	}
	e := p.hold(d.at.Add(-t.duration.Value), t.duration.Value)
	e.ID, e.Generation, e.Heap, e.Failure = known(id), generation, t.heap, failure
	p.describePause(e, t.name, &t.groups)
	if p.collector == Shenandoah {
		e.Generation = p.unified.shenandoah.generationOf(id, e.Generation)
	}
	if innerFull {
		e.Name, e.Full = "Full", true
	}
	p.unified.generations.giveTo(e)
	p.unified.failure, p.unified.afterCMSPhase = "", false
}

// marksStart reports whether a pause's line rightly has no duration.
func marksStart(text, tags string) bool {
	if tags != "" {
		return strings.HasSuffix(tags, "start")
	}
	// Without tags, a line that was cut shows by a number after the last remark.
	return !strings.ContainsAny(text[strings.LastIndexByte(text, ')')+1:], "(0123456789") && !strings.Contains(text, "->")
}

// remarkCause is that of the scavenge of -XX:+CMSScavengeBeforeRemark.
const remarkCause = "CMS Final Remark"

// encloses reports whether the held pause took place inside the one now ending,
// which began first and so has the lower number.
func (p *parser) encloses(id int64, name string) bool {
	inner := &p.held
	return name == "Young" && inner.Full && inner.ID.Value == id+1 ||
		name == "Remark" && inner.Cause == remarkCause && inner.ID.Value > id
}

// describePause sorts a pause's remarks into its name, cause and failure.
func (p *parser) describePause(e *Event, name string, groups *cursor) {
	switch name {
	case "Incremental GC":
		name = "Young"
		p.setCollector(GraalVM)
	case "Full GC":
		name = "Full"
		p.setCollector(GraalVM)
	}
	e.Name, e.Full = name, name == "Full"
	for group, ok := groups.group(); ok; group, ok = groups.group() {
		switch group {
		case "Normal", "young", "unload classes", "process weakrefs", "process refs", "update refs", "Major":
		case "Mixed", "mixed", "partial":
			e.Name = "Mixed"
		case "Concurrent Start", "Concurrent End":
			e.Name = "Young (Concurrent Start)"
		case "Prepare Mixed":
			e.Name = "Young (Prepare Mixed)"
		case "initial-mark":
			e.Name = "Initial Mark"
		case "Young", "Old", "Global":
			e.Generation = strings.ToLower(group)
		case "to-space exhausted", "to-space overflow":
			e.Failure = group
		default:
			if strings.HasPrefix(group, "Evacuation Failure") {
				e.Failure = "evacuation failure"
			} else if e.Cause == "" && !startsWithDigit(group) {
				e.Cause = group
			}
		}
	}
	switch {
	case strings.HasPrefix(e.Cause, "G1 "), name == "Cleanup":
		p.setCollector(G1)
	case name == "Initial Mark" && e.Cause == "":
		p.setCollector(CMS)
	case name == "Mark Start", name == "Mark End", name == "Relocate Start":
		p.setCollector(ZGC)
	case name == "Init Mark", name == "Final Mark", name == Degenerated:
		p.setCollector(Shenandoah)
	}
}

func (p *parser) readPhase(id int64, text, generation string, d *decorators) {
	t := readTitle(text)
	cycle := strings.HasSuffix(t.name, "Cycle")
	if cycle || d.tags == "gc,marking" && p.collector == "" {
		p.setCollector(G1)
	}
	nested := p.collector == G1 && !cycle
	if generation == "" && p.collector != G1 && p.collector != CMS && p.collector != ZGC && !d.detail {
		generation, nested = p.readShenandoahPhase(id, &t)
	}
	if !t.duration.Known || d.detail || strings.Contains(t.name, ":") || p.collector == ZGC && !isZPhase(&t) {
		return
	}
	p.releaseIfWhole()
	if t.heap.AfterBytes.Known {
		p.release() // readings of the heap stay in order
	}
	e := p.emitEnded(Concurrent, d.at, t.duration.Value)
	e.Name, e.ID, e.Generation, e.Heap = t.name, known(id), generation, t.heap
	e.Nested = nested
	p.unified.shenandoah.giveLiveTo(e)
	p.unified.afterCMSPhase, p.unified.phaseID = p.collector != G1, id
}

// readPauseCPU reads "User=0.02s Sys=0.00s Real=0.01s".
func (p *parser) readPauseCPU(id int64, text string, d *decorators) {
	user, sys := durationAfter(text, "User="), durationAfter(text, "Sys=")
	if !user.Known || !sys.Known {
		p.unread("its CPU times are cut off")
		return
	}
	e := &p.held
	switch {
	case p.unified.afterCMSPhase && id == p.unified.phaseID:
		p.unified.afterCMSPhase = false // these times hold the application's too
		return
	case !p.holding || e.User.Known:
		e = p.emit(PauseCPU, d.at)
		e.ID = known(id)
	}
	e.User, e.Sys = user, sys
}

package collectors

import (
	"fmt"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

const (
	// quantumPs is how long a thread runs between two looks at the others. It
	// bounds how far their clocks disagree, and the usual time to safepoint.
	quantumPs = int64(20*time.Microsecond) * psPerNs
	// turnPs is how long a thread keeps a core that an equal wants: about Linux's base slice.
	turnPs = int64(time.Millisecond) * psPerNs
	// maxStuckPs is how long every application thread may wait on the collector.
	maxStuckPs = int64(10*time.Minute) * psPerNs
)

// Priority decides which thread gets a core.
type Priority uint8

// The priorities.
const (
	Urgent   Priority = iota // takes a core from the application
	Normal                   // takes turns with it
	WhenIdle                 // runs only on a core that nothing else wants
	priorities
)

type core struct {
	id     int
	thread *Thread
	// accountedPs is the time up to which the core's use has been counted.
	accountedPs int64
}

// scheduler runs threads in slices. A slice's effects happen at its start, all
// at once, and its cost then keeps the core until its end.
type scheduler struct {
	// stoppedPs is how much of nowPs the world has been stopped for.
	nowPs, stoppedPs int64
	cores            []core
	vacant           []*core
	ready            [priorities][]*Thread
	events           eventQueue
	threads          []*Thread
	// unfinished counts the application threads with work left; waiting, those of
	// them that wait on the collector; and stalled, those that wait for memory.
	unfinished, waiting, stalled int
	activePs                     int64
	// unusedPs is core time by the accounts that use no CPU.
	unusedPs [simulation.Accounts]int64
	timeline timeline
}

func (s *scheduler) start(cores int) {
	s.cores = make([]core, cores)
	for i := range slices.Backward(s.cores) {
		s.cores[i].id = i
		s.vacant = append(s.vacant, &s.cores[i])
	}
}

// run goes on until every application thread has finished, and counts all cores' time up to then.
func (s *scheduler) run() {
	for s.dispatch(); s.unfinished > 0; s.dispatch() {
		if s.waiting < s.unfinished {
			s.activePs = s.nowPs
		}
		if len(s.events.heap) == 0 || s.nowPs-s.activePs > maxStuckPs {
			panic(fmt.Errorf("%w: every thread waits for a collector that makes no progress", simulation.ErrOutOfMemory))
		}
		e := s.events.pop()
		s.advance(e.atPs)
		switch e.wait {
		case 0:
			s.endSlice(e.thread)
		case e.thread.wait:
			s.makeReady(e.thread)
		}
	}
	for i := range s.cores {
		s.nowPs = max(s.nowPs, s.cores[i].accountedPs)
	}
	for i := range s.cores {
		s.leaveUnused(&s.cores[i], s.nowPs, simulation.Idle)
	}
}

// advance moves the clock. An event that a pause has overtaken happens now.
func (s *scheduler) advance(toPs int64) {
	if toPs <= s.nowPs {
		return
	}
	if toPs/(psPerNs*1e9) > simulation.MaxCoreSeconds/int64(len(s.cores)) {
		panic(modelFault(fmt.Sprintf("the model is over its limit of %d core-seconds; lower requests, iterations or cpus", simulation.MaxCoreSeconds)))
	}
	for _, c := range s.vacant[len(s.vacant)-min(s.stalled, len(s.vacant)):] {
		s.leaveUnused(c, s.nowPs, simulation.Idle)
		s.leaveUnused(c, toPs, simulation.Stall)
	}
	s.nowPs = toPs
}

func (s *scheduler) leaveUnused(c *core, untilPs int64, account simulation.Account) {
	if untilPs > c.accountedPs {
		s.unusedPs[account] += untilPs - c.accountedPs
		s.use(c, untilPs, account, "")
	}
}

// use moves a core's count on. CPU time itself is counted from the ledger.
func (s *scheduler) use(c *core, untilPs int64, account simulation.Account, name string) {
	if s.timeline.recording {
		s.timeline.add(c.id, c.accountedPs, untilPs, account, name)
	}
	c.accountedPs = untilPs
}

func (s *scheduler) makeReady(t *Thread) {
	t.wait++
	t.blocked(-1)
	s.ready[t.priority] = append(s.ready[t.priority], t)
}

// firstReady returns the most urgent priority at which a thread is ready, or priorities.
func (s *scheduler) firstReady() Priority {
	p := Urgent
	for p < priorities && len(s.ready[p]) == 0 {
		p++
	}
	return p
}

func (s *scheduler) dispatch() {
	for s.unfinished > 0 && len(s.vacant) > 0 {
		p := s.firstReady()
		if p == priorities {
			return
		}
		t := s.ready[p][0]
		s.ready[p] = slices.Delete(s.ready[p], 0, 1)
		// A thread goes back to its last core if it can, as a real scheduler sends it.
		at := slices.Index(s.vacant, t.core)
		if at < 0 {
			at = len(s.vacant) - 1
		}
		t.core = s.vacant[at]
		s.vacant = slices.Delete(s.vacant, at, at+1)
		t.core.thread, t.turnStartPs = t, s.nowPs
		s.runSlice(t)
	}
}

func (s *scheduler) runSlice(t *Thread) {
	s.leaveUnused(t.core, s.nowPs, simulation.Idle)
	t.clockPs, t.pollAtPs = s.nowPs, s.nowPs+quantumPs
	t.startContending()
	if _, alive := t.resume(); !alive {
		t.state = finished
	}
	t.settle()
	s.events.push(event{atPs: t.clockPs, thread: t})
	if t.state == waiting && t.wakeAtPs > 0 {
		s.events.push(event{atPs: max(t.wakeAtPs, t.clockPs), thread: t, wait: t.wait})
	}
}

func (s *scheduler) endSlice(t *Thread) {
	switch rival := s.firstReady(); {
	case t.state == finished:
		s.threads = slices.DeleteFunc(s.threads, func(other *Thread) bool { return other == t })
		if t.application {
			s.unfinished--
		}
	case t.state == waiting:
		t.blocked(+1)
	case rival < t.priority, rival == t.priority && s.nowPs-t.turnStartPs >= turnPs:
		s.ready[t.priority] = append(s.ready[t.priority], t)
	default:
		s.runSlice(t)
		return
	}
	t.core.thread = nil
	s.vacant = append(s.vacant, t.core)
}

// event ends a thread's slice or, if wait is not 0, that wait of the thread.
type event struct {
	atPs   int64
	order  int64
	thread *Thread
	wait   int64
}

// eventQueue is a binary heap. container/heap would box an event for every slice.
type eventQueue struct {
	heap   []event
	pushed int64
}

func (q *eventQueue) before(i, j int) bool {
	a, b := &q.heap[i], &q.heap[j]
	return a.atPs < b.atPs || a.atPs == b.atPs && a.order < b.order
}

func (q *eventQueue) push(e event) {
	q.pushed++
	e.order = q.pushed
	q.heap = append(q.heap, e)
	for i := len(q.heap) - 1; i > 0 && q.before(i, (i-1)/2); i = (i - 1) / 2 {
		q.heap[i], q.heap[(i-1)/2] = q.heap[(i-1)/2], q.heap[i]
	}
}

func (q *eventQueue) pop() event {
	first, last := q.heap[0], len(q.heap)-1
	q.heap[0], q.heap = q.heap[last], q.heap[:last]
	for i := 0; ; {
		child := 2*i + 1
		if child+1 < last && q.before(child+1, child) {
			child++
		}
		if child >= last || !q.before(child, i) {
			return first
		}
		q.heap[i], q.heap[child], i = q.heap[child], q.heap[i], child
	}
}

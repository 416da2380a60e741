package collectors

import (
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

type threadState uint8

const (
	running threadState = iota
	waiting
	finished
)

// Thread is an application thread or one of the collector's. Its code runs
// straight on until it polls or waits, and its clock moves by what it charges.
type Thread struct {
	clockPs, pollAtPs int64
	counts            *[allWorks]int64
	prices            *prices
	account           simulation.Account

	machine     *Machine
	id          int
	application bool
	priority    Priority
	core        *core
	turnStartPs int64
	// contendedPs and contendedBytes are its clock and its memory traffic when others last slowed it.
	contendedPs, contendedBytes int64
	// pause is set while the thread has the world stopped.
	pause *pause

	state threadState
	// wait numbers the thread's waits from 1, so that a late wake-up is ignored.
	wait        int64
	wakeAtPs    int64
	onCollector bool
	stalling    bool
	stalledPs   int64
	resume      func() (struct{}, bool)
	yield       func(struct{}) bool
	stop        func()
}

// Spawn starts one of the collector's threads. What it charges is concurrent GC.
func (m *Machine) Spawn(priority Priority, body func(t *Thread)) {
	account := simulation.Concurrent
	if priority == WhenIdle {
		account = simulation.IdleMarking
	}
	m.spawn(&Thread{id: -1, priority: priority}, account, m.nowPs, body)
}

// closing unwinds a thread whose machine is being closed.
type closing struct{}

func (m *Machine) spawn(t *Thread, account simulation.Account, atPs int64, body func(t *Thread)) {
	t.machine = m
	t.prices = m.prices
	t.wait = 1
	t.setAccount(account)
	t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		t.yield = yield
		defer func() {
			if cause := recover(); cause != nil && cause != (closing{}) {
				panic(explainPanic(cause))
			}
		}()
		body(t)
	})
	m.threads = append(m.threads, t)
	m.events.push(event{atPs: atPs, thread: t, wait: t.wait})
}

// explainPanic turns what a deferred function has just recovered into an error that says where it came from.
func explainPanic(cause any) error {
	switch cause := cause.(type) {
	case modelFault:
		return errors.New(string(cause))
	case usedAfterFree:
		return explainPanic(cause.heap.lost(cause.object, "and the program then used it"))
	case runtime.Error:
	case error:
		if errors.Is(cause, simulation.ErrOutOfMemory) {
			return cause
		}
	}
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	frame, more := frames.Next()
	for more && (strings.HasPrefix(frame.Function, "runtime.") || strings.Contains(frame.Function, "gcbench/collectors.")) {
		frame, more = frames.Next()
	}
	return fmt.Errorf("the collector panicked in %s, line %d: %v", frame.Function, frame.Line, cause)
}

// ID numbers the application's threads from 0. It is −1 for the collector's.
func (t *Thread) ID() int { return t.id }

// Now returns the thread's virtual time.
func (t *Thread) Now() time.Duration { return duration(t.clockPs) }

// Charge counts n units of work, and moves the thread's clock by their cost.
func (t *Thread) Charge(w Work, n int64) {
	t.counts[w] += n
	t.clockPs += n * t.prices[w]
}

// Poll lets other threads run if this one has had its slice. Call it in every
// long loop: the world cannot stop until it does. In a pause it does nothing.
func (t *Thread) Poll() {
	if t.clockPs >= t.pollAtPs {
		t.endSlice()
	}
}

// endSlice stays out of line so that Poll is small enough to inline.
//
//go:noinline
func (t *Thread) endSlice() {
	if t.pause != nil {
		panic(modelFault("the collector waited during the pause " + t.pause.name))
	}
	if !t.yield(struct{}{}) {
		panic(closing{})
	}
}

// Spend charges a long stretch of work, polling as it goes.
func (t *Thread) Spend(w Work, n int64) {
	for n > 0 {
		step := min(n, max(0, t.pollAtPs-t.clockPs)/t.prices[w]+1)
		t.Charge(w, step)
		n -= step
		t.Poll()
	}
}

// settle puts the thread's time so far on its core.
func (t *Thread) settle() {
	t.contend()
	t.machine.use(t.core, t.clockPs, t.account, "")
}

func (t *Thread) setAccount(account simulation.Account) {
	t.account = account
	t.counts = &t.machine.ledger[account]
	t.startContending()
}

func (t *Thread) withAccount(account simulation.Account, work func()) {
	if t.pause != nil {
		work()
		return
	}
	before := t.account
	t.settle()
	t.setAccount(account)
	work()
	t.settle()
	t.setAccount(before)
}

// Assist counts what work charges as collection done on an application's thread.
func (t *Thread) Assist(work func()) { t.withAccount(simulation.Assist, work) }

// Refine counts what work charges as the deferred part of a barrier.
func (t *Thread) Refine(work func()) { t.withAccount(simulation.Refine, work) }

// Signal is something that threads wait for. The zero Signal is ready to use.
type Signal struct{ waiters []event }

// Wake wakes every thread that is waiting for the signal.
func (t *Thread) Wake(s *Signal) {
	for _, e := range s.waiters {
		// The waiter's own clock may be ahead of this thread's.
		e.atPs = max(e.atPs, t.clockPs)
		t.machine.events.push(e)
	}
	s.waiters = s.waiters[:0]
}

// wakeFirst wakes the thread that has waited longest for a signal, if any does.
func (t *Thread) wakeFirst(s *Signal) {
	if len(s.waiters) > 0 {
		t.Wake(&Signal{waiters: s.waiters[:1]})
		s.waiters = slices.Delete(s.waiters, 0, 1)
	}
}

// Wait waits for the signal or, if limit is above 0, at most that long. The signal may be nil.
func (t *Thread) Wait(s *Signal, limit time.Duration) {
	wakeAtPs := int64(0)
	if limit > 0 {
		wakeAtPs = t.clockPs + limit.Nanoseconds()*psPerNs
	}
	t.block(s, wakeAtPs, t.application)
}

// Stall is Wait for an application thread that cannot go on without memory.
func (t *Thread) Stall(s *Signal, limit time.Duration) {
	// Time in which the world was stopped is a pause's, not the stall's.
	startPs := t.clockPs - t.machine.stoppedPs
	t.stalling = true
	t.Wait(s, limit)
	t.stalling = false
	t.stalledPs += max(0, t.clockPs-t.machine.stoppedPs-startPs)
}

func (t *Thread) block(s *Signal, wakeAtPs int64, onCollector bool) {
	t.contend()
	t.state, t.wakeAtPs, t.onCollector = waiting, wakeAtPs, onCollector
	if s != nil {
		// A later picosecond puts the wake-up after the end of this slice.
		s.waiters = append(s.waiters, event{atPs: t.clockPs + 1, thread: t, wait: t.wait})
	}
	t.endSlice()
	t.state, t.onCollector = running, false
}

// blocked keeps the machine's counts as the thread leaves its core, and as it is woken.
func (t *Thread) blocked(change int) {
	if t.onCollector {
		t.machine.waiting += change
	}
	if t.stalling {
		t.machine.stalled += change
	}
}

// Parallel runs work on that many of the collector's threads, beside the
// application, and returns when all are done. This thread is one of them.
func (t *Thread) Parallel(workers int, work func(t *Thread)) {
	var done Signal
	left := workers - 1
	for range left {
		t.machine.spawn(&Thread{id: -1, priority: t.priority}, t.account, t.clockPs, func(worker *Thread) {
			worker.Charge(startWorker, 1)
			work(worker)
			left--
			if left == 0 {
				worker.Wake(&done)
			}
		})
	}
	work(t)
	if left > 0 {
		t.Wait(&done, 0)
	}
}

// Package turns lets forks share their CPUs in short turns, so that they all meet the same host.
// It imports only the standard library, and knows nothing of how a process is stopped.
package turns

import (
	"runtime"
	"sync"
	"time"
)

// Supported says that this system can stop and continue a whole tree of processes.
const Supported = runtime.GOOS == "linux"

// Length is that of a turn. docs/turns.md has the experiment that chose it.
const Length = 20 * time.Millisecond

// Process is a fork's process, with all that descend from it.
type Process interface {
	Pause()
	Resume()
}

// Table gives its seats their turns.
type Table struct {
	Seats []*Seat

	length time.Duration
	// starting and ending count the seats that are yet to reach their start, and their end.
	starting, ending sync.WaitGroup

	mu sync.Mutex
	// running is the seat whose turn it is, or nil.
	running *Seat
	timer   *time.Timer
}

// Seat is one fork's place at a table. A nil Seat is that of a fork that runs alone, and its methods do nothing.
type Seat struct {
	table *Table
	// stride is how far through its work a turn is expected to take the fork, and progress the sum over its turns.
	stride, progress float64
	process          Process
	started, ended   sync.Once
}

// NewTable returns a table at which each turn has that length. needs has each fork's expected
// time, in any unit. A longer fork gets more turns, so that all pass through their work in step.
func NewTable(needs []float64, length time.Duration) *Table {
	t := &Table{length: length}
	t.starting.Add(len(needs))
	t.ending.Add(len(needs))
	for _, need := range needs {
		t.Seats = append(t.Seats, &Seat{table: t, stride: 1 / need})
	}
	return t
}

// AwaitStart waits until every fork is about to start its process, so that none runs beside another's preparation.
func (s *Seat) AwaitStart() {
	if s != nil {
		s.started.Do(s.table.starting.Done)
		s.table.starting.Wait()
	}
}

// Join has a process that has just started run only in the seat's turns.
func (s *Seat) Join(p Process) {
	if s == nil {
		return
	}
	t := s.table
	t.mu.Lock()
	defer t.mu.Unlock()
	s.process = p
	if t.running != nil {
		p.Pause()
		return
	}
	t.running = s
	t.startTurn()
}

// Leave gives the seat's turns to the others, and waits until they have ended
// too, so that none runs beside another's clearing up. It may be called again.
func (s *Seat) Leave() {
	if s == nil {
		return
	}
	t := s.table
	t.mu.Lock()
	s.process = nil
	if t.running == s {
		t.timer.Stop()
		t.pass()
	}
	t.mu.Unlock()
	s.started.Do(t.starting.Done)
	s.ended.Do(t.ending.Done)
	t.ending.Wait()
}

func (t *Table) startTurn() {
	var timer *time.Timer
	timer = time.AfterFunc(t.length, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		// The seat may have left while this waited for the lock.
		if t.timer == timer && t.running != nil {
			t.pass()
		}
	})
	t.timer = timer
}

// pass gives the turn to the seat that is furthest behind. A fork that follows itself is stopped
// all the same: a stop has a price, which would bias the ratio if one side paid it less often.
func (t *Table) pass() {
	last := t.running
	last.progress += last.stride
	t.running = nil
	for _, s := range t.Seats {
		if s.process != nil && (t.running == nil || s.progress+s.stride/2 < t.running.progress+t.running.stride/2) {
			t.running = s
		}
	}
	if t.running == nil {
		return
	}
	if last.process != nil {
		last.process.Pause()
	}
	t.running.process.Resume()
	t.startTurn()
}

// WhyUnsupported says why forks run alone on other systems, to follow "since".
const WhyUnsupported = "only on Linux can forks take turns"

// MaxSeats bounds a block. With more, each fork is stopped for so long that its caches are cold at every turn.
const MaxSeats = 6

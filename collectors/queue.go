package collectors

import (
	"math"

	"github.com/gcbench/gcbench/internal/model/program"
)

// queue is one thread's part of a program.Queue.
type queue struct {
	program.Ring
	kept *structure
	// slots and dueTimes are roots. The second only takes up the room that it does in a real heap.
	slots, dueTimes *Ref
	// bytes has the size of each slot's structure.
	bytes []int64
}

const rootsPerQueue = 2

// enqueue moves the structure that a group has just built from its root to its queue.
func (u *mutator) enqueue(group int, dueBytes int64) {
	q := u.queueOf[group]
	if q.Full() {
		u.dropOldest(q)
	}
	slot := q.Push(dueBytes)
	q.bytes[slot] = u.heldBytes[group]
	u.store(*q.slots, slot, u.held[group])
	u.root(&u.held[group], Nil)
}

func (u *mutator) dropOldest(q *queue) {
	slot := q.Pop()
	u.readAll(q.kept, u.load(*q.slots, slot))
	u.dropped(u.store(*q.slots, slot, Nil), q.bytes[slot])
}

func (u *mutator) dropDue(clockBytes int64) {
	for _, q := range u.queues {
		for q.Due(clockBytes) {
			u.dropOldest(q)
		}
	}
}

// dropAll is a thread's part of a restart.
func (u *mutator) dropAll() {
	u.hash = 0
	u.dropDue(math.MaxInt64)
	u.machine.report.Checksum += program.Mix(u.hash)
}

// addQueues gives the thread an empty queue for each group that has one, with those roots.
func (u *mutator) addQueues(roots []Ref) {
	u.queueOf = make([]*queue, len(u.groups))
	for i := range u.groups {
		if g := &u.groups[i]; g.Queue != nil {
			u.queueOf[i] = &queue{Ring: program.NewRing(g.Queue), kept: &g.kept, slots: &roots[0], dueTimes: &roots[1], bytes: make([]int64, g.Queue.Slots)}
			u.queues = append(u.queues, u.queueOf[i])
			roots = roots[rootsPerQueue:]
		}
	}
}

// fillQueues leaves the queues as earlier iterations would have.
func (u *mutator) fillQueues() {
	job, p := u.machine.job, u.machine.job.Program
	u.rand = program.Keyed(job.Seed, job.Fork, program.Backlogs, u.id)
	u.sequence = program.NewSequence(p, &u.rand)
	for i, q := range u.queueOf {
		if q == nil {
			continue
		}
		g := &u.groups[i]
		u.root(q.slots, u.create(layoutOf(u.format, program.Refs(g.Queue.Slots)), 0))
		u.root(q.dueTimes, u.create(layoutOf(u.format, g.Queue.DueTimes()), 0))
		g.Queue.EachInBacklog(u.id, min(p.Threads, p.Requests), func(dueBytes int64) {
			b := u.newBuilder(g)
			b.build(&u.held[i])
			u.heldBytes[i] = g.kept.bytesFrom(b.start)
			u.enqueue(i, dueBytes)
		})
	}
}

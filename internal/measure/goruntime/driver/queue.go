package driver

import (
	"math"

	"github.com/gcbench/gcbench/internal/model/program"
)

// queue is one thread's part of a program.Queue.
type queue struct {
	program.Ring
	kept  *structure
	slots []ref
}

func (q *queue) push(t *thread, root ref, dueBytes int64) {
	if q.Full() {
		q.dropOldest(t)
	}
	q.slots[q.Push(dueBytes)] = root
}

func (q *queue) dropOldest(t *thread) {
	slot := &q.slots[q.Pop()]
	t.hash = q.kept.readAll(t.hash, *slot)
	*slot = nil
}

func (t *thread) dropDue(clockBytes int64) {
	for _, q := range t.queues {
		for q.Due(clockBytes) {
			q.dropOldest(t)
		}
	}
}

// dropAll is a thread's part of a restart.
func (t *thread) dropAll() {
	t.hash = 0
	t.dropDue(math.MaxInt64)
	t.checksum += program.Mix(t.hash)
}

// fillQueues leaves the queues as earlier iterations would have.
func (t *thread) fillQueues() {
	job, p := t.driver.job, t.driver.job.Program
	t.rand = program.Keyed(job.Seed, job.Fork, program.Backlogs, t.id)
	t.sequence = program.NewSequence(p, &t.rand)
	t.queueOf = make([]*queue, len(t.groups))
	for i := range t.groups {
		g := &t.groups[i]
		if g.Queue == nil {
			continue
		}
		q := &queue{Ring: program.NewRing(g.Queue), kept: &g.kept, slots: newRefs(g.Queue.Slots)}
		t.queues = append(t.queues, q)
		t.queueOf[i] = q
		g.Queue.EachInBacklog(t.id, min(p.Threads, p.Requests), func(dueBytes int64) {
			b := t.newBuilder(g)
			q.push(t, b.build(), dueBytes)
		})
	}
}

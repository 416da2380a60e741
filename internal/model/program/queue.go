package program

// Queue holds a group's structures from their request until their lifetime is over. Each thread
// has one: a reference array, and an array of the times at which its slots are due.
//
// A request begins by dropping what is due before its own middle, oldest first, from every queue.
// A full queue drops its oldest to make room.
type Queue struct {
	// LifetimeBytes is on a thread's own clock.
	LifetimeBytes int64 `json:"lifetime_bytes"`
	// LifetimeRequests is what that was worked out from, if the workload gave it so.
	LifetimeRequests int `json:"-"`
	Slots            int `json:"slots"`
	// Backlog is what earlier iterations would have left, oldest first. Set-up builds it.
	Backlog []Cohort `json:"backlog"`
	// Peak is how many structures the threads hold together when the most is live.
	Peak float64 `json:"-"`
}

// Cohort is some structures that come due at even steps.
type Cohort struct {
	// They are numbered First to End within the backlog, and thread t builds those that are t, modulo the threads.
	First int `json:"first"`
	End   int `json:"end"`
	// FromBytes and ToBytes bound their times.
	FromBytes int64 `json:"from_bytes"`
	ToBytes   int64 `json:"to_bytes"`
}

// DueBytes returns when one of the cohort's structures is due.
func (c *Cohort) DueBytes(number int) int64 {
	return c.FromBytes + (c.ToBytes-c.FromBytes)/int64(2*(c.End-c.First))*int64(2*(number-c.First)+1)
}

// EachInBacklog calls build with the time at which each of a thread's first structures is due.
// threads counts only those that have requests.
func (q *Queue) EachInBacklog(thread, threads int, build func(dueBytes int64)) {
	if thread >= threads {
		return
	}
	number := thread
	for i := range q.Backlog {
		for c := &q.Backlog[i]; number < c.End; number += threads {
			build(c.DueBytes(number))
		}
	}
}

// DueTimes returns the layout of a thread's array of times.
func (q *Queue) DueTimes() Layout {
	return Layout{Kind: ByteArray, Bytes: jvmArrayHeaderBytes + 8*q.Slots}
}

// Ring says which slots of a thread's queue are in use, and when each is due.
type Ring struct {
	dueBytes      []int64
	oldest, count int
}

// NewRing returns an empty one.
func NewRing(q *Queue) Ring { return Ring{dueBytes: make([]int64, q.Slots)} }

// Due reports whether the oldest slot is due by that time.
func (r *Ring) Due(clockBytes int64) bool { return r.count > 0 && r.dueBytes[r.oldest] <= clockBytes }

// Full reports whether every slot is in use.
func (r *Ring) Full() bool { return r.count == len(r.dueBytes) }

// Pop frees the oldest slot.
func (r *Ring) Pop() (slot int) {
	slot = r.oldest
	r.count--
	r.oldest++
	if r.oldest == len(r.dueBytes) {
		r.oldest = 0
	}
	return slot
}

// Push takes a slot until that time.
func (r *Ring) Push(dueBytes int64) (slot int) {
	slot = r.oldest + r.count
	if slot >= len(r.dueBytes) {
		slot -= len(r.dueBytes)
	}
	r.count++
	r.dueBytes[slot] = dueBytes
	return slot
}

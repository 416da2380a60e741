package proctree

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// leastThreads leaves a runtime alone until it has counted its CPUs: Go has one thread until then, and a JVM two.
	leastThreads = 3
	// leastRanNs in a turn tells a thread that works from one that keeps house, such as the one in which Go counts its CPUs again.
	leastRanNs = 1e6
)

// Rotation starts each turn of a fork's busy threads on the next of their CPUs.
//
// The CPUs of a shared host differ in speed from moment to moment, and on a busy one a thread stays where it
// is. Two forks would then meet two different CPUs, however short their turns. The zero value is ready to use.
type Rotation struct {
	turn int
	// ranNs is how long each thread had run by the last turn.
	ranNs map[int]int64
	// moved holds the bindings of the last turn.
	moved []binding
}

type binding struct {
	tid      int
	own, one unix.CPUSet
}

// Resume calls wake, which must continue the stopped processes. Linux places a thread as it wakes, so
// a thread is bound to one CPU only for the length of that call. One that has ended refuses, and needs nothing.
func (r *Rotation) Resume(pids []int, wake func()) {
	busy := r.busyThreads(pids)
	r.turn++
	r.moved = nil
	for rank, tid := range busy {
		b := binding{tid: tid}
		if unix.SchedGetaffinity(tid, &b.own) != nil || b.own.Count() < 2 || rank >= b.own.Count() {
			continue
		}
		b.one.Set(nthCPU(&b.own, (r.turn+rank)%b.own.Count()))
		_ = unix.SchedSetaffinity(tid, &b.one)
		r.moved = append(r.moved, b)
	}
	wake()
	for _, b := range r.moved {
		_ = unix.SchedSetaffinity(b.tid, &b.own)
	}
}

// busyThreads returns those that worked since the last call, the busiest first.
func (r *Rotation) busyThreads(pids []int) (busy []int) {
	before := r.ranNs
	r.ranNs = map[int]int64{}
	turnNs := func(tid int) int64 { return r.ranNs[tid] - before[tid] }
	for _, pid := range pids {
		threads := numbered(fmt.Sprintf("/proc/%d/task", pid))
		for _, tid := range threads {
			first, _, _ := strings.Cut(read(pid, fmt.Sprintf("task/%d/schedstat", tid)), " ")
			r.ranNs[tid] = number(first)
			if _, known := before[tid]; !known {
				r.unbind(tid)
			}
			if turnNs(tid) >= leastRanNs && len(threads) >= leastThreads {
				busy = append(busy, tid)
			}
		}
	}
	slices.SortFunc(busy, func(a, b int) int { return cmp.Compare(turnNs(b), turnNs(a)) })
	return busy
}

// unbind frees a new thread or process that a bound thread started, and that so inherited its one CPU.
func (r *Rotation) unbind(tid int) {
	var set unix.CPUSet
	if unix.SchedGetaffinity(tid, &set) != nil {
		return
	}
	if i := slices.IndexFunc(r.moved, func(b binding) bool { return b.one == set }); i >= 0 {
		_ = unix.SchedSetaffinity(tid, &r.moved[i].own)
	}
}

// nthCPU counts from 0. The set must have more than n.
func nthCPU(set *unix.CPUSet, n int) int {
	for cpu := 0; ; cpu++ {
		if !set.IsSet(cpu) {
			continue
		}
		if n == 0 {
			return cpu
		}
		n--
	}
}

package proctree

import (
	"fmt"
	"strings"

	"golang.org/x/sys/unix"
)

// leastThreads leaves a runtime alone until it has counted its CPUs: Go has one thread until then, and a JVM two.
const leastThreads = 3

// Rotation starts each turn of a fork's busiest thread on the next of its CPUs.
//
// The CPUs of a shared host differ in speed from moment to moment, and on a busy one a thread stays where it
// is. Two forks would then meet two different CPUs, however short their turns. The zero value is ready to use.
type Rotation struct {
	turn int
	// ranNs is how long each thread had run by the last turn.
	ranNs map[int]int64
}

// Resume calls wake, which must continue the stopped processes. Linux places a thread as it
// wakes, so the thread is bound to its CPU only for the length of that call.
func (r *Rotation) Resume(pids []int, wake func()) {
	r.turn++
	pid, tid := r.busiest(pids)
	var own, next unix.CPUSet
	if tid == 0 || unix.SchedGetaffinity(tid, &own) != nil || own.Count() < 2 {
		wake()
		return
	}
	next.Set(nthCPU(&own, r.turn%own.Count()))
	// A thread that has ended refuses these calls, and needs none.
	_ = unix.SchedSetaffinity(tid, &next)
	wake()
	_ = unix.SchedSetaffinity(tid, &own)
	// A thread that it started meanwhile has inherited the one CPU.
	for _, other := range threadsOf(pid) {
		var set unix.CPUSet
		if _, known := r.ranNs[other]; !known && unix.SchedGetaffinity(other, &set) == nil && set == next {
			_ = unix.SchedSetaffinity(other, &own)
		}
	}
}

// busiest returns the thread that ran longest since the last call, and its process, or zeros.
func (r *Rotation) busiest(pids []int) (pid, tid int) {
	ranNs := map[int]int64{}
	var mostNs int64
	for _, process := range pids {
		threads := threadsOf(process)
		for _, thread := range threads {
			first, _, _ := strings.Cut(read(process, fmt.Sprintf("task/%d/schedstat", thread)), " ")
			ranNs[thread] = number(first)
			if ns := ranNs[thread] - r.ranNs[thread]; ns > mostNs && len(threads) >= leastThreads {
				mostNs, pid, tid = ns, process, thread
			}
		}
	}
	r.ranNs = ranNs
	return pid, tid
}

func threadsOf(pid int) []int { return numbered(fmt.Sprintf("/proc/%d/task", pid)) }

// nthCPU counts from 0. The set must have more than n.
func nthCPU(set *unix.CPUSet, n int) int {
	for cpu := 0; ; cpu++ {
		if set.IsSet(cpu) {
			if n == 0 {
				return cpu
			}
			n--
		}
	}
}

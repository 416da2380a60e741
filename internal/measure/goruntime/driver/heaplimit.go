package driver

import "runtime/debug"

// heapLimit steers the memory limit so that the heap goal is the size asked for.
//
// The limit also counts the runtime's own memory and the unused parts of its
// spans, which depend on the workload and on GOMAXPROCS. So the driver reads
// the goal that a limit really gives and corrects the limit, after set-up and
// after each warm-up iteration. It never changes while iterations are measured.
type heapLimit struct {
	wantedBytes, limitBytes int64
}

func (h *heapLimit) start(job *Job, m *meter) {
	if job.HeapBytes == 0 {
		return
	}
	h.wantedBytes, h.limitBytes = job.HeapBytes, debug.SetMemoryLimit(-1)
	// Half-empty spans will take from nothing to a tenth of the goal, and a fresh heap has none yet.
	// Aiming between the two serves a fork with no warm-up.
	h.fit(m.goalBytes()-h.wantedBytes/20, m.liveBytes())
	if job.GOGC != 0 {
		debug.SetGCPercent(job.GOGC)
	}
}

func (h *heapLimit) fit(goalBytes, liveBytes int64) {
	// The goal never falls below the live size, so in an overfull heap it says nothing of the limit.
	if h.wantedBytes == 0 || liveBytes >= h.wantedBytes {
		return
	}
	h.limitBytes = max(h.limitBytes+h.wantedBytes-goalBytes, h.wantedBytes)
	debug.SetMemoryLimit(h.limitBytes)
}

package collectors

import (
	"cmp"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

// calibratedThreads is how many threads the fixed unit costs of a pause are for.
const calibratedThreads = 2

// hardware is what makes threads slower together than alone: the cores and the memory that they share.
// What it adds is charged as stated time, to whatever the thread was doing.
type hardware struct {
	simulation.Machine
	wakePs int64
	// memoryPsPerByte is for a byte that is read or written, hit or miss. It is 0 for no limit.
	memoryPsPerByte float64
	// memoryFreeAtPs is when memory will have served all that has been asked of it.
	memoryFreeAtPs int64
}

func newHardware(job *simulation.Job) hardware {
	h := hardware{Machine: job.Machine, wakePs: cmp.Or(job.Machine.WakeNs, simulation.DefaultWake.Nanoseconds()) * psPerNs}
	if h.MemoryBytesPerSecond > 0 {
		// A collected heap is used in turn from end to end, so what the cache cannot hold of it misses.
		missShare := 1.0
		if job.LimitBytes > 0 {
			missShare = max(0, 1-float64(job.CacheBytes)/float64(job.LimitBytes))
		}
		h.memoryPsPerByte = missShare * 1e12 / float64(h.MemoryBytesPerSecond)
	}
	return h
}

// stretch returns how much longer work takes with that many hardware threads busy. Each core gets one before any gets two.
func (h *hardware) stretch(busy int) float64 {
	if busy <= h.Cores || h.ThreadsPerCore <= 1 {
		return 1
	}
	siblings := float64(busy-h.Cores) / float64(h.ThreadsPerCore-1)
	return float64(busy) / (float64(h.Cores) + siblings*(h.SharedThroughput-1))
}

// movedBytes is the memory traffic of some counted work. A line is read before it is written, and later written back.
func movedBytes(counts *[allWorks]int64) int64 {
	return 2*counts[zeroByte] + 3*counts[CopyByte] + lineBytes*counts[traceLine]
}

// served returns when memory has moved some bytes that were asked for from a time on.
func (h *hardware) served(fromPs, bytes int64) (atPs int64) {
	h.memoryFreeAtPs = max(h.memoryFreeAtPs, fromPs) + int64(float64(bytes)*h.memoryPsPerByte)
	return h.memoryFreeAtPs
}

// wakingPs returns what it takes to wake, or to stop, that many threads one after another.
func (h *hardware) wakingPs(threads int) int64 {
	return int64(max(0, threads-calibratedThreads)) * h.wakePs
}

// contend slows down what the thread has done since it last did, by what the other threads were doing.
func (t *Thread) contend() {
	m := t.machine
	if m.hardware.ThreadsPerCore <= 1 && m.hardware.memoryPsPerByte == 0 {
		return
	}
	endPs := t.contendedPs + int64(float64(t.clockPs-t.contendedPs)*m.hardware.stretch(len(m.cores)-len(m.vacant)))
	if bytes := movedBytes(t.counts) - t.contendedBytes; bytes > 0 && m.hardware.memoryPsPerByte > 0 {
		endPs = max(endPs, m.hardware.served(t.contendedPs, bytes))
	}
	t.Charge(nanosecond, (endPs-t.clockPs)/psPerNs)
	t.startContending()
}

func (t *Thread) startContending() { t.contendedPs, t.contendedBytes = t.clockPs, movedBytes(t.counts) }

// JDK returns the release that a model of HotSpot should follow, where releases differ.
func (m *Machine) JDK() int {
	return m.hardware.Release()
}

// CompiledMethods returns those of the program that the workload stands for. It is 0 unless the sweep
// describes a machine: on this one a model stands for a driver, whose little code the unit costs include.
func (m *Machine) CompiledMethods() int64 {
	if m.hardware.Cores == 0 {
		return 0
	}
	return int64(m.job.Program.CompiledMethods)
}

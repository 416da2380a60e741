package simulation

import (
	"cmp"
	"time"
)

// Machine is what a model runs on, beyond a count of CPUs. In the zero Machine every CPU is a
// core of the calibration's own machine, with the JDK that the models are made after.
type Machine struct {
	// Cores is 0 for as many as the job has CPUs. Each has ThreadsPerCore hardware threads.
	Cores          int `json:"cores,omitempty"`
	ThreadsPerCore int `json:"threads_per_core,omitempty"`
	// SharedThroughput is what a core gets done with all its threads busy, over what it does with one.
	SharedThroughput float64 `json:"shared_throughput,omitempty"`
	// Speed is that of a thread, over that of one on the calibration's machine.
	Speed float64 `json:"speed,omitempty"`
	// MemoryBytesPerSecond is what all cores together can move to and from memory, or 0 for no limit.
	MemoryBytesPerSecond int64 `json:"memory_bytes_per_s,omitempty"`
	CacheBytes           int64 `json:"cache_bytes,omitempty"`
	// WakeNs is what each further thread adds when many are stopped or started together.
	WakeNs int64 `json:"wake_ns,omitempty"`
	JDK    int   `json:"jdk,omitempty"`
}

// CPUs returns the hardware threads, or 0 if the machine has as many as a job asks for.
func (m Machine) CPUs() int { return m.Cores * max(1, m.ThreadsPerCore) }

// Release returns the JDK that the models follow on it.
func (m Machine) Release() int { return cmp.Or(m.JDK, DefaultJDK) }

// DefaultJDK is the release that the models of HotSpot's collectors are made after.
const DefaultJDK = 25

// DefaultWake is a futex call, an interrupt, and the scheduler's work on the other core.
const DefaultWake = 5 * time.Microsecond

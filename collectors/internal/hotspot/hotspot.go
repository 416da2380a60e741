// Package hotspot holds what the models of HotSpot's collectors have in common.
// Like them, it uses only the plug-in interface.
package hotspot

import (
	"math"
	"time"

	"github.com/gcbench/gcbench/collectors"
)

// The options of a pause's workers.
var (
	Workers = collectors.Option{
		Name: "workers", Unit: collectors.Count, Min: 1, Max: 1024,
		Help: "threads in a pause; by default one for each core up to 8, then 5 for every 8",
	}
	SerialShare = collectors.Option{
		Name: "serial_share", Unit: collectors.Number, Default: 0.01, Max: 1,
		Help: "the part of a pause's work that cannot be shared",
	}
	Spin = collectors.Option{
		Name: "spin", Unit: collectors.Seconds, Default: 100e-6, Max: 1,
		Help: "how long a worker with nothing left spins before it sleeps",
	}
)

// MarkingBarrier is for a collector that has a generational barrier too.
var MarkingBarrier = collectors.Option{
	Name: "marking_barrier", Unit: collectors.Switch, Default: 1,
	Help: "false drops only the barrier for concurrent marking, and the collector then loses objects",
}

// ConcurrentWorkers returns the option for a collector's concurrent threads, whose default it describes.
func ConcurrentWorkers(byDefault string) collectors.Option {
	return collectors.Option{
		Name: "concurrent_workers", Unit: collectors.Count, Min: 1, Max: 1024,
		Help: "threads beside the application; by default " + byDefault,
	}
}

// Gang returns a machine's pause workers.
func Gang(m *collectors.Machine) collectors.Gang {
	workers := Workers.Int(m)
	if workers == 0 {
		workers = min(m.Cores(), 8+5*(m.Cores()-8)/8)
	}
	return collectors.Gang{Workers: workers, SerialShare: SerialShare.Float(m), Spin: Spin.Duration(m)}
}

// Average is a decaying average with its deviation, which every HotSpot
// heuristic predicts by. The zero Average has seen nothing.
type Average struct {
	mean, variance float64
	samples        int
}

// newWeight is what a new sample counts for, as in HotSpot's AbsSeq.
const newWeight = 0.3

// Add takes in a sample.
func (a *Average) Add(sample float64) {
	a.samples++
	weight := max(newWeight, 1/float64(a.samples))
	distance := sample - a.mean
	a.mean += weight * distance
	a.variance = (1 - weight) * (a.variance + weight*distance*distance)
}

// AddTime takes in a sample in seconds.
func (a *Average) AddTime(sample time.Duration) { a.Add(sample.Seconds()) }

// Known reports whether there has been a sample.
func (a *Average) Known() bool { return a.samples > 0 }

// Padded returns the mean plus that many standard deviations.
func (a *Average) Padded(deviations float64) float64 {
	return a.mean + deviations*math.Sqrt(a.variance)
}

// MaxAge is the most that an object's four age bits hold.
const MaxAge = 15

// Ages holds the bytes that survived a young collection, by their age.
type Ages [MaxAge + 1]int64

// Threshold returns the age from which to promote, so that about roomBytes stay young.
func (a *Ages) Threshold(roomBytes int64, oldest int) int {
	var total int64
	for age := 1; age < oldest; age++ {
		total += a[age]
		if total > roomBytes {
			return age
		}
	}
	return oldest
}

// AllocationRate is an Average of the bytes allocated in a second.
type AllocationRate struct {
	Average
	bytes int64
	since time.Duration
}

// Allocated counts bytes. It takes a sample for every 32nd of the heap.
func (r *AllocationRate) Allocated(t *collectors.Thread, bytes, heapBytes int64) {
	const samplesInHeap = 32
	r.bytes += bytes
	if r.bytes >= heapBytes/samplesInHeap && t.Now() > r.since {
		r.Add(float64(r.bytes) / (t.Now() - r.since).Seconds())
		r.bytes, r.since = 0, t.Now()
	}
}

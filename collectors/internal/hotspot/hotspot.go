// Package hotspot holds what the models of HotSpot's collectors have in common.
// Like them, it uses only the plug-in interface.
package hotspot

import (
	"cmp"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/internal/option"
)

// The options of a pause's workers.
var (
	Workers     = option.Threads("workers", "threads in a pause; by default one for each core up to 8, then 5 for every 8, and fewer for few threads in a small heap")
	SerialShare = option.Share("serial_share", 0.01, "the part of a pause's work that cannot be shared")
	Spin        = collectors.Option{
		Name: "spin", Unit: collectors.Seconds, Default: 100e-6, Max: 1,
		Help: "how long a worker with nothing left spins before it sleeps",
	}
)

// MarkingBarrier is for a collector that has a generational barrier too.
var MarkingBarrier = option.Switch("marking_barrier", "false drops only the barrier for concurrent marking, and the collector then loses objects")

// ConcurrentWorkers returns the option for a collector's concurrent threads, whose default it describes.
func ConcurrentWorkers(byDefault string) collectors.Option {
	return option.Threads("concurrent_workers", "threads beside the application; by default "+byDefault)
}

// Gang returns a machine's pause workers. Unless their number is set, a small heap and few threads leave some asleep (WorkerPolicy).
func Gang(m *collectors.Machine) collectors.Gang {
	const heapBytesForWorker, workersForThread = 32 << 20 * 13 / 10, 2
	// The thread that started the others waits for them, and counts too.
	wanted := max(workersForThread*(m.Threads()+1), int(m.LimitBytes()/heapBytesForWorker))
	return collectors.Gang{Workers: cmp.Or(Workers.Int(m), min(MostWorkers(m), wanted)), SerialShare: SerialShare.Float(m), Spin: Spin.Duration(m)}
}

// MostWorkers returns how many a pause could have.
func MostWorkers(m *collectors.Machine) int {
	return cmp.Or(Workers.Int(m), min(m.Cores(), 8+5*(m.Cores()-8)/8))
}

// MaxAge is the most that an object's four age bits hold.
const MaxAge = 15

// Ages holds the bytes that survived a young collection, by their age.
type Ages [MaxAge + 1]int64

// TotalBytes returns those of every age.
func (a *Ages) TotalBytes() (total int64) {
	for _, bytes := range a {
		total += bytes
	}
	return total
}

// Threshold returns the age from which to promote, so that a survivor space of that size stays as full as it is meant to be.
func (a *Ages) Threshold(m *collectors.Machine, survivorBytes int64) int {
	roomBytes := int64(TargetSurvivor.Float(m) * float64(survivorBytes))
	oldest := MaxTenuring.Int(m)
	var total int64
	for age := 1; age < oldest; age++ {
		total += a[age]
		if total > roomBytes {
			return age
		}
	}
	return oldest
}

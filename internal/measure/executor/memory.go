package executor

import (
	"cmp"
	"fmt"
	"math"

	"github.com/shirou/gopsutil/v3/mem"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// PeakRSSBytes returns the most memory that any of the forks had resident, warm-up included, or 0.
func PeakRSSBytes(forks []*record.Fork) (most float64) {
	for _, fork := range forks {
		for i := range fork.Iterations {
			if bytes := fork.Iterations[i].Values.Get(record.PeakRSS); bytes > most {
				most = bytes
			}
		}
	}
	return most
}

// WhyTooLarge says, to follow "since", that forks with that much memory between them cannot take turns, or returns "".
func (e *Executor) WhyTooLarge(needBytes float64) string {
	// Forks differ from run to run, and the page cache needs some too.
	const usableShare = 0.8
	freeBytes := float64(e.Machine.MemoryBytes)
	if memory, err := mem.VirtualMemory(); err == nil {
		freeBytes = min(cmp.Or(freeBytes, math.Inf(1)), float64(memory.Available))
	}
	if freeBytes == 0 || needBytes <= usableShare*freeBytes {
		return ""
	}
	return fmt.Sprintf("together they would need %s of memory, and %s is free", units.Bytes(needBytes), units.Bytes(freeBytes))
}

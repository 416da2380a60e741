//go:build unix && !linux

package harness

import (
	"syscall"
	"time"
)

func monotonicNs() int64 { return int64(time.Since(loaded)) }

func processCPUNs() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return usage.Utime.Nano() + usage.Stime.Nano()
}

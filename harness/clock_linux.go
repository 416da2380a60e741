package harness

import "golang.org/x/sys/unix"

// monotonicNs reads the clock that gcbench's samples are stamped with.
func monotonicNs() int64 { return clockNs(unix.CLOCK_MONOTONIC) }

func processCPUNs() int64 { return clockNs(unix.CLOCK_PROCESS_CPUTIME_ID) }

func clockNs(clock int32) int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // both clocks always exist
	return now.Nano()
}

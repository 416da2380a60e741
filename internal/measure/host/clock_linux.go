package host

import "golang.org/x/sys/unix"

// MonotonicNs reads CLOCK_MONOTONIC, which all processes share, JVMs and samplers included.
func MonotonicNs() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // it fails only for an unknown clock
	return now.Nano()
}

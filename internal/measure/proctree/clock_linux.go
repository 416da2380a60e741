package proctree

import "golang.org/x/sys/unix"

// cpuNs reads a process's CPU clock, which is exact and counts the threads that have ended.
func cpuNs(pid int) int64 {
	// The number that clock_getcpuclockid(3) returns.
	const schedulerClock = 2
	var used unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|schedulerClock), &used) // 0 once it has been reaped
	return used.Nano()
}

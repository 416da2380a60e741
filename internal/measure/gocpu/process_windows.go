package gocpu

import "syscall"

// ProcessNs returns the CPU time that the OS has counted for this process.
func ProcessNs() int64 {
	const currentProcess, nsPerTick = ^syscall.Handle(0), 100
	var created, exited, kernel, user syscall.Filetime
	_ = syscall.GetProcessTimes(currentProcess, &created, &exited, &kernel, &user) // a process may always ask of itself
	ticks := func(t syscall.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return (ticks(kernel) + ticks(user)) * nsPerTick
}

package driver

import "syscall"

func processCPUNs() int64 {
	const currentProcess, nsPerTick = ^syscall.Handle(0), 100
	var created, exited, kernel, user syscall.Filetime
	if err := syscall.GetProcessTimes(currentProcess, &created, &exited, &kernel, &user); err != nil {
		panic(err)
	}
	ticks := func(t syscall.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return (ticks(kernel) + ticks(user)) * nsPerTick
}

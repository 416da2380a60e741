package harness

import (
	"time"

	"golang.org/x/sys/windows"
)

func monotonicNs() int64 { return int64(time.Since(loaded)) }

func processCPUNs() int64 {
	const nsPerTick = 100
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // a process may always ask of itself
	ticks := func(t windows.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return (ticks(kernel) + ticks(user)) * nsPerTick
}

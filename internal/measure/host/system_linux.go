package host

import (
	"fmt"
	"os"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// CanPin says whether this system can hold a process to chosen CPUs.
const CanPin = true

// allowedCPUs is read once, before MoveTo narrows it.
var allowedCPUs = sync.OnceValue(func() []int {
	var set unix.CPUSet
	if err := unix.SchedGetaffinity(0, &set); err != nil {
		return firstCPUs()
	}
	var cpus []int
	for cpu := range maxCPU + 1 {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
})

func maskOf(cpus []int) *unix.CPUSet {
	var set unix.CPUSet
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	return &set
}

// PinThread holds the calling thread, which must be locked, to those CPUs, or to all if there are none.
func PinThread(cpus []int) (restore func(), err error) {
	if len(cpus) == 0 {
		cpus = allowedCPUs()
	}
	var before unix.CPUSet
	if err = unix.SchedGetaffinity(0, &before); err == nil {
		err = unix.SchedSetaffinity(0, maskOf(cpus))
	}
	if err != nil {
		return nil, fmt.Errorf("pinning to CPUs %s: %w", FormatCPUs(cpus), err)
	}
	// If it fails, gcbench merely idles on a fork's CPUs.
	return func() { _ = unix.SchedSetaffinity(0, &before) }, nil
}

// MoveTo moves all of gcbench's own threads to those CPUs, as far as it can.
func MoveTo(cpus []int) {
	allowedCPUs()
	tasks, _ := os.ReadDir("/proc/self/task")
	for _, task := range tasks {
		if tid, err := strconv.Atoi(task.Name()); err == nil {
			_ = unix.SchedSetaffinity(tid, maskOf(cpus)) // the thread may have ended
		}
	}
}

func involuntarySwitches(state *os.ProcessState) *int64 {
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		return new(int64(usage.Nivcsw)) //nolint:unconvert // it is 32 bits on some processors
	}
	return nil
}

// MonotonicNs reads CLOCK_MONOTONIC, which all processes share, JVMs and samplers included.
func MonotonicNs() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // it fails only for an unknown clock
	return now.Nano()
}

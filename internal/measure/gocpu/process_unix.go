//go:build unix

package gocpu

import "syscall"

// ProcessNs returns the CPU time that the OS has counted for this process.
func ProcessNs() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return usage.Utime.Nano() + usage.Stime.Nano()
}

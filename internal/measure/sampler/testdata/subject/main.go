// The subject collects without a break, or computes without allocating, for 100 ms of CPU.
package main

import (
	"os"
	"runtime"
	"syscall"
)

type node struct{ next *node }

var kept *node

func cpuNs() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Utime.Nano() + usage.Stime.Nano()
}

func main() {
	runtime.GOMAXPROCS(1) // a second P would spin while it waits, by as much as the host is busy
	if os.Args[1] == "vanish" {
		_ = os.Remove(os.Args[0])
	}
	if os.Args[1] == "compute" {
		for cpuNs() < 1e8 {
			for range 1_000_000 {
			}
		}
		return
	}
	for range 100_000 {
		kept = &node{kept}
	}
	for end := cpuNs() + 1e8; cpuNs() < end; {
		runtime.GC()
	}
}

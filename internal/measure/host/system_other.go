//go:build !linux

package host

import (
	"os"
	"time"
)

// CanPin says whether this system can hold a process to chosen CPUs.
const CanPin = false

func allowedCPUs() []int { return firstCPUs() }

// MoveTo does nothing on this system.
func MoveTo([]int) {}

func involuntarySwitches(*os.ProcessState) *int64 { return nil }

// MonotonicNs reads a clock that all processes share. Here that is the time of day.
func MonotonicNs() int64 { return time.Now().UnixNano() }

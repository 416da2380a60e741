//go:build !linux

package host

import "time"

// MonotonicNs reads a clock that all processes share. Here that is the time of day.
func MonotonicNs() int64 { return time.Now().UnixNano() }

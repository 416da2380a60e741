//go:build !linux

package harness

import (
	"time"

	"github.com/gcbench/gcbench/internal/measure/gocpu"
)

// monotonicNs counts from the time of day, which gcbench uses here, but does not jump with it.
func monotonicNs() int64 { return loaded.UnixNano() + int64(time.Since(loaded)) }

func processCPUNs() int64 { return gocpu.ProcessNs() }

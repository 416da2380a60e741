//go:build !linux

package harness

import (
	"time"

	"github.com/gcbench/gcbench/internal/measure/gocpu"
)

func monotonicNs() int64 { return int64(time.Since(loaded)) }

func processCPUNs() int64 { return gocpu.ProcessNs() }

//go:build unix

package host

import (
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
)

var continuedForks atomic.Int64

// NoteContinuedFork tells every watch that a fork's process was stopped and has been continued.
func NoteContinuedFork() { continuedForks.Add(1) }

// WatchSuspension returns a function, to call once, that reports whether this process
// or one of its forks has since been stopped and continued, as by Ctrl-Z and fg.
func WatchSuspension() func() bool {
	before := continuedForks.Load()
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	return func() bool {
		signal.Stop(continued)
		return len(continued) > 0 || continuedForks.Load() != before
	}
}

//go:build unix

package host

import (
	"os"
	"os/signal"
	"syscall"
)

// WatchSuspension returns a function, to call once, that reports whether this
// process has since been stopped and continued, as by Ctrl-Z and fg.
func WatchSuspension() func() bool {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	return func() bool {
		signal.Stop(continued)
		return len(continued) > 0
	}
}

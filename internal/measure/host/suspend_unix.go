//go:build unix

package host

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
)

var continuedForks atomic.Int64

// NoteContinuedFork tells every watch that a fork's process was stopped and has been continued.
func NoteContinuedFork() { continuedForks.Add(1) }

// WatchSuspension returns a function, to call once, that reports whether this process has since been
// stopped and continued, as by Ctrl-Z and fg. With forksToo, so does any of its forks count.
func WatchSuspension(forksToo bool) func() bool {
	before := continuedForks.Load()
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	return func() bool {
		signal.Stop(continued)
		return len(continued) > 0 || forksToo && continuedForks.Load() != before
	}
}

// ctrlZ holds back the terminal's stop until the forks under way are gone.
var ctrlZ struct {
	listen sync.Once
	// forks is read-locked by each fork under way.
	forks sync.RWMutex
	// pressed ends at the next Ctrl-Z.
	pressed context.Context
}

// EndAtCtrlZ returns a context that Ctrl-Z ends. This process is suspended only once done has been
// called, so that no fork is left running, or stopped in mid-turn, for as long as that lasts.
func EndAtCtrlZ(ctx context.Context) (_ context.Context, done func()) {
	ctrlZ.listen.Do(listenForCtrlZ)
	ctrlZ.forks.RLock()
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(ctrlZ.pressed, cancel)
	return ctx, func() {
		forget()
		cancel()
		ctrlZ.forks.RUnlock()
	}
}

// listenForCtrlZ does so for good, since Go cannot give a signal its default action back.
func listenForCtrlZ() {
	var press context.CancelFunc
	ctrlZ.pressed, press = context.WithCancel(context.Background())
	stops := make(chan os.Signal, 1)
	signal.Notify(stops, syscall.SIGTSTP)
	go func() {
		for range stops {
			press()
			ctrlZ.forks.Lock()
			continued := make(chan os.Signal, 1)
			signal.Notify(continued, syscall.SIGCONT)
			if syscall.Kill(os.Getpid(), syscall.SIGSTOP) == nil {
				<-continued
			}
			signal.Stop(continued)
			ctrlZ.pressed, press = context.WithCancel(context.Background())
			ctrlZ.forks.Unlock()
		}
	}()
}

package host

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// tryHold takes CPUs only if that needs no wait, and else returns nil.
func tryHold(t *testing.T, cpus []int, exclusive bool) (release func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	release, err := Locks{Waiting: func(int, string) { cancel() }}.Hold(ctx, cpus, exclusive)
	if err != nil && ctx.Err() == nil {
		t.Fatal(err)
	}
	if release != nil {
		t.Cleanup(release)
	}
	return release
}

func TestAWaiterComesBeforeTheHoldersNextFork(t *testing.T) {
	for name, c := range map[string]struct{ holder, waiter bool }{
		"both measure": {true, true}, "behind models": {false, true}, "a model waits": {true, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(LockDirVariable, t.TempDir())
			release := tryHold(t, []int{1}, c.holder)
			waiting := make(chan struct{})
			resume := make(chan struct{})
			served := make(chan error)
			go func() {
				unlock, err := Locks{Waiting: func(int, string) { close(waiting); <-resume }}.Hold(t.Context(), []int{0, 1}, c.waiter)
				if err == nil {
					unlock()
				}
				served <- err
			}()
			<-waiting
			release()
			if next := tryHold(t, []int{1}, c.holder); next != nil {
				t.Error("the holder's next fork went ahead of the waiter")
				next()
			}
			if tryHold(t, []int{2}, true) == nil {
				t.Error("a CPU that nobody wants was refused")
			}
			close(resume)
			if err := <-served; err != nil {
				t.Fatal(err)
			}
			if tryHold(t, []int{0, 1}, true) == nil {
				t.Error("the waiter kept its place after its turn")
			}
		})
	}
}

func TestAKilledOrStoppedWaiterLapses(t *testing.T) {
	t.Setenv(LockDirVariable, t.TempDir())
	stopped := newTicket([]int{0}, true, "stopped")
	stopped.name = ticketPrefix + "0"
	for _, age := range []time.Duration{2 * ticketLife, 2 * ticketLitter} {
		stopped.renew()
		if tryHold(t, []int{0}, true) != nil {
			t.Fatal("a waiter that runs lost its place")
		}
		then := time.Now().Add(-age)
		if err := os.Chtimes(stopped.path(), then, then); err != nil {
			t.Fatal(err)
		}
		release := tryHold(t, []int{0}, true)
		if release == nil {
			t.Fatalf("a waiter that was last seen %s ago blocks the CPU", age)
		}
		release()
	}
	if _, err := os.Stat(stopped.path()); err == nil {
		t.Error("an old ticket was left")
	}
}

func TestWaitersForOverlappingCPUsAllGetThemAlone(t *testing.T) {
	t.Setenv(LockDirVariable, t.TempDir())
	var users [3]atomic.Int32
	var group sync.WaitGroup
	for _, cpus := range [][]int{{0, 1}, {1, 2}, {2, 0}, {0, 1, 2}} {
		group.Go(func() {
			for range 3 {
				release, err := Locks{}.Hold(t.Context(), cpus, true)
				if err != nil {
					t.Error(err)
					return
				}
				for _, cpu := range cpus {
					if users[cpu].Add(1) > 1 {
						t.Errorf("two hold CPU %d", cpu)
					}
				}
				time.Sleep(time.Millisecond)
				for _, cpu := range cpus {
					users[cpu].Add(-1)
				}
				release()
			}
		})
	}
	group.Wait()
}

package turns

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

// worker needs some time on the CPU, which it gets only while it is not paused.
type worker struct {
	mu      *sync.Mutex
	paused  bool
	doneFor time.Duration
}

func (w *worker) set(paused bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.paused = paused
}

func (w *worker) Pause()  { w.set(true) }
func (w *worker) Resume() { w.set(false) }

func TestSeatsShareOneCPUEvenlyAndEndTogether(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		// A need of 0 is a fork that fails before it starts.
		needs := rapid.SliceOfN(rapid.IntRange(0, 100), 2, 5).Draw(rt, "milliseconds")
		var unfair, tookMs, totalMs int
		synctest.Test(t, func(*testing.T) {
			var mu sync.Mutex
			var forks sync.WaitGroup
			table, started := NewTable(slices.Repeat([]float64{1}, len(needs)), 10*time.Millisecond), time.Now()
			workers, active := make([]*worker, len(needs)), map[int]bool{}
			left := make([]time.Time, len(needs))
			for i, need := range needs {
				totalMs += need
				workers[i] = &worker{mu: &mu}
				active[i] = need > 0
			}
			for i, seat := range table.Seats {
				forks.Go(func() {
					defer func() { left[i] = time.Now() }()
					defer seat.Leave()
					if needs[i] == 0 {
						return
					}
					seat.AwaitStart()
					seat.Join(workers[i])
					const tick = 100 * time.Microsecond
					for w, done := workers[i], false; !done; {
						time.Sleep(tick)
						mu.Lock()
						if !w.paused {
							w.doneFor += tick
						}
						for j, other := range workers {
							if active[j] && w.doneFor-other.doneFor > 12*time.Millisecond {
								unfair++
							}
						}
						done = w.doneFor >= time.Duration(needs[i])*time.Millisecond
						active[i] = !done
						mu.Unlock()
					}
				})
			}
			forks.Wait()
			tookMs = int(time.Since(started).Milliseconds())
			for _, at := range left {
				if !at.Equal(left[0]) {
					unfair++
				}
			}
		})
		// One at a time, with no time lost between turns, they take the sum of their needs.
		if unfair > 0 || tookMs < totalMs*97/100-1 || tookMs > totalMs*103/100+1 {
			rt.Fatalf("%d ms of work took %d, and %d checks found one ahead of another", totalMs, tookMs, unfair)
		}
	})
}

// counter counts its turns.
type counter struct{ turns atomic.Int64 }

func (*counter) Pause()    {}
func (c *counter) Resume() { c.turns.Add(1) }

func TestALongerForkGetsMoreTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var short, long counter
		table := NewTable([]float64{2, 5}, time.Millisecond)
		table.Seats[0].Join(&short)
		table.Seats[1].Join(&long)
		time.Sleep(69*time.Millisecond + time.Microsecond)
		// The first to join runs without being resumed.
		if got := [2]int64{1 + short.turns.Load(), long.turns.Load()}; got != [2]int64{20, 50} {
			t.Errorf("they had %v turns, want 20 and 50", got)
		}
		go table.Seats[0].Leave()
		table.Seats[1].Leave()
	})
}

package zgc

import (
	"math"
	"time"

	"github.com/gcbench/gcbench/collectors/internal/hotspot"
)

// oneInThousand is the deviations that a normal variable passes that rarely.
const oneInThousand = 3.290527

// decay is ZStatCycle's. It is much faster than the other collectors', so one slow cycle brings on the next.
const decay = 0.3

// history is what the director knows of a generation's cycles. Its times are on
// the wall clock, so they include the waits for a core.
type history struct {
	serialSeconds, workerSeconds, reclaimedBytes hotspot.Average
	lastWorkers                                  float64
	endedAt                                      time.Duration
	// liveBytes is what the last marking found.
	liveBytes int64
}

func (h *history) worstSeconds() float64 {
	return h.serialSeconds.Padded(oneInThousand) + h.workerSeconds.Padded(oneInThousand)
}

// As in ZStatMutatorAllocRate.
const (
	rateWindow    = 100
	samplesInHeap = 128
)

func sum(w hotspot.Window) (total float64) {
	for _, sample := range w {
		total += sample
	}
	return total
}

// allocationRate is in bytes a second. Each of its samples is itself a mean over a window, so they vary little.
type allocationRate struct {
	mean, deviation float64
	// next is where a straight line through the samples leads.
	next float64

	stepBytes, pendingBytes int64
	sampledAt               time.Duration
	seconds, bytes, rates   hotspot.Window
}

// allocated counts a page, and reports whether that made a sample.
func (r *allocationRate) allocated(now time.Duration, bytes int64) bool {
	r.pendingBytes += bytes
	if r.pendingBytes < r.stepBytes || now <= r.sampledAt {
		return false
	}
	r.seconds.Add((now - r.sampledAt).Seconds(), rateWindow)
	r.bytes.Add(float64(r.pendingBytes), rateWindow)
	r.rates.Add(sum(r.bytes)/sum(r.seconds), rateWindow)
	r.pendingBytes, r.sampledAt = 0, now

	n := float64(len(r.rates))
	r.mean = sum(r.rates) / n
	var squares, products, spread float64
	for i, rate := range r.rates {
		x, y := float64(i)-(n-1)/2, rate-r.mean
		squares, products, spread = squares+y*y, products+x*y, spread+x*x
	}
	r.deviation, r.next = math.Sqrt(squares/n), r.mean
	if spread > 0 {
		r.next += products / spread * (n + 1) / 2
	}
	return true
}

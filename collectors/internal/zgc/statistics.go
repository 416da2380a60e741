package zgc

import (
	"math"
	"time"
)

// oneInThousand is the deviations that a normal variable passes that rarely.
const oneInThousand = 3.290527

// average decays much faster than the other collectors' hotspot.Average, so one slow cycle brings on the next.
type average struct {
	mean, variance float64
	known          bool
}

// newWeight is what a new sample counts for, as in ZStatCycle.
const newWeight = 0.7

func (a *average) add(sample float64) {
	if !a.known {
		*a = average{mean: sample, known: true}
	}
	distance := sample - a.mean
	a.mean += newWeight * distance
	a.variance = (1 - newWeight) * (a.variance + newWeight*distance*distance)
}

func (a *average) worst() float64 { return a.mean + oneInThousand*math.Sqrt(a.variance) }

// history is what the director knows of a generation's cycles. Its times are on
// the wall clock, so they include the waits for a core.
type history struct {
	serialSeconds, workerSeconds, reclaimedBytes average
	lastWorkers                                  float64
	endedAt                                      time.Duration
	// liveBytes is what the last marking found.
	liveBytes int64
}

func (h *history) worstSeconds() float64 { return h.serialSeconds.worst() + h.workerSeconds.worst() }

// As in ZStatMutatorAllocRate.
const (
	rateWindow    = 100
	samplesInHeap = 128
)

// window holds the last samples, oldest first.
type window []float64

func (w *window) add(sample float64) {
	if len(*w) == rateWindow {
		*w = append((*w)[:0], (*w)[1:]...)
	}
	*w = append(*w, sample)
}

func (w window) sum() (total float64) {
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
	seconds, bytes, rates   window
}

func newAllocationRate(capacityBytes int64) allocationRate {
	return allocationRate{stepBytes: capacityBytes / samplesInHeap}
}

// allocated counts a page, and reports whether that made a sample.
func (r *allocationRate) allocated(now time.Duration, bytes int64) bool {
	r.pendingBytes += bytes
	if r.pendingBytes < r.stepBytes || now <= r.sampledAt {
		return false
	}
	r.seconds.add((now - r.sampledAt).Seconds())
	r.bytes.add(float64(r.pendingBytes))
	r.rates.add(r.bytes.sum() / r.seconds.sum())
	r.pendingBytes, r.sampledAt = 0, now

	n := float64(len(r.rates))
	r.mean = r.rates.sum() / n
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

// Package histogram counts durations in fixed buckets without allocating.
//
// It is built into the measured process, so it imports only the standard
// library and keeps to the language of Go 1.22. Journals store bucket numbers:
// changing the buckets changes that format.
package histogram

import (
	"embed"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"
)

// Source lets the Go driver be rebuilt with another toolchain.
//
//go:embed histogram.go
var Source embed.FS

const (
	// 64 buckets to each doubling keep a bucket's middle within 0.8% of its values.
	subBits = 6
	// 2⁴⁴ ns is nearly 5 hours. Longer times count as that.
	maxBits = 44
	// Buckets is the number of buckets.
	Buckets = (maxBits - subBits + 1) << subBits
)

// Dense is a histogram to record into.
type Dense [Buckets]uint32

func bucketOf(ns int64) int {
	value := uint64(min(max(ns, 0), 1<<maxBits-1))
	shift := max(bits.Len64(value)-subBits-1, 0)
	return shift<<subBits + int(value>>shift)
}

// Record counts one duration.
func (h *Dense) Record(ns int64) { h[bucketOf(ns)]++ }

// RecordShared is Record for a histogram that several threads record into.
func (h *Dense) RecordShared(ns int64) { atomic.AddUint32(&h[bucketOf(ns)], 1) }

// Drain moves every count of from into h.
func (h *Dense) Drain(from *Dense) {
	for i := range from {
		h[i] += from[i]
		from[i] = 0
	}
}

// AppendTo appends the buckets that are not empty.
func (h *Dense) AppendTo(s Sparse) Sparse {
	for i, count := range h {
		if count > 0 {
			s = append(s, [2]int64{int64(i), int64(count)})
		}
	}
	return s
}

// Sparse is a histogram to store: pairs of bucket and count, in rising order.
type Sparse [][2]int64

// Merge pools histograms.
func Merge(all ...Sparse) Sparse {
	counts := map[int64]int64{}
	for _, s := range all {
		for _, pair := range s {
			counts[pair[0]] += pair[1]
		}
	}
	var merged Sparse
	for bucket, count := range counts {
		merged = append(merged, [2]int64{bucket, count})
	}
	slices.SortFunc(merged, func(a, b [2]int64) int { return int(a[0] - b[0]) })
	return merged
}

// Count returns the number of durations.
func (s Sparse) Count() int64 {
	var total int64
	for _, pair := range s {
		total += pair[1]
	}
	return total
}

// QuantileSeconds returns the duration that a share q of the values do not
// exceed. It returns NaN when there are too few for any to lie beyond it.
func (s Sparse) QuantileSeconds(q float64) float64 {
	const slack = 1e-6 // 1000 × (1 − 0.999) is a hair off 1
	total := float64(s.Count())
	if total == 0 || q > 0.5 && total*(1-q) < 1-slack {
		return math.NaN()
	}
	rank := int64(math.Ceil(q*total - slack))
	for _, pair := range s {
		rank -= pair[1]
		if rank <= 0 {
			return middleNs(pair[0]) / 1e9
		}
	}
	return math.NaN()
}

func middleNs(bucket int64) float64 {
	shift := max(bucket>>subBits-1, 0)
	first := (bucket - shift<<subBits) << shift
	return float64(first) + float64(int64(1)<<shift-1)/2
}

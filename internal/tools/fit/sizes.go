package fit

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

const (
	// minNodeBytes is the smallest node that holds two references on every runtime.
	minNodeBytes = 24
	// maxNodeBytes is the largest object that stays one node.
	maxNodeBytes = 256
	// maxBufferBytes keeps a rare, huge object from setting the size of every request.
	maxBufferBytes = 256 * units.KiB
	// minShare is the rarest size that is written. The format resolves 1 in 16,384.
	minShare = 0.001
)

// A mix holds the number of objects of each size.
type mix map[int]float64

// typicalMix stands in where there is no profile. Its small objects follow the
// percentiles of DaCapo's spring, and a third of its bytes are in buffers.
func typicalMix() mix { return mix{24: 450, 32: 250, 48: 120, 96: 80, 208: 90, 2048: 10} }

// mixOf rounds a profile's sizes to the table of nodes, and those above it to
// one size for each power of two. That keeps the file short, and the program's own sizes out of it.
func mixOf(sizes []profiles.Size, part func(profiles.Usage) profiles.Amount) mix {
	m := mix{}
	for _, size := range sizes {
		amount := part(size.Usage)
		if amount.Bytes <= 0 || size.ObjectBytes <= 0 {
			continue
		}
		bytes := int(min(size.ObjectBytes, maxBufferBytes))
		if bytes > maxNodeBytes {
			bytes = 1 << (bits.Len(uint(bytes+bytes/2)) - 1)
		} else {
			i, _ := slices.BinarySearch(program.NodeBytes, max(bytes, minNodeBytes))
			bytes = program.NodeBytes[i]
		}
		m[bytes] += float64(amount.Bytes) / float64(bytes)
	}
	return m
}

func (m mix) split() (nodes, buffers mix) {
	nodes, buffers = maps.Clone(m), maps.Clone(m)
	maps.DeleteFunc(nodes, func(bytes int, _ float64) bool { return bytes > maxNodeBytes })
	maps.DeleteFunc(buffers, func(bytes int, _ float64) bool { return bytes <= maxNodeBytes })
	return nodes, buffers
}

func (m mix) totals() (objects, bytes float64) {
	// In order, so that the sums are the same in every run.
	for _, size := range slices.Sorted(maps.Keys(m)) {
		objects, bytes = objects+m[size], bytes+m[size]*float64(size)
	}
	return objects, bytes
}

func (m mix) meanBytes() float64 {
	objects, bytes := m.totals()
	return bytes / objects
}

// sizes returns the mix as a workload writes it.
func (m mix) sizes() []workloads.Size {
	objects, _ := m.totals()
	var sizes []workloads.Size
	for _, bytes := range slices.Sorted(maps.Keys(m)) {
		if share := m[bytes] / objects; share >= minShare {
			sizes = append(sizes, workloads.Size{Bytes: bytes, Share: rounded(share)})
		}
	}
	return sizes
}

// withMean returns the mix's nodes, with as many of the smallest nodes or of
// pointer-free buffers as bring their mean size to bytes.
func (m mix) withMean(bytes float64) mix {
	const minBufferBytes = 1024
	nodes, _ := m.split()
	if len(nodes) == 0 {
		nodes = mix{minNodeBytes: 1}
	}
	objects, _ := nodes.totals()
	mean, added := nodes.meanBytes(), minNodeBytes
	if bytes > mean {
		added = max(minBufferBytes, 1<<bits.Len(uint(2*bytes)))
	} else if mean-minNodeBytes < 1 {
		return nodes
	}
	share := min(1, (bytes-mean)/(float64(added)-mean))
	for size := range nodes {
		nodes[size] *= (1 - share) / objects
	}
	nodes[added] += share
	return nodes
}

// rounded keeps the three digits that the file is written with.
func rounded(n float64) float64 {
	const negligible = 1e-9
	if n < negligible {
		return 0
	}
	scale := math.Pow(10, 2-math.Floor(math.Log10(n)))
	return math.Round(n*scale) / scale
}

package fit

import (
	"maps"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

const (
	// tinyBytes is the smallest object, and minNodeBytes the smallest that holds two references on every runtime.
	tinyBytes, minNodeBytes = 16, 24
	// maxNodeBytes is the largest object that stays one node.
	maxNodeBytes = 256
	// maxBufferBytes keeps a rare, huge object from setting the least heap.
	maxBufferBytes = units.MiB
	// minShare is the rarest size that is written. The format resolves 1 in 16,384.
	minShare = 0.0002
)

// A Mix holds the number of objects of each size. Its sizes are those of the table of nodes, and then
// the powers of two. That keeps the file short, and the program's own sizes out of it.
type Mix map[int]float64

// typicalMix stands in where there is no profile. Its small objects follow the
// percentiles of DaCapo's spring, and a third of its bytes are in buffers.
func typicalMix() Mix { return Mix{24: 450, 32: 250, 48: 120, 96: 80, 208: 90, 2048: 10} }

// Add shares some objects between the two sizes around their mean, so that their count and their bytes both stay.
func (m Mix) Add(objects, bytes float64) {
	if objects <= 0 || bytes <= 0 {
		return
	}
	mean, below := bytes/objects, tinyBytes
	for above := below; above <= maxBufferBytes; above = sizeAfter(above) {
		switch {
		case mean > float64(above):
			below = above
		case below == above || mean == float64(above):
			m[above] += bytes / float64(above)
			return
		default:
			share := (mean - float64(below)) / float64(above-below)
			m[below] += objects * (1 - share)
			m[above] += objects * share
			return
		}
	}
	m[below] += bytes / float64(below)
}

func sizeAfter(bytes int) int {
	if i := slices.Index(program.NodeBytes, bytes); i >= 0 && bytes < maxNodeBytes {
		return program.NodeBytes[i+1]
	}
	return 2 * bytes
}

func mixOf(sizes []profiles.Size, part func(profiles.Usage) profiles.Amount) Mix {
	m := Mix{}
	for _, size := range sizes {
		bytes := float64(part(size.Usage).Bytes)
		m.Add(bytes/float64(max(1, size.ObjectBytes)), bytes)
	}
	return m
}

// between returns the sizes from least to most.
func (m Mix) between(least, most int) Mix {
	part := maps.Clone(m)
	maps.DeleteFunc(part, func(bytes int, _ float64) bool { return bytes < least || bytes > most })
	return part
}

func (m Mix) totals() (objects, bytes float64) {
	// In order, so that the sums are the same in every run.
	for _, size := range slices.Sorted(maps.Keys(m)) {
		objects += m[size]
		bytes += m[size] * float64(size)
	}
	return objects, bytes
}

// MeanBytes returns the mean size of an object.
func (m Mix) MeanBytes() float64 {
	objects, bytes := m.totals()
	return bytes / objects
}

// sizes returns the mix as a workload writes it.
func (m Mix) sizes() []workloads.Size {
	objects, _ := m.totals()
	var sizes []workloads.Size
	for _, bytes := range slices.Sorted(maps.Keys(m)) {
		if share := m[bytes] / objects; share >= minShare {
			sizes = append(sizes, workloads.Size{Bytes: bytes, Share: rounded(share)})
		}
	}
	return sizes
}

// linked returns the mix's nodes of at least some size, with as many of those or
// of pointer-free buffers as bring their mean to meanBytes.
func (m Mix) linked(leastBytes int, meanBytes float64) Mix {
	const minBufferBytes = 1024
	nodes := m.between(minNodeBytes, maxNodeBytes)
	objects, _ := nodes.totals()
	// Rare sizes would only lengthen the file.
	const rareShare = 0.01
	maps.DeleteFunc(nodes, func(_ int, count float64) bool { return count < rareShare*objects })
	if len(nodes) == 0 {
		nodes = Mix{minNodeBytes: 1}
	}
	objects, _ = nodes.totals()
	mean, added := nodes.MeanBytes(), leastBytes
	if meanBytes > mean {
		for added = minBufferBytes; float64(added) < 2*meanBytes; {
			added *= 2
		}
	} else if mean-float64(leastBytes) < 1 {
		return nodes
	}
	share := min(1, (meanBytes-mean)/(float64(added)-mean))
	for size := range nodes {
		nodes[size] *= (1 - share) / objects
	}
	nodes[added] += share
	return nodes
}

// towards returns the mix with its small and its large objects in the proportion that comes nearest to a mean size.
func (m Mix) towards(meanBytes float64) Mix {
	// The mix is to stay recognisable.
	const maxFactor = 4
	smallObjects, smallBytes := m.between(0, maxNodeBytes).totals()
	largeObjects, largeBytes := m.between(maxNodeBytes+1, maxBufferBytes).totals()
	factor := maxFactor * 1.0
	if room := largeBytes - meanBytes*largeObjects; room > 0 {
		factor = within((meanBytes*smallObjects-smallBytes)/room, 0, maxFactor)
	}
	moved := maps.Clone(m)
	for size := range moved {
		if size > maxNodeBytes && smallObjects > 0 {
			moved[size] *= factor
		}
	}
	return moved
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

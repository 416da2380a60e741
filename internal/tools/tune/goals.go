package tune

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
)

// Goals are the bounds that a setting must keep. Zero is no bound.
type Goals struct {
	// MemoryBytes bounds peak RSS, as a container's limit does.
	MemoryBytes int64
	// MaxPause bounds every pause of every fork, and MaxLatency the mean of the forks' latencies.
	MaxPause, MaxLatency time.Duration
}

const (
	// searchHeadroom is the part of a memory bound that the search leaves free. The Go GC guide advises 5 to 10%.
	searchHeadroom = 0.10
	// confirmHeadroom is less, since the highest peak of many forks is above that of a few.
	confirmHeadroom = 0.05

	// kneeSaving is the CPU that each doubling of peak RSS must save, where memory has no bound.
	kneeSaving = 0.05
	// boundedSaving takes its place under a bound, where memory is paid for and only ties are to be broken.
	boundedSaving = 0.01
)

// miss is a bound that a point does not keep.
type miss struct {
	// factor is how many times the bound the figure is. It is infinite for a failed fork.
	factor float64
	text   string
}

// miss returns the bound that a point is furthest from keeping, or the zero miss.
func (g Goals) miss(p *point, headroom float64) miss {
	if failed := p.withTurns().failures(); len(failed) > 0 {
		return miss{math.Inf(1), fmt.Sprintf("%s in %d of %s", failed[0].Status, len(failed), units.Count(len(p.withTurns().trials), "fork"))}
	}
	var worst miss
	check := func(name string, value, bound float64, write func(float64) string, limit string) {
		switch {
		case bound == 0:
		case math.IsNaN(value):
			worst = miss{math.Inf(1), name + " unknown"}
		case value > bound && value/bound > worst.factor:
			worst = miss{value / bound, fmt.Sprintf("%s %s > %s", name, write(value), limit)}
		}
	}
	check("peak RSS", p.withTurns().worst(peakRSS), (1-headroom)*float64(g.MemoryBytes), units.Bytes, units.Percent(1-headroom)+" of "+units.Bytes(g.MemoryBytes))
	check("pause", p.worst(longestPause), g.MaxPause.Seconds(), units.Seconds, g.MaxPause.String())
	check("latency", p.average(latency), g.MaxLatency.Seconds(), units.Seconds, g.MaxLatency.String())
	return worst
}

func (g Goals) keptBy(p *point) bool { return g.miss(p, searchHeadroom).factor == 0 }

// cost puts CPU and memory on one scale. Its least value is at the knee of the frontier.
func (g Goals) cost(p *point) float64 {
	saving := kneeSaving
	if g.MemoryBytes > 0 {
		saving = boundedSaving
	}
	cost := math.Log(p.rankedCPU())
	if rss := p.average(peakRSS); rss > 0 {
		cost -= math.Log1p(-saving) * math.Log2(rss)
	}
	return cost
}

// rank sorts points from the best: those that keep the bounds by their cost, then the rest by how near they come.
func (g Goals) rank(points []*point) []*point {
	factors, costs := map[*point]float64{}, map[*point]float64{}
	for _, p := range points {
		factors[p], costs[p] = g.miss(p, searchHeadroom).factor, g.cost(p)
	}
	return slices.SortedStableFunc(slices.Values(points), func(a, b *point) int {
		return cmp.Or(cmp.Compare(factors[a], factors[b]), cmp.Compare(costs[a], costs[b]))
	})
}

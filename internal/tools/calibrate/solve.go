package calibrate

import (
	"maps"
	"math"
	"slices"

	describe "github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/model/simulation"
)

// equation says that some counts of work, times their unit costs, come to a measured time.
type equation struct {
	counts     map[string]float64
	measuredPs float64
	// scalePs is the time that an error is a share of.
	scalePs float64
	// gc says that the time is the collector's, and not the application's.
	gc bool
}

func (e equation) predictPs(costsPs map[string]float64) (ps float64) {
	for _, work := range slices.Sorted(maps.Keys(e.counts)) {
		ps += e.counts[work] * costsPs[work]
	}
	return ps
}

const (
	// A pull is how hard each cost is held to its prior: being off by all of it weighs as much as this relative
	// error in one cell. The weak one decides only the costs that the cells cannot tell apart. The firm one is for a few cells.
	weakPull, firmPull = 0.04, 0.4
	// A cell that is off by more than this is one whose cycles the model got wrong, which no cost can mend. It counts for less.
	robustScale = 0.2
	// leastShare of its prior is the floor of a cost. A model in which some work was free would be fooled by it.
	leastShare = 0.1
	reweighs   = 10
)

// solve fits unit costs by non-negative least squares on the equations' relative errors.
func solve(equations []equation, priorPs map[string]float64, pull float64) map[string]int64 {
	priorPs = rescale(equations, priorPs)
	works := slices.DeleteFunc(slices.Sorted(maps.Keys(priorPs)), func(work string) bool { return work == simulation.Nanosecond })
	costsPs, floorPs := maps.Clone(priorPs), maps.Clone(priorPs)
	for _, work := range works {
		floorPs[work] *= leastShare
	}
	for round := range reweighs {
		// The unknowns are each cost above its floor, as a share of its prior.
		var a [][]float64
		var b []float64
		for _, e := range equations {
			weight := 1 / e.scalePs
			if miss := (e.predictPs(costsPs) - e.measuredPs) / e.scalePs / robustScale; round > 0 {
				weight /= math.Sqrt(1 + miss*miss) // Cauchy's loss
			}
			row := make([]float64, len(works))
			for j, work := range works {
				row[j] = weight * e.counts[work] * priorPs[work]
			}
			a, b = append(a, row), append(b, weight*(e.measuredPs-e.predictPs(floorPs)))
		}
		for j := range works {
			row := make([]float64, len(works))
			row[j] = pull
			a, b = append(a, row), append(b, pull*(1-leastShare))
		}
		for j, share := range stats.NNLS(a, b) {
			costsPs[works[j]] = (leastShare + share) * priorPs[works[j]]
		}
	}
	rounded := map[string]int64{}
	for _, work := range works {
		rounded[work] = max(1, int64(math.Round(costsPs[work])))
	}
	return rounded
}

// rescale moves the priors to this machine's speed: by one factor for the collector's work, and one for the rest.
func rescale(equations []equation, priorPs map[string]float64) map[string]float64 {
	ratios, isGC := map[bool][]float64{}, map[string]bool{}
	for _, e := range equations {
		if ps := e.predictPs(priorPs); ps > 0 && e.measuredPs > 0 {
			ratios[e.gc] = append(ratios[e.gc], e.measuredPs/ps)
		}
		for work := range e.counts {
			isGC[work] = isGC[work] || e.gc
		}
	}
	scaled := maps.Clone(priorPs)
	for work := range scaled {
		if factor, err := describe.Median(ratios[isGC[work]]); err == nil && work != simulation.Nanosecond {
			scaled[work] *= factor
		}
	}
	return scaled
}

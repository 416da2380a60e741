package hotspot

import "math"

// PaddedAverage is the forecast of Serial and Parallel: a slowly decaying mean, plus three mean deviations.
// The zero PaddedAverage has seen nothing.
type PaddedAverage struct {
	mean, deviation float64
	samples         int
}

// Add takes in a sample.
func (a *PaddedAverage) Add(sample float64) {
	const leastWeight = 0.1 // AdaptiveSizePolicyWeight
	a.samples++
	weight := max(leastWeight, 1/float64(a.samples))
	a.mean += weight * (sample - a.mean)
	// A scavenge that promotes nothing says nothing of the spread.
	if sample != 0 {
		a.deviation += weight * (math.Abs(sample-a.mean) - a.deviation)
	}
}

// Samples returns how many it has taken in.
func (a *PaddedAverage) Samples() int { return a.samples }

// Forecast returns what the next sample is unlikely to pass.
func (a *PaddedAverage) Forecast() float64 {
	const padding = 3 // PromotedPadding and SurvivorPadding
	return a.mean + padding*a.deviation
}

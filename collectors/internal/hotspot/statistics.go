package hotspot

import "math"

// Average is a decaying average with its deviation, which every HotSpot
// heuristic predicts by. The zero Average has seen nothing.
type Average struct {
	mean, variance float64
	samples        int
}

// Add takes in a sample. The first few count equally, and later ones as in HotSpot's AbsSeq.
func (a *Average) Add(sample float64) {
	const leastWeight = 0.3
	weight := max(leastWeight, 1/float64(a.samples+1))
	a.update(sample, weight, 1-weight)
}

// AddDecaying takes in a sample, and leaves the earlier ones that share of the weight.
func (a *Average) AddDecaying(sample, decay float64) {
	if !a.Known() {
		a.mean = sample
	}
	a.update(sample, 1-decay, decay)
}

func (a *Average) update(sample, weight, decay float64) {
	a.samples++
	distance := sample - a.mean
	a.mean += weight * distance
	a.variance = decay * (a.variance + weight*distance*distance)
}

// Known reports whether there has been a sample.
func (a *Average) Known() bool { return a.samples > 0 }

// Mean returns the decaying mean.
func (a *Average) Mean() float64 { return a.mean }

// Deviation returns the decaying standard deviation.
func (a *Average) Deviation() float64 { return math.Sqrt(a.variance) }

// Padded returns the mean plus that many standard deviations.
func (a *Average) Padded(deviations float64) float64 { return a.mean + deviations*a.Deviation() }

// Window holds the latest samples, oldest first.
type Window []float64

// Add takes in a sample, and keeps that many.
func (w *Window) Add(sample float64, keep int) { *w = append((*w)[max(0, len(*w)+1-keep):], sample) }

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

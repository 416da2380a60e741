package shenandoah

import (
	"math"

	"github.com/gcbench/gcbench/collectors/internal/hotspot"
)

func meanOf(w hotspot.Window) (mean float64) {
	for _, sample := range w {
		mean += sample / float64(len(w))
	}
	return mean
}

// zScore returns how many standard deviations a value lies above the samples, or 0 if they are all alike.
func zScore(w hotspot.Window, value float64) float64 {
	mean, variance := meanOf(w), 0.0
	for _, sample := range w {
		variance += (sample - mean) * (sample - mean) / float64(len(w))
	}
	const roundingError = 1e-9
	if math.Sqrt(variance) <= roundingError*mean {
		return 0
	}
	return (value - mean) / math.Sqrt(variance)
}

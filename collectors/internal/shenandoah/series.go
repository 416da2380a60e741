package shenandoah

import "math"

// decay is what a new sample counts for: ShenandoahAdaptiveDecayFactor.
const decay = 0.5

// series gives both a decaying average of some samples and a plain one of the latest.
type series struct {
	decayed, variance float64
	latest            []float64
}

// add takes in a sample, and keeps that many of the latest.
func (s *series) add(sample float64, keep int) {
	if len(s.latest) == 0 {
		s.decayed = sample
	}
	distance := sample - s.decayed
	s.decayed, s.variance = s.decayed+decay*distance, (1-decay)*(s.variance+decay*distance*distance)
	s.latest = append(s.latest[max(0, len(s.latest)+1-keep):], sample)
}

func (s *series) deviation() float64 { return math.Sqrt(s.variance) }

func (s *series) mean() (mean float64) {
	for _, sample := range s.latest {
		mean += sample / float64(len(s.latest))
	}
	return mean
}

// score returns how many standard deviations a value lies above the latest samples, or 0 if they are all alike.
func (s *series) score(value float64) float64 {
	mean, variance := s.mean(), 0.0
	for _, sample := range s.latest {
		variance += (sample - mean) * (sample - mean) / float64(len(s.latest))
	}
	const roundingError = 1e-9
	if math.Sqrt(variance) <= roundingError*mean {
		return 0
	}
	return (value - mean) / math.Sqrt(variance)
}

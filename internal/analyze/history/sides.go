package history

import (
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/record"
)

// ratioPoint is a metric of the new side over that of the base, paired by round.
// Hosts that differ from night to night leave it alone.
func ratioPoint(base, now *summary.Cell, m record.Metric) Point {
	var logs []float64
	for _, fork := range now.Forks {
		if i := slices.IndexFunc(base.Forks, func(f *record.Fork) bool { return f.Fork == fork.Fork }); i >= 0 {
			// A cost of 0 on either side has no ratio.
			if log := math.Log(summary.ForkValue(fork, m) / summary.ForkValue(base.Forks[i], m)); !math.IsNaN(log) && !math.IsInf(log, 0) {
				logs = append(logs, log)
			}
		}
	}
	mean := stats.MeanOf(logs)
	p := Point{Status: now.Status, Value: mean.Interval().Map(math.Exp), noise: math.Sqrt(mean.Variance)}
	if p.Status == record.OK {
		p.Status = base.Status
	}
	return p
}

// Quantity names what the series follows.
func (s *Series) Quantity() string {
	if s.IsRatio {
		return s.Metric.String() + " new/base"
	}
	return s.Metric.String()
}

// Unit is that of the points.
func (s *Series) Unit() record.Unit {
	if s.IsRatio {
		return record.Number
	}
	return s.Metric.Definition().Unit
}

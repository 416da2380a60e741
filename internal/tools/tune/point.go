package tune

import (
	"math"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/record"
)

// trial is one fork, and what its output adds.
type trial struct {
	*record.Fork
	// liveBytes is NaN and procs, Go's GOMAXPROCS, is 0 where the log does not tell.
	liveBytes float64
	procs     int
	// partial says that only a part of the program's life was measured.
	partial bool
	// ending quotes the end of the program's error output, to follow a sentence.
	ending string
}

// figure reads one number from a trial, or NaN.
type figure func(trial) float64

func metric(m record.Metric) figure {
	return func(t trial) float64 { return summary.ForkValue(t.Fork, m) }
}

// cpu is what settings are ranked by: that of an iteration, or of one unit where the load counts its work.
func cpu(t trial) float64 {
	seconds := summary.ForkValue(t.Fork, record.ProcessCPU)
	if done := work(t); done > 0 {
		return seconds / done
	}
	return seconds
}

func work(t trial) float64    { return summary.ForkValue(t.Fork, record.Operations) }
func latency(t trial) float64 { return summary.ForkValue(t.Fork, record.LoadLatency) }
func live(t trial) float64    { return t.liveBytes }

// peakRSS counts warm-up too, as a container's limit does.
func peakRSS(t trial) float64 {
	peak := math.NaN()
	for i := range t.Iterations {
		if v := &t.Iterations[i].Values; v.Has(record.PeakRSS) && !(v.Get(record.PeakRSS) <= peak) {
			peak = v.Get(record.PeakRSS)
		}
	}
	return peak
}

func measuredCycles(t trial) float64 {
	return summary.ForkValue(t.Fork, record.GCCycles) * float64(len(t.Measured(record.GCCycles)))
}

func longestPause(t trial) float64 {
	if summary.ForkValue(t.Fork, record.GCCycles) == 0 && len(t.Measured(record.PauseMax)) == 0 {
		return 0
	}
	return summary.ForkValue(t.Fork, record.PauseMax)
}

// point is a setting and its forks in one stage.
type point struct {
	setting
	// trials ran alone, and give its own figures. turns give its ratio to base, which is nil for the default.
	trials []trial
	turns  []turn
	base   *point
}

// values returns the figure of each fork that ran to its end and has one.
func (p *point) values(f figure) []float64 {
	var values []float64
	for _, t := range p.trials {
		if value := f(t); t.Status.Completed() && !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return values
}

// average is the mean without its interval, which costs far more to work out. It is NaN with no values.
func (p *point) average(f figure) float64 { return stats.MeanOf(p.values(f)).Value }

func (p *point) mean(f figure) stats.Interval {
	return stats.Mean(p.values(f)).Within(0, math.Inf(1))
}

// worst is the greatest value in any fork, or NaN.
func (p *point) worst(f figure) float64 {
	if values := p.values(f); len(values) > 0 {
		return slices.Max(values)
	}
	return math.NaN()
}

// failures returns the forks that did not end ok.
func (p *point) failures() []trial {
	return slices.DeleteFunc(slices.Clone(p.trials), func(t trial) bool { return t.Status == record.OK })
}

// sound returns the point without those forks.
func (p *point) sound() *point {
	return &point{setting: p.setting, trials: slices.DeleteFunc(slices.Clone(p.trials), func(t trial) bool { return t.Status != record.OK })}
}

// forkTime is the usual time of a fork, with all that surrounds it, or 0 before the first.
// It is the lower median, since a first fork is often slow from cold caches.
func (p *point) forkTime() time.Duration {
	if len(p.trials) == 0 {
		return 0
	}
	var seconds []float64
	for _, t := range p.trials {
		seconds = append(seconds, t.ElapsedSeconds)
	}
	slices.Sort(seconds)
	return time.Duration(seconds[(len(seconds)-1)/2] * float64(time.Second))
}

package compare

import (
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// sample holds one run's value for each fork that has one.
type sample struct {
	forks  []int
	values []float64
}

func (s *sample) add(fork int, value float64) {
	s.forks, s.values = append(s.forks, fork), append(s.values, value)
}

func (s sample) empty() bool { return len(s.values) == 0 }

func (s sample) of(fork int) (value float64, found bool) {
	if i := slices.Index(s.forks, fork); i >= 0 {
		return s.values[i], true
	}
	return 0, false
}

// pooling picks one way, for both sides, in which a fork's iterations become one value. A bare
// CSV has each iteration's percentiles and no histogram, so all that can be compared is their mean.
func (p pair) pooling(m record.Metric) func(*record.Fork) float64 {
	bare := func(c *summary.Cell) bool { return c != nil && len(c.Forks) > 0 && len(c.Forks[0].Latency) == 0 }
	if m.Definition().Pooling == record.ByQuantile && (bare(p.new) || slices.ContainsFunc(p.base, bare)) {
		return func(fork *record.Fork) float64 { return stats.MeanOf(fork.Measured(m)).Value }
	}
	return func(fork *record.Fork) float64 { return summary.ForkValue(fork, m) }
}

func sampleOf(c *summary.Cell, valueOf func(*record.Fork) float64) sample {
	var s sample
	if c != nil {
		for _, fork := range c.Forks {
			if value := valueOf(fork); !math.IsNaN(value) {
				s.add(fork.Fork, value)
			}
		}
	}
	return s
}

// series is one metric of a cell or curve in each base run, and in the new one.
type series struct {
	cell record.Resolved
	base []sample
	new  sample
	// logs says that the samples hold logarithms, which they do unless a value is 0.
	logs bool
	// paired says that forks of one number ran back to back, or with inTurns at once.
	paired, inTurns bool
	// counted says that one sample is enough to judge by.
	counted bool
}

// inTurns returns the two sides of a run with only their forks that took turns, if a metric is to be judged on those.
func (p pair) inTurns(m record.Metric) (_ pair, found bool) {
	base, now := *p.latestBase(), *p.new
	pairs, found := summary.Paired(&base, &now, m)
	if !found {
		return p, false
	}
	base.Forks = lists.Map(pairs, func(p summary.Pair) *record.Fork { return p.Base })
	now.Forks = lists.Map(pairs, func(p summary.Pair) *record.Fork { return p.New })
	return pair{[]*summary.Cell{&base}, &now}, true
}

func seriesOf(p pair, m record.Metric, paired bool) series {
	inTurns := false
	if paired {
		p, inTurns = p.inTurns(m)
	}
	valueOf := p.pooling(m)
	scaled := func(c *summary.Cell) sample {
		if c == nil || c.ProgramHash != p.new.ProgramHash {
			return sampleOf(c, valueOf)
		}
		scale := c.ForkScaleTo(p.new.BenchmarkN(), m)
		return sampleOf(c, func(fork *record.Fork) float64 { return valueOf(fork) * scale(fork) })
	}
	s := series{cell: p.new.Resolved, base: lists.Map(p.base, scaled), new: scaled(p.new), logs: true, paired: paired, inTurns: inTurns}
	for _, run := range s.runs() {
		s.logs = s.logs && !slices.ContainsFunc(run.values, func(v float64) bool { return v <= 0 })
	}
	if s.logs {
		for _, run := range s.runs() {
			copy(run.values, stats.Logs(run.values))
		}
	}
	return s
}

func (s series) modelled() bool { return s.cell.Basis == record.Modelled }

// runs returns the base samples, and then the new one.
func (s series) runs() []sample { return append(slices.Clip(s.base), s.new) }

// baseRuns returns the base samples that are not empty.
func (s series) baseRuns() []sample {
	return slices.DeleteFunc(slices.Clone(s.base), sample.empty)
}

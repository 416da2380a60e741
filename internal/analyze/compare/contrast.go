package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// contrast is new less base, in logarithms or else in the metric's own unit.
type contrast struct {
	stats.Estimate
	base float64
	// margin is the shift of a whole run that is put down to drift.
	margin float64
	// runs counts the base runs behind it.
	runs int
	// byForks is the change with no allowance for drift.
	byForks stats.Estimate
	// seeds holds a model's change at each seed that both sides have.
	seeds []float64
	// direct says that there is no noise, and so no test.
	direct               bool
	logs, higherIsBetter bool
}

func (s series) contrast(d drift, higherIsBetter bool) contrast {
	runs := s.baseRuns()
	if s.modelled() {
		// A model does not drift, so its best run is the mark, and small rises add up.
		pick := slices.MinFunc[[]sample]
		if higherIsBetter {
			pick = slices.MaxFunc[[]sample]
		}
		runs = []sample{pick(runs, func(a, b sample) int { return cmp.Compare(stats.MeanOf(a.values).Value, stats.MeanOf(b.values).Value) })}
	}
	means := lists.Map(runs, func(run sample) stats.Estimate { return stats.MeanOf(run.values) })
	now := stats.MeanOf(s.new.values)
	if len(runs) > 1 {
		// The spread of the runs stands in for the forks' where a run has only one.
		oneFork := stats.Exact(0)
		for i := range means {
			if !means[i].Testable() {
				means[i] = stats.Exact(means[i].Value)
			}
			oneFork = stats.Sum(oneFork, means[i].Times(math.Sqrt(float64(len(runs[i].values))/float64(len(runs)))))
		}
		if !now.Testable() {
			// A lone new fork is taken to be as noisy as those of the base.
			now.Variance, now.DegreesOfFreedom = oneFork.Variance, oneFork.DegreesOfFreedom
		}
	}
	was := stats.Average(means...)
	bothLone := !was.Testable() && !now.Testable()
	if s.counted {
		was, now = loneCount(was, now), loneCount(now, was)
	}
	c := contrast{Estimate: now.Minus(was), byForks: now.Minus(was), runs: len(runs), base: was.Value, logs: s.logs, higherIsBetter: higherIsBetter}
	c.direct = s.counted && bothLone
	if !s.modelled() && !s.paired {
		if len(runs) > 1 {
			c.Estimate = stats.Sum(c.Estimate, d.own(s).Times(math.Sqrt(1+1/float64(len(runs)))))
		}
		c.margin = d.margin
		if !s.logs {
			c.margin *= c.base
		}
		return c
	}
	// A model's fork number is its seed, so pairing takes the workload's randomness
	// out. A side's is its round, so pairing takes the host's drift out.
	var differences, before []float64
	for i, fork := range s.new.forks {
		if earlier, found := runs[0].of(fork); found {
			differences, before = append(differences, s.new.values[i]-earlier), append(before, earlier)
		}
	}
	if len(differences) > 0 {
		c.Estimate, c.base = stats.MeanOf(differences), stats.MeanOf(before).Value
	}
	if s.modelled() {
		c.seeds = differences
		if !c.Testable() {
			c.Estimate, c.direct = stats.Exact(c.Value), true
		}
	}
	c.byForks = c.Estimate
	return c
}

// everySeedPasses reports whether all of a model's seeds pass the limit on one
// side. Any one of them would fail the gate alone, so together they need no test.
func (c contrast) everySeedPasses(limit float64) bool {
	return len(c.seeds) > 0 && (c.relative(slices.Min(c.seeds)) > limit || c.relative(slices.Max(c.seeds)) < -limit)
}

// relative turns a difference into a fraction of the base.
func (c contrast) relative(difference float64) float64 {
	switch {
	case c.logs:
		return math.Expm1(difference)
	case difference == 0:
		return 0
	}
	return difference / c.base
}

// p tests what the margin leaves of the change. The margin is not one more
// error for each cell: all of them share one shift, so it is allowed for once.
func (c contrast) p() float64 {
	beyond := c.Estimate
	beyond.Value = max(0, math.Abs(c.Value)-c.margin)
	return beyond.P()
}

func (c contrast) detectable(threshold, level float64) float64 {
	if !c.logs && c.base == 0 {
		return math.NaN()
	}
	least := threshold * c.base
	if c.logs {
		least = math.Log1p(threshold)
	}
	return c.relative(max(least, c.margin+c.ErrorQuantile(1-level/2)) + c.ErrorQuantile(power))
}

// change measures a series. It leaves the verdict open if there is a test to
// make, and returns nil if neither side has the metric.
func (s series) change(m record.Metric, d drift) *Change {
	change := newChange(s.cell, m.String(), "", "")
	switch inBase, inNew := len(s.baseRuns()) > 0, !s.new.empty(); {
	case !inBase && !inNew:
		return nil
	case !inBase || !inNew:
		change.Verdict, change.Note = Inconclusive, "only one side has it"
		return change
	}
	c := s.contrast(d, m.Definition().Pooling == record.ByMin)
	change.contrast, change.Unit, change.Base, change.New = c, m.Definition().Unit, c.base, c.base+c.Value
	change.InTurns = s.inTurns
	if s.paired {
		change.Pairs = lists.Count(s.new.forks, func(fork int) bool { return slices.Contains(s.base[0].forks, fork) })
	}
	if s.logs {
		change.Base, change.New = math.Exp(change.Base), math.Exp(change.New)
	}
	half := math.Hypot(c.HalfWidth(), c.margin)
	change.Relative = stats.Interval{Value: c.Value, Lo: c.Value - half, Hi: c.Value + half}.Map(c.relative).Within(-1, math.Inf(1))
	if c.direct {
		change.Relative = stats.Point(change.Relative.Value)
	}
	switch {
	case !c.Testable():
		change.Verdict, change.Note = Inconclusive, "one fork gives no interval"
	case math.IsInf(change.Relative.Value, 0):
		change.Note = "it was 0"
	case s.paired && m == record.GCCPU && change.Base == 0 && change.New == 0:
		change.Note = "neither side collected"
	}
	return change
}

// compareMetric returns a change, or nil, for each pair, and adds the curves to the result.
func (r *Result) compareMetric(pairs []pair, m record.Metric) []*Change {
	all := make([]series, len(pairs))
	var stepped []record.Cell
	for i, p := range pairs {
		all[i] = seriesOf(p, m, r.Paired)
		all[i].counted = r.isCounted(m)
		// All the cells together may show a false step once in twenty comparisons.
		if first := all[i].lastStep(r.Threshold, level/float64(len(pairs))); first > 0 {
			clear(all[i].base[:first])
			stepped = append(stepped, p.new.Cell)
		}
	}
	r.warnOfCells(stepped, m.String()+" stepped within the base, so only the runs since then count for")
	d := driftOf(all)
	if len(d.shifts) > 0 {
		r.Drift[m] = math.Expm1(d.margin)
	}
	changes := make([]*Change, len(pairs))
	curves := map[string][]series{}
	var order []string
	for i, s := range all {
		if p := pairs[i]; len(p.new.Forks) == 0 || tallyOf(p.base...).completed == 0 {
			continue // its status says all there is to say
		}
		changes[i] = s.change(m, d)
		if s.inTurns && s.logs {
			r.warnIfOtherwiseAlone(pairs[i], m, changes[i])
		}
		if s.logs && !s.new.empty() && len(s.baseRuns()) > 0 {
			key := fmt.Sprint(curveOf(s.cell.Cell).Key(), s.inTurns) // the two kinds of fork are never pooled
			curves[key] = append(curves[key], s)
			if len(curves[key]) == 2 {
				order = append(order, key)
			}
		}
	}
	if !slices.ContainsFunc(changes, func(c *Change) bool { return c != nil }) {
		r.warnf("no cell has %s, so the gate cannot see it", m)
	}
	for _, key := range order {
		heaps := curves[key]
		if c := curveSeries(heaps).change(m, d.over(len(heaps))); c != nil {
			if c.Note == "" {
				c.Note = "over " + units.Count(len(heaps), "heap")
			}
			r.Curves = append(r.Curves, c)
		}
	}
	return changes
}

// curveSeries averages each round over the heaps. Forks of one round share the
// host's state, so the round is the unit, and not the fork.
func curveSeries(heaps []series) series {
	rounds := make([]sample, len(heaps[0].base)+1)
	for run := range rounds {
		for _, fork := range heaps[0].runs()[run].forks {
			var values []float64
			for _, s := range heaps {
				if value, found := s.runs()[run].of(fork); found {
					values = append(values, value)
				}
			}
			if len(values) == len(heaps) {
				rounds[run].add(fork, stats.MeanOf(values).Value)
			}
		}
	}
	curve := series{cell: heaps[0].cell, base: rounds[:len(rounds)-1], new: rounds[len(rounds)-1], logs: true, paired: heaps[0].paired, inTurns: heaps[0].inTurns}
	curve.cell.Cell = curveOf(curve.cell.Cell)
	return curve
}

package compare

import (
	"fmt"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// tally counts the forks that fitted their heap, those that ran to the end, and all.
type tally struct{ ok, completed, all int }

func tallyOf(cells ...*summary.Cell) (t tally) {
	for _, c := range cells {
		if c == nil {
			continue
		}
		t.completed, t.all = t.completed+len(c.Forks), t.all+len(c.Forks)+len(c.Failed)
		t.ok += lists.Count(c.Forks, func(f *record.Fork) bool { return f.Status == record.OK })
	}
	return t
}

// plainlyWorse reports whether a way of failing is new, or now takes every fork.
func (t tally) plainlyWorse(was tally) bool {
	worse := func(before, now int) bool { return before == was.all && now < t.all || before > 0 && now == 0 }
	return worse(was.ok, t.ok) || worse(was.completed, t.completed)
}

// test returns the p-value of a change in either rate of failure, and the verdict if it is shown.
func (t tally) test(was tally) (p float64, ifShown Verdict) {
	before, now := was.ok, t.ok
	p = stats.Fisher(before, was.all, now, t.all)
	if t.ok != t.completed || was.ok != was.completed {
		other := stats.Fisher(was.completed, was.all, t.completed, t.all)
		if other < p {
			before, now = was.completed, t.completed
		}
		p = min(1, 2*min(p, other)) // the better of two tests
	}
	if now*was.all < before*t.all {
		return p, Regressed
	}
	return p, Improved
}

// describe names the latest failure among the cells, and how many of all their forks were not ok.
func describe(cells ...*summary.Cell) string {
	status, t := record.OK, tallyOf(cells...)
	for _, c := range cells {
		if c != nil && c.Status != record.OK {
			status = c.Status
		}
	}
	if t.ok == 0 || t.ok == t.all {
		return string(status)
	}
	return fmt.Sprintf("%s in %d of %d forks", status, t.all-t.ok, t.all)
}

// statusChanges holds each cell's failures against those of all the base runs.
// A cell whose every fork is ok in the new run and in the latest base run gets nil.
func statusChanges(pairs []pair) []*Change {
	changes := make([]*Change, len(pairs))
	var tested []*Change
	var ifShown []Verdict
	var ps []float64
	for i, p := range pairs {
		was, latest, now := tallyOf(p.base...), tallyOf(p.latestBase()), tallyOf(p.new)
		if latest.ok == latest.all && now.ok == now.all {
			changes[i] = failureInTurns(p)
			continue
		}
		c := newChange(p.new.Resolved, statusMetric, Inconclusive, fmt.Sprintf("was %s, is %s", describe(p.base...), describe(p.new)))
		changes[i] = c
		switch {
		case p.new.Unsimulated() || p.latestBase().Unsimulated() && now.ok == now.all:
			c.Note += "; a model's timeout is of the host's time, so raise timeout"
		case now.plainlyWorse(was):
			c.Verdict = Regressed
		case was.ok == 0 && now.ok == now.all, was.completed == 0 && now.completed == now.all:
			c.Verdict = Improved
		case was.ok+now.ok == 0 && slices.Contains([]int{0, was.all + now.all}, was.completed+now.completed):
			c.Verdict = Unchanged // every fork on both sides ends alike
		default:
			if now.ok == now.all {
				c.Verdict = Unchanged // it cannot be worse
			}
			var verdict Verdict
			c.P, verdict = now.test(was)
			tested, ps, ifShown = append(tested, c), append(ps, c.P), append(ifShown, verdict)
		}
	}
	// Counts give coarse p-values, which a correction over every metric's tests too would drown.
	for i, adjusted := range stats.Holm(ps) {
		tested[i].AdjustedP = adjusted
		if adjusted < level {
			tested[i].Verdict = ifShown[i]
		}
	}
	return changes
}

// failureInTurns returns a change if the new side failed only in turns, and the base did not. Two
// copies that share a file fail so too, and the data cannot tell that from a new, rare failure.
func failureInTurns(p pair) *Change {
	failed := p.new.FailedInTurns()
	if len(failed) == 0 || len(p.latestBase().FailedInTurns()) > 0 {
		return nil
	}
	note := fmt.Sprintf("was ok, is %s in %d of %d forks that took turns; --schedule alone tells whether it fails alone too", failed[0].Status, len(failed), len(p.new.Turns))
	return newChange(p.new.Resolved, statusMetric, Inconclusive, note)
}

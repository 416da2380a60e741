package builtin

import (
	"testing"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

// countedIn returns how often some work was done, in some account.
func countedIn(r simulation.Report, account simulation.Account, work string) (n int64) {
	for _, count := range r.Counts {
		if count.Account == account && count.Work == work {
			n += count.N
		}
	}
	return n
}

// storing keeps putting young objects into old ones.
const storing = `{name: storing, requests: 300, threads: 1, objects: {count: 100, size: 1KiB, temporary: 0.99},
  pools: {size: 4MiB, entry: {count: 8, size: 48, refs: 2, shape: tree}, stores: {young: 100}}}`

func TestG1RefinesOnlyWhatThePauseGoalLeavesNoTimeFor(t *testing.T) {
	t.Parallel()
	c := cell{collector: "g1", workload: parse(t, storing), cores: 2, heapMiB: 16, tweak: func(job *simulation.Job) { job.CountWork = true }}
	relaxed := countedIn(c.run(t), simulation.Refine, "refine_card")
	c.options = map[string]float64{"pause_goal": 0.001}
	if hurried := countedIn(c.run(t), simulation.Refine, "refine_card"); relaxed != 0 || hurried == 0 {
		t.Errorf("%d cards were refined for a goal of 200 ms, and %d for one of 1 ms", relaxed, hurried)
	}
}

func TestG1sRefinementThreadSpinsLongestOnOneCore(t *testing.T) {
	t.Parallel()
	spin := func(workload string, cores int) float64 {
		return cell{collector: "g1", workload: parse(t, workload), cores: cores, heapMiB: 16}.run(t).Seconds(simulation.Refine)
	}
	one, two := spin(storing, 1), spin(storing, 2)
	asleep := spin("{name: w, requests: 300, objects: {count: 100, size: 1KiB, temporary: 0.99}}", 2)
	if asleep != 0 || two == 0 || one <= two {
		t.Errorf("it spun for %v s on one core, %v s on two, and %v s with no cards", one, two, asleep)
	}
}

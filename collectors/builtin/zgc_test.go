package builtin

import (
	"testing"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

// churn keeps little alive, and quickly allocates objects that die at once.
const churn = `
name: churn
requests: 1500
threads: cpus
compute: 20000
objects: {count: 100, size: 1KiB, refs: 1, shape: list, temporary: 0.9}
pools: {name: sessions, size: 512KiB, entry: {count: 2, size: 512}, replace: 1}
`

func TestZGCRunsMoreCyclesWhenTheyWaitForACore(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 4000, threads: 1, compute: 5000, objects: {count: 100, size: 1KiB, temporary: 0.99}}")
	shared := cell{collector: "zgc", workload: w, cores: 1, heapMiB: 48}.run(t)
	spare := cell{collector: "zgc", workload: w, cores: 2, heapMiB: 48}.run(t)
	if shared.Cycles <= spare.Cycles {
		t.Errorf("%d cycles on a shared core, and %d with one to spare", shared.Cycles, spare.Cycles)
	}
}

func TestZGCCountsAMajorCollectionOnce(t *testing.T) {
	t.Parallel()
	r := cell{collector: "zgc", workload: parse(t, churn), cores: 2, heapMiB: 20}.run(t)
	// A minor collection has three pauses, and a major one at least five. Either may be under way at each end.
	if least := 3*r.Cycles + 2*r.FullCycles - 8; r.FullCycles < 3 || int64(len(r.Stops)) < least {
		t.Errorf("%d pauses in %d cycles, of which %d were major", len(r.Stops), r.Cycles, r.FullCycles)
	}
}

func TestZGCPromotesLessByItsOwnThreshold(t *testing.T) {
	t.Parallel()
	c := cell{collector: "zgc", workload: parse(t, churn), cores: 2, heapMiB: 40}
	own := c.run(t)
	c.options = map[string]float64{"tenuring": 0}
	if atOnce := c.run(t); own.PromotedBytes >= atOnce.PromotedBytes {
		t.Errorf("it promoted %d bytes by its own threshold, and %d with none", own.PromotedBytes, atOnce.PromotedBytes)
	}
}

func TestZGCLeavesSparsePagesAloneAboveItsCompactionLimit(t *testing.T) {
	t.Parallel()
	copied := func(limit float64) int64 {
		options := map[string]float64{"young_compaction_limit": limit, "fragmentation_limit": 1}
		return cell{collector: "zgc", workload: parse(t, churn), cores: 2, heapMiB: 200, options: options}.run(t).CopiedBytes
	}
	if usual, never := copied(0.25), copied(1); usual == 0 || never != 0 {
		t.Errorf("it copied %d bytes at the usual limit, and %d at a limit of 1", usual, never)
	}
}

func TestZGCAddsWorkersToKeepUp(t *testing.T) {
	t.Parallel()
	w := parse(t, "{name: w, requests: 2500, threads: 16, compute: 20000, objects: {count: 100, size: 1KiB, temporary: 0.99}, pools: {size: 4MiB, entry: {count: 100, size: 48, refs: 2, shape: tree}, replace: 1}}")
	run := func(workers float64) simulation.Report {
		return cell{collector: "zgc", workload: w, cores: 36, heapMiB: 128, options: map[string]float64{"concurrent_workers": workers}}.run(t)
	}
	if one, many := run(1), run(8); many.StallNs.Total >= one.StallNs.Total {
		t.Errorf("threads stalled for %d ns with one worker, and %d ns with up to eight", one.StallNs.Total, many.StallNs.Total)
	}
}

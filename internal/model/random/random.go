// Package random makes up workloads from a seed, to try collectors on what nobody thought of.
package random

import (
	"fmt"
	"math/rand/v2"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/workloads"
)

type source struct{ *rand.Rand }

func pick[T any](s source, choices ...T) T { return choices[s.IntN(len(choices))] }

// Workload returns a workload of up to about 6 MiB live, which allocates about
// 40 MiB in an iteration and replaces a good part of its pools.
func Workload(seed uint64) *workloads.Workload {
	s := source{rand.New(rand.NewPCG(seed, 0))}
	w := &workloads.Workload{
		Name: fmt.Sprint("random-", seed), Requests: 200, Threads: pick(s, 0, 0, 1, 3, 8), ComputeRounds: pick(s, 0, 1000, 50_000),
		RatePerSecond: pick(s, 0, 0, 0, 5000.0),
	}
	for range 1 + s.IntN(2) {
		w.Objects = append(w.Objects, workloads.Group{Objects: s.objects(pick(s, 1, 7, 60)), Temporary: pick(s, 0, 0.5, 0.9)})
	}
	// Bulk garbage makes cycles cheap to come by, and the rare large object takes the collectors' special paths.
	w.Objects = append(w.Objects,
		workloads.Group{Objects: workloads.Objects{Count: 40, Sizes: []workloads.Size{{Bytes: 4096, Share: 1}}, Shape: "flat"}, Temporary: 1},
		workloads.Group{
			Objects: workloads.Objects{
				Count: 1, Shape: "flat", Refs: pick(s, 0, 0, 1),
				Sizes: []workloads.Size{{Bytes: 64, Share: 0.98}, {Bytes: pick(s, 40_000, 300_000, 700_000), Share: 0.02}},
			},
			Temporary: pick(s, 0, 1.0),
		})
	for i := range 1 + s.IntN(2) {
		pool := workloads.Pool{
			Name: fmt.Sprint(i), SizeBytes: pick[int64](s, 256*units.KiB, units.MiB, 2*units.MiB), Entry: s.objects(pick(s, 1, 5, 20)),
			Replace: pick(s, 0, 0.3, 2, 6), Evict: pick(s, "fifo", "random", "zipf"), Loads: pick(s, 0, 1, 50),
		}
		if s.IntN(3) > 0 {
			pool.Stores = workloads.Stores{Young: s.IntN(8), Old: s.IntN(4), Clear: s.IntN(4), Primitive: s.IntN(4), Swap: s.IntN(8)}
		}
		if s.IntN(8) == 0 {
			pool.Evict, pool.Replace = "never", 0.1
		}
		w.Pools = append(w.Pools, pool)
	}
	return w
}

func (s source) objects(count int) workloads.Objects {
	o := workloads.Objects{
		Count: count, Refs: pick(s, 0, 1, 2, 2, 3, 8, 12), Shape: pick(s, "flat", "list", "tree", "cycle"),
		Sizes: []workloads.Size{{Bytes: pick(s, 16, 24, 56, 200), Share: 0.7}, {Bytes: pick(s, 256, 1000, 3000), Share: 0.3}},
	}
	if o.Refs == 0 {
		o.Shape = "flat"
	}
	return o
}

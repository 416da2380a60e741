// Package random makes up workloads from a seed, to try collectors on what nobody thought of.
package random

import (
	"fmt"
	"math/rand/v2"
	"time"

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
	if seed%3 != 0 {
		s.addMix(w)
	}
	return w
}

// addMix gives a workload lifetimes and fractions, and most often kinds and phases.
func (s source) addMix(w *workloads.Workload) {
	w.PoissonArrivals = w.RatePerSecond > 0 && s.IntN(2) == 0
	if w.ComputeRounds > 0 {
		w.SerialShare = pick(s, 0, 0.1, 1)
	}
	w.Wait = pick(s, 0, 0, 50*time.Microsecond)
	w.Objects = append(w.Objects, s.lasting())
	if s.IntN(4) == 0 {
		return
	}
	w.Kinds = []workloads.Kind{
		{Name: "usual", Weight: new(4.0), ComputeRounds: w.ComputeRounds, Wait: w.Wait, Objects: w.Objects},
		{Name: "rare", Objects: []workloads.Group{s.lasting()}},
	}
	w.ComputeRounds, w.Wait, w.Objects = 0, 0, nil
	if s.IntN(3) > 0 {
		w.Phases = []workloads.Phase{
			{Name: "first", Share: 0.7, Restart: s.IntN(3) == 0},
			{Name: "second", Share: 0.3, Weights: map[string]float64{"usual": pick(s, 0, 1.0)}},
		}
	}
}

func (s source) lasting() workloads.Group {
	return workloads.Group{
		Objects: s.objects(pick(s, 0, 3, 20)), Fraction: pick(s, 0.1, 0.5),
		Lifetimes: []workloads.Lifetime{
			{Requests: pick(s, 1, 3), Share: 0.1}, {Share: 0.3},
			{Bytes: pick[int64](s, 100*units.KiB, 3*units.MiB), Share: 0.5}, {Bytes: pick[int64](s, 8*units.MiB, 20*units.MiB), Share: 0.1},
		},
	}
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

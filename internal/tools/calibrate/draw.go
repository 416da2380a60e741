package calibrate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

type generator struct {
	*rand.Rand
	// bulky makes the pools large buffers, which cost nothing to trace, and restless has them replaced fast.
	bulky, restless bool
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// between draws evenly on a scale of ratios.
func (g generator) between(least, most float64) float64 {
	return least * math.Pow(most/least, g.Float64())
}

// objects draws what some objects are like, but not their count, and returns their mean size too.
func (g generator) objects() (o workloads.Objects, meanBytes float64) {
	sizes := []int{pick(g, 24, 32, 48, 64), pick(g, 96, 128, 208), pick(g, 512, 2048, 8192)}
	shares := []float64{0, pick(g, 0.05, 0.2, 0.5), pick(g, 0.002, 0.01, 0.05)}
	shares[0] = 1 - shares[1] - shares[2]
	for i, size := range sizes {
		o.Sizes = append(o.Sizes, workloads.Size{Bytes: size, Share: rounded(shares[i], 3)})
		meanBytes += float64(size) * shares[i]
	}
	o.Refs = pick(g, 0, 1, 2, 2, 2, 4)
	o.Shape = []string{"flat", "list", "tree"}[min(o.Refs, 2)]
	return o, meanBytes
}

func rounded(n float64, places int) float64 {
	return math.RoundToEven(n*math.Pow10(places)) / math.Pow10(places)
}

func whole(n float64) int { return int(math.RoundToEven(n)) }

// leastBytes in an iteration let a JIT warm up in two.
const leastBytes = 240e6

// workload draws a workload such as a server might be, with about that much live. An iteration
// fills the heap three times, and allocates at least those bytes unless that takes many collections.
func (g generator) workload(name string, liveMiB, heap, bytes float64) workloads.Workload {
	w := workloads.Workload{Name: name, Requests: 1}
	requestBytes, liveBytes := g.between(20e3, 1e6), liveMiB*units.MiB
	for range 2 {
		objects, meanBytes := g.objects()
		objects.Count = whole(1 + requestBytes/2/meanBytes)
		w.Objects = append(w.Objects, workloads.Group{Objects: objects, Temporary: rounded(1-g.between(0.02, 0.4), 2)})
	}
	pooledBytes := liveBytes
	if !g.bulky && g.IntN(2) == 0 {
		lastingBytes := g.between(0.03, 0.5) * liveBytes
		w.Objects = append(w.Objects, g.lasting(requestBytes, lastingBytes))
		pooledBytes -= lastingBytes
	}
	if g.IntN(5) == 0 {
		w.Objects = append(w.Objects, g.large(requestBytes, (heap-1)*liveBytes))
	}
	stableShare := 0.3 + 0.65*g.Float64()
	for i, share := range []float64{stableShare, 1 - stableShare} {
		pool := g.pool(requestBytes, i > 0)
		pool.Name = fmt.Sprint("pool", i)
		pool.SizeBytes = int64(whole(share*pooledBytes/units.KiB)) * units.KiB
		w.Pools = append(w.Pools, pool)
	}
	allocated := footprint(checked(w)).Allocated.Bytes
	const mostFills = 15
	w.Requests = int(math.Ceil(max(min(bytes, mostFills*(heap-1)*liveBytes), 3*heap*liveBytes) / allocated))
	w.ComputeRounds = whole(allocated * g.between(0.02, 1))
	g.addMix(&w)
	return w
}

func checked(w workloads.Workload) *workloads.Workload {
	valid, err := compile.Check(w)
	if err != nil {
		panic(err) // a property test holds that every draw is valid
	}
	return valid
}

// lasting draws objects with two lifetimes, of which about that much is live.
func (g generator) lasting(requestBytes, liveBytes float64) workloads.Group {
	objects, meanBytes := g.objects()
	// A lifetime must be longer than a request on each of several threads.
	const leastRequests = 16
	share := min(g.between(0.01, 0.2), liveBytes/requestBytes/leastRequests)
	count, fraction := math.Modf(rounded(max(0.1, share*requestBytes/meanBytes), 1))
	objects.Count = int(count)
	lifetimeBytes := liveBytes / share
	return workloads.Group{Objects: objects, Fraction: fraction, Lifetimes: []workloads.Lifetime{
		{Bytes: int64(lifetimeBytes / 2), Share: 0.75}, {Bytes: int64(lifetimeBytes * 2.5), Share: 0.25},
	}}
}

// large draws arrays that collectors treat apart, and that fit the heap's spare room several times.
func (g generator) large(requestBytes, spareBytes float64) workloads.Group {
	bytes := min(g.between(100e3, 4e6), spareBytes/8)
	count, fraction := math.Modf(rounded(max(0.001, g.between(0.1, 1)*requestBytes/bytes), 3))
	return workloads.Group{
		Objects:  workloads.Objects{Count: int(count), Sizes: []workloads.Size{{Bytes: int(bytes), Share: 1}}},
		Fraction: fraction, Temporary: pick(g, 0, 1.0),
	}
}

// addMix gives some workloads a lock, or waits on more threads than CPUs, or kinds of request in phases.
func (g generator) addMix(w *workloads.Workload) {
	switch g.IntN(8) {
	case 0:
		w.SerialShare = 0.6
	case 1:
		// Four threads that wait for as long as they compute keep up to two CPUs busy.
		w.Threads, w.Wait = 4, time.Duration(w.ComputeRounds)*time.Nanosecond
	case 2:
		w.Kinds = []workloads.Kind{
			{Name: "usual", Weight: new(4.0), ComputeRounds: w.ComputeRounds, Objects: w.Objects},
			{Name: "light", ComputeRounds: w.ComputeRounds, Objects: w.Objects[:1]},
		}
		w.Phases = []workloads.Phase{{Name: "busy", Share: 0.7}, {Name: "calm", Share: 0.3, Weights: map[string]float64{"usual": 0.5}}}
		w.ComputeRounds, w.Objects = 0, nil
	}
}

func (g generator) pool(requestBytes float64, mayTurnOver bool) workloads.Pool {
	entry, meanBytes := g.objects()
	entry.Count = pick(g, 2, 8, 32, 128)
	if g.bulky {
		return workloads.Pool{Entry: workloads.Objects{Sizes: []workloads.Size{{Bytes: 16384, Share: 1}}}}
	}
	pool := workloads.Pool{Entry: entry, Loads: whole(requestBytes / g.between(300, 10_000))}
	turnover := g.between(0.001, 0.05)
	if g.restless {
		turnover = 0.08
	}
	if mayTurnOver && g.IntN(4) > 0 || g.restless {
		pool.Replace = rounded(max(0.001, turnover*requestBytes/meanBytes/float64(entry.Count)), 4)
		pool.Evict = pick(g, "fifo", "random", "zipf")
	}
	stores := requestBytes / g.between(10_000, 500_000)
	if g.IntN(3) > 0 {
		pool.Stores = workloads.Stores{Young: int(math.Ceil(stores)), Old: whole(stores / 2), Primitive: whole(stores)}
	}
	return pool
}

func footprint(w *workloads.Workload) program.Footprint {
	p, _ := compile.Program(w, 1)
	return p.Footprint(program.Nominal)
}

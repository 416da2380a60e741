// Package calibrate fits the model's unit costs to the real collectors of this
// machine, and finds its error on cells that the fit never saw.
package calibrate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/workloads"
)

// trial is a workload in one heap on some CPUs, to run on every collector.
type trial struct {
	// name is that of its run folder.
	name               string
	workload           workloads.Source
	heap               float64
	cpus               int
	warmup, iterations int
	seed               int64
}

func (t trial) sweep(collector string) plan.Sweep {
	return plan.Sweep{
		Name: t.name, Workloads: []workloads.Source{t.workload}, Collectors: []plan.Variant{{Use: collector}},
		Heaps: []plan.Heap{{Size: units.Digits(t.heap, 2) + "x"}}, CPUs: []int{t.cpus},
		Forks: 1, Warmup: &t.warmup, Iterations: t.iterations, Seed: new(int(t.seed)), Timeout: 30 * time.Second,
	}
}

// The streams of random numbers. No seed of one gives another's workloads.
const trainingStream, validationStream, probeStream = 1, 2, 3

// The heaps that are tried, as multiples of the live size. Under the least, real
// collectors with 8-byte references or whole regions fail as often as they run.
const minHeap, maxHeap = 3, 10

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

// heap draws from one of some equal parts of the range up to most, so that a few draws cover it.
func (g generator) heap(part, parts int, most float64) float64 {
	return minHeap * math.Pow(most/minHeap, (float64(part%parts)+g.Float64())/float64(parts))
}

// cpus takes turns between one CPU, two, and all. Past 8, small workloads would not keep them busy.
func cpus(turn, allowed int) int { return min([]int{2, 1, 8}[turn%3], allowed) }

// training returns that many trials. They are always the same, so that two calibrations can be compared.
func training(count, allowedCPUs int, quick bool) (trials []trial) {
	for i := range count {
		g := generator{Rand: rand.New(rand.NewPCG(trainingStream, uint64(i)))}
		t := trial{name: fmt.Sprint("training-", i), heap: g.heap(i, 4, maxHeap), cpus: cpus(i, allowedCPUs), warmup: 2, iterations: 2, seed: 1}
		mostLiveMiB, bytes := 40.0, leastBytes
		// Random workloads seldom show a cycle's fixed cost alone, or fill an old generation. Two of each do, on one CPU and on more.
		g.bulky, g.restless = i == 4 || i == 5, i == 9 || i == 10
		if g.bulky || g.restless {
			mostLiveMiB = 10
		}
		if quick {
			t.name, mostLiveMiB, bytes = "quick-"+t.name, 10, leastBytes/2
		}
		t.workload = g.workload(t.name, g.between(4, mostLiveMiB), t.heap, bytes)
		trials = append(trials, t)
	}
	return trials
}

// validation returns the built-in workloads in heaps drawn from the seed, and workloads drawn from it.
func validation(seed int64, allowedCPUs int, quick bool) (trials []trial) {
	heaps, random := 2, 6
	if quick {
		heaps, random = 1, 2
	}
	g := generator{Rand: rand.New(rand.NewPCG(validationStream, uint64(seed)))}
	add := func(name string, heap float64, workload workloads.Source) {
		trials = append(trials, trial{
			name: fmt.Sprintf("seed-%d-%s-%sx", seed, name, units.Digits(heap, 2)), workload: workload, heap: heap,
			cpus: cpus(len(trials)+int(seed%3), allowedCPUs), warmup: 2, iterations: 3, seed: seed,
		})
	}
	for _, name := range []string{"xalan", "petclinic", "cache"} {
		w, _ := compile.Load(name) // it is embedded
		fp, requests := footprint(w), float64(w.Requests)
		// In a larger heap, a fork would see too few cycles to count.
		const leastFills = 1.5
		for part := range heaps {
			add(name, g.heap(part, heaps, min(maxHeap, requests*fp.Allocated.Bytes/leastFills/fp.Live.Bytes)), workloads.Named(name))
		}
	}
	for i := range random {
		name, heap := fmt.Sprint("random-", i), g.heap(i, random, maxHeap)
		add(name, heap, g.workload(name, g.between(4, 48), heap, leastBytes))
	}
	return trials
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
const leastBytes = 300e6

// workload draws a workload such as a server might be, with about that much
// live. An iteration allocates at least those bytes, and fills the heap three times.
func (g generator) workload(name string, liveMiB, heap, bytes float64) workloads.Workload {
	w := workloads.Workload{Name: name, Requests: 1}
	requestBytes := g.between(20e3, 1e6)
	for range 2 {
		objects, meanBytes := g.objects()
		objects.Count = whole(1 + requestBytes/2/meanBytes)
		w.Objects = append(w.Objects, workloads.Group{Objects: objects, Temporary: rounded(1-g.between(0.02, 0.4), 2)})
	}
	stableShare := 0.3 + 0.65*g.Float64()
	for i, share := range []float64{stableShare, 1 - stableShare} {
		pool := g.pool(requestBytes, i > 0)
		pool.Name = fmt.Sprint("pool", i)
		pool.SizeBytes = int64(whole(share*liveMiB*1024)) * units.KiB
		w.Pools = append(w.Pools, pool)
	}
	checked, err := compile.Check(w)
	if err != nil {
		panic(err) // a property test holds that every draw is valid
	}
	allocated := footprint(checked).Allocated.Bytes
	w.Requests = int(math.Ceil(max(bytes, 3*heap*liveMiB*units.MiB) / allocated))
	w.ComputeRounds = whole(allocated * g.between(0.01, 0.5))
	return w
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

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
		Forks: 1, Warmup: &t.warmup, Iterations: t.iterations, Seed: new(int(t.seed)), Timeout: 20 * time.Second,
	}
}

// The streams of random numbers. No seed of one gives another's workloads.
const trainingStream, validationStream, probeStream = 1, 2, 3

// The heaps that are tried, as multiples of the live size. At the least, most real collectors fail or thrash.
const minHeap, maxHeap = 1.3, 8

// roomyHeap is one in which every collector runs.
const roomyHeap = 3

// heap draws from one of some equal parts of a range, so that a few draws cover it.
func (g generator) heap(part, parts int, least, most float64) float64 {
	return least * math.Pow(most/least, (float64(part%parts)+g.Float64())/float64(parts))
}

// liveMiB draws a live size that leaves a heap several spare regions.
func (g generator) liveMiB(heap, most float64) float64 {
	const leastMiB, leastSpareMiB = 4, 8
	least := max(leastMiB, leastSpareMiB/(heap-1))
	return g.between(least, max(least, most))
}

// cpus takes turns between one CPU, two, and all. Past 8, small workloads would not keep them busy.
func cpus(turn, allowed int) int { return min([]int{2, 1, 8}[turn%3], allowed) }

// training returns that many trials. They are always the same, so that two calibrations can be compared.
func training(count, allowedCPUs int, quick bool) (trials []trial) {
	for i := range count {
		g := generator{Rand: rand.New(rand.NewPCG(trainingStream, uint64(i)))}
		// The roomy come first, since a short fit has time for only a few.
		const parts = 5
		t := trial{name: fmt.Sprint("training-", i), heap: g.heap(parts-1-i%parts, parts, minHeap, maxHeap), cpus: cpus(i, allowedCPUs), warmup: 2, iterations: 2, seed: 1}
		mostLiveMiB, bytes := 40.0, leastBytes
		// Random workloads seldom show a cycle's fixed cost alone, or fill an old generation. Two of each do, on one CPU and on more.
		g.bulky, g.restless = i == 6 || i == 7, i == 10 || i == 11
		if g.bulky || g.restless {
			mostLiveMiB = 10
		}
		if quick {
			t.name, t.heap = "quick-"+t.name, g.heap(i, parts, roomyHeap, maxHeap)
			mostLiveMiB, bytes = 10, leastBytes/2
		}
		t.workload = g.workload(t.name, g.liveMiB(t.heap, mostLiveMiB), t.heap, bytes)
		trials = append(trials, t)
	}
	return trials
}

// validation returns the built-in workloads in heaps drawn from the seed, and workloads drawn from it.
func validation(seed int64, allowedCPUs int, quick bool) (trials []trial) {
	names, random := []string{"xalan-like", "petclinic-like", "xalan", "petclinic", "cache"}, 27
	if quick {
		names, random = names[:2], 4
	}
	g := generator{Rand: rand.New(rand.NewPCG(validationStream, uint64(seed)))}
	add := func(name string, heap float64, workload workloads.Source) {
		trials = append(trials, trial{
			name: fmt.Sprintf("seed-%d-%s-%sx", seed, name, units.Digits(heap, 2)), workload: workload, heap: heap,
			cpus: cpus(len(trials)+int(seed%3), allowedCPUs), warmup: 2, iterations: 2, seed: seed,
		})
	}
	for _, name := range names {
		w, _ := compile.Load(name) // it is embedded
		fp, requests := footprint(w), float64(w.Requests)
		// In a larger heap a fork would see too few cycles to count, and in a tight one it would take minutes.
		const leastFills = 1.5
		add(name, g.between(roomyHeap, min(maxHeap, requests*fp.Allocated.Bytes/leastFills/fp.Live.Bytes)), workloads.Named(name))
	}
	for i := range random {
		name, heap := fmt.Sprint("random-", i), g.heap(i, random, minHeap, maxHeap)
		add(name, heap, g.workload(name, g.liveMiB(heap, 48), heap, leastBytes))
	}
	return trials
}

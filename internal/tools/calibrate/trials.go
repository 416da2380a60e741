// Package calibrate fits the model's unit costs to the real collectors of this
// machine, and finds its error on cells that the fit never saw. It is built on the runner.
package calibrate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/workloads"
)

// trial is a workload in one heap on some CPUs, to run on every collector.
type trial struct {
	// name is that of its run folder, and workload an item of a sweep's workloads.
	name, workload     string
	heap               float64
	cpus               int
	warmup, iterations int
	seed               int64
}

func (t trial) sweep(collectors []string) string {
	return fmt.Sprintf("name: %s\nworkloads: [%s]\ncollectors: [%s]\nheaps: %sx\ncpus: %d\nforks: 1\nwarmup: %d\niterations: %d\nseed: %d\ntimeout: 30s\n",
		t.name, t.workload, strings.Join(collectors, ", "), units.Digits(t.heap, 2), t.cpus, t.warmup, t.iterations, t.seed)
}

// The streams of random numbers. No seed of one gives the other's workloads.
const trainingStream, validationStream = 1, 2

// The heaps that are tried, as multiples of the live size. Under the least, real
// collectors with 8-byte references or whole regions fail as often as they run.
const minHeap, maxHeap = 3, 10

type dice struct {
	*rand.Rand
	// bulky makes the pools large buffers, which cost nothing to trace, and restless has them replaced fast.
	bulky, restless bool
}

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// between draws evenly on a scale of ratios.
func (d dice) between(least, most float64) float64 { return least * math.Pow(most/least, d.Float64()) }

// heap draws from one of some equal parts of the range up to most, so that a few draws cover it.
func (d dice) heap(part, parts int, most float64) float64 {
	return minHeap * math.Pow(most/minHeap, (float64(part%parts)+d.Float64())/float64(parts))
}

// cpus takes turns between one CPU, two, and all. Past 8, small workloads would not keep them busy.
func cpus(turn, allowed int) int { return min([]int{2, 1, 8}[turn%3], allowed) }

// training returns that many trials. They are always the same, so that two calibrations can be compared.
func training(count, allowedCPUs int, quick bool) (trials []trial) {
	for i := range count {
		d := dice{Rand: rand.New(rand.NewPCG(trainingStream, uint64(i)))}
		t := trial{name: fmt.Sprint("training-", i), heap: d.heap(i, 4, maxHeap), cpus: cpus(i, allowedCPUs), warmup: 2, iterations: 2, seed: 1}
		mostLiveMiB, bytes := 40.0, leastBytes
		// Random workloads seldom show a cycle's fixed cost alone, or fill an old generation. Two of each do, on one CPU and on more.
		d.bulky, d.restless = i == 4 || i == 5, i == 9 || i == 10
		if d.bulky || d.restless {
			mostLiveMiB = 10
		}
		if quick {
			t.name, mostLiveMiB, bytes = "quick-"+t.name, 10, leastBytes/2
		}
		t.workload = d.workload(t.name, d.between(4, mostLiveMiB), t.heap, bytes)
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
	d := dice{Rand: rand.New(rand.NewPCG(validationStream, uint64(seed)))}
	add := func(name string, heap float64, workload string) {
		trials = append(trials, trial{
			name: fmt.Sprintf("seed-%d-%s-%sx", seed, name, units.Digits(heap, 2)), workload: workload, heap: heap,
			cpus: cpus(len(trials)+int(seed%3), allowedCPUs), warmup: 2, iterations: 3, seed: seed,
		})
	}
	for _, name := range []string{"xalan", "petclinic", "cache"} {
		root, _ := workloads.BuiltIn.Find(name, "") // it is embedded
		fp, requests := footprint(root)
		// In a larger heap, a fork would see too few cycles to count.
		const leastFills = 1.5
		for part := range heaps {
			add(name, d.heap(part, heaps, min(maxHeap, requests*fp.Allocated.Bytes/leastFills/fp.Live.Bytes)), name)
		}
	}
	for i := range random {
		name, heap := fmt.Sprint("random-", i), d.heap(i, random, maxHeap)
		add(name, heap, d.workload(name, d.between(4, 48), heap, leastBytes))
	}
	return trials
}

// structure draws the keys that say what some objects are like, and returns their mean size too.
func (d dice) structure() (keys string, meanBytes float64) {
	sizes := []int{pick(d, 24, 32, 48, 64), pick(d, 96, 128, 208), pick(d, 512, 2048, 8192)}
	shares := []float64{0, pick(d, 0.05, 0.2, 0.5), pick(d, 0.002, 0.01, 0.05)}
	shares[0] = 1 - shares[1] - shares[2]
	var mix []string
	for i, size := range sizes {
		mix = append(mix, fmt.Sprintf("%d: %.3f", size, shares[i]))
		meanBytes += float64(size) * shares[i]
	}
	refs, shape := pick(d, 0, 1, 2, 2, 2, 4), "tree"
	switch refs {
	case 0:
		shape = "flat"
	case 1:
		shape = "list"
	}
	return fmt.Sprintf("size: {%s}, refs: %d, shape: %s", strings.Join(mix, ", "), refs, shape), meanBytes
}

// leastBytes in an iteration let a JIT warm up in two.
const leastBytes = 300e6

// workload draws a workload such as a server might be, with about that much
// live. An iteration allocates at least those bytes, and fills the heap three times.
func (d dice) workload(name string, liveMiB, heap, bytes float64) string {
	requestBytes := d.between(20e3, 1e6)
	var groups, pools []string
	for range 2 {
		keys, meanBytes := d.structure()
		groups = append(groups, fmt.Sprintf("{count: %.0f, %s, temporary: %.2f}", 1+requestBytes/2/meanBytes, keys, 1-d.between(0.02, 0.4)))
	}
	stableShare := 0.3 + 0.65*d.Float64()
	for i, share := range []float64{stableShare, 1 - stableShare} {
		keys, meanBytes := d.structure()
		count := pick(d, 2, 8, 32, 128)
		if d.bulky {
			pools = append(pools, fmt.Sprintf("{name: pool%d, size: %.0fKiB, entry: {count: 1, size: 16384, refs: 0, shape: flat}}", i, share*liveMiB*1024))
			continue
		}
		pool := fmt.Sprintf("name: pool%d, size: %.0fKiB, entry: {count: %d, %s}, loads: %.0f", i, share*liveMiB*1024, count, keys, requestBytes/d.between(300, 10_000))
		turnover := d.between(0.001, 0.05)
		if d.restless {
			turnover = 0.08
		}
		if i > 0 && d.IntN(4) > 0 || d.restless {
			replace := max(0.001, turnover*requestBytes/meanBytes/float64(count))
			pool += fmt.Sprintf(", replace: %s, evict: %s", strconv.FormatFloat(replace, 'f', 4, 64), pick(d, "fifo", "random", "zipf"))
		}
		if stores := requestBytes / d.between(10_000, 500_000); d.IntN(3) > 0 {
			pool += fmt.Sprintf(", stores: {young: %.0f, old: %.0f, primitive: %.0f}", math.Ceil(stores), stores/2, stores)
		}
		pools = append(pools, "{"+pool+"}")
	}
	text := func(requests float64, compute float64) string {
		return fmt.Sprintf("{name: %s, requests: %.0f, threads: cpus, compute: %.0f, objects: [%s], pools: [%s]}",
			name, requests, compute, strings.Join(groups, ", "), strings.Join(pools, ", "))
	}
	root, err := yamldoc.Parse(name, text(1, 0))
	if err != nil {
		panic(err) // a property test holds that every draw is valid
	}
	fp, _ := footprint(root)
	return text(math.Ceil(max(bytes, 3*heap*liveMiB*units.MiB)/fp.Allocated.Bytes), fp.Allocated.Bytes*d.between(0.01, 0.5))
}

func footprint(root *yamldoc.Node) (fp program.Footprint, requests float64) {
	var d yamldoc.Decoder
	w := workloads.Decode(&d, root)
	if w == nil {
		panic(d.Err()) // as above
	}
	p, _ := w.Compile(1)
	return p.Footprint(program.Nominal), float64(p.Requests)
}

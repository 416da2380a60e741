package summary

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gcbench/gcbench/internal/record"
)

// noisyForks makes forks that differ from each other by more than their
// iterations do, with skewed noise, around 2 s of process CPU and a share of 0.3.
func noisyForks(random *rand.Rand, count int) []*record.Fork {
	noise := func(spread float64) float64 { return math.Exp(spread*random.NormFloat64() - spread*spread/2) }
	forks := make([]*record.Fork, count)
	for i := range forks {
		forks[i] = &record.Fork{Fork: i, Outcome: record.Outcome{Status: record.OK}}
		host, collector := noise(0.085), noise(0.1)
		for index := range 6 {
			gc := 0.6 * host * collector * noise(0.03)
			it := record.Iteration{Index: index, Warmup: index == 0}
			if it.Warmup {
				gc *= 3
			}
			it.Values.Set(record.GCCPU, gc)
			it.Values.Set(record.ProcessCPU, gc+1.4*host*noise(0.03))
			it.Values.Derive(nil)
			forks[i].Iterations = append(forks[i].Iterations, it)
		}
	}
	return forks
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials = 10_000
	truths := map[record.Metric]float64{record.GCCPU: 0.6, record.ProcessCPU: 2, record.GCShare: 0.3}
	for _, count := range []int{3, 6, 10} {
		random, covered := rand.New(rand.NewPCG(1, uint64(count))), map[record.Metric]int{}
		for range trials {
			forks := noisyForks(random, count)
			for m, truth := range truths {
				if e := estimate(forks, m); e.Lo <= truth && truth <= e.Hi {
					covered[m]++
				}
			}
		}
		for m := range truths {
			percent := 100 * float64(covered[m]) / trials
			t.Logf("%d forks, %s: %.1f%%", count, m, percent)
			if percent < 93 || percent > 97 {
				t.Error("that is outside 93 to 97%")
			}
		}
	}
}

package child

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/measure/target"
)

// play returns the steps that a fork with those costs is given, one ahead of its reports.
func play(warmup int, cost func(iteration int) float64) (steps string, unsettled bool) {
	p := pacer{schedule: target.Schedule{Warmup: warmup, Measured: 3}}
	p.next()
	for p.next(); !p.ended(); p.next() {
		p.costs = append(p.costs, cost(len(p.costs)))
	}
	return string(p.steps), p.unsettled
}

func TestWarmup(t *testing.T) {
	flat := func(int) float64 { return 1 }
	for name, c := range map[string]struct {
		warmup      int
		cost        func(int) float64
		least, most int
	}{
		"none":    {0, flat, 0, 0},
		"fixed":   {2, flat, 2, 2},
		"flat":    {target.AutoWarmup, flat, TypicalAutoWarmup, TypicalAutoWarmup},
		"decay":   {target.AutoWarmup, func(i int) float64 { return 1 + 4*math.Pow(0.6, float64(i)) }, 10, 15},
		"step":    {target.AutoWarmup, func(i int) float64 { return []float64{2, 2.1, 2.05, 1, 1.02}[min(i, 3+i%2)] }, 7, 9},
		"endless": {target.AutoWarmup, func(i int) float64 { return math.Pow(1.1, float64(i)) }, maxAutoWarmup, maxAutoWarmup},
	} {
		steps, unsettled := play(c.warmup, c.cost)
		if count := strings.Count(steps, "w"); count < c.least || count > c.most || steps[count:] != "mmme" || unsettled != (name == "endless") {
			t.Errorf("%s: the steps were %s (unsettled: %v)", name, steps, unsettled)
		}
	}
}

func TestNoiseIsNotTakenForWarmup(t *testing.T) {
	random, total := rand.New(rand.NewPCG(1, 1)), 0
	const forks = 1000
	for range forks {
		steps, _ := play(target.AutoWarmup, func(int) float64 { return 1 + 0.085*random.NormFloat64() })
		total += strings.Count(steps, "w")
	}
	if mean := float64(total) / forks; mean > TypicalAutoWarmup+1 {
		t.Errorf("a flat, noisy series warms up for %.1f iterations", mean)
	}
}

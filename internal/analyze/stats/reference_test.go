package stats_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/stats"
)

// Each expected figure comes from R 4.2, by the expression beside it.
func TestAgreesWithR(t *testing.T) {
	a, b := []float64{10.2, 9.8, 10.5, 10.1, 9.9, 10.4}, []float64{11.1, 10.6, 11.9, 10.8, 11.4}
	welch := stats.MeanOf(stats.Logs(b)).Minus(stats.MeanOf(stats.Logs(a)))
	ratio := stats.Ratio(stats.MeanOf(b), stats.MeanOf(a))
	var times []stats.Estimate
	for _, seconds := range []float64{10.1, 6.2, 3.9, 3.1} {
		times = append(times, stats.Estimate{Value: seconds, Variance: 0.01, DegreesOfFreedom: 5})
	}
	fit := stats.FitAmdahl([]int{1, 2, 4, 8}, times)
	levels := stats.LevelsOf([][]float64{{10, 11, 12}, {13, 15, 14}, {9, 10, 12}})

	for expression, pair := range map[string][2][]float64{
		"t.test(log(b), log(a))": {
			{welch.Value, welch.Interval().Lo, welch.Interval().Hi, welch.DegreesOfFreedom, welch.P()},
			{0.094329174773, 0.038131033296, 0.150527316250, 6.248462856483, 0.006051403354},
		},
		`p.adjust(p, "holm")`:                    {stats.Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.5}), {0.04, 0.09, 0.09, 0.025, 0.5}},
		"uniroot over x of t.test(b, x * a)":     {{ratio.Value, ratio.Lo, ratio.Hi}, {1.099507389, 1.038063994, 1.162522581}},
		"lm(y ~ I(1 / n), weights = 1 / y^2)":    {{fit.Serial, fit.Parallel, fit.SerialShare.Value, fit.WorstMiss}, {2.02857893522, 8.07918915210, 0.20069504145, 0.03804518545}},
		"that share's gradient, numerically":     {{fit.SerialShare.Hi - fit.SerialShare.Value}, {0.02613392548}},
		"anova(lm(value ~ fork))":                {{levels.Iteration, levels.Fork}, {1.444444444, 3.333333333}},
		"least n: qt(.975, n-1)*.05/sqrt(n)<.02": {{float64(stats.ForksFor(0.05, 0.02, 1000))}, {27}},
	} {
		if !slices.EqualFunc(pair[0], pair[1], func(got, want float64) bool { return math.Abs(got/want-1) < 1e-5 }) {
			t.Errorf("%s: got %v, want %v", expression, pair[0], pair[1])
		}
	}
}

func noisy(random *rand.Rand, n int, level func(i int) float64) []float64 {
	series := make([]float64, n)
	for i := range series {
		series[i] = level(i) * (1 + 0.03*random.NormFloat64())
	}
	return series
}

// stepAt is a level that starts at before and is 1 from an index on.
func stepAt(index int, before float64) func(int) float64 {
	return func(i int) float64 {
		if i < index {
			return before
		}
		return 1
	}
}

func TestWarmupClasses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, test := range []struct {
		want  stats.WarmupClass
		n     int
		level func(int) float64
	}{
		{stats.Unclassified, 29, stepAt(5, 2)},
		{stats.Flat, 60, stepAt(0, 1)},
		{stats.Flat, 60, func(i int) float64 { return map[bool]float64{true: 3, false: 1}[i == 55] }},
		{stats.WarmsUp, 60, stepAt(1, 3)},
		{stats.WarmsUp, 60, stepAt(10, 1.5)},
		{stats.SlowsDown, 60, stepAt(20, 0.7)},
		{stats.NoSteadyState, 60, stepAt(52, 1.5)},
	} {
		right := 0
		for range 100 {
			if class, _ := stats.ClassifyWarmup(noisy(random, test.n, test.level)); class == test.want {
				right++
			}
		}
		if right < 95 {
			t.Errorf("%d series of 100 were %s", right, test.want)
		}
	}
}

func TestStepsAreFoundAndNotInvented(t *testing.T) {
	random, invented, found := rand.New(rand.NewPCG(2, 2)), 0, 0
	for range 400 {
		invented += min(1, len(stats.Steps(noisy(random, 30, stepAt(0, 1)), 0, 0.05)))
		if slices.Equal(stats.Steps(noisy(random, 30, stepAt(18, 0.8)), 0, 0.001), []int{18}) {
			found++
		}
	}
	if invented > 20 || found < 380 {
		t.Errorf("of 400 series, %d flat ones had a step, and %d steps were found", invented, found)
	}
}

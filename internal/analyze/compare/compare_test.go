package compare_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/record"
)

var defaults = compare.Options{Metrics: compare.DefaultMetrics(), Threshold: 0.05}

type failer interface{ Fatal(args ...any) }

func mustCompare(t failer, now *record.Run, base ...*record.Run) *compare.Result {
	r, err := compare.Runs(base, now, defaults)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func isTarget(c record.Cell) bool {
	return c.Workload == "shop" && c.Collector == "go" && c.Heap == "32MiB"
}

// night makes a run in which every cell shifts together by drift, and one cell costs factor times as much.
func night(random *rand.Rand, drift, factor float64) *record.Run {
	sweep, shift := synthetic.FortyCells(), math.Exp(drift*random.NormFloat64())
	sweep.Scale = func(c record.Cell) float64 {
		if isTarget(c) {
			return shift * factor
		}
		return shift
	}
	return sweep.Run(random.Uint64())
}

func TestErrorRates(t *testing.T) {
	for _, test := range []struct {
		name          string
		baseRuns      int
		drift, factor float64
		least, most   int
	}{
		{"like with like", 1, 0, 1, 0, 5},
		{"20% in one cell", 1, 0, 1.2, 90, 100},
		{"drift, ten base runs", 10, 0.03, 1, 0, 5},
		{"drift, three base runs", 3, 0.03, 1, 0, 5},
		{"drift, ten base runs, 20% in one cell", 10, 0.03, 1.2, 75, 100},
		// Without this, the rows above could pass on a drift too small to matter.
		{"drift fools one base run", 1, 0.03, 1, 10, 100},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			random, failed := rand.New(rand.NewPCG(1, 2)), 0
			for range 100 {
				var base []*record.Run
				for range test.baseRuns {
					base = append(base, night(random, test.drift, 1))
				}
				if mustCompare(t, night(random, test.drift, test.factor), base...).Verdict() == compare.Regressed {
					failed++
				}
			}
			t.Logf("%d of 100 comparisons failed the gate", failed)
			if failed < test.least || failed > test.most {
				t.Errorf("want %d to %d", test.least, test.most)
			}
		})
	}
}

func TestCellsThatWanderAloneRaiseNoAlarm(t *testing.T) {
	random, failed := rand.New(rand.NewPCG(3, 4)), 0
	sweep := synthetic.FortyCells()
	sweep.Workloads = sweep.Workloads[:1]
	wandering := func() *record.Run {
		shifts := map[string]float64{}
		sweep.Scale = func(c record.Cell) float64 {
			if shifts[c.Key()] == 0 {
				shifts[c.Key()] = math.Exp(0.06 * random.NormFloat64())
			}
			return shifts[c.Key()]
		}
		return sweep.Run(random.Uint64())
	}
	for range 60 {
		if mustCompare(t, wandering(), wandering(), wandering(), wandering(), wandering()).Verdict() == compare.Regressed {
			failed++
		}
	}
	if failed > 3 {
		t.Errorf("%d of 60 comparisons failed the gate", failed)
	}
}

func find(t *testing.T, changes []*compare.Change, metric string, match func(record.Cell) bool) *compare.Change {
	t.Helper()
	i := slices.IndexFunc(changes, func(c *compare.Change) bool { return c.Metric == metric && match(c.Cell) })
	if i < 0 {
		t.Fatalf("no change of %s", metric)
	}
	return changes[i]
}

func TestDetectableSizeIsCaughtFourTimesInFive(t *testing.T) {
	random, size, caught := rand.New(rand.NewPCG(5, 6)), 0.0, 0
	typical := mustCompare(t, night(random, 0, 1), night(random, 0, 1))
	for _, c := range typical.Cells {
		size += c.Detectable / float64(len(typical.Cells))
	}
	for range 100 {
		r := mustCompare(t, night(random, 0, 1+size), night(random, 0, 1))
		if find(t, r.Cells, "process_cpu_s", isTarget).Verdict == compare.Regressed {
			caught++
		}
	}
	if caught < 65 || caught > 92 {
		t.Errorf("a change of %.3f was caught %d times in 100", size, caught)
	}
}

func TestCurveSeesWhatNoCellDoes(t *testing.T) {
	sweep := synthetic.FortyCells()
	sweep.HeapsMiB = []int{16, 20, 24, 28, 32, 48, 64, 80, 96, 128}
	base := sweep.Run(1)
	onCurve := func(c record.Cell) bool { return c.Workload == "shop" && c.Collector == "go" }
	sweep.Scale = func(c record.Cell) float64 {
		if onCurve(c) {
			return 1.065
		}
		return 1
	}
	r := mustCompare(t, sweep.Run(2), base)
	if c := find(t, r.Curves, "process_cpu_s", onCurve); c.Verdict != compare.Regressed || c.Relative.Lo > 0.065 || c.Relative.Hi < 0.065 {
		t.Errorf("the curve is %s at %v", c.Verdict, c.Relative)
	}
	if c := find(t, r.Cells, "process_cpu_s", isTarget); c.Verdict != compare.Inconclusive {
		t.Errorf("one cell alone is %s", c.Verdict)
	}
}

func small(collector string, forks int, noise, factor float64) synthetic.Sweep {
	return synthetic.Sweep{
		Workloads: []string{"shop"}, Collectors: []string{collector}, HeapsMiB: []int{32, 64}, Forks: forks, Noise: noise,
		Scale: func(record.Cell) float64 { return factor },
	}
}

func TestVerdicts(t *testing.T) {
	for _, test := range []struct {
		name, collector string
		forks           int
		noise, factor   float64
		want            compare.Verdict
	}{
		{"sure but small", "go", 10, 0.002, 1.03, compare.Unchanged},
		{"sure and large", "go", 10, 0.002, 1.07, compare.Regressed},
		{"faster", "go", 10, 0.002, 0.9, compare.Improved},
		{"noisy", "go", 3, 0.2, 1, compare.Inconclusive},
		{"a model needs one fork", "model/go", 1, 0, 1.06, compare.Regressed},
		{"a model at the threshold", "model/go", 1, 0, 1.05, compare.Unchanged},
		{"a cost of 0 is gone", "go", 3, 0.002, 0, compare.Improved},
	} {
		r := mustCompare(t, small(test.collector, test.forks, test.noise, test.factor).Run(2), small(test.collector, test.forks, test.noise, 1).Run(1))
		if got := r.Verdict(); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestCostThatWasZero(t *testing.T) {
	zero := small("go", 6, 0.01, 0)
	if got := mustCompare(t, zero.Run(2), zero.Run(1)).Verdict(); got != compare.Unchanged {
		t.Errorf("0 against 0 is %s", got)
	}
	r := mustCompare(t, small("go", 6, 0.01, 1).Run(2), zero.Run(1))
	var out bytes.Buffer
	if err := r.WriteJSON(&out); err != nil || r.Verdict() != compare.Regressed || !json.Valid(out.Bytes()) {
		t.Errorf("a cost against 0 is %s, with error %v", r.Verdict(), err)
	}
}

func TestLessUtilisationIsWorse(t *testing.T) {
	with := func(utilisation float64) *record.Run {
		run := small("model/go", 1, 0, 1).Run(1)
		for _, fork := range run.Forks {
			fork.Iterations[0].Values.Set(record.MMU10ms, utilisation)
		}
		return run
	}
	r, err := compare.Runs([]*record.Run{with(0.9)}, with(0.5), compare.Options{Metrics: []record.Metric{record.MMU10ms}, Threshold: 0.05})
	if err != nil || r.Verdict() != compare.Regressed {
		t.Fatal(r, err)
	}
}

func TestStatuses(t *testing.T) {
	type ending struct {
		status record.Status
		forks  int
	}
	end := func(e ending, seed uint64) *record.Run {
		run := small("go", 6, 0.002, 1).Run(seed)
		synthetic.Fail(run, e.status, func(f *record.Fork) bool { return isTarget(f.Cell) && f.Fork < e.forks })
		return run
	}
	for _, test := range []struct {
		was, now ending
		want     compare.Verdict
	}{
		{ending{}, ending{record.OOM, 6}, compare.Regressed},
		{ending{}, ending{record.Crashed, 1}, compare.Regressed},
		{ending{}, ending{record.OverLimit, 6}, compare.Regressed},
		{ending{record.OverLimit, 6}, ending{record.Timeout, 6}, compare.Regressed},
		{ending{record.Timeout, 2}, ending{record.Timeout, 6}, compare.Regressed},
		{ending{record.Timeout, 2}, ending{record.Timeout, 3}, compare.Inconclusive},
		{ending{record.OOM, 1}, ending{record.OOM, 2}, compare.Inconclusive},
		{ending{record.OOM, 6}, ending{record.OOM, 6}, compare.Unchanged},
		{ending{record.OOM, 6}, ending{}, compare.Improved},
	} {
		r := mustCompare(t, end(test.now, 2), end(test.was, 1))
		if got := find(t, r.Cells, "status", isTarget).Verdict; got != test.want || (r.Verdict() == compare.Regressed) != (got == compare.Regressed) {
			t.Errorf("from %v to %v: the cell is %s and the whole %s, want %s", test.was, test.now, got, r.Verdict(), test.want)
		}
	}
}

func TestNothingToCompare(t *testing.T) {
	base, failed := small("go", 3, 0.01, 1).Run(1), small("go", 3, 0.01, 1).Run(1)
	synthetic.Fail(failed, record.OOM, func(*record.Fork) bool { return true })
	for name, test := range map[string]struct {
		base, now *record.Run
		metric    record.Metric
	}{
		"other cells":       {base, small("jvm/g1", 3, 0.01, 1).Run(2), record.GCCPU},
		"no forks":          {base, &record.Run{}, record.GCCPU},
		"an unknown metric": {base, base, record.PeakRSS},
		"one fork a side":   {small("go", 1, 0, 1).Run(1), small("go", 1, 0, 9).Run(2), record.GCCPU},
		"one new fork":      {base, small("go", 1, 0, 9).Run(2), record.GCCPU},
		"only failures":     {failed, failed, record.GCCPU},
	} {
		_, err := compare.Runs([]*record.Run{test.base}, test.now, compare.Options{Metrics: []record.Metric{test.metric}})
		if fault.ExitCode(err) != fault.ExitBadInput {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestWarnsOfWhatIsUnlike(t *testing.T) {
	sweep := small("go", 3, 0.01, 1)
	if r := mustCompare(t, sweep.Run(2), sweep.Run(1)); len(r.Warnings) > 0 {
		t.Fatal(r.Warnings)
	}
	for want, change := range map[string]func(*record.Run){
		"unlike hosts":      func(r *record.Run) { r.Manifest.Host.CPUModel = "other" },
		"unlike toolchains": func(r *record.Run) { r.Manifest.Collectors[0].Runtime = "go 2" },
		"unlike collectors": func(r *record.Run) { r.Manifest.Collectors[0].Options = map[string]string{"gogc": "50"} },
		"unlike workloads":  func(r *record.Run) { r.Forks[0].ProgramHash = "0x1" },
		"unlike heaps":      func(r *record.Run) { r.Forks[0].HeapBytes++ },
		"new run lacks 1":   func(r *record.Run) { r.Forks = r.Forks[:3] },
	} {
		now := sweep.Run(2)
		change(now)
		if got := strings.Join(mustCompare(t, now, sweep.Run(1)).Warnings, "\n"); !strings.Contains(got, want) {
			t.Errorf("no warning of %q in %q", want, got)
		}
	}
}

func TestSwappingTheSidesInvertsTheChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		forks, noise := rapid.IntRange(2, 8).Draw(t, "forks"), rapid.Float64Range(0.001, 0.3).Draw(t, "noise")
		a := small("go", forks, noise, 1).Run(rapid.Uint64().Draw(t, "seed"))
		b := small("go", forks+1, noise, rapid.Float64Range(0.2, 5).Draw(t, "factor")).Run(1)
		there, back := mustCompare(t, b, a), mustCompare(t, a, b)
		for i, c := range there.Cells {
			other := back.Cells[i]
			if math.Abs((1+c.Relative.Lo)*(1+other.Relative.Hi)-1) > 1e-6 || math.Abs(c.AdjustedP-other.AdjustedP) > 1e-9 {
				t.Fatalf("%+v against %+v", c, other)
			}
		}
		if self := mustCompare(t, a, a); self.Count(compare.Regressed)+self.Count(compare.Improved) > 0 {
			t.Fatal("a run differs from itself")
		}
	})
}

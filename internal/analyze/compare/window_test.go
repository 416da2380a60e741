package compare_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/compare"
	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/record"
)

// nights makes a run at each cost. At a cost of 0 every fork crashes.
func nights(collector string, forks int, noise float64, costs ...float64) (runs []*record.Run) {
	for i, cost := range costs {
		run := small(collector, forks, noise, cost).Run(uint64(i))
		synthetic.Fail(run, record.Crashed, func(*record.Fork) bool { return cost == 0 })
		runs = append(runs, run)
	}
	return runs
}

func lastAgainstRest(t *testing.T, runs []*record.Run) *compare.Result {
	return mustCompare(t, runs[len(runs)-1], runs[:len(runs)-1]...)
}

func TestWholeBaseCounts(t *testing.T) {
	for name, test := range map[string]struct {
		runs []*record.Run
		want compare.Verdict
	}{
		"slower after a failed night":   {nights("go", 6, 0.01, 1, 1, 1, 1, 1, 0, 3), compare.Regressed},
		"as before after a failed one":  {nights("go", 6, 0.01, 1, 1, 1, 1, 1, 0, 1), compare.Unchanged},
		"a second failed night":         {nights("go", 6, 0.01, 1, 1, 1, 1, 1, 0, 0), compare.Regressed},
		"a gain is lost":                {nights("go", 6, 0.01, 1, 1, 1, 1, 1, .6, .6, .6, .6, .6, .9), compare.Regressed},
		"a gain is kept":                {nights("go", 6, 0.01, 1, 1, 1, 1, 1, .6, .6, .6, .6, .6, .6), compare.Unchanged},
		"one fork a night, slower":      {nights("go", 1, 0.01, 1, 1, 1, 1, 1, 1, 1.5), compare.Regressed},
		"one fork a night, as before":   {nights("go", 1, 0.005, 1, 1, 1, 1, 1, 1, 1), compare.Unchanged},
		"a model creeps":                {nights("model/go", 1, 0, 1, 1.04, 1.08), compare.Regressed},
		"a model loses a gain slowly":   {nights("model/go", 1, 0, 2, 1, 1.04, 1.08), compare.Regressed},
		"a model stepped in the base":   {nights("model/go", 1, 0, 1, 1.5, 1.5), compare.Unchanged},
		"two seeds, both much worse":    {nights("model/go", 2, 0.08, 1, 1.6), compare.Regressed},
		"two seeds, neither much worse": {nights("model/go", 2, 0.001, 1, 1.02), compare.Unchanged},
	} {
		if got := lastAgainstRest(t, test.runs).Verdict(); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestStepInOneCellHidesNothingInAnother(t *testing.T) {
	for _, steppedAt := range []int{5, 9} {
		var runs []*record.Run
		for i := range 11 {
			sweep := synthetic.FortyCells()
			sweep.Noise = 0.02
			sweep.Scale = func(c record.Cell) float64 {
				switch {
				case isTarget(c) && i == 10:
					return 1.1
				case !isTarget(c) && c.Workload == "shop" && c.Heap == "32MiB" && i >= steppedAt:
					return 0.3
				}
				return 1
			}
			runs = append(runs, sweep.Run(uint64(i)))
		}
		r := lastAgainstRest(t, runs)
		if c := find(t, r.Cells, "process_cpu_s", isTarget); c.Verdict != compare.Regressed {
			t.Errorf("after a step at run %d, the other cell is %s at %v", steppedAt, c.Verdict, c.Relative)
		}
		if steppedAt == 5 && !strings.Contains(strings.Join(r.Warnings, "\n"), "stepped within the base") {
			t.Errorf("no warning of the step in %q", r.Warnings)
		}
	}
}

func TestMoreForksFail(t *testing.T) {
	failing := func(forks int) *record.Run {
		run := small("go", 10, 0.002, 1).Run(uint64(forks))
		synthetic.Fail(run, record.OOM, func(f *record.Fork) bool { return isTarget(f.Cell) && f.Fork < forks })
		return run
	}
	if got := mustCompare(t, failing(9), failing(1)).Verdict(); got != compare.Regressed {
		t.Errorf("from 1 in 10 to 9 is %s", got)
	}
	if got := find(t, mustCompare(t, failing(1), failing(9)).Cells, "status", isTarget).Verdict; got != compare.Improved {
		t.Errorf("from 9 in 10 to 1 is %s", got)
	}
}

func TestShortBaseNamesWhatItExcuses(t *testing.T) {
	if r := lastAgainstRest(t, nights("go", 6, 0.01, 1, 1.04, 1.4)); r.Verdict() != compare.Inconclusive || r.Suspects == 0 {
		t.Errorf("40%% more is %s, with %d suspects", r.Verdict(), r.Suspects)
	}
	if r := lastAgainstRest(t, nights("go", 6, 0.01, 1, 1.04, 1.03)); r.Suspects > 0 {
		t.Errorf("an ordinary night has %d suspects", r.Suspects)
	}
}

// Keeping suspect nights out leaves a base of the faster ones, which must not make the gate cry wolf.
func TestErrorRatesOfANightlyJob(t *testing.T) {
	t.Parallel()
	random, failed, keptOut := rand.New(rand.NewPCG(7, 8)), 0, 0
	for range 3 {
		base := []*record.Run{night(random, 0.03, 1), night(random, 0.03, 1)}
		for range 100 {
			tonight := night(random, 0.03, 1)
			switch r := mustCompare(t, tonight, base...); {
			case r.Verdict() == compare.Regressed:
				failed++
			case r.Suspects > 0:
				keptOut++
			default:
				base = append(base[max(0, len(base)-9):], tonight)
			}
		}
	}
	t.Logf("of 300 nights, %d failed the gate and %d more stayed out of the base", failed, keptOut)
	if failed > 15 {
		t.Error("want at most 15 to fail")
	}
}

package calibrate

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
)

func planned(t rapid.TB, tr trial, collector string) *plan.Plan {
	p, err := plan.New(tr.sweep(collector), catalog.Kinds(), host.Probe())
	if err != nil {
		t.Fatal(err)
	}
	return p.Plan
}

func TestValidationIsUnseen(t *testing.T) {
	seen := map[string]bool{}
	for _, tr := range append(training(24, 2, false), training(8, 2, true)...) {
		seen[planned(t, tr, "model/go").Cells[0].ProgramHash] = true
	}
	if len(seen) != 32 {
		t.Fatalf("%d training workloads differ", len(seen))
	}
	for seed := range int64(4) {
		for _, tr := range validation(seed, 2, false) {
			if c := planned(t, tr, "model/go").Cells[0]; seen[c.ProgramHash] || tr.heap < minHeap || tr.heap > maxHeap {
				t.Errorf("seed %d gives %s", seed, c.Cell)
			}
		}
	}
}

func TestEveryDrawIsAWorkload(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := generator{Rand: rand.New(rand.NewPCG(validationStream, rapid.Uint64().Draw(t, "seed")))}
		tr := trial{name: "w", workload: d.workload("w", 8, 4, leastBytes), heap: 4, cpus: 2, iterations: 1}
		if bytes := planned(t, tr, "model/go").Cells[0].HeapBytes; bytes < 26<<20 || bytes > 60<<20 {
			t.Fatalf("%d bytes for %+v", bytes, tr.workload)
		}
	})
}

func TestSolveFindsPlantedCosts(t *testing.T) {
	truth := map[string]float64{"mark": 30_000, "copy": 40, "unseen": 5, simulation.Nanosecond: 1000}
	prior := map[string]float64{"mark": 10_000, "copy": 100, "unseen": 1_000_000, simulation.Nanosecond: 1000}
	random := rand.New(rand.NewPCG(1, 2))
	var equations []equation
	for i := range 30 {
		e := equation{gc: true, counts: map[string]float64{"mark": 1e5 * random.Float64(), "copy": 1e8 * random.Float64(), simulation.Nanosecond: 1e6, "unseen": 1e-6}}
		e.measuredPs = e.predictPs(truth) * (1 + 0.03*random.NormFloat64())
		if i%10 == 0 {
			e.measuredPs /= 3 // its model has the wrong number of cycles
		}
		e.scalePs = e.measuredPs
		equations = append(equations, e)
	}
	got := solve(equations, prior, weakPull)
	for _, work := range []string{"mark", "copy"} {
		if math.Abs(float64(got[work])/truth[work]-1) > 0.1 {
			t.Errorf("%s costs %d, not %v", work, got[work], truth[work])
		}
	}
	if _, fitted := got[simulation.Nanosecond]; fitted || got["unseen"] < 500_000 || got["unseen"] > 2_000_000 {
		t.Errorf("got %v", got)
	}
}

// A model stands in for the real collector, at other costs than the fit starts from.
func TestFitRecoversAModel(t *testing.T) {
	truth := &calibration.Fit{CostsPs: map[string]int64{"mark_object": 50_000, "copy_byte": 900, "compute_round": 5000, "build_object": 9000}}
	b := &Bench{Machine: host.Probe(), Note: func(string) {}}
	t.Setenv("GCBENCH_LOCK_DIR", t.TempDir())
	var cells []*cell
	for i := range 13 {
		d := generator{Rand: rand.New(rand.NewPCG(3, uint64(i)))}
		tr := trial{name: "w", workload: d.workload("w", 0.5, 8, 1e6), heap: 2, cpus: 1, iterations: 1, seed: 1}
		c := &cell{trial: tr, model: "serial", planned: planned(t, tr, "model/serial").Cells[0]}
		p, err := simulate(t.Context(), c, truth)
		if err != nil {
			t.Fatal(err)
		}
		fork, f := &record.Fork{Outcome: record.Outcome{Status: record.OK, Iterations: make([]record.Iteration, 1)}}, p.figures()
		for m, value := range map[record.Metric]float64{record.GCCPU: f.GCCPUSeconds, record.ProcessCPU: f.ProcessCPUSeconds, record.GCCycles: f.Cycles} {
			fork.Iterations[0].Values.Set(m, value)
		}
		c.forks, cells = []*record.Fork{fork}, append(cells, c)
	}
	cells[0].forks[0].Status = record.OOM
	fit := &calibration.Fit{Model: "serial"}
	if err := b.fit(t.Context(), fit, cells[:10], effort{leastTrials: 9, rounds: 1}, time.Time{}); err != nil {
		t.Fatal(err)
	}
	if len(fit.Residuals) != 10 || fit.Residuals[0].Measured != nil {
		t.Errorf("the failed cell is not among %+v", fit.Residuals)
	}
	for _, c := range cells[10:] {
		p, err := simulate(t.Context(), c, fit)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := p.figures(), c.measured(); math.Abs(got.GCCPUSeconds/want.GCCPUSeconds-1) > 0.15 || math.Abs(got.ProcessCPUSeconds/want.ProcessCPUSeconds-1) > 0.15 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if err := b.fit(t.Context(), fit, cells[:9], effort{leastTrials: 9, rounds: 1}, time.Time{}); err == nil || !strings.Contains(err.Error(), "only 8 of 9") {
		t.Errorf("got %v", err)
	}
}

func TestErrorsCountAFailedModel(t *testing.T) {
	figures := func(gc float64) *calibration.Figures {
		return &calibration.Figures{GCCPUSeconds: gc, ProcessCPUSeconds: 1, Cycles: 1}
	}
	cells := []calibration.Cell{
		{Measured: figures(2), Modelled: figures(1.5)}, {Measured: figures(1), Modelled: figures(1)}, {Measured: figures(1)}, {Modelled: figures(9)},
	}
	if got := ErrorsOf(cells, byModel).GCCPU; got != (calibration.Error{Median: 0.25, Worst: 1, WithinTwofold: 2.0 / 3}) {
		t.Errorf("got %+v", got)
	}
	v := &Verdict{Fits: []*calibration.Fit{{Twin: "go", Validation: &calibration.Validation{Cells: cells}}}}
	var plot bytes.Buffer
	if err := v.WritePlot(&plot); err != nil || !strings.Contains(plot.String(), "by the formula") {
		t.Errorf("the plot: %v", err)
	}
	for _, want := range []string{"3 of 4", "counts as an error of 100%", "runs at all in 2 of 4", "left out"} {
		if !strings.Contains(v.Text(), want) {
			t.Errorf("%q is not in %s", want, v.Text())
		}
	}
}

func TestRanking(t *testing.T) {
	near := func(value float64) stats.Interval { return stats.Interval{Value: value, Lo: value - 1, Hi: value + 1} }
	var r Ranking
	r.rank([]entrant{{near(10), 1, 3}, {near(20), 3, 2}, {near(21), 2, 4}})
	r.rank([]entrant{{near(10), 2, 1}, {near(11), 1, 2}, {near(30), 1.5, 3}})
	if want := (Ranking{Separated: 1, ModelRight: 1, Pairs: 4, ModelPairs: 3, FormulaPairs: 3}); r != want {
		t.Errorf("got %#v", r)
	}
}

func TestNoisyMachineIsRefused(t *testing.T) {
	c := &cell{}
	for i := range 20 {
		fork := &record.Fork{}
		c.forks = append(c.forks, fork)
		if i >= 14 {
			fork.Warn(warning.BusyHost.Newf("stop them"))
		}
		if err := checkNoise([]*cell{c}); (err != nil) != (i >= 18) {
			t.Errorf("after %d forks: %v", i+1, err)
		}
	}
}

func TestOptionsFollowTheRelease(t *testing.T) {
	for runtime, single := range map[string]bool{"OpenJDK 64-Bit Server VM 17.0.15+6-Debian": true, "OpenJDK 64-Bit Server VM 25+36-LTS": false, "OpenJDK 64-Bit Server VM 21+35": true} {
		if got := optionsFor("zgc", runtime); (got != nil) != single || optionsFor("g1", runtime) != nil {
			t.Errorf("%s: %v", runtime, got)
		}
	}
}

package analysis_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gcbench/gcbench/internal/analyze/analysis"
	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/record"
)

func TestOverheadsOfCaiEtAl(t *testing.T) {
	run := &record.Run{}
	for i, cost := range [][2]float64{{108.33, 4.46}, {108.12, 2.75}, {218.72, 0.03}} {
		var it record.Iteration
		it.Values.Set(record.ProcessCPU, cost[0])
		it.Values.Set(record.GCCPU, cost[1])
		fork := &record.Fork{Outcome: record.Outcome{Status: record.OK, Iterations: []record.Iteration{it}}}
		fork.Cell = record.Cell{Workload: "h2", Collector: []string{"Parallel", "Serial", "Shenandoah"}[i], Heap: "3x", CPUs: 1}
		run.Forks = append(run.Forks, fork)
	}
	w := analysis.Of(run).Workloads[0]
	overheads := analysis.Overheads(w.Groups, record.ProcessCPU, record.GCCPU)
	for i, want := range []string{"4.3 over 103.87", "4.1 over 103.87", "110.6 over 103.87"} {
		q := overheads[w.Cells[i]]
		if got := fmt.Sprintf("%.1f over %.2f", 100*q.Excess().Value, q.Under.Value); got != want {
			t.Errorf("%s: got %s, want %s", w.Cells[i].Collector, got, want)
		}
	}
}

// The least of 20 noisy cells, estimated on the forks that chose it, would be some 6% too low.
func TestBaselineIsUnbiasedAndItsIntervalsCover(t *testing.T) {
	sweep := synthetic.Sweep{Workloads: []string{"a"}, Collectors: []string{"jvm/a", "jvm/b", "jvm/c", "jvm/d"}, HeapsMiB: []int{64, 80, 96, 112, 128}, Forks: 6, Noise: 0.05}
	const runs = 150
	mean, covered := 0.0, 0
	for seed := range uint64(runs) {
		w := analysis.Of(sweep.Run(seed)).Workloads[0]
		q := analysis.Overheads(w.Groups, record.ProcessCPU, record.GCCPU)[w.Cells[0]]
		mean += q.Under.Value / runs
		if q.Excess().Lo <= 0.25 && 0.25 <= q.Excess().Hi {
			covered++
		}
	}
	if math.Abs(mean-1) > 0.01 || covered < runs*9/10 {
		t.Errorf("the baseline averages %.3f, and %d of %d intervals cover the truth", mean, covered, runs)
	}
}

func TestBaselinesKeepToOneRuntimeAndToCellsThatFit(t *testing.T) {
	sweep := synthetic.Sweep{Workloads: []string{"a"}, Collectors: []string{"go", "jvm/g1", "jvm/zgc", "model/g1"}, HeapsMiB: []int{16, 32}, Forks: 4}
	sweep.Scale = func(c record.Cell) float64 {
		return map[string]float64{"go": 3, "jvm/g1": 2, "jvm/zgc": 1, "model/g1": 0.5}[c.Collector]
	}
	run := sweep.Run(1)
	synthetic.Fail(run, record.OverLimit, func(f *record.Fork) bool { return f.Collector == "jvm/zgc" })
	w := analysis.Of(run).Workloads[0]
	overheads := analysis.Overheads(w.Groups, record.ProcessCPU, record.GCCPU)
	for _, c := range w.Cells {
		if q, found := overheads[c]; found != c.Fits() || found && q.Baseline.Collector != c.Collector {
			t.Errorf("%s has the baseline %v", c, q.Baseline)
		}
	}
}

func TestGeometricMeanNeedsEveryWorkload(t *testing.T) {
	sweep := synthetic.Sweep{Workloads: []string{"a", "b"}, Collectors: []string{"jvm/g1", "jvm/zgc"}, HeapsMiB: []int{16, 32}, Forks: 4}
	sweep.Scale = func(c record.Cell) float64 {
		return max(1, map[string]float64{"ajvm/zgc": 2, "bjvm/zgc": 8}[c.Workload+c.Collector])
	}
	run := sweep.Run(1)
	synthetic.Fail(run, record.OOM, func(f *record.Fork) bool { return f.Workload == "b" && f.Collector == "jvm/zgc" && f.Heap == "16MiB" })
	study, ratios := analysis.Of(run), map[*analysis.Cell]analysis.Quotient{}
	for _, w := range study.Workloads {
		for c, q := range analysis.Ratios(w.Groups, "", nil, record.ProcessCPU) {
			if q.Baseline.Collector == "jvm/g1" {
				ratios[c] = q
			}
		}
	}
	var got []string
	for _, cells := range study.AcrossWorkloads() {
		got = append(got, fmt.Sprintf("%.2f", analysis.GeometricMean(cells, ratios).Value))
	}
	if want := "[1.00 1.00 NaN 4.00]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAmdahlFindsTheSerialShare(t *testing.T) {
	sweep := synthetic.Sweep{Workloads: []string{"a"}, Collectors: []string{"go"}, HeapsMiB: []int{16}, CPUs: []int{8, 1, 2, 32}, Forks: 10, Noise: 0.02}
	share := analysis.Of(sweep.Run(1)).Workloads[0].Scalings()[0].Fit(record.Wall).SerialShare
	if share.Lo > synthetic.SerialShare || share.Hi < synthetic.SerialShare || !(share.Hi-share.Lo < 0.02) {
		t.Errorf("got %v", share)
	}
}

func TestLikeCollectorsAreRarelyToldApart(t *testing.T) {
	sweep := synthetic.Sweep{Workloads: []string{"a"}, Collectors: []string{"a", "b", "c", "d", "e", "f"}, HeapsMiB: []int{16}, Forks: 6, Noise: 0.05}
	told := 0
	for seed := range uint64(200) {
		_, dearer := analysis.Cheapest(analysis.Of(sweep.Run(seed)).Cells, record.ProcessCPU)
		told += min(1, len(dearer))
	}
	if told > 10 {
		t.Errorf("in %d of 200 runs", told)
	}
}

func TestFrontierHoldsExactlyTheUnbeaten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sweep := synthetic.Sweep{Workloads: []string{"a"}, Collectors: []string{"a", "b", "c"}, HeapsMiB: []int{16, 32, 64, 128}, Forks: 1, Noise: 0.3}
		f := analysis.FrontierOf(analysis.Of(sweep.Run(rapid.Uint64().Draw(t, "seed"))).Cells)
		for _, c := range f.Cells {
			beaten := false
			for _, other := range f.Cells {
				beaten = beaten || other.HeapBytes <= c.HeapBytes && other.Get(record.ProcessCPU).Value < c.Get(record.ProcessCPU).Value
			}
			if beaten != (f.BeatenBy[c] != nil) {
				t.Fatalf("%s is beaten: %v", c, beaten)
			}
		}
	})
}

func curveOf(s synthetic.Sweep, seed uint64) []*analysis.Cell {
	s.Workloads, s.Collectors = []string{"a"}, []string{"go"}
	return analysis.Of(s.Run(seed)).Cells
}

func TestTheWholeCurveIsSharperThanOneStepAndStillCovers(t *testing.T) {
	const runs, truth = 2000, (1+16.0/128)/(1+16.0/64) - 1
	covered, narrower := 0, 0
	for seed := range uint64(runs) {
		cells := curveOf(synthetic.Sweep{HeapsMiB: []int{16, 24, 32, 64, 128}, Forks: 4, Noise: 0.08}, seed)
		got, alone := analysis.ShapeOf(cells, record.ProcessCPU).Last.Gap.Change(), analysis.GapBetween(cells[3], cells[4], record.ProcessCPU).Change()
		if got.Lo <= truth && truth <= got.Hi {
			covered++
		}
		if got.Hi-got.Lo < (alone.Hi-alone.Lo)*3/4 {
			narrower++
		}
	}
	if covered < runs*93/100 || narrower < runs*2/3 {
		t.Errorf("of %d intervals, %d cover and %d are a quarter narrower", runs, covered, narrower)
	}
}

func TestTheCliffIsTheLargestJumpEvenIfNoShareExplainsIt(t *testing.T) {
	scale := func(c record.Cell) float64 {
		return map[string]float64{"100MiB": 4, "101MiB": 3, "400MiB": 1, "800MiB": 1}[c.Heap]
	}
	cliff := analysis.ShapeOf(curveOf(synthetic.Sweep{HeapsMiB: []int{100, 101, 400, 800}, Forks: 6, Noise: 0.02, Scale: scale}, 1), record.ProcessCPU).Cliff
	if cliff.From == nil || cliff.From.Heap != "400MiB" || math.Abs(cliff.Gap.Change().Value-2.34) > 0.15 {
		t.Errorf("got %+v", cliff)
	}
}

func TestCoresStayWithinTheCPUs(t *testing.T) {
	run := synthetic.Sweep{Workloads: []string{"a"}, Collectors: []string{"go"}, HeapsMiB: []int{64}, Forks: 2, Noise: 0.01}.Run(1)
	for i, fork := range run.Forks {
		fork.Iterations[0].Values.Set(record.ProcessCores, 0.4+0.6*float64(i))
	}
	if cores := analysis.Of(run).Cells[0].Get(record.ProcessCores); cores.Hi != 2 || cores.Lo != 0 {
		t.Errorf("got %+v", cores)
	}
}

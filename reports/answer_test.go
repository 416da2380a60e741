package reports_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
)

func summaryOf(t *testing.T, run *record.Run, options ...reports.WriteOption) string {
	var out strings.Builder
	check(t, reports.Write(resultsOf(run), t.TempDir(), append(options, reports.Summary(&out))...))
	text, _, _ := strings.Cut(out.String(), "Report: ")
	return text
}

func TestASweepOfGOGCIsAnsweredFromTheDefault(t *testing.T) {
	run := synthetic.Sweep{Workloads: []string{"shop"}, Collectors: []string{"go"}, HeapsMiB: []int{2048, 16, 64, 1024}, Forks: 6, Noise: 0.01}.Run(1)
	run.Manifest = nil
	for _, f := range run.Forks {
		f.Heap, f.HeapBytes = map[string]string{"16MiB": "gogc=25", "64MiB": "default", "1024MiB": "gogc=1600", "2048MiB": "gogc=3200"}[f.Heap], 0
	}
	// GC takes a quarter of a second beside the application's one, and then a sixty-fourth.
	expect(t, answerOf(t, run),
		`^shop spends 20% .*of its CPU on GC at the default\. Choose GOGC=1600, which cuts CPU by 19% \(1\d to [12]\d\).*\. More memory than that saves under [1-3]%\.`)
	expect(t, read(t, write(t, run), "report.md"), `^# gcbench report\n\n## Answers\n\n.*\n\n### shop\n\nshop spends`, `The cliff: for go, \+(5[89]|6[012]).* from default down to gogc=25`)
}

func TestASavingThatNoiseHidesIsOnlyAGuess(t *testing.T) {
	run := synthetic.Sweep{Workloads: []string{"shop"}, Collectors: []string{"go"}, HeapsMiB: []int{64, 1024}, Forks: 3, Noise: 0.2}.Run(1)
	expect(t, answerOf(t, run), `The best guess is 1024MiB, which cuts CPU by \d+% \(-\d+ to`)
}

func TestALargeSweepTakesOneScreen(t *testing.T) {
	run := synthetic.Sweep{
		Workloads: []string{"xalan-like", "petclinic-like", "xalan", "petclinic"}, Collectors: []string{"go", "model/go", "model/serial", "model/parallel"},
		HeapsMiB: []int{40, 48, 56, 64, 80}, Forks: 3, Noise: 0.05,
	}.Run(1)
	text := summaryOf(t, run)
	lines := strings.Split(text, "\n")
	if len(lines) > 40 || slices.Max(lists.Map(lines, utf8.RuneCountInString)) > 100 {
		t.Error(text)
	}
	expect(t, text, `memory \(MiB\).*its model's`)
	if all := summaryOf(t, run, reports.EveryCell()); strings.Count(all, " modelled ") < 60 {
		t.Error(all)
	}
}

func TestAnOverheadBelowItsOwnBoundIsExplained(t *testing.T) {
	run := synthetic.Sweep{Workloads: []string{"shop"}, Collectors: []string{"go"}, HeapsMiB: []int{64}, Forks: 4}.Run(1)
	const explained = "below what the cell's own GC CPU adds"
	if strings.Contains(read(t, write(t, run), "report.md"), explained) {
		t.Error("a run with no noise needs no explanation")
	}
	// The baseline is estimated on the even forks.
	for _, fork := range []*record.Fork{run.Forks[0], run.Forks[2]} {
		fork.Iterations[0].Values.Set(record.ProcessCPU, 1.5)
	}
	expect(t, read(t, write(t, run), "report.md"), explained)
}

func answerOf(t *testing.T, run *record.Run) string {
	return strings.Join(strings.Fields(summaryOf(t, run)), " ")
}

func setInEach(run *record.Run, m record.Metric, value func(*record.Fork) float64) {
	for _, f := range run.Forks {
		for i := range f.Iterations {
			f.Iterations[i].Values.Set(m, value(f))
		}
	}
}

func TestAnAnswerFromAFewCollectionsSaysSo(t *testing.T) {
	for cycles, want := range map[float64]string{0: `Take care: it never collected\.`, 1: `Take care: at 16MiB a fork saw 3 collections, too few`, 2: `tried\. workload`} {
		run := synthetic.Sweep{Workloads: []string{"shop"}, Collectors: []string{"go"}, HeapsMiB: []int{16, 64}, Forks: 3, Iterations: 3, Noise: 0.01}.Run(1)
		setInEach(run, record.GCCycles, func(*record.Fork) float64 { return cycles })
		expect(t, answerOf(t, run), want)
	}
}

func TestALargerHeapThatFailedWasTried(t *testing.T) {
	run := synthetic.Sweep{Workloads: []string{"shop"}, Collectors: []string{"go"}, HeapsMiB: []int{16, 32, 64}, Forks: 3, Noise: 0.01}.Run(1)
	synthetic.Fail(run, record.OOM, func(f *record.Fork) bool { return f.Heap == "64MiB" && f.Fork == 0 })
	expect(t, answerOf(t, run), `at 16MiB, and fails at 64MiB\. Choose 32MiB.* No larger heap ran without a failure\.`)
}

func TestACollectorThatNeverCollectsIsNotTheAnswer(t *testing.T) {
	run := synthetic.Sweep{
		Workloads: []string{"shop"}, Collectors: []string{"jvm/epsilon", "jvm/g1"}, HeapsMiB: []int{16, 64}, Forks: 3, Noise: 0.01,
		Scale: func(c record.Cell) float64 { return map[string]float64{"jvm/epsilon": 0.5, "jvm/g1": 1}[c.Collector] },
	}.Run(1)
	setInEach(run, record.GCCPU, func(f *record.Fork) float64 { return map[string]float64{"jvm/g1": 0.2}[f.Collector] })
	expect(t, answerOf(t, run), `^shop spends \d+% .{0,12}of its CPU on GC at 16MiB under jvm/g1\. Choose 64MiB.*tried\. workload`)
}

func TestACollectorThatNeedsFarLessMemoryIsNamed(t *testing.T) {
	run := synthetic.Sweep{
		Workloads: []string{"shop"}, Collectors: []string{"a", "b"}, HeapsMiB: []int{16, 64}, Forks: 6, Noise: 0.002,
		Scale: func(c record.Cell) float64 {
			return max(0.645, map[string]float64{"a16MiB": 1, "a64MiB": 1, "b64MiB": 1.1}[c.Collector+c.Heap])
		},
	}.Run(1)
	expect(t, answerOf(t, run), `Choose 64MiB.* b at 16MiB needs only 16 MiB, for 3(\.\d)?% \(.{0,12}\) more CPU\.`)
}

func TestTheAnswerIsTheCheapestOfTheChosenHeaps(t *testing.T) {
	// a is the cheapest of all in 1 GiB, but that does not pay, and in 256 MiB it is dearer than b in 64.
	cpu := map[string]float64{"a64MiB": 1.3, "a256MiB": 1.04, "a1024MiB": 1, "b64MiB": 1.02, "b256MiB": 1.02, "b1024MiB": 1.02}
	run := synthetic.Sweep{Workloads: []string{"shop"}, Collectors: []string{"a", "b"}, HeapsMiB: []int{64, 256, 1024}, Forks: 1}.Run(1)
	setInEach(run, record.ProcessCPU, func(f *record.Fork) float64 { return cpu[f.Collector+f.Heap] })
	expect(t, answerOf(t, run), `^shop spends .* at 64MiB under b\. More`)
}

func TestALargerHeapThatCostsMoreIsNotChosen(t *testing.T) {
	run := synthetic.Sweep{Workloads: []string{"shop"}, Collectors: []string{"go"}, HeapsMiB: []int{64, 128, 256}, Forks: 1}.Run(1)
	setInEach(run, record.ProcessCPU, func(f *record.Fork) float64 { return map[string]float64{"64MiB": 2, "128MiB": 9, "256MiB": 6}[f.Heap] })
	if got := answerOf(t, run); strings.Contains(got, "raises CPU") {
		t.Error(got)
	}
}

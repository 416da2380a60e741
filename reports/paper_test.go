package reports_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
)

func writeFigures(t *testing.T, spec string, runs ...*record.Run) (dir string, err error) {
	dir = t.TempDir()
	path := filepath.Join(dir, "figures.yaml")
	check(t, os.WriteFile(path, []byte(spec), 0o666))
	return dir, reports.WriteFigures(lists.Map(runs, resultsOf), path, dir)
}

// In workload a, ZGC costs twice what G1 does. In b they cost the same.
func paperRun(seed uint64, collectors ...string) *record.Run {
	return synthetic.Sweep{
		Workloads: []string{"a", "b"}, Collectors: collectors, HeapsMiB: []int{16, 64}, Forks: 6, Noise: 0.01,
		Scale: func(c record.Cell) float64 { return max(1, map[string]float64{"ajvm/zgc": 2}[c.Workload+c.Collector]) },
	}.Run(seed)
}

func TestATableCombinesRunsAndMarksOnlyAShownBest(t *testing.T) {
	dir, err := writeFigures(t, `
labels: {JVM/ZGC: Z}
tables: {name: cost, rows: workload, columns: collector, value: process_cpu_s, where: {heap: 64 mib}, relative_to: jvm/g1, geomean: true}`,
		paperRun(1, "jvm/g1"), paperRun(2, "jvm/zgc"))
	check(t, err)
	expect(t, read(t, dir, "cost.md"), `\| workload \| jvm/g1 \| Z \|`, `\| a \| \*\*1.00\*\* \| (2\.0|1\.9)\d+ ± `, `\| b \| 1.00 \| [01]\.`,
		`\| geometric mean \| \*\*1.00\*\* \| 1\.4[0-3]`, `95% intervals over 6 forks`)
	expect(t, read(t, dir, "cost.csv"), `^collector,workload,process_cpu_s_ratio,`, `\njvm/zgc,a,(2\.0|1\.9)`)
	expect(t, read(t, dir, "cost.tex"), `r@\{\}l`, `\\textbf\{1\}&\\textbf\{\.00\}`)
}

func TestAFailureIsShownAndLeavesNoMean(t *testing.T) {
	run := paperRun(1, "jvm/g1", "jvm/zgc")
	synthetic.Fail(run, record.OOM, func(f *record.Fork) bool { return f.Workload == "b" && f.Collector == "jvm/zgc" && f.Heap == "16MiB" })
	dir, err := writeFigures(t, `
figures: {name: f, x: heap, y: gc_share, series: collector, panels: workload}
tables: {name: t, rows: workload, columns: collector, value: gc_cpu_s, where: {heap: 16MiB}, geomean: true}`, run)
	check(t, err)
	expect(t, read(t, dir, "t.md"), `\| b \| [^*|]+ \| oom \|`, `\| geometric mean \| [^*|]+ \| oom \|`)
	expect(t, read(t, dir, "f.caption.tex"), `A cross marks`)
	expect(t, read(t, dir, "f.svg"), `width="239.76pt"`, `>failed<`)
	expect(t, read(t, dir, "f.pdf"), `/FontFile2`)
	expect(t, read(t, dir, "method.tex"), `In 1 cell, the heap was too small \(oom\)`)
}

func TestWhatTheRunsLackIsRefusedWithTheChoices(t *testing.T) {
	const figure = "figures:\n  - {name: f, x: heap, y: gc_share, series: collector, "
	for spec, want := range map[string]string{
		figure + "panels: worklod}":                                   `figures.yaml:2.*"workload"`,
		figure + "panels: workload, where: {cpus: 8}}":                `no cell is left with cpus "8"; choose from: 2`,
		figure + "log: true}":                                         `several cells in one place, with workload a and b`,
		figure + "panels: workload, relative_to: jvm/g2}":             `jvm/g1`,
		figure + "panels: workload, relative_to: [jvm/g1]}":           `takes one value`,
		figure + "panels: workload, width: 3}":                        `is not a width`,
		"tables: {name: t, rows: heap, value: gc_shar}":               `gc_share`,
		"tables: {name: ../t, rows: heap, value: wall_s}":             `cannot name its files`,
		"tables: {name: t, rows: [heap, workload], value: jit_cpu_s}": `has jit_cpu_s; choose from: wall_s`,
		"width: page": `asks for nothing`,
	} {
		dir, err := writeFigures(t, spec, paperRun(1, "jvm/g1"))
		if written, _ := os.ReadDir(dir); fault.ExitCode(err) != fault.ExitBadInput || len(written) != 1 {
			t.Fatalf("%s: got %v, and %d files", spec, err, len(written))
		}
		expect(t, err.Error(), want)
	}
}

func TestTablesFitTheirWidths(t *testing.T) {
	latex, run := program(t, "pdflatex"), synthetic.FortyCells().Run(1)
	dir, err := writeFigures(t, "tables: {name: wide, rows: [workload, heap], columns: collector, value: process_cpu_s, relative_to: go}", run)
	check(t, err)
	check(t, reports.Write(resultsOf(run), dir))
	paper := `\documentclass{article}\usepackage{booktabs}\begin{document}\begin{minipage}{3.33in}\input{wide}\end{minipage}`
	tables, _ := filepath.Glob(filepath.Join(dir, "tables", "*.*.tex"))
	for _, table := range tables {
		paper += `\clearpage\input{tables/` + filepath.Base(table) + "}"
	}
	check(t, os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(paper+`\end{document}`), 0o666))
	for _, file := range []string{"tables.tex", "paper.tex"} {
		cmd := exec.CommandContext(t.Context(), latex, "-halt-on-error", "-interaction=nonstopmode", file)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "Overfull") {
			t.Errorf("%s: %v\n%s", file, err, out)
		}
	}
}

func TestNoNameIsDroppedFromAnAxisAndNoModelPassesForMeasured(t *testing.T) {
	workloads := strings.Fields("xalan-like petclinic-like lusearch-like sunflow-like graphchi-like biojava-like")
	run := synthetic.Sweep{Workloads: workloads, Collectors: []string{"go", "model/go"}, HeapsMiB: []int{64}, Forks: 2, Noise: 0.01}.Run(1)
	dir, err := writeFigures(t, `
figures:
  - {name: names, x: workload, y: gc_share, series: collector}
  - {name: bases, x: collector, y: gc_share, geomean: true}`, run)
	check(t, err)
	expect(t, read(t, dir, "names.svg"), lists.Map(workloads, func(name string) string { return ">" + name + "<" })...)
	expect(t, read(t, dir, "bases.svg"), `>measured<`, `>modelled<`)
}

func TestABaselineWithAnOptionOfItsOwnMustBeOne(t *testing.T) {
	run := paperRun(1, "jvm/serial", "jvm/g1", "other")
	run.Manifest, run.VaryKeys = nil, []string{"goal"}
	for _, f := range run.Forks {
		if goal := map[string]string{"jvm/g1": "2", "other": "50"}[f.Collector]; goal != "" {
			f.Collector, f.Vary = "jvm/g1", []record.Setting{{Key: "goal", Value: goal}}
		}
	}
	const table = "tables: {name: t, rows: workload, columns: [collector, goal], value: pause_total_s, "
	for spec, want := range map[string]string{
		table + "where: {heap: 16MiB}, relative_to: jvm/g1}": `several baselines, with goal 2 and 50`,
		table + "where: {heap: 16MiB}, relative_to: 2}":      `2 is a value of goal and cpus`,
	} {
		_, err := writeFigures(t, spec, run)
		expect(t, fmt.Sprint(err), want)
	}
	dir, err := writeFigures(t, table+"where: {heap: [16MiB], goal: 50}, relative_to: jvm/g1}", run)
	check(t, err)
	expect(t, read(t, dir, "t.csv"), `\njvm/serial,,a,(0\.9|1\.0)`)
	expect(t, read(t, dir, "t.md"), `with heap 16MiB and goal 50`)
}

func TestACaptionSaysWhatALongestPauseIs(t *testing.T) {
	run := paperRun(1, "jvm/g1")
	setInEach(run, record.PauseMax, func(*record.Fork) float64 { return 0.001 })
	dir, err := writeFigures(t, "tables: {name: t, rows: workload, columns: heap, value: pause_max_s}", run)
	check(t, err)
	expect(t, read(t, dir, "t.md"), `are the mean of each fork's greatest`)
}

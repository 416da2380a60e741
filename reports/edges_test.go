package reports_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
)

func twoWorkloads(forks int) *record.Run {
	return synthetic.Sweep{
		Workloads: []string{"a", "b"}, Collectors: []string{"jvm/g1", "jvm/zgc"}, HeapsMiB: []int{512, 1024}, Forks: forks, Noise: 0.0001,
		Scale: func(c record.Cell) float64 { return map[string]float64{"jvm/g1": 1, "jvm/zgc": 2}[c.Collector] },
	}.Run(1)
}

func TestTheBaselineDoesNotDependOnTheOrderOfAWorkloadsRows(t *testing.T) {
	run := twoWorkloads(4)
	run.Manifest = nil
	slices.Reverse(run.Forks[len(run.Forks)/2:])
	expect(t, read(t, write(t, run), "report.md"), `\| jvm/zgc \| 512MiB \| \d+ \| measured \| 2 \| jvm/g1 \(measured\) \| (2\.00|1\.99)`)
}

func TestOneForkIsNotSaidToShowNoDifference(t *testing.T) {
	expect(t, read(t, write(t, twoWorkloads(1)), "report.md"),
		`perhaps jvm/g1, with jvm/zgc next at \+(99|100).*, but one fork allows no test`, `Take care: one fork gives no interval`)
}

func TestASecondReportKeepsOtherRowsAndDropsStaleTables(t *testing.T) {
	first := twoWorkloads(2)
	dir := write(t, first)
	rows, mine := read(t, dir, record.IterationsFile), filepath.Join(dir, "tables", "mine.tex")
	check(t, os.WriteFile(mine, nil, 0o666))
	check(t, reports.Write(resultsOf(first), dir))
	first.Forks = first.Forks[:len(first.Forks)/2]
	check(t, reports.Write(resultsOf(first), dir))

	_, staleErr := os.Stat(filepath.Join(dir, "tables", "geomeans.tex"))
	kept, _ := filepath.Glob(filepath.Join(dir, "iterations.kept-*"))
	read(t, mine)
	if len(kept) != 1 || read(t, kept[0]) != rows || staleErr == nil {
		t.Errorf("kept %v, and looking for the stale table gave %v", kept, staleErr)
	}
}

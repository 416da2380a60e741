package reports_test

import (
	"encoding/csv"
	"math"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/reports"
	"github.com/gcbench/gcbench/results"
)

func TestCellsHaveTheFiguresOfSummaryCSV(t *testing.T) {
	run := twoWorkloads(3)
	synthetic.Fail(run, record.OOM, func(f *record.Fork) bool { return f.Workload == "a" && (f.Heap == "512MiB" || f.Fork > 0) })
	rows, err := csv.NewReader(strings.NewReader(read(t, write(t, run), "summary.csv"))).ReadAll()
	check(t, err)
	cells := resultsOf(run).Cells()
	if len(cells) != 8 || len(rows) != 9 {
		t.Fatalf("%d cells, and %d rows", len(cells), len(rows))
	}
	for i, c := range cells {
		var codes []string
		for _, w := range c.Warnings {
			codes = append(codes, w.Code)
		}
		got := map[string]string{
			"workload": c.Workload, "collector": c.Collector, "heap": c.Heap, "basis": c.Basis, "status": c.Status, "warnings": strings.Join(codes, " "),
			"forks": record.FormatNumber(float64(c.Forks)), "failed_forks": record.FormatNumber(float64(c.FailedForks)),
		}
		for _, m := range record.Metrics() {
			e, known := c.Estimate(m.String())
			for suffix, value := range map[string]float64{"": e.Value, "_lo": e.Lo, "_hi": e.Hi} {
				if !known {
					value = math.NaN()
				}
				got[m.String()+suffix] = record.FormatNumber(value)
			}
		}
		for j, column := range rows[0] {
			if field, found := got[column]; found && field != rows[i+1][j] {
				t.Errorf("%s of cell %d is %q, and summary.csv has %q", column, i, field, rows[i+1][j])
			}
		}
	}
}

func TestCompareRefusesBadOptions(t *testing.T) {
	run := mustOpen("testdata/after.csv")
	for want, test := range map[string]struct {
		base   *results.Run
		option reports.CompareOption
	}{
		"gc_cpu_s":                {run, reports.Metrics("gc_cpu")},
		"is empty":                {run, reports.Metrics()},
		"NaN is out of range":     {run, reports.Threshold(math.NaN())},
		"-1 is out of range":      {run, reports.Threshold(-1)},
		"two bases":               {run, reports.BaseFrom("testdata", 1)},
		"not a count of runs":     {nil, reports.BaseFrom("testdata", 0)},
		"not made with --against": {nil, reports.Threshold(0.1)},
	} {
		if _, err := reports.Compare(test.base, run, test.option); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWriteLeavesTheRunAsItWas(t *testing.T) {
	dir := write(t, twoWorkloads(3))
	run := resultsOf(twoWorkloads(2))
	var warnings string
	check(t, reports.Write(run, dir, reports.OnWarning(func(line string) { warnings += line })))
	expect(t, warnings, `is kept as iterations\.kept-1\.csv`)
	if len(run.Damage()) > 0 {
		t.Errorf("the run now has the damage %q", run.Damage())
	}
}

package reports_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gcbench/gcbench/reports"
	"github.com/gcbench/gcbench/results"
)

func mustOpen(path string) *results.Run {
	run, err := results.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	return run
}

func ExampleWrite() {
	dir, err := os.MkdirTemp("", "paper")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	if err := reports.Write(mustOpen("testdata/after.csv"), dir, reports.Baseline("go")); err != nil {
		fmt.Println(err)
	}
	pages, _ := filepath.Glob(filepath.Join(dir, "report.*"))
	for _, page := range pages {
		fmt.Println(filepath.Base(page))
	}
	// Output:
	// report.html
	// report.md
}

func ExampleCompare() {
	base := mustOpen("testdata/before.csv")
	run := mustOpen("testdata/after.csv")
	verdict, err := reports.Compare(base, run, reports.Metrics("process_cpu_s"), reports.Threshold(0.1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Outcome)
	for _, c := range verdict.Changes {
		if c.Outcome == reports.Regressed {
			fmt.Printf("%s at %s: %+.2f [%+.2f, %+.2f]\n", c.Metric, c.Heap, c.Relative.Value, c.Relative.Lo, c.Relative.Hi)
		}
	}
	// Output:
	// regressed
	// process_cpu_s at 2x: +0.20 [+0.18, +0.22]
}

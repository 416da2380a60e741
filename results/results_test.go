package results_test

import (
	"fmt"
	"log"
	"path/filepath"
	"testing"

	"github.com/gcbench/gcbench/results"
)

func Example() {
	run, err := results.Open("testdata/format-1")
	if err != nil {
		log.Fatal(err)
	}
	for row := range run.Rows() {
		if cycles, known := row.Metric("gc_cycles"); known && !row.Warmup && row.Basis == "modelled" {
			fmt.Println(row.Collector, row.Heap, row.Vary["requests"], cycles)
		}
	}
	// Output:
	// model/serial 8MiB 200 37
	// model/g1 8MiB 200 26
	// model/zgc 16MiB 200 8
}

// The runs in testdata were stored by releases, and must never be written again.
func TestRunsOfEveryFormatOpenWhole(t *testing.T) {
	dirs, err := filepath.Glob("testdata/format-*")
	if err != nil || len(dirs) == 0 {
		t.Fatal("there is no stored run", err)
	}
	for _, dir := range dirs {
		var read []string
		for _, path := range []string{dir, filepath.Join(dir, "iterations.csv")} {
			run, err := results.Open(path)
			if err != nil || len(run.Damage()) > 0 {
				t.Fatalf("%s did not open whole: %v", path, err)
			}
			rows, failed, text := 0, 0, ""
			for row := range run.Rows() {
				cpu, known := row.Metric("gc_cpu_s")
				rows++
				if !known && row.Status == "oom" {
					failed++
				}
				text += fmt.Sprintln(row.Collector, row.Heap, row.HeapBytes, row.Vary, row.Fork, row.Iteration, row.Warmup, row.Status, row.Checksum, cpu)
			}
			read = append(read, text)
			if rows != 11 || failed != 1 {
				t.Errorf("%s has %d rows, %d of them failed", path, rows, failed)
			}
		}
		if read[0] != read[1] {
			t.Errorf("the journal holds\n%s\nand the CSV\n%s", read[0], read[1])
		}
	}
}

func ExampleRun_Cells() {
	run, err := results.Open("testdata/format-1")
	if err != nil {
		log.Fatal(err)
	}
	for _, cell := range run.Cells() {
		if cycles, known := cell.Estimate("gc_cycles"); known && cell.Basis == "modelled" {
			fmt.Println(cell.Collector, cell.Heap, cell.Status, cell.Forks, cycles.Value)
		}
	}
	// Output:
	// model/serial 8MiB ok 1 37
	// model/g1 8MiB ok 1 26
	// model/zgc 16MiB ok 1 8
}

package runner_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing"

	"github.com/gcbench/gcbench/runner"
	"github.com/gcbench/gcbench/workloads"
)

func TestMain(m *testing.M) {
	runner.Init()
	os.Exit(m.Run())
}

// A sweep may be written as a literal. This one runs a model, which gives the same figures everywhere.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	sweep := runner.Sweep{
		Workloads: []workloads.Source{workloads.Workload{
			Name: "shop", Requests: 2000,
			Objects: []workloads.Group{{Objects: workloads.Objects{Count: 100, Sizes: []workloads.Size{{Bytes: 512, Share: 1}}}}},
		}},
		Collectors: []runner.Variant{{Use: "model/go"}},
		Heaps:      []runner.Heap{{Size: "8MiB"}, {Size: "32MiB"}},
		CPUs:       []int{2},
		Iterations: 2,
		Warmup:     new(1),
	}
	run, err := runner.Run(context.Background(), sweep, dir)
	if err != nil {
		log.Panic(err)
	}
	for _, cell := range run.Cells() {
		cycles, _ := cell.Estimate("gc_cycles")
		fmt.Println(cell.Heap, cell.Status, cycles.Value > 10)
	}
	// Output:
	// 8MiB ok true
	// 32MiB ok false
}

func ExampleLoad() {
	sweep, err := runner.Load("quick")
	if err != nil {
		log.Fatal(err)
	}
	sweep.Forks = 0 // the default
	sweep.Heaps = append(sweep.Heaps, runner.Heap{Size: "lots"})
	_, err = runner.Run(context.Background(), sweep, "")
	fmt.Println(err)
	// Output: built-in quick: heaps: "lots" is not a heap; write one such as 256MiB, 2x, gogc=200 or default
}

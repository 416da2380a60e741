package harness_test

import (
	"fmt"
	"os"
	"strconv"
	"testing"

	"github.com/gcbench/gcbench/harness"
)

var index map[string][]int

func buildIndex() {
	index = map[string][]int{}
	for i := range 20_000 {
		key := strconv.Itoa(i % 5000)
		index[key] = append(index[key], i)
	}
}

func Example() {
	meter := harness.Start()
	for range 50 {
		buildIndex()
	}
	result := meter.Stop()

	fmt.Fprintln(os.Stderr, result) // the figures differ from run to run
	if share := result.GCShare; share.Known() {
		fmt.Println(0 < share.Value && share.Value < 1)
	}
	if result.LiveBytes != nil {
		fmt.Fprintln(os.Stderr, result.AllocatedBytes, "B allocated,", *result.LiveBytes, "B live, paused for", result.PauseTotal)
		fmt.Println(*result.LiveBytes < result.AllocatedBytes)
	}
	// Output:
	// true
	// true
}

func ExampleIteration() {
	for range 3 {
		// Under gcbench, each call is a row of the results.
		result := harness.Iteration(buildIndex)
		fmt.Println(result.Wall > 0)
	}
	// Output:
	// true
	// true
	// true
}

// In a test file, this is a function such as BenchmarkIndex.
func ExampleBenchmark() {
	result := testing.Benchmark(func(b *testing.B) {
		harness.Benchmark(b)
		for b.Loop() {
			buildIndex()
		}
	})
	fmt.Println(result.Extra["gc-cpu-ns/op"], result.Extra["gc-cpu-%"])
}

func BenchmarkIndex(b *testing.B) {
	harness.Benchmark(b)
	for b.Loop() {
		buildIndex()
	}
}

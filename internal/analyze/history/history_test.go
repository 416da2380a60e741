package history_test

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/history"
	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/tools/trends"
)

func TestFindsTheStepsAndNothingElse(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	for night := range 24 {
		drift := math.Exp(0.03 * random.NormFloat64())
		sweep := synthetic.Sweep{Workloads: []string{"shop"}, Collectors: []string{"go", "jvm/g1", "model/g1"}, HeapsMiB: []int{16, 32}, Forks: 6, Noise: 0.05}
		sweep.Scale = func(c record.Cell) float64 {
			switch {
			case c.Collector == "model/g1" && c.Heap == "16MiB" && night >= 20:
				return 1.08
			case c.Collector == "model/g1":
				return 1 + 0.01*float64(night/10)
			case c.Collector == "go" && c.Heap == "32MiB" && night >= 15, night == 5:
				return 1.3 * drift
			}
			return drift
		}
		run := sweep.Run(uint64(night))
		if night >= 15 {
			run.Manifest.Collectors[0].Runtime = "go 2"
		}
		synthetic.Fail(run, record.OOM, func(f *record.Fork) bool { return night == 23 && f.Collector == "jvm/g1" && f.Heap == "16MiB" })
		// The names run backwards: the order must come from the manifests.
		if err := run.Save(filepath.Join(dir, fmt.Sprint(99-night))); err != nil {
			t.Fatal(err)
		}
	}
	h, err := history.Read(dir, []record.Metric{record.ProcessCPU}, 0.05)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range h.Changes {
		got = append(got, fmt.Sprintf("%d %s %s: %s", c.Run, c.Collector, c.Heap, c.Note))
	}
	if want := []string{"23 jvm/g1 16MiB: was ok, is oom", "20 model/g1 16MiB: ", "15 go 32MiB: the runtime changed too"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if err := trends.Write(h, filepath.Join(dir, "trends"), io.Discard); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(dir, "trends/plots/shop-process_cpu_s-2-cpus.svg")); err != nil {
		t.Error(err)
	}
}

package merge_test

import (
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/analyze/synthetic"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/tools/merge"
)

func runOf(workload string, seed uint64) *record.Run {
	return synthetic.Sweep{Workloads: []string{workload}, Collectors: []string{"go", "model/go"}, HeapsMiB: []int{16}, Forks: 3, Noise: 0.05}.Run(seed)
}

func TestPoolsMeasuredForksAndNotModels(t *testing.T) {
	run, err := merge.Into(t.TempDir(), []*record.Run{runOf("a", 1), runOf("a", 2)})
	if err != nil {
		t.Fatal(err)
	}
	if cells := summary.Of(run); len(cells[0].Forks) != 6 || len(cells[1].Forks) != 1 || len(run.Damage) > 0 || summary.Incomplete(run) != "" {
		t.Errorf("got %d and %d forks, and %q", len(cells[0].Forks), len(cells[1].Forks), run.Damage)
	}
}

func TestUnlikeHostsMayMeasureDifferentWorkloads(t *testing.T) {
	other := runOf("b", 2)
	other.Manifest.Host.CPUModel = "other"
	run, err := merge.Into(t.TempDir(), []*record.Run{runOf("a", 1), other})
	if err != nil || run.Manifest.Parts[1].Host.CPUModel != "other" {
		t.Fatal(run, err)
	}
}

func TestRefusals(t *testing.T) {
	for want, change := range map[string]func(*record.Run){
		"unlike hosts":           func(r *record.Run) { r.Manifest.Host.CPUModel = "other" },
		"(go 2) in the other":    func(r *record.Run) { r.Manifest.Collectors[0].Runtime = "go 2" },
		"seed is 1":              func(r *record.Run) { r.Manifest.Sweep.Seed = 2 },
		"another program":        func(r *record.Run) { r.Forks[0].ProgramHash = "0x1" },
		"the very same forks":    func(r *record.Run) { *r = *runOf("a", 1) },
		"merge the run folders":  func(r *record.Run) { r.Manifest = nil },
		"outside the run folder": func(r *record.Run) { r.Forks[0].Files = []string{"../notes.txt"} },
	} {
		other := runOf("a", 2)
		change(other)
		if _, err := merge.Into(t.TempDir(), []*record.Run{runOf("a", 1), other}); fault.ExitCode(err) != fault.ExitBadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

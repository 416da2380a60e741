package accuracy

import (
	"math"
	"os"
	"testing"

	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/workloads"
)

func TestMain(m *testing.M) {
	catalog.ServeIfFork()
	os.Exit(m.Run())
}

func TestTheOutsideSamplerSeesTheMeasuredIterations(t *testing.T) {
	if err := sampler.Available(); err != nil {
		t.Skip(err)
	}
	t.Setenv("GCBENCH_LOCK_DIR", t.TempDir())
	sweep := plan.Sweep{Workloads: []workloads.Source{workloads.Named("xalan")}, Heaps: []plan.Heap{{Size: "4x"}}, CPUs: []int{1}, Iterations: 3, Warmup: new(3)}
	got, err := Run(t.Context(), &executor.Executor{Machine: host.Probe()}, sweep, nil)
	if err != nil {
		t.Fatal(err)
	}
	// With the warm-up counted too, the coverage would be over 2.
	if !(got.Sampled > 0.05 && got.Sampled < 0.7 && got.Coverage > 0.3 && got.Coverage < 1.7) {
		t.Errorf("%+v", got)
	}
}

func TestBesideABusyLoopTheShareIsSampledAndTheEstimateIsNearIt(t *testing.T) {
	if err := sampler.Available(); err != nil {
		t.Skip(err)
	}
	t.Setenv("GCBENCH_LOCK_DIR", t.TempDir())
	machine := host.Probe()
	sweep := plan.Sweep{Workloads: []workloads.Source{workloads.Named("xalan")}, Heaps: []plan.Heap{{Size: "4x"}}, CPUs: []int{1}, Iterations: 3, Warmup: new(1)}
	got, err := Run(t.Context(), &executor.Executor{Machine: machine}, sweep, machine.Choose(1, machine.Allowed))
	if err != nil {
		t.Fatal(err)
	}
	if got.Source != record.FromSampler || math.Abs(got.Reported-got.Sampled) > 1e-9 {
		t.Errorf("gc_share is not the sampler's: %+v", got)
	}
	// The worst that docs/method.md knows of. The raw figure is about twice the truth here.
	const maxError = 0.11
	if math.Abs(got.Estimated-got.Sampled) > maxError || got.Raw <= got.Estimated {
		t.Errorf("the estimate is not near the sampler's figure: %+v", got)
	}
	t.Logf("%+v", []float64{got.Sampled, got.Estimated, got.Raw})
}

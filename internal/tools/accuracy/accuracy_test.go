package accuracy

import (
	"os"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/goruntime"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/runner"
)

func TestMain(m *testing.M) {
	catalog.ServeIfFork()
	os.Exit(m.Run())
}

type silent struct{}

func (silent) Note(string)                                    {}
func (silent) Progress(*record.Fork, int, int, time.Duration) {}

func TestTheOutsideSamplerSeesTheMeasuredIterations(t *testing.T) {
	if err := sampler.Available(); err != nil {
		t.Skip(err)
	}
	t.Setenv("GCBENCH_LOCK_DIR", t.TempDir())
	root, err := yamldoc.Parse("test", "{workloads: xalan, heaps: 4x, iterations: 1, warmup: 1, cpus: 1, forks: 1}")
	if err != nil {
		t.Fatal(err)
	}
	p, err := plan.Decode(root, []target.Kind{goruntime.SampledKind()}, host.Probe())
	if err != nil {
		t.Fatal(err)
	}
	trials, err := run(t.Context(), &runner.Runner{Plan: p, Observer: silent{}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	// With the warm-up counted too, the coverage would be over 2.
	if got := trials[0]; !(got.Sampled > 0.05 && got.Sampled < 0.7 && got.Coverage > 0.3 && got.Coverage < 1.7) {
		t.Errorf("%+v", got)
	}
}

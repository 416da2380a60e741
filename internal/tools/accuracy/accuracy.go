// Package accuracy holds Go's estimated GC share against a CPU profile, on a
// quiet machine and on a busy one. It is built on the runner.
package accuracy

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/goruntime"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/runner"
)

// Tolerance is how far the estimate may be from the profile, as a share.
const Tolerance = 0.05

// iterations gives each workload about 1,500 of pprof's samples, for a standard error near 1 point.
var iterations = []struct {
	workload string
	count    int
}{{"xalan", 30}, {"petclinic", 8}}

// Trial is GC's share of one fork's CPU, three ways.
type Trial struct {
	record.Cell
	BusyLoops int
	// Sampled is from the profile, Estimated is gc_share, and Raw is the runtime's GC CPU over the process's.
	Sampled, Estimated, Raw float64
	// Coverage is the part of the CPU time that the profile saw.
	Coverage float64
}

// Check runs each workload in a heap on two CPUs: alone, and then beside a busy loop for each.
// The profile is the outside sampler's if outside is set, and otherwise the runtime's own.
func Check(ctx context.Context, heap *yamldoc.Node, outside bool, machine host.Machine, observer runner.Observer) ([]Trial, error) {
	cpus := machine.Choose(2, machine.Allowed)
	kinds := []target.Kind{goruntime.Kind}
	if outside {
		kinds[0] = goruntime.SampledKind()
	}
	var trials []Trial
	for _, busyCPUs := range [][]int{nil, cpus} {
		for _, i := range iterations {
			if outside {
				i.count /= 4 // it samples ten times as often
			}
			root, err := yamldoc.Parse("accuracy", fmt.Sprintf(
				"{workloads: %s, iterations: %d, cpus: %d, forks: 1, warmup: 1, timeout: 10m, profile: %t}", i.workload, i.count, len(cpus), !outside))
			if err != nil {
				return nil, err
			}
			p, err := plan.Decode(root.With("heaps", heap), kinds, machine)
			if err != nil {
				return nil, err
			}
			some, err := run(ctx, &runner.Runner{Plan: p, Observer: observer}, busyCPUs)
			if err != nil {
				return nil, err
			}
			trials = append(trials, some...)
		}
	}
	return trials, nil
}

func run(ctx context.Context, r *runner.Runner, busyCPUs []int) ([]Trial, error) {
	temporary, err := scratch.Temporary()
	if err != nil {
		return nil, err
	}
	defer temporary.Remove()
	dir := temporary.Dir
	folder, err := r.Open(ctx, dir, false, time.Now())
	if err != nil {
		return nil, err
	}
	stop, err := child.StartBusy(ctx, busyCPUs)
	if err == nil {
		err = r.Run(ctx, folder)
		stop()
	}
	if err := cmp.Or(err, folder.Close()); err != nil {
		return nil, err
	}
	results, err := record.OpenFolder(dir)
	if err != nil {
		return nil, err
	}
	var trials []Trial
	for _, fork := range results.Forks {
		if len(fork.Measured(record.SampledGCCPU)) == 0 {
			return nil, fmt.Errorf("%s left no profile: %s %s", fork.Cell, fork.Status, fork.Reason)
		}
		cpu := fork.Sum(record.ProcessCPU)
		trials = append(trials, Trial{
			Cell: fork.Cell, BusyLoops: len(busyCPUs),
			Sampled: fork.Sum(record.SampledGCCPU) / cpu, Estimated: fork.Sum(record.GCCPU) / cpu, Raw: fork.Sum(record.GCCPURuntime) / cpu,
			Coverage: fork.Measured(record.ProfileCoverage)[0],
		})
	}
	return trials, nil
}

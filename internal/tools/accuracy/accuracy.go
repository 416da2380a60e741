// Package accuracy holds Go's estimated GC share against a CPU profile, on a
// quiet machine and on a busy one.
package accuracy

import (
	"context"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/goruntime"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/render/table"
	"github.com/gcbench/gcbench/workloads"
)

// Tolerance is how far gc_share may be from the profile, as a share.
const Tolerance = 0.05

// iterations gives each workload about 1,500 of pprof's samples, for a standard error near 1 point.
var iterations = []struct {
	workload workloads.Named
	count    int
}{{"xalan", 30}, {"petclinic", 8}}

// Trial is GC's share of one fork's CPU, three ways.
type Trial struct {
	record.Cell
	BusyLoops int
	// Sampled is from the profile, Estimated is the runtime's corrected share, and Raw is its GC CPU over the process's.
	Sampled, Estimated, Raw float64
	// Reported is gc_share, which comes from Source.
	Reported float64
	Source   string
	// Coverage is the part of the CPU time that the profile saw.
	Coverage float64
	// WallSeconds is that of the measured iterations.
	WallSeconds float64
}

// Check runs each workload in a heap on two CPUs: alone, and then beside a busy loop for each.
// It prints the figures, and fails if they disagree.
func Check(ctx context.Context, heap plan.Heap, w io.Writer, note func(message string)) error {
	e := &executor.Executor{Machine: host.Probe(), Task: "checking its accuracy", Note: note}
	cpus := e.Machine.Choose(2, e.Machine.Allowed)
	noSampler := sampler.Available()
	var trials []Trial
	for _, busyCPUs := range [][]int{nil, cpus} {
		for _, i := range iterations {
			sweep := plan.Sweep{
				Workloads: []workloads.Source{i.workload}, Heaps: []plan.Heap{heap}, CPUs: []int{len(cpus)},
				Iterations: i.count, Warmup: new(1), Timeout: 10 * time.Minute, Profile: noSampler != nil,
			}
			if noSampler == nil {
				sweep.Iterations /= 2 // it samples three times as often
			}
			e.Notef("running %s beside %s", i.workload, units.Count(len(busyCPUs), "busy loop"))
			trial, err := Run(ctx, e, sweep, busyCPUs)
			if err != nil {
				return err
			}
			trials = append(trials, trial)
		}
	}
	return judge(w, trials, noSampler)
}

// Run runs the sweep's first fork beside busy loops. It takes the runtime's own profile if the sweep asks for one, and otherwise the outside sampler's.
func Run(ctx context.Context, e *executor.Executor, sweep plan.Sweep, busyCPUs []int) (Trial, error) {
	p, err := plan.New(sweep, []target.Kind{goruntime.Kind}, e.Machine)
	if err == nil {
		err = p.Prepare(ctx, e.Notef)
	}
	if err != nil {
		return Trial{}, err
	}
	temporary, err := scratch.Temporary()
	if err != nil {
		return Trial{}, err
	}
	defer temporary.Remove()
	stop, err := child.StartBusy(ctx, busyCPUs)
	if err != nil {
		return Trial{}, err
	}
	defer stop()
	fork, err := p.Run(ctx, e, p.Cells[0], 0, temporary.Dir)
	if err != nil {
		return Trial{}, err
	}
	if len(fork.Measured(record.SampledGCCPU)) == 0 {
		return Trial{}, fmt.Errorf("%s left no profile: %s %s", fork.Cell, fork.Status, fork.Reason)
	}
	cpu := fork.Sum(record.ProcessCPU)
	return Trial{
		Cell: fork.Cell, BusyLoops: len(busyCPUs),
		Sampled: fork.Sum(record.SampledGCCPU) / cpu, Estimated: estimatedShare(fork), Raw: fork.Sum(record.GCCPURuntime) / cpu,
		Reported: fork.Sum(record.GCCPU) / cpu, Source: fork.GCCPUSource,
		Coverage: fork.Measured(record.ProfileCoverage)[0], WallSeconds: fork.Sum(record.Wall),
	}, nil
}

// estimatedShare is what gc_share would be with no sampler.
func estimatedShare(fork *record.Fork) float64 {
	if fork.GCCPUSource == record.FromRuntime {
		return fork.Sum(record.GCCPU) / fork.Sum(record.ProcessCPU)
	}
	var seconds float64
	for _, it := range fork.Iterations {
		if ratio := it.Values.Get(record.RuntimeCPURatio); !it.Warmup && ratio > 0 {
			seconds += it.Values.Get(record.GCCPURuntime) / ratio
		}
	}
	return seconds / fork.Sum(record.ProcessCPU)
}

func judge(w io.Writer, trials []Trial, noSampler error) error {
	out := table.NewPrinter(w)
	out.Linef("GC's share of process CPU, in percent")
	out.Row("workload", "heap", "busy loops", "profile", "estimate", "difference", "raw counters", "CPU profiled", "gc_share", "its source")
	worst := 0.0
	for _, t := range trials {
		percent := func(share float64) string { return fmt.Sprintf("%.1f", 100*share) }
		out.Row(t.Workload, t.Heap, strconv.Itoa(t.BusyLoops), percent(t.Sampled), percent(t.Estimated),
			fmt.Sprintf("%+.1f", 100*(t.Estimated-t.Sampled)), percent(t.Raw), percent(t.Coverage), percent(t.Reported), t.Source)
		worst = max(worst, math.Abs(t.Reported-t.Sampled))
	}
	if noSampler == nil {
		out.Linef("The profile was sampled from outside, on a timer of its own.")
	} else {
		out.Linef("The profile is pprof's, which a busy host biases, because %v.", noSampler)
	}
	out.Linef("gc_share is at most %.1f points from the profile; the limit is %.0f.", 100*worst, 100*Tolerance)
	if err := out.Flush(); err != nil || worst <= Tolerance {
		return err
	}
	if noSampler == nil {
		return fault.Gatef("gc_share is off here; measure on a quiet host, and rely on sampled_gc_share")
	}
	return fault.Gatef("gc_share and the profile disagree here; where under 90%% of the CPU was profiled, the profile may be the one that is off, so measure on a quiet host")
}

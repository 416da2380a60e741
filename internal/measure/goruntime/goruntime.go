// Package goruntime is the "go" collector: it runs forks on the real Go
// runtime, and turns their raw counters into records.
package goruntime

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

// Role is what gcbench's executable is told to be when it is this target's fork.
const Role = "go-driver"

// Kind is the Go runtime.
var Kind = target.Kind{
	Name:      "go",
	Summary:   "The Go runtime's own collector",
	Basis:     record.Measured,
	TakesGOGC: true,
	New: func(*yamldoc.Node) (target.Collector, []schema.Key) {
		c := new(collector)
		return c, []schema.Key{
			schema.Field("gogc", &c.gogc, schema.Int(1, target.MaxGOGC), "GOGC, beside the heap's limit; by default off under a limit"),
			schema.Option("experiment", schema.Text(), "a GOEXPERIMENT to build the driver or a benchmark with, such as nogreenteagc",
				func(_ string, n *yamldoc.Node) { c.build.experiment = n }),
			schema.Option("toolchain", schema.Text(), "a Go to build them with: its folder, its go command, or a version such as go1.25.3",
				func(_ string, n *yamldoc.Node) { c.build.toolchain = n }),
		}
	},
}

type collector struct {
	gogc    int
	build   build
	command child.Command
}

func (*collector) Format(int64) program.Format { return program.Go }

func (c *collector) Prepare(ctx context.Context, peers []target.Collector) (version string, err error) {
	for _, peer := range peers {
		// If one variant is rebuilt all are, so that they differ in nothing else.
		if other, isGo := peer.(*collector); isGo && other.build != (build{}) {
			c.command.Path, version, err = c.build.driver(ctx)
			return version, err
		}
	}
	c.command, err = child.Self(Role)
	return runtime.Version(), err
}

// startingLimit is the memory limit during set-up: the heap, and a rough
// allowance for the runtime's own memory. The driver then corrects it.
func startingLimit(heapBytes int64) int64 { return heapBytes + heapBytes/10 + 7*units.MiB }

func (c *collector) Run(ctx context.Context, fork target.Fork) (record.Outcome, error) {
	job := driver.Job{Program: fork.Program, Seed: fork.Seed, Fork: fork.Index, HeapBytes: fork.Heap.LimitBytes}
	settings := c.Settings(fork.Heap)
	if job.HeapBytes > 0 {
		job.GOGC = cmp.Or(fork.Heap.GOGC, c.gogc)
		settings.GOGC = target.GOGCOff
	}
	command := c.command
	command.Env = slices.Concat(command.Env, settings.GoVariables(fork.CPUs))
	profile := "profiles/" + fork.Stem + ".pprof"
	if fork.Profile {
		job.ProfilePath = filepath.Join(fork.Dir, profile)
		if err := os.MkdirAll(filepath.Dir(job.ProfilePath), 0o777); err != nil {
			return record.Outcome{}, err
		}
	}

	var watch outsideSampler
	command.BeforeStart = watch.start
	t, err := child.Run[driver.Job, driver.Ready, driver.Report](ctx, command, job, fork)
	outside := watch.stop()
	if err != nil {
		return record.Outcome{}, err
	}
	o := &t.Outcome
	o.GCCPUSource = record.FromRuntime
	if t.Ready == nil {
		return *o, nil
	}
	o.AllowedCPUs, o.SetUpSeconds = t.Ready.AllowedCPUs, float64(t.Ready.SetUpNs)/1e9
	windows := attribute(t.Reports)
	t.Fill(func(r driver.Report, it *record.Iteration) histogram.Sparse {
		convert(r, windows[it.Index], fork, it)
		target.PoolKinds(o, it, fork.Program, r.KindLatency)
		return r.Latency
	})
	if !o.Status.Completed() {
		return *o, nil
	}
	target.CheckSoftLimit(o, fork, program.Go)
	warnOfCycles(o, fork)
	sampled := samplesOf(outside, t.Reports, o)
	settleGCCPU(o, sampled, windows, fork.Seat != nil)
	for i, r := range t.Reports {
		setPhases(&o.Iterations[i], fork.Program, r, sampled.ofPhases(i))
	}
	warnOfSettings(o, fork, t.Ready, job.GOGC)
	if fork.Profile {
		o.Files = append(o.Files, profile)
		addSamples(o, job.ProfilePath)
	}
	return *o, nil
}

func warnOfSettings(o *record.Outcome, fork target.Fork, ready *driver.Ready, gogc int) {
	target.WarnIfNotPinned(o, fork)
	if ready.GOMAXPROCS != fork.CPUs {
		o.Warn(warn.GOMAXPROCS(ready.GOMAXPROCS, fork.CPUs))
	}
	goal, asked := o.Sum(record.HeapGoal)/float64(fork.Schedule.Measured), float64(fork.Heap.LimitBytes)
	if asked > 0 && gogc == 0 && o.Status == record.OK && math.Abs(goal/asked-1) > target.MaxGoalError {
		o.Warn(warn.HeapGoal(goal, asked))
	}
	if o.Sum(record.GCLimiter) > 0 {
		o.Warn(warn.GCLimiter())
	}
}

func (*collector) Runtime() string { return "go" }

// Settings cannot fit the limit to the heap as the driver does, so the rough allowance stays.
func (c *collector) Settings(heap target.Heap) target.Settings {
	if heap.LimitBytes == 0 {
		return target.Settings{GOGC: cmp.Or(heap.GOGC, c.gogc)}
	}
	return target.Settings{GOGC: cmp.Or(c.gogc, target.GOGCOff), MemoryLimitBytes: startingLimit(heap.LimitBytes), HeapBytes: heap.LimitBytes}
}

func (c *collector) Provider() *yamldoc.Node { return cmp.Or(c.build.experiment, c.build.toolchain) }

func (c *collector) Toolchain() (target.Toolchain, error) { return c.build.resolve() }

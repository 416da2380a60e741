package diagnose

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/escape"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/logs/unwrap"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/internal/tools/intake"
)

// A Job is a command to diagnose.
type Job struct {
	Spec    command.Spec
	Timeout time.Duration
	// Files are heap profiles or histograms, read once the command has ended, so that it may write them.
	Files []string
	// NoHistogram spares a JVM its second run.
	NoHistogram bool
	// Note reports progress.
	Note func(message string)
}

// Command runs a program as its user would, with their settings of the collector, and diagnoses it.
func Command(ctx context.Context, job Job) (*Diagnosis, error) {
	var words []string
	for _, arg := range job.Spec.Args {
		words = append(words, escape.Shell(arg))
	}
	e := newEvidence(strings.Join(words, " "))
	settings := usersSettings(job.Spec.Env)
	job.Spec.Env = slices.Concat(settings, job.Spec.Env)
	limited, cancel := context.WithTimeout(ctx, job.Timeout)
	defer cancel()
	program, err := command.Identify(limited, job.Spec)
	if err != nil {
		return nil, err
	}
	temporary, err := scratch.Temporary()
	if err != nil {
		return nil, err
	}
	defer temporary.Remove()
	dir := temporary.Dir
	e.Runtime, e.program = string(program.Runtime), filepath.Base(program.Args[0])
	e.Environment = slices.DeleteFunc(settings, func(item string) bool { return strings.HasPrefix(item, "GO") != (e.Runtime == goRuntime) })
	var testProfile string
	if program.Runtime == command.Go {
		testProfile = prepareGo(program, dir, len(job.Files) == 0)
	}

	forks := &executor.Executor{Machine: host.Probe(), Task: "diagnosing " + filepath.Base(program.Args[0]), Note: job.Note}
	release, err := forks.Reserve(ctx, forks.Machine.Allowed, record.Measured)
	if err != nil {
		return nil, err
	}
	defer release()
	fork := target.Fork{Schedule: target.Schedule{Measured: 1}, Timeout: job.Timeout, Basis: record.Measured, Dir: dir, Stem: "program"}
	if len(program.Load) > 0 {
		fork.Schedule.Warmup = 1
	}
	invocation := &command.Invocation{Runner: program}
	ran, err := forks.Run(ctx, record.Resolved{}, invocation, fork)
	if err != nil {
		return nil, err
	}
	result, elapsed := invocation.Result, time.Duration(ran.ElapsedSeconds*float64(time.Second))
	if !result.Status.Completed() {
		return nil, errors.New(result.Reason)
	}

	if result.GCLog != "" && result.Sum(record.GCCycles) > 0 {
		if err := e.addLog(ctx, []gclog.Input{{Name: filepath.Join(dir, result.GCLog)}}); err != nil {
			return nil, err
		}
		// The run has its own warnings about its log, which do not name a file that is gone.
		e.Warnings = e.Warnings[:0]
	}
	e.addRun(&result, program.Executable)
	files, err := intake.Files(ctx, unwrap.Inputs(job.Files, os.Stdin))
	if err != nil {
		return nil, err
	}
	if len(files.Logs) > 0 || files.CPU.Latest != nil || files.Span != nil {
		return nil, fault.Inputf("%s: give only a heap profile or a class histogram with a command; its log and its samples are taken as it runs", files.Subject)
	}
	if testProfile != "" {
		if file, err := profiles.Open(testProfile); err == nil {
			files.Memory.Latest = file
		}
	}
	if program.Runtime == command.JVM && files.Memory.Latest == nil && !job.NoHistogram {
		job.Note("running it again, unmeasured, for a class histogram")
		if file, err := takeHistogram(ctx, program, fork, elapsed); err == nil {
			files.Memory.Latest = file
			e.mostLiveBytes = 0 // jcmd collected first, and a short log may have missed the peak
		} else {
			e.warnf("no class histogram was taken: %v", err)
		}
	}
	if err := cmp.Or(ctx.Err(), e.addSources(files)); err != nil {
		return nil, err
	}
	return e.conclude(), nil
}

// setting is a variable's last value among the items, or else gcbench's own.
func setting(items []string, name string) string {
	for _, item := range slices.Backward(items) {
		if value, found := strings.CutPrefix(item, name+"="); found {
			return value
		}
	}
	return os.Getenv(name)
}

// usersSettings are those that a sweep keeps from its cells, and that a diagnosis is about.
func usersSettings(given []string) []string {
	items := []string{}
	for _, name := range command.CollectorVariables() {
		if value := setting(given, name); value != "" {
			items = append(items, name+"="+value)
		}
	}
	return items
}

// prepareGo has the runtime log its scan work, and a test binary write a heap profile, whose path it returns.
func prepareGo(p *command.Program, dir string, wantProfile bool) (profilePath string) {
	p.Env = append(p.Env, "GODEBUG="+strings.TrimPrefix(setting(p.Env, "GODEBUG")+",gctrace=1,gcpacertrace=1", ","))
	isTest := strings.HasSuffix(strings.TrimSuffix(p.Args[0], ".exe"), ".test")
	if wantProfile && isTest && !slices.ContainsFunc(p.Args, func(arg string) bool { return strings.Contains(arg, "-test.memprofile") }) {
		profilePath = filepath.Join(dir, "heap.pprof")
		p.Args = slices.Insert(slices.Clone(p.Args), 1, "-test.memprofile="+profilePath)
	}
	return profilePath
}

// addRun takes the CPU's split from the run, in place of what the log suggested.
func (e *evidence) addRun(r *command.Result, executable string) {
	for _, w := range r.Warnings {
		// These are about timing and a column, and only shares are read here.
		if !warning.SharedCPUs.Matches(w) && !warning.BusyHost.Matches(w) && !warning.CoarseAllocation.Matches(w) {
			e.Warnings = append(e.Warnings, w.Message)
		}
	}
	sum := func(m record.Metric) float64 {
		if len(r.Measured(m)) == 0 {
			return math.NaN()
		}
		return r.Sum(m)
	}
	basis, source := Estimated, r.GCCPUSource
	switch source {
	case "sampler":
		basis = Measured
	case "jvm_threads":
		basis, source = Measured, "the CPU time of the JVM's threads"
	}
	figure := func(value float64) *Figure { return figureOf(value, basis, source) }
	e.rssBytes = slices.Max(append(r.Measured(record.PeakRSS), 0))
	c, cpu := &e.CPU, sum(record.ProcessCPU)
	if cycles := sum(record.GCCycles); cycles == 0 {
		c.Cycles = &Figure{0, Measured, "the log"}
	}
	explicit := figure(sum(record.GCCPU) / cpu)
	if explicit == nil {
		return
	}
	c.Explicit = explicit
	if jitShare := sum(record.JITCPU) / cpu; summary.JITMovesShare(explicit.Value, jitShare) {
		e.Warnings = append(e.Warnings, warn.JITInShare(explicit.Value, jitShare).Message)
	}
	c.Assists, c.Barriers, c.Sweeping = figure(sum(record.GCAssistCPU)/cpu), figure(sum(record.BarrierCPU)/cpu), figure(sum(record.SweepCPU)/cpu)
	c.Share = figure(c.Explicit.Value + c.Barriers.or(0) + c.Sweeping.or(0))
	c.Cores = figure(c.Share.Value * cpu / sum(record.Wall))
	if r.Samples.Explicit() > 0 {
		// Where the kernel's time is not sampled, the run has scaled its shares down; so is this one.
		c.Allocating = figure(c.Explicit.Value * float64(r.Samples[gostack.Allocating]) / float64(r.Samples.Explicit()))
	}
	if r.Samples.Total() == 0 {
		return
	}
	e.shareError = samplingError(c.Share.Value, r.Samples.Total())
	e.addAllocators(r.Profile.Allocators(executable), source)
}

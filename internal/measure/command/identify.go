package command

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/measure/jvmfacts"
	"github.com/gcbench/gcbench/internal/measure/keeper"
	"github.com/gcbench/gcbench/internal/measure/proctree"
)

// Identify finds out what a program runs on. If its file does not say, as
// that of a script does not, it runs the program once, for a few seconds at most.
func Identify(ctx context.Context, spec Spec) (*Program, error) {
	if err := spec.check(); err != nil {
		return nil, err
	}
	p := &Program{Spec: spec, seenArgs: spec.Args}
	path, err := p.Find(p.Args[0])
	if err == nil && p.adopt(ctx, path) || err != nil && len(p.Prepare) == 0 {
		return p, err
	}
	// The prepare step may be what builds it.
	limited, cancel := context.WithTimeout(ctx, maxStepTime)
	defer cancel()
	if err = p.step(limited, "prepare", p.Prepare, nil); err == nil {
		path, err = p.Find(p.Args[0])
		if err == nil && !p.adopt(ctx, path) {
			err = p.observe(ctx)
		}
	}
	err = cmp.Or(err, p.cleanUp(ctx, maxStepTime, nil))
	// A deadline only cuts the look short, and what was seen by then explains more.
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, ctx.Err()
	}
	return p, fault.Input(err)
}

// maxStepTime bounds prepare and cleanup where no fork gives a timeout.
const maxStepTime = 10 * time.Minute

func (s *Spec) check() error {
	switch isServer := len(s.Load) > 0; {
	case len(s.Args) == 0 || s.Args[0] == "":
		return fault.Inputf("the command is empty; give the program and its arguments")
	case isServer && s.Ready == Readiness{}:
		return fault.Inputf("a server with a load needs a readiness check; give ready a URL, a host:port, or a pattern for a line of its output")
	case !isServer && (s.Ready != Readiness{} || s.Latency != nil):
		return fault.Inputf("a readiness check and a latency are for a server; give a load command too, or remove them")
	case isServer && cmp.Or(s.IterationStart, s.IterationEnd) != nil:
		return fault.Inputf("each run of a server's load is an iteration; remove the iteration patterns, or the load")
	case s.IterationStart != nil && s.IterationEnd == nil:
		return fault.Inputf("there is a pattern for an iteration's start and none for its end; give both, or the end alone")
	case s.Latency != nil && s.Latency.NumSubexp() == 0:
		return fault.Inputf(`the latency pattern %s has no group; put the figure in brackets, as in p99 (\S+)`, s.Latency)
	case s.Work != nil && s.Work.NumSubexp() == 0:
		return fault.Inputf(`the work pattern %s has no group; put the figure in brackets, as in (\d+) requests in`, s.Work)
	}
	find := func(in *Spec, args []string) (err error) {
		if len(args) > 0 {
			_, err = in.Find(args[0])
		}
		return err
	}
	if len(s.Prepare) > 0 {
		return find(s.forSteps(), s.Prepare) // it may build the others
	}
	return cmp.Or(find(s, s.Load), find(s.forSteps(), s.Cleanup))
}

// adopt takes an executable as the program's runtime, if it is one that Spec.Runtime allows.
func (p *Program) adopt(ctx context.Context, path string) bool {
	runtime, version := recognise(ctx, path)
	if runtime == "" || p.Runtime != "" && p.Runtime != runtime {
		return false
	}
	p.Runtime, p.Version, p.Executable = runtime, version, path
	return true
}

func recognise(ctx context.Context, path string) (runtime Runtime, version string) {
	if info, err := buildinfo.ReadFile(path); err == nil {
		return Go, info.GoVersion
	}
	if version, found := jdkOfTool(ctx, path); found {
		return JVM, version
	}
	return "", ""
}

// adoptLauncher takes a process as the program's JVM, if it has started one inside itself.
func (p *Program) adoptLauncher(ctx context.Context, process proctree.Process) {
	if !slices.Contains(process.ThreadNames, jvmfacts.VMThread) {
		return
	}
	p.Runtime = JVM
	p.Executable = process.Executable
	if library := proctree.Library(process.PID, "libjvm.so"); library != "" {
		p.Version = jdkOfLibrary(ctx, library)
	}
}

const (
	// maxObservation ends a wrapper that starts nothing that gcbench knows.
	maxObservation = 30 * time.Second
	// enoughObservation is for a wrapper's small helpers to end and its real program to start.
	enoughObservation = 2 * time.Second
)

// observe runs the program, and takes the Go binary or JVM in it that used the most CPU.
func (p *Program) observe(ctx context.Context) error {
	var watcher *proctree.Watcher
	out := &output{}
	job := keeper.Job{Args: p.Args, Env: p.plainEnvironment(CollectorVariables()...)}
	job.BeforeStart = func(pid, _ int) { watcher = proctree.Watch(pid, time.Millisecond) }
	process, err := p.launch(job, out)
	if watcher != nil {
		defer watcher.Stop()
	}
	if err != nil {
		return cmp.Or(err, out.finish())
	}
	// A file is looked at while it runs: go run deletes its program afterwards.
	seen := map[string]*Program{}
	cpuNs := map[*Program]int64{}
	var best *Program
	look := func() {
		clear(cpuNs)
		for _, process := range watcher.Processes() {
			if p.isUnstarted(process) {
				continue
			}
			if seen[process.Executable] == nil {
				seen[process.Executable] = &Program{Spec: p.Spec, seenArgs: process.Args}
				seen[process.Executable].adopt(ctx, process.Executable)
			}
			found := seen[process.Executable]
			if found.Executable == "" && p.Runtime != Go {
				found.adoptLauncher(ctx, process)
			}
			cpuNs[found] += process.CPUNs
			if found.Executable != "" && (best == nil || cpuNs[found] > cpuNs[best]) {
				best = found
			}
		}
	}
	started := time.Now()
	ended, deadline := false, started.Add(maxObservation)
	for !ended && ctx.Err() == nil && time.Now().Before(deadline) {
		select {
		case <-process.Done:
			ended = true
		case <-time.After(10 * time.Millisecond):
		}
		if watcher != nil {
			look()
		}
		if soon := time.Now().Add(enoughObservation); best != nil && soon.Before(deadline) {
			deadline = soon
		}
	}
	stop(process)
	_ = out.finish() // it has no file to fail
	switch name := p.Args[0]; {
	case ended && process.Exit.Failure != "":
		return fault.Inputf("%s ended with %s%s", name, process.Exit.Failure, out.ending())
	case best != nil:
		p.Runtime, p.Version, p.Executable, p.seenArgs = best.Runtime, best.Version, best.Executable, best.seenArgs
	case p.Runtime == "" && ended:
		return fault.Inputf("%s is neither a Go program nor a JVM, and was not seen to start one, so gcbench cannot set its collector; "+
			"name the program itself, or state its runtime%s", name, strings.TrimSuffix(out.ending(), "; it wrote nothing"))
	case p.Runtime == "":
		return fault.Inputf("%s is neither a Go program nor a JVM, and in %s it started none and did not end; "+
			"name the program itself, or state its runtime%s", name, time.Since(started).Round(time.Second/10), out.ending())
	}
	return nil
}

// isUnstarted reports whether a process is the keeper's child before its exec,
// when it is still a copy of gcbench and so looks like a Go program.
func (p *Program) isUnstarted(process proctree.Process) bool {
	self, _ := os.Executable() // if it is unknown, nothing is taken for it
	if process.Executable != self {
		return false
	}
	// The keeper has no arguments. They are read after the executable, so they may be the program's by then.
	args := strings.TrimRight(strings.Join(process.Args, "\x00"), "\x00")
	return !strings.Contains(args, "\x00") || args == strings.Join(p.Args, "\x00")
}

package command

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gcbench/gcbench/internal/base/scratch"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/keeper"
	"github.com/gcbench/gcbench/internal/measure/proctree"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// watchInterval is the least time between looks at the program. One at a JVM's 25 threads takes half a millisecond.
const watchInterval = 20 * time.Millisecond

// attempt is one fork under way.
type attempt struct {
	*Program
	Result
	settings target.Settings
	fork     target.Fork
	// scratch is on a local disk, since a log on a shared one would lengthen every pause.
	scratch, scratchRoot string

	process *keeper.Process
	out     *output
	lines   *listener
	watcher *proctree.Watcher
	sampler *sampler.Sampler
	// noSamples says why there is no sampler.
	noSamples error
	// last is the reading after the program has ended.
	last proctree.Reading
	// windows are the iterations that ended, and failedWarmup says whether the one that did not was warm-up.
	windows      []window
	failedWarmup bool
	sharedCPUs   bool
	// liveBytes holds what each of Go's measured cycles marked.
	liveBytes []float64
	goals     goalCheck
}

// Run runs one fork. A program that fails is a result; an error means that no
// fork could work. It uses all of fork but its Program, Seed and Heap, and
// does not lock the CPUs.
func (p *Program) Run(ctx context.Context, settings target.Settings, fork target.Fork) (Result, error) {
	temporary, err := scratch.Temporary()
	if err != nil {
		return Result{}, err
	}
	defer temporary.Remove()
	a := &attempt{Program: p, settings: p.withRoomForProcs(settings, fork.CPUs), fork: fork, scratch: temporary.Dir, scratchRoot: temporary.Root}
	a.Status = record.OK
	limited, cancel := context.WithTimeout(ctx, fork.Timeout)
	defer cancel()
	if stepErr := p.step(limited, "prepare", p.Prepare, fork.Pin); stepErr != nil {
		a.fail(record.Crashed, "%v", stepErr)
	} else if settings.MemoryLimitBytes > 0 && p.ignoresMemoryLimit() {
		// With GOGC off it would never collect, and might take all the host's memory.
		a.fail(record.Crashed, "%s was not run: it was built with %s, which ignores GOMEMLIMIT, so its heap cannot be given a size; build it with Go 1.19 or later, or give heaps as gogc=N", p.Args[0], p.Version)
	} else {
		err = a.run(ctx)
	}
	if stepErr := p.cleanUp(ctx, fork.Timeout, fork.Pin); stepErr != nil {
		a.Warn(warn.Cleanup(stepErr))
	}
	if !a.Status.Completed() {
		a.Iterations = append(a.Iterations, record.Iteration{Index: len(a.Iterations), Warmup: a.failedWarmup})
	}
	return a.Result, cmp.Or(ctx.Err(), err)
}

// cleanUp runs the cleanup step. After an interrupt it still gets a few seconds.
func (p *Program) cleanUp(ctx context.Context, timeout time.Duration, cpus []int) error {
	const grace = 3 * time.Second
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	return p.step(limited, "cleanup", p.Cleanup, cpus)
}

func (a *attempt) fail(status record.Status, format string, args ...any) {
	if a.Status == record.OK {
		a.Status, a.Reason = status, fmt.Sprintf(format, args...)
	}
}

// capture returns an output that goes to a file of the fork, and the function that ends it.
func (a *attempt) capture(suffix string) (out *output, closeFile func() error, err error) {
	file, err := target.CreateFile(&a.Outcome, a.fork, "output", suffix)
	if file == nil {
		return &output{}, func() error { return nil }, err
	}
	buffered := bufio.NewWriterSize(file, maxLineBytes)
	return &output{file: buffered}, func() error { return cmp.Or(buffered.Flush(), file.Close()) }, nil
}

func (a *attempt) run(ctx context.Context) (err error) {
	if len(a.Load) > 0 && a.Ready.Line == nil && a.Ready.check(ctx) == nil {
		return fmt.Errorf("%s answers before the server has started, so another would take the load; stop that one, or use another port", a.Ready)
	}
	trace, err := os.Create(filepath.Join(a.scratch, traceFile))
	if err != nil {
		return err
	}
	defer trace.Close()
	var closeOutput func() error
	if a.out, closeOutput, err = a.capture(".txt"); err != nil {
		return err
	}
	a.lines = newListener(&a.Spec, bufio.NewWriter(trace), a.now)
	a.out.onLine = a.lines.handleLine

	a.fork.Seat.AwaitStart()
	limited, cancel := context.WithTimeout(ctx, a.fork.Timeout)
	defer cancel()
	noise := host.StartNoiseMeter(a.fork.Pin)
	job := keeper.Job{Args: a.Args, Env: a.environment(a.settings, a.fork.CPUs, a.scratch), CPUs: a.fork.Pin, Scratch: a.scratchRoot, BeforeStart: a.attach}
	a.noSamples = errors.New("this system has none")
	a.process, err = a.launch(job, a.out)
	ended := false
	switch {
	case err != nil:
	case len(a.Load) > 0:
		err = a.serve(limited)
		servedNs := host.MonotonicNs()
		// A load that ignores its errors may end well just after the server has died.
		stop(a.process)
		if a.process.Exit.EndNs < servedNs {
			a.serverEnded("under load")
		}
	default:
		a.fork.Seat.Join(a.process)
		ended = await(limited, a.process)
		a.fork.Seat.Leave()
	}
	err = cmp.Or(err, a.out.finish(), a.lines.trace.Flush())
	err = cmp.Or(err, closeOutput())
	var profile *sampler.Profile
	if a.sampler != nil {
		profile = a.sampler.Stop()
	}
	if a.watcher != nil {
		a.last = a.watcher.Stop()
	}
	if err != nil || ctx.Err() != nil {
		return err
	}
	a.setStatus(ended)
	noise.Stop(a.process.Exit.State, &a.Outcome)
	return a.conclude(ctx, profile)
}

// attach starts to watch, just before the program starts.
func (a *attempt) attach(pid, tid int) {
	a.watcher = proctree.Watch(pid, watchInterval)
	if a.Runtime == Go && !a.noSampler {
		follow := sampler.Follow
		if a.keepStacks {
			follow = sampler.FollowStacks
		}
		a.sampler, a.noSamples = follow(tid)
	}
}

// now reads the clock and the program's use so far.
func (a *attempt) now() moment {
	m := moment{atNs: host.MonotonicNs()}
	if a.watcher != nil {
		m.Reading = a.watcher.Read()
	}
	return m
}

// stop ends a program that would run on: politely, and then not.
func stop(process *keeper.Process) {
	const grace = 2 * time.Second
	process.Terminate()
	limited, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	await(limited, process)
}

// setStatus gives a status to a fork that has none yet.
func (a *attempt) setStatus(ended bool) {
	name, failure := a.Args[0], a.process.Exit.Failure
	switch {
	// A program may catch the error and exit with 0, or hang, with its work undone.
	case a.lines.outOfMemory != "" && (a.Runtime == JVM || a.Status != record.OK || ended && failure != ""):
		a.Status, a.Reason = record.OOM, fmt.Sprintf("%s ran out of memory: %s", name, a.lines.outOfMemory)
	case len(a.Load) > 0:
	case !ended:
		a.fail(record.Timeout, "%s was stopped at the timeout of %s; raise the timeout or give it more heap, or if it is a server, give it a readiness check and a load%s",
			name, a.fork.Timeout, a.out.ending())
	case failure == "signal: killed":
		a.fail(record.Crashed, "%s ended with %s; if nobody killed it, the kernel did for lack of memory%s", name, failure, a.out.ending())
	case failure != "":
		a.fail(record.Crashed, "%s ended with %s%s", name, failure, a.out.ending())
	}
}

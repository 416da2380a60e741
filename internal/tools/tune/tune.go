// Package tune searches for the collector settings under which a user's own
// program needs the least CPU for its memory, and confirms the winner on fresh
// forks. It knows nothing of flags.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// Options say what to tune, and for what.
type Options struct {
	Spec command.Spec
	Goals
	// Budget bounds the wall time from the call of Run to the caller's last output.
	Budget time.Duration
	// CPUs is how many the program gets. 0 is all, less a quarter for a server's load.
	CPUs     int
	Schedule target.Schedule
	// InTurns has forks that will be compared share their CPUs in short turns.
	InTurns bool
	// Dir is a new folder to keep the run in, or "".
	Dir     string
	Machine host.Machine
	// Note is told how the tuning goes, between forks.
	Note func(message string)
}

// seed orders the forks of a round.
const seed = 1

// Run tunes a program. With an error it may still return advice, which holds what was measured until then.
func Run(ctx context.Context, o Options) (*Advice, error) {
	b := &realBench{Options: o, started: time.Now()}
	b.executor = &executor.Executor{Machine: o.Machine, Task: "tuning " + b.name(), Note: o.Note}
	b.deadline = b.started.Add(o.Budget - o.windingUp())
	if b.left() <= 0 {
		return nil, fault.Inputf("a budget of %v leaves no time for forks, as %v is kept back to end in time; raise --budget", o.Budget, o.windingUp())
	}
	if err := b.chooseCPUs(); err != nil {
		return nil, err
	}
	if err := checkUnused(o.Dir); err != nil {
		return nil, err
	}
	release, err := b.holdCPUs(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := b.identify(ctx); err != nil {
		return nil, err
	}
	if b.folder, err = newFolder(b); err != nil {
		return nil, err
	}

	t := &tuner{
		bench: b, goals: o.Goals, runtime: b.program.Runtime, budget: o.Budget,
		hostBytes: o.Machine.MemoryBytes, random: rand.New(rand.NewPCG(seed, 0)),
		load: o.Spec.Load, countsWork: o.Spec.Work != nil, inTurns: o.InTurns,
	}
	err = t.tune(ctx)
	var advice *Advice
	if len(t.tried) > 0 || len(t.base.trials) > 0 && fault.ExitCode(err) != fault.ExitBadInput {
		advice = t.advise(err == nil)
		b.describe(advice, t.base.trials[0].procs)
	}
	return advice, cmp.Or(err, b.folder.close(advice))
}

// windingUp is the part of the budget that is kept for after the last fork's timeout.
func (o Options) windingUp() time.Duration {
	kept := 500 * time.Millisecond
	if len(o.Spec.Load) > 0 {
		kept += 2 * time.Second // what a server is given to stop
	}
	if len(o.Spec.Cleanup) > 0 {
		kept += 3 * time.Second // what cleanup is given after a fork was cut short
	}
	if o.Dir != "" {
		kept += 1500 * time.Millisecond // for the reports
	}
	return kept
}

func (b *realBench) chooseCPUs() error {
	allowed := len(b.Machine.Allowed)
	switch {
	case b.CPUs > allowed:
		return fault.Inputf("--cpus: %d is more than the %s that gcbench may use here; give %d or fewer", b.CPUs, units.Count(allowed, "CPU"), allowed)
	case b.CPUs == 0 && len(b.Spec.Load) > 0:
		b.CPUs = max(1, allowed-max(1, allowed/4))
	case b.CPUs == 0:
		b.CPUs = allowed
	}
	b.pin = b.Machine.Choose(b.CPUs, b.Machine.Allowed)
	return nil
}

// holdCPUs takes the locks once for all forks: turns with another gcbench would upset every forecast of time.
func (b *realBench) holdCPUs(ctx context.Context) (release func(), err error) {
	cpus := b.pin
	if len(b.Spec.Load) > 0 {
		cpus = b.Machine.Allowed // the load takes the rest
	}
	limited, cancel := context.WithTimeout(ctx, b.left()/2)
	defer cancel()
	release, err = b.executor.Reserve(limited, cpus, record.Measured)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("half the budget went in waiting for another gcbench to free the CPUs; try again when it has ended")
	}
	return release, err
}

func (b *realBench) identify(ctx context.Context) (err error) {
	limited, cancel := context.WithTimeout(ctx, min(b.left(), time.Duration(firstForkShare*float64(b.Budget))))
	defer cancel()
	b.program, err = command.Identify(limited, b.Spec)
	return err
}

// describe adds what the tuner does not know to its advice.
func (b *realBench) describe(a *Advice, procs int) {
	a.Command, a.RuntimeVersion, a.CPUs = b.Spec.Args, b.program.Version, b.CPUs
	a.BudgetSeconds, a.ElapsedSeconds = b.Budget.Seconds(), time.Since(b.started).Seconds()
	if warning := quotaWarning(b.Machine.QuotaCPUs, procs); warning != "" {
		a.Warnings = append(a.Warnings, warning)
	}
	var ignored []string
	for _, name := range command.CollectorVariables() {
		isGo := strings.HasPrefix(name, "GO")
		passed := slices.ContainsFunc(b.Spec.Env, func(item string) bool { return strings.HasPrefix(item, name+"=") })
		if os.Getenv(name) != "" && !passed && isGo == (b.program.Runtime == command.Go) {
			ignored = append(ignored, name)
		}
	}
	if len(ignored) > 0 {
		a.Warnings = append(a.Warnings, fmt.Sprintf("the forks did not get this shell's %s; to make that part of the default, pass it with --env", strings.Join(ignored, " and ")))
	}
}

// quotaWarning takes 0 for no quota, and for a GOMAXPROCS that is unknown.
func quotaWarning(quotaCPUs float64, procs int) string {
	if quotaCPUs == 0 || quotaCPUs >= float64(procs) {
		return ""
	}
	return fmt.Sprintf("the CPU quota of %s is below the program's GOMAXPROCS of %d, so a collection can use it up and have the whole program throttled; "+
		"raise the quota, or set GOMAXPROCS=%d and tune with --cpus %[3]d", units.Short(quotaCPUs), procs, max(1, int(quotaCPUs)))
}

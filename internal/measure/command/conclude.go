package command

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/base/warning"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/logspan"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// conclude turns what was seen of a program that has ended into its result.
func (a *attempt) conclude(ctx context.Context, profile *sampler.Profile) (err error) {
	a.Output, a.Ending = a.out.stdout, a.out.ending()
	a.findWindows()
	log := &logspan.Log{}
	for i, w := range a.windows {
		log.Spans = append(log.Spans, logspan.Span{StartNs: w.from.atNs, EndNs: w.to.atNs})
		a.Iterations = append(a.Iterations, record.Iteration{Index: i, Warmup: w.warmup})
		a.setTimes(w, &a.Iterations[i].Values)
	}
	if a.Runtime == Go {
		err = a.concludeGo(ctx, log, profile)
	} else {
		err = a.concludeJVM(ctx, log)
	}
	if err == nil && a.keepStacks {
		err = a.nameStacks(profile)
	}
	for i := range a.Iterations {
		a.Iterations[i].Values.Derive(nil)
	}
	if a.Status == record.OK {
		a.warnOfProcesses()
		a.warnOfCycles()
		log.WarnIfCoarse(&a.Outcome)
		live, _ := stats.Median(a.liveBytes) // with none it is NaN, which is over no limit
		target.CheckLive(&a.Outcome, live, float64(cmp.Or(a.settings.HeapBytes, a.settings.MemoryLimitBytes)))
	}
	return err
}

func (a *attempt) setTimes(w window, v *record.Values) {
	wallSeconds := float64(cmp.Or(w.wallNs, w.to.atNs-w.from.atNs)) / 1e9
	v.Set(record.Wall, wallSeconds)
	// Without /proc, only the whole run's CPU time is known.
	if w.to.CPUNs > 0 {
		v.Set(record.ProcessCPU, w.cpuSeconds())
		if a.fork.CPUs > 0 {
			v.Set(record.IdleCores, max(0, float64(a.fork.CPUs)*wallSeconds-w.cpuSeconds()))
		}
	}
	if w.to.PeakRSSBytes > 0 {
		v.Set(record.PeakRSS, float64(w.to.PeakRSSBytes))
	}
	if w.work > 0 {
		v.Set(record.Operations, w.work)
	}
	if w.latencySeconds != nil {
		v.Set(record.LoadLatency, *w.latencySeconds)
	}
}

func (a *attempt) warnOfProcesses() {
	if strays := a.process.Exit.Strays; strays > 0 && len(a.Load) == 0 {
		a.Warn(warn.Strays(a.Args[0], strays))
	}
	if a.sharedCPUs {
		a.Warnings = slices.DeleteFunc(a.Warnings, warning.BusyHost.Matches)
		a.Warn(warn.SharedCPUs())
	}
	if name := strings.TrimSuffix(filepath.Base(a.Args[0]), ".exe"); name == "go" && len(a.Args) > 1 && slices.Contains([]string{"run", "test"}, a.Args[1]) {
		a.Warn(warn.GoCommand(a.Args[1]))
	}
	if a.watcher == nil {
		return
	}
	var busiestNs int64
	for _, p := range a.watcher.Processes() {
		if p.CPUNs > busiestNs && p.AllowedCPUs != "" {
			busiestNs, a.AllowedCPUs = p.CPUNs, p.AllowedCPUs
		}
	}
	if len(a.fork.Pin) > 0 && host.CanPin {
		target.WarnIfNotPinned(&a.Outcome, a.fork)
	}
}

func (a *attempt) warnOfCycles() {
	if len(a.Measured(record.GCCycles)) == 0 {
		return
	}
	switch cycles := int(a.Sum(record.GCCycles)); {
	case cycles == 0:
		a.Warn(warn.NeverCollected(a.Args[0]))
	case cycles < target.MinCycles:
		a.Warn(warn.FewCycles(cycles, warn.MoreWork))
	}
}

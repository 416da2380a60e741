package command

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/logspan"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// The values of gc_cpu_source.
const (
	fromSampler = "sampler"
	fromLibrary = "library"
	fromTrace   = "gctrace"
	fromThreads = "jvm_threads"
	fromNothing = "unavailable"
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
	for i := range a.Iterations {
		a.Iterations[i].Values.Derive(nil)
	}
	if a.Status == record.OK {
		a.warnOfProcesses()
		a.warnOfCycles()
		a.checkSoftLimit()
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
	if w.latencySeconds != nil {
		v.Set(record.LoadLatency, *w.latencySeconds)
	}
}

// keep copies a file from the temporary folder to the run's, and returns its name there.
func (a *attempt) keep(path, suffix string) (string, error) {
	to, err := a.create("logs", suffix)
	if to == nil {
		return "", err
	}
	from, err := os.Open(path)
	if err == nil {
		defer from.Close()
		_, err = io.Copy(to, from)
	}
	return a.Files[len(a.Files)-1], errors.Join(err, to.Close())
}

func (a *attempt) warnOfProcesses() {
	if strays := a.process.Exit.Strays; strays > 0 && len(a.Load) == 0 {
		a.Warnf("strays", "%s ended with %d of its child processes still running, which were killed, so their work may be undone; have it wait for them", a.Args[0], strays)
	}
	if a.sharedCPUs {
		a.Warnings = slices.DeleteFunc(a.Warnings, func(w record.Warning) bool { return w.Code == "busy_host" })
		a.Warnf("shared_cpus", "the load shared the server's CPUs, which inflates wall time and latency, though only the server's CPU time is counted; give the server fewer CPUs")
	}
	if name := strings.TrimSuffix(filepath.Base(a.Args[0]), ".exe"); name == "go" && len(a.Args) > 1 && slices.Contains([]string{"run", "test"}, a.Args[1]) {
		a.Warnf("go_command", "go %s is measured whole, with its compiler and linker; build the program first, and measure that", a.Args[1])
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
		a.Warnf("never_collected", "%s never collected while it was measured, so no setting can save it any GC; if that is not how it really runs, give it more work or less heap", a.Args[0])
	case cycles < target.MinCycles:
		a.Warnf(target.FewCycles, "%s in all the measured iterations is too few for a steady figure; give the program more work, or less heap", units.Count(cycles, "GC cycle"))
	}
}

// checkSoftLimit marks a Go fork that finished only because its heap grew past the limit.
func (a *attempt) checkSoftLimit() {
	limit := float64(cmp.Or(a.settings.HeapBytes, a.settings.MemoryLimitBytes))
	if live, err := stats.Median(a.liveBytes); err == nil && limit > 0 && live > limit {
		a.fail(record.OverLimit, "%s was live in a heap of %s; the limit is soft, so the fork ran on in more memory", units.Bytes(live), units.Bytes(limit))
	}
}

package command

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/logspan"
	"github.com/gcbench/gcbench/internal/measure/marks"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// concludeGo fills the iterations of a Go program.
func (a *attempt) concludeGo(ctx context.Context, log *logspan.Log, profile *sampler.Profile) (err error) {
	path := filepath.Join(a.scratch, traceFile)
	a.GCLog, err = target.KeepLog(&a.Outcome, a.fork, path, ".gctrace")
	if err != nil || len(a.windows) == 0 {
		return err
	}
	summary, err := a.readTrace(ctx, log, path)
	if err != nil {
		return err
	}
	// Marks on another clock say nothing of which samples and cycles are theirs.
	placed := !slices.ContainsFunc(a.windows, a.isOnAnotherClock)
	if !placed {
		profile = nil
		a.noSamples = cmp.Or(a.noSamples, errors.New("its samples cannot be matched with the iterations"))
		a.Warn(warn.MarksOnAnotherClock())
	}
	sampled := a.countSamples(profile)
	// A program that takes its own error output elsewhere takes the trace too.
	traced := len(a.lines.traceArrivalNs) > 0 || !a.hidesTrace(sampled)
	if err := a.checkSamples(profile, sampled, log); err != nil {
		a.noSamples = err
		profile = nil
		sampled = samples{}
	}
	a.Profile, a.Samples = profile, sampled.Counts
	a.GCCPUSource = a.chooseGoSource(sampled, traced && placed)
	for i, w := range a.windows {
		it, span := &a.Iterations[i], &log.Spans[i]
		if traced && placed {
			span.SetGo(it)
			it.Values.Set(record.GCCPURuntime, span.Trace.Total().Seconds())
		}
		if limit := a.settings.MemoryLimitBytes; limit > 0 {
			it.Values.Set(record.MemoryLimit, float64(limit))
		}
		if w.mark != nil {
			setFromMark(w.mark, &it.Values)
		}
		if !w.warmup {
			a.liveBytes = append(a.liveBytes, span.LiveBytes...)
		}
		switch a.GCCPUSource {
		case record.FromSampler:
			a.setFromSamples(profile, w, sampled, &it.Values)
		case record.FromLibrary:
			it.Values.SetKnown(record.GCCPU, w.mark.GCCPUNs, 1e9)
		case record.FromTrace:
			setFromTrace(span, w, &it.Values)
		}
	}
	if a.Status == record.OK {
		a.warnOfSource(profile, sampled)
		a.warnOfTrace(log, summary, traced)
		a.checkGoHeap(traced)
	}
	return nil
}

// chooseGoSource says where GC CPU comes from: the sampler, else the program's marks, else its trace.
func (a *attempt) chooseGoSource(sampled samples, traced bool) string {
	lacksEstimate := func(w window) bool { return w.mark == nil || a.counts(w) && w.mark.GCCPUNs == marks.Unknown }
	switch {
	case sampled.Total() > sampled.foreign:
		return record.FromSampler
	case !slices.ContainsFunc(a.windows, lacksEstimate):
		return record.FromLibrary
	case traced && a.Iterations[0].Values.Has(record.ProcessCPU):
		return record.FromTrace
	}
	return record.FromNothing
}

// counts reports whether a window's figures are the fork's. A fork that failed may have only warm-up to show.
func (a *attempt) counts(w window) bool { return !w.warmup || a.Status != record.OK }

// isOnAnotherClock reports whether an iteration was marked outside the program's life.
func (a *attempt) isOnAnotherClock(w window) bool {
	// Off Linux the clock is the time of day, which moves in steps and is adjusted.
	const slackNs = int64(time.Second)
	exit := a.process.Exit
	return w.mark != nil && (w.from.atNs < exit.StartNs-slackNs || w.to.atNs > exit.EndNs+slackNs)
}

// checkSamples says why the samples cannot be believed, or returns nil.
func (a *attempt) checkSamples(profile *sampler.Profile, sampled samples, log *logspan.Log) error {
	if profile == nil {
		return nil
	}
	var tracedSeconds, cpuSeconds float64
	for i, w := range a.windows {
		var v record.Values
		setFromTrace(&log.Spans[i], w, &v)
		if a.counts(w) && v.Has(record.GCCPU) {
			tracedSeconds += v.Get(record.GCCPU)
			cpuSeconds += w.cpuSeconds()
		}
	}
	if a.fork.Seat != nil {
		return profile.CheckStacks() // the trace counts the time for which it was stopped
	}
	return cmp.Or(profile.CheckStacks(), sampler.CheckShare(sampled.Counts, tracedSeconds/cpuSeconds))
}

// readTrace cuts the trace into the iterations. Each line came as its cycle
// ended, which places it even when several processes write them.
func (a *attempt) readTrace(ctx context.Context, log *logspan.Log, path string) (gclog.Summary, error) {
	arrivals := a.lines.traceArrivalNs
	if len(arrivals) == 0 {
		return gclog.Summary{}, nil
	}
	originNs := map[int64]int64{}
	a.goals.settings = a.settings
	_, err := gclog.Read(ctx, []gclog.Input{{Name: path}}, func(e *gclog.Event) {
		if e.Kind == gclog.Cycle && e.Line >= 1 && e.Line <= int64(len(arrivals)) {
			a.goals.add(e)
			a.PeakLiveBytes = max(a.PeakLiveBytes, e.Heap.LiveBytes.Value)
			originNs[e.Line] = min(arrivals[e.Line-1], a.process.Exit.EndNs) - int64(e.At.Uptime+e.Duration.Value)
		}
	})
	if err != nil {
		return gclog.Summary{}, err
	}
	return log.Read(ctx, path, func(line int64) int64 { return originNs[line] })
}

// samples are those of some windows.
type samples struct {
	gostack.Counts
	foreign int64
}

// countSamples adds up those of the measured iterations.
func (a *attempt) countSamples(profile *sampler.Profile) (all samples) {
	for _, w := range a.windows {
		if profile != nil && a.counts(w) {
			counts, foreign := profile.Between(w.from.atNs, w.to.atNs)
			all.foreign += foreign
			all.Add(counts)
		}
	}
	return all
}

// hidesTrace reports whether a program that wrote no trace may have collected all the same.
func (a *attempt) hidesTrace(sampled samples) bool {
	if sampled.Total() > sampled.foreign {
		return sampled.Explicit() > 0
	}
	// A wrapper may keep the trace to itself.
	if path, _ := a.Find(a.Args[0]); path != a.Executable || strings.Contains(Getenv(a.Env, "GODEBUG"), "gctrace=0") {
		return true
	}
	// With the runtime's default of a first cycle at 4 MiB, nothing so large has gone uncollected.
	const mostWithoutCycleBytes = 64 * units.MiB
	return a.settings.GOGC == 0 && a.whole().to.PeakRSSBytes > mostWithoutCycleBytes
}

func (a *attempt) setFromSamples(profile *sampler.Profile, w window, pooled samples, v *record.Values) {
	own, _ := profile.Between(w.from.atNs, w.to.atNs)
	if own.Total() == 0 {
		own = pooled.Counts // it is shorter than the time between samples
	}
	secondsPerSample := w.cpuSeconds() * a.sampledPart(profile) / float64(own.Total())
	v.Set(record.GCCPU, secondsPerSample*float64(own.Explicit()))
	v.Set(record.GCAssistCPU, secondsPerSample*float64(own[gostack.Assist]))
	target.SetImplicitCPU(v, own, secondsPerSample)
}

// sampledPart returns the part of the CPU time that the sampler may look at.
func (a *attempt) sampledPart(profile *sampler.Profile) float64 {
	if exit := a.process.Exit; !profile.Kernel && exit.UserNs > 0 {
		return float64(exit.UserNs) / float64(exit.UserNs+exit.SystemNs)
	}
	return 1
}

func setFromMark(m *marks.Mark, v *record.Values) {
	v.SetKnown(record.GCCPURuntime, m.RuntimeGCCPUNs, 1e9)
	v.SetKnown(record.GCCycles, m.Cycles, 1)
	v.SetKnown(record.PauseTotal, m.PauseNs, 1e9)
	v.SetKnown(record.AllocBytes, m.AllocBytes, 1)
	v.SetKnown(record.AllocObjects, m.AllocObjects, 1)
	if m.LiveBytes > 0 {
		v.Set(record.LiveBytes, float64(m.LiveBytes))
	}
}

// setFromTrace estimates GC CPU. The trace counts wall time on a P, so the
// part of that which threads spent waiting for a CPU is taken off.
func setFromTrace(span *logspan.Span, w window, v *record.Values) {
	t := span.Trace
	// It also charges a pause to every P, though one thread does the work while the others sleep.
	var stopped time.Duration
	for _, pause := range span.Pauses {
		stopped += time.Duration(pause[1])
	}
	t.Pause = min(t.Pause, stopped)
	scale := 1.0
	if run, delay := float64(w.to.RunNs-w.from.RunNs), float64(w.to.DelayNs-w.from.DelayNs); run > 0 {
		scale = run / (run + delay)
	}
	if span.Cycles > 0 {
		if span.Traced == 0 {
			return
		}
		scale *= float64(span.Cycles) / float64(span.Traced) // a torn line stands for an average cycle
		scale = min(scale, w.cpuSeconds()/max(t.Total(), time.Microsecond).Seconds())
	}
	classes := gocpu.Window{DedicatedNs: float64(t.Background), IdleNs: float64(t.Idle), AssistNs: float64(t.Assist), PauseNs: float64(t.Pause)}
	target.SetGoCPU(v, classes, scale, 1e9)
}

func (a *attempt) warnOfSource(profile *sampler.Profile, sampled samples) {
	why := "it found no Go code running"
	if a.noSamples != nil {
		why = a.noSamples.Error()
	}
	switch total := float64(sampled.Total()); a.GCCPUSource {
	case record.FromNothing:
		a.Warn(warn.NoSamplerOrTrace(why))
	case record.FromTrace:
		a.Warn(warn.NoSampler(why))
	case record.FromLibrary:
		a.Warn(warn.NoSampler(why))
		a.warnOfPauses()
	case record.FromSampler:
		if total < gostack.MinSamples {
			a.Warn(warn.FewSamples(sampled.Total()))
		} else if float64(profile.Lost) > sampler.MaxMissingShare*total {
			a.Warn(warn.LostSamples(profile.Lost, sampled.Total()))
		}
		if share := float64(sampled.foreign) / total; share > sampler.MaxMissingShare && len(profile.Unreadable) > 0 {
			a.Warn(warn.NoSymbols(share, profile.Unreadable[0]))
		} else if share > sampler.MaxMissingShare {
			a.Warn(warn.NotGo(share))
		}
	}
}

// warnOfPauses is for the program's own estimate, in which the runtime charges each pause to every P.
func (a *attempt) warnOfPauses() {
	share := a.Sum(record.PauseTotal) * float64(a.goProcs(a.fork.CPUs)) / a.Sum(record.GCCPURuntime)
	if a.Sum(record.GCCPURuntime) > 0 && share > gocpu.MaxPauseShare {
		share = min(share, 1)
		a.Warn(warn.PauseCPU(share, share*a.Sum(record.GCCPU)/a.Sum(record.ProcessCPU)))
	}
}

func (a *attempt) warnOfTrace(log *logspan.Log, summary gclog.Summary, traced bool) {
	if summary.Switches == 0 && a.goals.overridden() {
		a.Warn(warn.OwnSettings(a.goals.offGoal, a.goals.cycles))
	}
	lines := float64(len(a.lines.traceArrivalNs))
	switch torn := float64(log.Unread) + float64(summary.MissingCycles); {
	case !traced:
		a.Warn(warn.NoTrace())
	case summary.Switches > 0:
		a.Warn(warn.SeveralGoProcesses())
	case torn > sampler.MaxMissingShare*cmp.Or(lines, 1):
		a.Warn(warn.TornTrace(torn, lines))
	}
}

package command

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/logspan"
	"github.com/gcbench/gcbench/internal/measure/marks"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/record"
)

// concludeGo fills the iterations of a Go program. GC CPU comes from the
// sampler, else from the program's marks, else from its trace.
func (a *attempt) concludeGo(ctx context.Context, log *logspan.Log, profile *sampler.Profile) (err error) {
	path := filepath.Join(a.scratch, traceFile)
	a.GCLog, err = a.keep(path, ".gctrace")
	if err != nil || len(a.windows) == 0 {
		return err
	}
	summary, err := a.readTrace(ctx, log, path)
	if err != nil {
		return err
	}
	sampled := a.countSamples(profile)
	a.Profile, a.Samples = profile, sampled.Counts
	// A program that takes its own error output elsewhere takes the trace too.
	traced := len(a.lines.traceArrivalNs) > 0 || !a.hidesTrace(sampled)
	switch {
	case sampled.Total() > sampled.foreign:
		a.GCCPUSource = fromSampler
	case a.windows[0].mark != nil && !slices.ContainsFunc(a.windows, func(w window) bool { return w.mark.GCCPUNs == marks.Unknown }):
		a.GCCPUSource = fromLibrary
	case traced && a.Iterations[0].Values.Has(record.ProcessCPU):
		a.GCCPUSource = fromTrace
	default:
		a.GCCPUSource = fromNothing
	}
	for i, w := range a.windows {
		it, span := &a.Iterations[i], &log.Spans[i]
		if traced {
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
		case fromSampler:
			a.setFromSamples(profile, w, sampled, &it.Values)
		case fromLibrary:
			setKnown(&it.Values, record.GCCPU, w.mark.GCCPUNs, 1e9)
		case fromTrace:
			setFromTrace(span, w, &it.Values)
		}
	}
	if a.Status == record.OK {
		a.warnOfSource(profile, sampled)
		a.warnOfTrace(log, summary, traced)
	}
	return nil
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

func (s samples) share(activities ...gostack.Activity) (share float64) {
	for _, activity := range activities {
		share += float64(s.Counts[activity]) / float64(s.Total())
	}
	return share
}

// countSamples adds up those of the measured iterations.
func (a *attempt) countSamples(profile *sampler.Profile) (all samples) {
	for _, w := range a.windows {
		if profile != nil && (!w.warmup || a.Status != record.OK) {
			counts, foreign := profile.Between(w.from.atNs, w.to.atNs)
			all.foreign += foreign
			for activity, count := range counts {
				all.Counts[activity] += count
			}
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
	if path, _ := a.Find(a.Args[0]); path != a.Executable || strings.Contains(environment(a.Env).get("GODEBUG"), "gctrace=0") {
		return true
	}
	// With the runtime's default of a first cycle at 4 MiB, nothing so large has gone uncollected.
	const mostWithoutCycleBytes = 64 * units.MiB
	return a.settings.GOGC == 0 && a.whole().to.PeakRSSBytes > mostWithoutCycleBytes
}

func (a *attempt) setFromSamples(profile *sampler.Profile, w window, pooled samples, v *record.Values) {
	var own samples
	own.Counts, own.foreign = profile.Between(w.from.atNs, w.to.atNs)
	if own.Total() == 0 {
		own = pooled // it is shorter than the time between samples
	}
	sampledSeconds := w.cpuSeconds() * a.sampledPart(profile)
	set := func(m record.Metric, activities ...gostack.Activity) {
		v.Set(m, sampledSeconds*own.share(activities...))
	}
	set(record.GCCPU, gostack.Marking, gostack.Assist)
	set(record.GCAssistCPU, gostack.Assist)
	set(record.BarrierCPU, gostack.Barrier)
	set(record.SweepCPU, gostack.Sweeping)
	set(record.ImplicitCPU, gostack.Barrier, gostack.Sweeping)
}

// sampledPart returns the part of the CPU time that the sampler may look at.
func (a *attempt) sampledPart(profile *sampler.Profile) float64 {
	if exit := a.process.Exit; !profile.Kernel && exit.UserNs > 0 {
		return float64(exit.UserNs) / float64(exit.UserNs+exit.SystemNs)
	}
	return 1
}

// setKnown sets a figure that is negative where it is unknown.
func setKnown(v *record.Values, m record.Metric, value int64, perUnit float64) {
	if value >= 0 {
		v.Set(m, float64(value)/perUnit)
	}
}

func setFromMark(m *marks.Mark, v *record.Values) {
	setKnown(v, record.GCCPURuntime, m.RuntimeGCCPUNs, 1e9)
	setKnown(v, record.GCCycles, m.Cycles, 1)
	setKnown(v, record.PauseTotal, m.PauseNs, 1e9)
	setKnown(v, record.AllocBytes, m.AllocBytes, 1)
	setKnown(v, record.AllocObjects, m.AllocObjects, 1)
	if m.LiveBytes > 0 {
		v.Set(record.LiveBytes, float64(m.LiveBytes))
	}
}

// setFromTrace estimates GC CPU. The trace counts wall time on a P, so the
// part of that which threads spent waiting for a CPU is taken off.
func setFromTrace(span *logspan.Span, w window, v *record.Values) {
	scale := 1.0
	if run, delay := float64(w.to.RunNs-w.from.RunNs), float64(w.to.DelayNs-w.from.DelayNs); run > 0 {
		scale = run / (run + delay)
	}
	if span.Cycles > 0 {
		if span.Traced == 0 {
			return
		}
		scale *= float64(span.Cycles) / float64(span.Traced) // a torn line stands for an average cycle
		scale = min(scale, w.cpuSeconds()/max(span.Trace.Total(), time.Microsecond).Seconds())
	}
	t := span.Trace
	for m, d := range map[record.Metric]time.Duration{
		record.GCCPU: t.Total(), record.GCPauseCPU: t.Pause, record.GCAssistCPU: t.Assist,
		record.GCConcurrentCPU: t.Background + t.Idle, record.GCDedicatedCPU: t.Background, record.GCIdleCPU: t.Idle,
	} {
		v.Set(m, d.Seconds()*scale)
	}
}

const (
	// With fewer samples, a share's standard error can pass 5 points.
	minSamples = 100
	// Above this part of the samples or cycles, those that are missing or foreign can move a share by a point or two.
	maxOddShare = 0.05
)

func (a *attempt) warnOfSource(profile *sampler.Profile, sampled samples) {
	why := "it found no Go code running"
	if a.sampler == nil {
		why = a.noSamples.Error()
	}
	switch total := float64(sampled.Total()); a.GCCPUSource {
	case fromNothing:
		a.Warnf("no_gc_cpu", "there is no sampler (%s) and no trace to take GC CPU from; rank settings by process CPU, or allow sampling", why)
	case fromTrace, fromLibrary:
		a.Warnf("no_sampler", "GC CPU is estimated from the runtime's own clock, which can be 5 points off, or more in a program that blocks, as there is no sampler (%s); rank settings by process CPU", why)
	case fromSampler:
		if total < minSamples {
			a.Warnf("profile", "the sampler took only %.0f samples, so GC's share is rough; give the program more work", total)
		} else if lost := float64(profile.Lost); lost > maxOddShare*total {
			a.Warnf("profile", "the sampler lost %.0f samples and kept %.0f, so GC's share may be biased; leave gcbench a CPU of its own", lost, total)
		}
		if share := float64(sampled.foreign) / total; share > maxOddShare && len(profile.Unreadable) > 0 {
			a.Warnf("other_processes", "%.0f%% of the CPU counts as the application's for lack of symbols (%s), so GC's share may be too low; make the program readable",
				100*share, profile.Unreadable[0])
		} else if share > maxOddShare {
			a.Warnf("other_processes", "%.0f%% of the CPU went to processes that are not Go, and counts as the application's; measure the Go program alone", 100*share)
		}
	}
}

func (a *attempt) warnOfTrace(log *logspan.Log, summary gclog.Summary, traced bool) {
	if summary.Switches == 0 && a.goals.overridden() {
		a.Warnf("own_settings", "%d of %s did not aim at the heap that gcbench set, so the figures are not those of that setting; "+
			"stop the program or its wrapper from setting GOGC or the memory limit itself", a.goals.astray, units.Count(a.goals.cycles, "GC cycle"))
	}
	lines := float64(len(a.lines.traceArrivalNs))
	switch spoiled := float64(log.Unread) + float64(summary.MissingCycles); {
	case !traced:
		a.Warnf("no_trace", "the program wrote no gctrace to its error output, so its cycles, pauses and live size are unknown; have its wrapper pass that output and GODEBUG through")
	case summary.Switches > 0:
		a.Warnf("several_processes", "several Go processes ran, each with the whole limit, so cycles and pauses are their sums and the live size is their mean; measure one alone")
	case spoiled > maxOddShare*cmp.Or(lines, 1):
		a.Warnf("unread_log", "the program's own error output tore %.0f of %.0f lines of the trace, so cycles and pauses may be missing; have it log less, or to standard output", spoiled, lines)
	}
}

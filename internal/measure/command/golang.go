package command

import (
	"cmp"
	"context"
	"math"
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

// concludeGo fills the iterations of a Go program. GC CPU comes from the
// sampler, else from the program's marks, else from its trace.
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
	sampled := a.countSamples(profile)
	a.Profile, a.Samples = profile, sampled.Counts
	// A program that takes its own error output elsewhere takes the trace too.
	traced := len(a.lines.traceArrivalNs) > 0 || !a.hidesTrace(sampled)
	switch {
	case sampled.Total() > sampled.foreign:
		a.GCCPUSource = record.FromSampler
	case a.windows[0].mark != nil && !slices.ContainsFunc(a.windows, func(w window) bool { return w.mark.GCCPUNs == marks.Unknown }):
		a.GCCPUSource = record.FromLibrary
	case traced && a.Iterations[0].Values.Has(record.ProcessCPU):
		a.GCCPUSource = record.FromTrace
	default:
		a.GCCPUSource = record.FromNothing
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
	classes := gocpu.Window{DedicatedNs: float64(t.Background), IdleNs: float64(t.Idle), AssistNs: float64(t.Assist), PauseNs: float64(t.Pause)}
	target.SetGoCPU(v, classes, scale, 1e9)
}

// Above this part of the samples or cycles, those that are missing or foreign can move a share by a point or two.
const maxMissingShare = 0.05

func (a *attempt) warnOfSource(profile *sampler.Profile, sampled samples) {
	why := "it found no Go code running"
	if a.sampler == nil {
		why = a.noSamples.Error()
	}
	switch total := float64(sampled.Total()); a.GCCPUSource {
	case record.FromNothing:
		a.Warn(warn.NoSamplerOrTrace(why))
	case record.FromTrace, record.FromLibrary:
		a.Warn(warn.NoSampler(why))
	case record.FromSampler:
		if total < gostack.MinSamples {
			a.Warn(warn.FewSamples(sampled.Total()))
		} else if float64(profile.Lost) > maxMissingShare*total {
			a.Warn(warn.LostSamples(profile.Lost, sampled.Total()))
		}
		if share := float64(sampled.foreign) / total; share > maxMissingShare && len(profile.Unreadable) > 0 {
			a.Warn(warn.NoSymbols(share, profile.Unreadable[0]))
		} else if share > maxMissingShare {
			a.Warn(warn.NotGo(share))
		}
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
	case torn > maxMissingShare*cmp.Or(lines, 1):
		a.Warn(warn.TornTrace(torn, lines))
	}
}

// goalCheck finds a Go program that overrides what was set from outside, by
// holding each cycle's heap goal against what the cycle before it left.
type goalCheck struct {
	settings target.Settings
	// lastID and lastLiveBytes are those of the cycle before.
	lastID, lastLiveBytes int64
	cycles, offGoal       int
}

func (c *goalCheck) add(e *gclog.Event) {
	follows, live := e.ID.Value == c.lastID+1, float64(c.lastLiveBytes)
	c.lastID, c.lastLiveBytes = e.ID.Value, e.Heap.LiveBytes.Value
	if !follows || e.Trace == nil || !e.Trace.GoalBytes.Known {
		return
	}
	// The trace rounds each size down to whole MiB, and the pacer moves a goal a little.
	const roundingBytes, slack = 2 * units.MiB, 1.25
	least, most := 0.0, math.Inf(1)
	if growth := float64(cmp.Or(c.settings.GOGC, 100)) / 100; growth > 0 {
		const smallestHeapBytes = 4 * units.MiB
		roots := float64(e.Trace.StackBytes.Value + e.Trace.GlobalBytes.Value)
		least, most = live*(1+growth), max(smallestHeapBytes, live+roots+roundingBytes)*(1+growth)
	}
	if limit := float64(c.settings.MemoryLimitBytes); limit > 0 {
		least, most = 0, min(most, max(limit, live))
	}
	// One large allocation takes the goal with it.
	most = max(most, float64(e.Heap.BeforeBytes.Value)/slack)
	c.cycles++
	if goal := float64(e.Trace.GoalBytes.Value); goal > most*slack+roundingBytes || goal < least/slack-roundingBytes {
		c.offGoal++
	}
}

// overridden reports whether most goals were not those that the settings give.
func (c *goalCheck) overridden() bool {
	return (c.settings.GOGC != 0 || c.settings.MemoryLimitBytes != 0) && 2*c.offGoal > c.cycles
}

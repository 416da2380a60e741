package modelled

import (
	"context"
	"math"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/simulation"
	"github.com/gcbench/gcbench/internal/record"
)

type collector struct {
	definition collectors.Definition
	// job has the options set, and nothing of a fork.
	job     simulation.Job
	pricing calibration.Pricing
	// ownCache says that the variant sets the cache's size, and not the machine.
	ownCache bool
	command  child.Command
}

func (c *collector) Format(heapBytes int64) program.Format {
	return c.definition.Properties.Layout.Format(heapBytes)
}

func (c *collector) Prepare(context.Context, []target.Collector) (unitCosts string, err error) {
	c.command, err = child.Self(Role)
	return c.Runtime(), err
}

func (c *collector) Run(ctx context.Context, fork target.Fork) (record.Outcome, error) {
	job := c.job
	job.Program, job.Seed, job.Fork, job.Cores = fork.Program, fork.Seed, fork.Index, fork.CPUs
	job.LimitBytes, job.GOGC, job.Timeline = fork.Heap.LimitBytes, fork.Heap.GOGC, fork.Timeline && fork.Index == 0
	job.CountWork = c.pricing.Borrowed
	t, err := child.Run[simulation.Job, ready, simulation.Report](ctx, c.command, job, fork)
	if err != nil {
		return record.Outcome{}, err
	}
	o := &t.Outcome
	o.GCCPUSource = record.FromModel
	t.Fill(func(r simulation.Report, it *record.Iteration) histogram.Sparse {
		convertCosts(r, &it.Values)
		convertStops(r, it)
		if c.definition.Properties.SoftLimit {
			it.Values.Set(record.GCLimiter, map[bool]float64{true: 1}[r.Limited])
		}
		c.convertOwn(r, it)
		it.Checksum = record.FormatChecksum(r.Checksum)
		target.SetPhases(it, fork.Program, lists.Map(r.Phases, convertProgress))
		if r.KindLatency != nil {
			target.PoolKinds(o, it, fork.Program, r.KindLatency)
		}
		return r.Latency
	})
	if c.definition.Properties.SoftLimit {
		target.CheckSoftLimit(o, fork, c.Format(job.LimitBytes))
	}
	if o.Status.Completed() {
		c.warn(o, fork, t.Reports[0].UsableBytes)
	}
	c.stateError(o, fork)
	if job.Timeline {
		err = saveTimeline(o, fork, t.Reports)
	}
	return *o, err
}

func (c *collector) warn(o *record.Outcome, fork target.Fork, usableBytes int64) {
	// What changes a figure by less than this is not worth a warning.
	const material = 0.05
	heapBytes, properties := float64(fork.Heap.LimitBytes), c.definition.Properties
	if float64(usableBytes) < (1-material)*heapBytes {
		o.Warn(warn.HeapRounded(fork.Heap.LimitBytes, usableBytes))
	}
	if o.Sum(record.GCLimiter) > 0 {
		o.Warn(warn.GCLimiter())
	}
	// Each iteration's cost is exact, but a cycle more or less must not swing the mean.
	if cycles := o.Sum(record.GCCycles); !properties.NeverFrees && !properties.FreesAtOnce && cycles < target.MinCycles {
		target.WarnFewCycles(o, fork, warn.FewCycles, int(cycles), cycles)
	}
	// Promotion runs up a debt that only an old cycle pays. About half the spare heap is the old generation's.
	live := fork.Program.Footprint(c.Format(fork.Heap.LimitBytes)).Live
	cyclesOwed := o.Sum(record.PromotedBytes) / ((heapBytes - live.Bytes) / 2)
	if o.Sum(record.GCFullCycles) == 0 && cyclesOwed*live.Objects > material*o.Sum(record.MarkedObjects) {
		o.Warn(warn.OldUncollected(o.Sum(record.PromotedBytes), math.Ceil(float64(fork.Schedule.Measured)*max(2, 1/cyclesOwed))))
	}
}

func convertProgress(p simulation.Progress) (v record.Values) {
	setProgress(p, &v)
	return v
}

func setProgress(p simulation.Progress, v *record.Values) {
	v.Set(record.Wall, float64(p.WallPs)/1e12)
	v.Set(record.ProcessCPU, p.CPUSeconds())
	v.Set(record.GCCPU, p.Seconds(simulation.GCAccounts...))
	v.Set(record.GCCycles, float64(p.Cycles))
	v.Set(record.AllocBytes, float64(p.AllocBytes))
	v.Set(record.PauseTotal, float64(p.PauseNs)/1e9)
}

func convertCosts(r simulation.Report, v *record.Values) {
	setProgress(r.Progress(), v)
	for metric, accounts := range map[record.Metric][]simulation.Account{
		record.GCPauseCPU:      {simulation.Pause},
		record.GCAssistCPU:     {simulation.Assist},
		record.GCConcurrentCPU: {simulation.Concurrent, simulation.Refine, simulation.IdleMarking},
		record.GCDedicatedCPU:  {simulation.Concurrent, simulation.Refine},
		record.GCIdleCPU:       {simulation.IdleMarking},
		record.ImplicitCPU:     {simulation.Barrier, simulation.Sweep},
		record.MutatorCPU:      {simulation.Mutator, simulation.Barrier, simulation.Sweep, simulation.Cache, simulation.Assist},
		record.BarrierCPU:      {simulation.Barrier},
		record.SweepCPU:        {simulation.Sweep},
		record.RefineCPU:       {simulation.Refine},
		record.CacheCPU:        {simulation.Cache},
		record.IdleCores:       {simulation.Idle, simulation.Stall, simulation.Safepoint},
	} {
		v.Set(metric, r.Seconds(accounts...))
	}
	b := r.BarrierPs
	for metric, ps := range map[record.Metric]int64{
		record.CountBarrierCPU:    b.Count,
		record.LoadBarrierFastCPU: b.LoadFast, record.LoadBarrierSlowCPU: b.LoadSlow,
		record.MarkBarrierFastCPU: b.MarkFast, record.MarkBarrierSlowCPU: b.MarkSlow,
		record.StoreBarrierFastCPU: b.StoreFast, record.StoreBarrierSlowCPU: b.StoreSlow,
	} {
		v.Set(metric, float64(ps)/1e12)
	}
	for metric, n := range map[record.Metric]int64{
		record.GCFullCycles: r.FullCycles, record.GCFailures: r.Failures,
		record.AllocObjects: r.AllocObjects, record.PeakHeap: r.PeakHeapBytes,
		record.MarkedObjects: r.MarkedObjects, record.CopiedBytes: r.CopiedBytes, record.PromotedBytes: r.PromotedBytes,
		record.LiveBytes: r.LiveBytes.Total / max(1, r.LiveBytes.Count),
	} {
		v.Set(metric, float64(n))
	}
	if r.SurvivedBytes > 0 {
		v.Set(record.SurvivedBytes, float64(r.SurvivedBytes))
	}
	if r.FloatingBytes.Count > 0 {
		v.Set(record.FloatingBytes, float64(r.FloatingBytes.Total/r.FloatingBytes.Count))
	}
}

func convertStops(r simulation.Report, it *record.Iteration) {
	var pauses, safepoints, reaching simulation.Tally
	var stops []record.Pause
	for _, stop := range r.Stops {
		if stop.GC {
			pauses.Add(stop.EndNs - stop.StoppedNs)
		}
		safepoints.Add(stop.EndNs - stop.RequestedNs)
		reaching.Add(stop.StoppedNs - stop.RequestedNs)
		stops = append(stops, record.Pause{stop.RequestedNs, stop.EndNs - stop.RequestedNs})
	}
	v := &it.Values
	for metric, ns := range map[record.Metric]int64{
		record.PauseMax: pauses.Max, record.SafepointTotal: safepoints.Total,
		record.TimeToSafepoint: reaching.Total, record.TimeToSafepointMax: reaching.Max,
		record.StallTotal: r.StallNs.Total, record.StallMax: r.StallNs.Max,
	} {
		v.Set(metric, float64(ns)/1e9)
	}
	v.Set(record.Pauses, float64(pauses.Count))
	v.Set(record.Safepoints, float64(safepoints.Count))
	v.Set(record.Stalls, float64(r.StallNs.Count))
	v.Set(record.PausesPerRequest, float64(r.PausesMet.Total)/float64(r.PausesMet.Count))
	v.Set(record.PausesPerRequestMax, float64(r.PausesMet.Max))
	target.RecordStops(it, stops)
}

func saveTimeline(o *record.Outcome, fork target.Fork, reports []simulation.Report) error {
	timeline := record.Timeline{Cores: fork.CPUs}
	for _, r := range reports {
		for _, s := range r.Timeline {
			timeline.Spans = append(timeline.Spans, record.Span{
				Core: s.Core, StartNs: s.StartNs, EndNs: s.EndNs, Activity: s.Account.String(), Name: s.Name,
			})
		}
	}
	if len(timeline.Spans) == 0 {
		return nil
	}
	name := record.TimelineName(fork.Stem)
	o.Files = append(o.Files, name)
	return timeline.Write(fork.Dir, name)
}

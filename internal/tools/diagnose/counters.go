package diagnose

import (
	"cmp"
	"math"

	"github.com/gcbench/gcbench/internal/analyze/summary"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/tools/fit"
	"github.com/gcbench/gcbench/internal/tools/intake"
)

// figureOf is nil for a value that is not a finite number.
func figureOf(value float64, basis Basis, source string) *Figure {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return nil
	}
	return &Figure{value, basis, source}
}

// fill sets a figure that no earlier input gave.
func fill(figure **Figure, value float64, basis Basis, source string) {
	*figure = cmp.Or(*figure, figureOf(value, basis, source))
}

func (e *evidence) addCounters(s *intake.Sources) {
	span, c, a := s.Span, &e.CPU, &e.Allocation
	v, source := &span.Values, span.Source
	seconds, cores := v[counters.Seconds], v[counters.CPUSeconds]/v[counters.Seconds]
	fill(&c.Cycles, v[counters.Cycles], Measured, source)
	fill(&c.Paused, v[counters.PauseSeconds]/seconds, Measured, source)
	e.rssBytes = span.Or(counters.RSSBytes, 0)
	if limit := v[counters.LimitBytes]; limit < intake.NoLimitBytes {
		e.limitBytes = limit
	}
	basis, bytes := Measured, v[counters.AllocatedBytes]
	if span.IsGo() {
		e.addGoCounters(span, s.Memory.Latest)
	} else {
		e.addJVMCounters(s)
		// A JVM adds up what it allocated only as it collects.
		if basis = Estimated; bytes == 0 {
			bytes = math.NaN()
		}
	}
	// Counts are better than a profile's samples.
	a.Bytes = cmp.Or(figureOf(bytes, basis, source), a.Bytes)
	a.Objects = cmp.Or(figureOf(v[counters.AllocatedObjects], basis, source), a.Objects)
	a.BytesPerSecond = cmp.Or(figureOf(bytes/seconds, basis, source), a.BytesPerSecond)
	if c.Share != nil {
		fill(&c.Cores, c.Share.Value*cores, c.Share.Basis, c.Share.Source)
	}
	switch cycles := v[counters.Cycles]; {
	case cycles == 0 && e.gogc < 0:
		e.warnf("no cycle ended in the interval; with GOGC=off, only GOMEMLIMIT or a call starts one")
	case cycles == 0 && span.IsGo():
		e.warnf("no cycle ended in the interval; an idle program collects every two minutes, which --interval 130s would catch")
	case cycles == 0 && len(s.Logs) == 0:
		e.warnf("the JVM did not collect in the interval, so what it allocates is unavailable; watch for longer, or under more load")
	case cycles < target.MinCycles && len(s.Logs) == 0:
		e.warnf("the interval holds only %s, so its shares are rough; watch for longer, or under more load", units.Count(int64(cycles), "collection"))
	}
}

func (e *evidence) addGoCounters(span *intake.Span, memory *profiles.File) {
	c, l, v := &e.CPU, &e.Live, &span.Values
	e.gogc = span.Or(counters.GOGC, 0)
	if c.Share == nil {
		c.Share = figureOf(min(1, v[counters.GCClassSeconds]/span.Or(counters.BusyClassSeconds, v[counters.CPUSeconds])), Estimated, span.Source+": Go's CPU classes")
		c.Explicit = c.Share
		if c.Share != nil {
			c.Notes = append(c.Notes, "Go's CPU classes count wall time on its Ps, so a busy host or a CPU quota inflates GC's share; --pid measures it.")
		} else if !span.Has(counters.GCClassSeconds) && span.Has(counters.PauseSeconds) && e.program == "" {
			c.Notes = append(c.Notes, "The Go client leaves out the CPU classes. Add them with collectors.WithGoCollectorRuntimeMetrics(collectors.MetricsAll), or use --pid.")
		}
	}
	if e.pacing != nil {
		return // a log shows every cycle
	}
	pace, basis := span.Pace(memory), Estimated
	if pace.Exact {
		basis, l.Bytes = Measured, nil
	}
	fill(&l.Bytes, pace.LiveBytes, basis, span.Source)
	fill(&l.Scanned, min(1, v[counters.ScannedBytes]/pace.LiveBytes), Measured, span.Source)
	fill(&c.Unprompted, span.Unprompted(pace), Estimated, span.Source)
	e.unpromptedInferred = !span.Has(counters.ForcedCycles)
	if pace.HeadroomBytes > 0 {
		l.Headroom = &Figure{pace.HeadroomBytes, basis, span.Source}
		steady := cycle{liveBytes: pace.LiveBytes, rootBytes: span.Or(counters.RootBytes, 0), headroomBytes: pace.HeadroomBytes}
		e.cycleRatio = steady.headroomAt(defaultGOGC) / pace.HeadroomBytes
		e.pacing = &pacing{gogc: pace.GOGC, steady: steady}
		// With fewer cycles, one more or less in the interval would count for too much.
		const minCycles = 20
		if cycles := v[counters.Cycles]; cycles >= minCycles && pace.Exact && span.Has(counters.AllocatedBytes) && c.Unprompted.or(0) == 0 {
			e.pacing.earlyPart = max(0, pace.HeadroomBytes-v[counters.AllocatedBytes]/cycles) / pace.LiveBytes
		}
	}
}

func (e *evidence) addJVMCounters(s *intake.Sources) {
	span, c := s.Span, &e.CPU
	v, source := &span.Values, span.Source
	fill(&c.Share, min(1, v[counters.GCThreadSeconds]/v[counters.CPUSeconds]), Measured, "the CPU time of the JVM's threads")
	if span.Collector == gclog.Serial {
		fill(&c.Share, min(1, v[counters.PauseSeconds]/v[counters.CPUSeconds]), Estimated, source+": one thread collects, in pauses")
	}
	c.Explicit = c.Share
	if jitShare := v[counters.JITSeconds] / v[counters.CPUSeconds]; c.Share != nil && summary.JITMovesShare(c.Share.Value, jitShare) {
		e.Warnings = append(e.Warnings, warn.JITInShare(c.Share.Value, jitShare).Message)
	}
	fill(&c.Old, v[counters.OldPauseSeconds]/v[counters.PauseSeconds], Measured, source)
	collectingSeconds := v[counters.PauseSeconds] + span.Or(counters.ConcurrentSeconds, 0)
	fill(&c.Unprompted, min(1, v[counters.ForcedSeconds]/collectingSeconds), Estimated, source)
	fill(&c.Unprompted, min(1, v[counters.ForcedCycles]/v[counters.Cycles]), Estimated, source)
	fill(&e.Live.Bytes, v[counters.LiveBytes], Estimated, source+": after the last old collection")
	fill(&e.Live.Bytes, v[counters.UsedBytes], Estimated, source+": at most, as no old collection was seen")
	if share := collectingSeconds / v[counters.Seconds]; share > 0 {
		e.collectingShare = share
	}
	e.capacityBytes = cmp.Or(e.capacityBytes, span.Or(counters.HeapBytes, 0))
	// A bound on the live size would make a heap look tight whose old generation is only waiting to be collected.
	if span.Has(counters.LiveBytes) || s.Memory.Latest != nil {
		e.setJVMHeadroom()
	}
	if e.workload == nil {
		e.workload, e.noWorkload = fit.Counted(s)
	}
}

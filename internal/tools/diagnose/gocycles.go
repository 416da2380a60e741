package diagnose

import (
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/tools/intake"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// goCycles sums a gctrace. Each cycle weighs what it cost, so that the many cheap ones of start-up count for little.
type goCycles struct {
	count int
	// previous is the end of the cycle before, and previousLive what that found.
	previous     gclog.Stamp
	previousLive float64
	// costAtDefault is what the prompted cycles would have cost with the default headroom.
	cost, unpromptedCost, costAtDefault float64
	live, headroom, scanned             weighted
	pacer                               gclog.Pacer
	// trails has the cycles of each process that allocation set off.
	trails [][]cycle
	// earlyBytes sums how far below their goals those ended, and liveBytes what was live before them.
	earlyBytes, liveBytes float64
}

func (g *goCycles) add(e *gclog.Event) {
	if e.Kind != gclog.Cycle || e.Trace == nil || !e.Heap.LiveBytes.Known {
		return
	}
	// gctrace rounds its sizes down.
	const rounding = units.MiB / 2
	cost, live := e.Trace.Total().Seconds(), float64(e.Heap.LiveBytes.Value+rounding)
	gap, follows := e.At.Sub(g.previous)
	g.count++
	g.cost += cost
	g.live.add(live, cost)
	if scanned := e.Trace.ScannedBytes; scanned.Known {
		g.scanned.add(float64(scanned.Value), float64(scanned.Value))
	}
	last := len(g.trails) - 1
	step := cycle{liveBytes: g.previousLive, rootBytes: float64(e.Trace.StackBytes.Value + e.Trace.GlobalBytes.Value), seconds: cost, markedBytes: live}
	if e.Trace.StackBytes.Known {
		step.rootBytes += rounding // the two are often far below a MiB, and so lose less than half of one each
	}
	switch {
	case e.Cause == "forced", follows && gap >= intake.ForcedPeriod-time.Second:
		g.unpromptedCost += cost
	case !follows && e.ID.Value == 1:
		step.headroomBytes, step.rootBytes = max(rounding, float64(e.Trace.GoalBytes.Value)), 0
		g.trails[last] = append(g.trails[last], step)
	case follows && e.Trace.GoalBytes.Known:
		// A program that is over its limit allocates past the goal.
		end := e.Heap.BeforeBytes.Value + e.Heap.AllocatedBytes.Value
		headroom := max(float64(max(e.Trace.GoalBytes.Value, end)+rounding)-g.previousLive, rounding)
		g.headroom.add(headroom, cost)
		g.costAtDefault += cost * headroom / step.headroomAt(defaultGOGC)
		g.pacer.Add(e, int64(g.previousLive)-rounding)
		g.earlyBytes += float64(e.Trace.GoalBytes.Value - end)
		g.liveBytes += g.previousLive
		step.headroomBytes = headroom
		g.trails[last] = append(g.trails[last], step)
	}
	g.previous, g.previousLive = e.At.Add(e.Duration.Value), live
}

func (e *evidence) addGoCycles(g *goCycles, report *logreport.Report) {
	const source = "gctrace"
	if g.cost == 0 {
		return
	}
	e.CPU.Cycles = &Figure{float64(g.count), Measured, source}
	e.CPU.Unprompted = &Figure{g.unpromptedCost / g.cost, Estimated, source}
	// What stays is the floor of the live size once the program is under way. A tenth may lie below it, as at the end.
	const floor = 0.1
	e.liveSizeVaries = g.liveSizeVaries()
	lasting := stat.Quantile(floor, stat.Empirical, slices.Sorted(slices.Values(g.live.values[g.count/2:])), nil)
	e.Live.Bytes = &Figure{g.live.median(), Estimated, source + ": a typical cycle, ± 0.5 MiB"}
	e.Live.Lasting = &Figure{min(lasting, e.Live.Bytes.Value), Estimated, source}
	// gctrace is too coarse to divide by a smaller heap.
	if live := e.Live.Bytes.Value; len(g.scanned.values) > 0 && live >= minHeapBytes {
		e.Live.Scanned = &Figure{min(1, g.scanned.median()/live), Estimated, "gcpacertrace"}
	}
	if g.costAtDefault > 0 {
		e.Live.Headroom = &Figure{g.headroom.median(), Estimated, source}
		e.cycleRatio = floats.Sum(g.headroom.weights) / g.costAtDefault
		e.pacing = &pacing{gogc: float64(g.pacer.GOGC()), trails: g.trails, earlyPart: max(0, g.earlyBytes/g.liveBytes)}
		if report.Span != nil {
			if seconds := g.pacer.ProcessSeconds(time.Duration(*report.Span)); seconds > g.cost {
				e.pacing.roughShare = g.cost / seconds
			}
		}
	}
}

// liveSizeVaries reports whether another run could well show another floor of the live size. It needs the cycles in order.
func (g *goCycles) liveSizeVaries() bool {
	// The floor is a tenth of the later half, so with fewer cycles than this it is one or two of them.
	const enoughCycles, maxSwing = 40, 1.25
	// The first third is left to start-up.
	late := g.live.values[g.count/3:]
	return g.count < enoughCycles && slices.Max(late) >= minHeapBytes && slices.Max(late) > maxSwing*slices.Min(late)
}

package diagnose

import (
	"bufio"
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/textfile"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/tools/logreport"
)

// minHeapBytes is the least heap goal of Go at the default GOGC.
const minHeapBytes = 4 * units.MiB

// forcedPeriod is how long Go's runtime goes without a collection before it starts one.
const forcedPeriod = 2 * time.Minute

// defaultHeadroom is what Go lets a program allocate between cycles when it is told nothing.
func defaultHeadroom(liveBytes, rootBytes float64) float64 {
	return max(liveBytes+rootBytes, minHeapBytes-liveBytes)
}

// addLog reads the files as one gctrace, or as one JVM's log.
func (e *evidence) addLog(ctx context.Context, paths []string) error {
	var inputs []gclog.Input
	for _, path := range paths {
		inputs = append(inputs, gclog.Input{Name: path})
	}
	report, err := logreport.Analyse(ctx, inputs, logreport.Options{})
	if err != nil {
		return err
	}
	isGo := slices.Contains(report.Collectors, gclog.Go)
	if isGo && len(report.Collectors) > 1 {
		return fault.Inputf("%s: the log is of both Go and a JVM; give the files of one program", strings.Join(paths, ", "))
	}
	e.Warnings = append(e.Warnings, report.Warnings...)
	if report.Processes > 1 {
		e.warnf("the log holds %d processes, which are taken together", report.Processes)
	}
	runtime, source := jvmRuntime, "GC log"
	if isGo {
		runtime, source = goRuntime, "gctrace"
	}
	e.Runtime = runtime
	if a := report.Allocation; a != nil {
		e.Allocation.BytesPerSecond = &Figure{a.BytesPerSecond, Estimated, source}
	}
	if report.Pauses != nil && report.Span != nil && *report.Span > 0 {
		e.CPU.Paused = &Figure{float64(report.Pauses.Total) / float64(*report.Span), Measured, source}
	}
	if cpu := report.CPU; cpu != nil && cpu.Cores != nil {
		e.CPU.Cores = &Figure{*cpu.Cores, Basis(cpu.Basis), source}
		if !isGo {
			e.CPU.Cores.Source += ": in pauses only"
		}
	}
	if cpu := report.CPU; cpu != nil && cpu.ProcessShare != nil {
		e.CPU.Share = &Figure{*cpu.ProcessShare, Basis(cpu.Basis), source}
		e.CPU.Explicit = e.CPU.Share
	}
	if !isGo {
		var cycles jvmCycles
		_, err = gclog.Read(ctx, inputs, cycles.add)
		e.addJVMCycles(&cycles, report)
		return fault.Input(err)
	}
	var cycles goCycles
	if _, err := gclog.Read(ctx, inputs, cycles.add); err != nil {
		return fault.Input(err)
	}
	e.addGoCycles(&cycles)
	e.addScanWork(paths)
	return nil
}

// goCycles sums a gctrace. Each cycle weighs what it cost, so that the many cheap ones of start-up count for little.
type goCycles struct {
	count int
	// previous is the end of the cycle before, and previousLive what that found.
	previous     gclog.Stamp
	previousLive float64
	// costAtDefault is what the prompted cycles would have cost with the default headroom.
	cost, unpromptedCost, costAtDefault float64
	live, headroom                      []weighted
}

func (g *goCycles) add(e *gclog.Event) {
	if e.Kind == gclog.Begin {
		g.previous, g.previousLive = gclog.Stamp{}, 0
	}
	if e.Kind != gclog.Cycle || e.Trace == nil || !e.Heap.LiveBytes.Known {
		return
	}
	// gctrace rounds its sizes down.
	const rounding = units.MiB / 2
	cost, live := e.Trace.Total().Seconds(), float64(e.Heap.LiveBytes.Value+rounding)
	gap, follows := e.At.Sub(g.previous)
	g.count++
	g.cost += cost
	g.live = append(g.live, weighted{live, cost})
	switch {
	case e.Cause == "forced", follows && gap >= forcedPeriod-time.Second:
		g.unpromptedCost += cost
	case follows && e.Trace.GoalBytes.Known:
		// A program that is over its limit allocates past the goal.
		end := e.Heap.BeforeBytes.Value + e.Heap.AllocatedBytes.Value
		headroom := max(float64(max(e.Trace.GoalBytes.Value, end)+rounding)-g.previousLive, rounding)
		g.headroom = append(g.headroom, weighted{headroom, cost})
		g.costAtDefault += cost * headroom / defaultHeadroom(g.previousLive, float64(e.Trace.StackBytes.Value+e.Trace.GlobalBytes.Value))
	}
	g.previous, g.previousLive = e.At.Add(e.Duration.Value), live
}

func (e *evidence) addGoCycles(g *goCycles) {
	const source = "gctrace"
	if g.cost == 0 {
		return
	}
	e.CPU.Cycles = &Figure{float64(g.count), Measured, source}
	e.CPU.Unprompted = &Figure{g.unpromptedCost / g.cost, Estimated, source}
	// What stays is the floor of the live size once the program is under way. A tenth may lie below it, as at the end.
	const floor = 0.1
	e.liveSizeVaries = g.liveSizeVaries()
	lasting := quantile(unweighted(g.live[len(g.live)/2:]), floor)
	e.Live.Bytes = &Figure{quantile(g.live, 0.5), Estimated, source + ": a typical cycle, ± 0.5 MiB"}
	e.Live.Lasting = &Figure{min(lasting, e.Live.Bytes.Value), Estimated, source}
	if g.costAtDefault > 0 {
		e.Live.Headroom = &Figure{quantile(g.headroom, 0.5), Estimated, source}
		e.cycleRatio = totalWeight(g.headroom) / g.costAtDefault
	}
}

// liveSizeVaries reports whether another run could well show another floor of the live size. It needs the cycles in order.
func (g *goCycles) liveSizeVaries() bool {
	// The floor is a tenth of the later half, so with fewer cycles than this it is one or two of them.
	const enoughCycles, maxSwing = 40, 1.25
	if len(g.live) >= enoughCycles {
		return false
	}
	// The first third is left to start-up.
	late := unweighted(g.live[len(g.live)/3:])
	least, most := quantile(late, 0), quantile(late, 1)
	return most >= minHeapBytes && most > maxSwing*least
}

// addScanWork reads the lines of GODEBUG=gcpacertrace=1, if the log has them:
//
//	pacer: 25% CPU (25 exp.) for 4194304+8192+65536 B work (4268032 B exp.) in ...
func (e *evidence) addScanWork(paths []string) {
	var scanned []weighted
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		for lines := bufio.NewScanner(textfile.Decode(file)); lines.Scan(); {
			_, line, _ := strings.Cut(lines.Text(), "pacer: ")
			_, work, _ := strings.Cut(line, " exp.) for ")
			heap, rest, _ := strings.Cut(work, "+")
			if n, err := strconv.ParseInt(heap, 10, 64); err == nil && strings.Contains(rest, " B work") {
				scanned = append(scanned, weighted{float64(n), float64(n)})
			}
		}
		_ = file.Close()
	}
	// gctrace is too coarse to divide by a smaller heap.
	if live := e.Live.Bytes.or(0); len(scanned) > 0 && live >= minHeapBytes {
		e.Live.Scanned = &Figure{min(1, quantile(scanned, 0.5)/live), Estimated, "gcpacertrace"}
	}
}

type weighted struct{ value, weight float64 }

func totalWeight(items []weighted) (total float64) {
	for _, item := range items {
		total += item.weight
	}
	return total
}

// quantile is the value below which that share of the weight lies. There must be an item.
func quantile(items []weighted, q float64) float64 {
	slices.SortFunc(items, func(a, b weighted) int { return cmp.Compare(a.value, b.value) })
	left := q * totalWeight(items)
	for _, item := range items {
		left -= item.weight
		if left <= 0 {
			return item.value
		}
	}
	return items[len(items)-1].value
}

func unweighted(items []weighted) (plain []weighted) {
	for _, item := range items {
		plain = append(plain, weighted{item.value, 1})
	}
	return plain
}

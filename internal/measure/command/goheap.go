package command

import (
	"cmp"
	"go/version"
	"math"
	"strconv"
	"strings"

	"github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// firstWithMemoryLimit is the first Go that reads GOMEMLIMIT.
const firstWithMemoryLimit = "go1.19"

// goRelease returns the Go that built the program, as go/version takes it, or "" if that is unknown.
func (p *Program) goRelease() string {
	release, _, _ := strings.Cut(strings.TrimPrefix(p.Version, "devel "), " ")
	return version.Lang(release)
}

// ignoresMemoryLimit reports whether the program is known to be too old for one.
func (p *Program) ignoresMemoryLimit() bool {
	return p.goRelease() != "" && version.Compare(p.goRelease(), firstWithMemoryLimit) < 0
}

// goProcs returns the GOMAXPROCS that the program starts with, on that many CPUs.
func (p *Program) goProcs(cpus int) int {
	env := p.environment(target.Settings{}, cpus, "")
	if procs, err := strconv.Atoi(Getenv(env, "GOMAXPROCS")); err == nil && procs > 0 {
		return procs
	}
	return cpus
}

// withRoomForProcs widens a memory limit that stands for a heap. The limit also counts
// each P's stacks and caches, so on many CPUs the same one leaves less for the heap.
func (p *Program) withRoomForProcs(s target.Settings, cpus int) target.Settings {
	// The allowance in the limit was fitted on two. Programs took from 60 to 190 KiB for each further one (docs/method.md).
	const procsAllowedFor, bytesPerProc = 2, 128 * units.KiB
	if s.HeapBytes > 0 && s.MemoryLimitBytes > s.HeapBytes {
		s.MemoryLimitBytes += int64(max(0, p.goProcs(cpus)-procsAllowedFor)) * bytesPerProc
	}
	return s
}

// checkGoHeap holds the heap that the program had against the one that it was meant to have.
func (a *attempt) checkGoHeap(traced bool) {
	s := a.settings
	// A program of unknown age shows that it ignores the limit by growing far past it without a cycle.
	peakBytes := a.whole().to.PeakRSSBytes
	if a.goRelease() == "" && traced && len(a.lines.traceArrivalNs) == 0 && s.MemoryLimitBytes > 0 && peakBytes > 2*s.MemoryLimitBytes {
		a.fail(record.OverLimit, "%s grew to %s under a limit of %s and never collected, as Go does before 1.19; build it with a later Go, or give heaps as gogc=N",
			a.Args[0], units.Bytes(float64(peakBytes)), units.Bytes(float64(s.MemoryLimitBytes)))
	}
	// With GOGC the goal is meant to be lower, and a limit that was given as such stands for no heap.
	if s.GOGC != target.GOGCOff || s.HeapBytes == 0 || s.MemoryLimitBytes <= s.HeapBytes || a.goals.overridden() {
		return
	}
	const roundingBytes = units.MiB / 2 // the trace gives whole MiB
	goal, err := stats.Mean(a.Measured(record.HeapGoal))
	if asked := float64(s.HeapBytes); err == nil && math.Abs(goal-asked) > target.MaxGoalError*asked+roundingBytes {
		a.Warn(warn.CommandHeapGoal(goal, asked))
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

package target

import (
	"fmt"
	"math"

	"github.com/montanaflynn/stats"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

// CheckSoftLimit marks a fork over_limit if it finished only because its
// collector let the heap grow past the limit.
func CheckSoftLimit(o *record.Outcome, fork Fork, format program.Format) {
	// The median misses a peak between two cycles, and the end of a leak; the program knows both.
	live, _ := stats.Median(o.Measured(record.LiveBytes))
	CheckLive(o, max(live, fork.Program.NeedBytes(format, len(o.Iterations))), float64(fork.Heap.LimitBytes))
}

// CheckLive marks a fork over_limit if more was live than its soft limit, where it has one.
func CheckLive(o *record.Outcome, liveBytes, limitBytes float64) {
	if o.Status == record.OK && limitBytes > 0 && liveBytes > limitBytes {
		o.Status = record.OverLimit
		o.Reason = fmt.Sprintf("%s was live in a heap of %s; the limit is soft, so the fork ran on in more memory", units.Bytes(liveBytes), units.Bytes(limitBytes))
	}
}

// WarnFewCycles adds the warning that word gives for that many cycles, with the requests that would raise got to enough.
func WarnFewCycles(o *record.Outcome, fork Fork, word func(int, warn.Remedy) record.Warning, cycles int, got float64) {
	if fork.Program.Loop != nil {
		return // a loop is run for its own cost, and often with the collector idle on purpose
	}
	remedy := warn.MoreRequests
	if got > 0 {
		// Twice the least leaves room for iterations that fall short of the mean.
		remedy = warn.RaiseRequestsTo(float64(fork.Program.Requests) * max(2, 2*MinCycles/got))
	}
	o.Warn(word(cycles, remedy))
}

// WarnIfOverloaded warns if a fork's requests arrived faster than it served them, in any phase.
func WarnIfOverloaded(o *record.Outcome, p *program.Program) {
	if p == nil || p.RatePerSecond == 0 || !o.Status.Completed() {
		return
	}
	for i := range p.Phases {
		phase, part, name := &p.Phases[i], o, ""
		if len(p.Phases) > 1 {
			name = phase.Name
			part = &(&record.Fork{Outcome: *o}).InPhase(name).Outcome
		}
		wallSeconds, _ := stats.Median(part.Measured(record.Wall))
		cpuSeconds, _ := stats.Median(part.Measured(record.ProcessCPU))
		// The last request may come late by chance, and the phase waits for it.
		requests := float64(phase.Requests())
		slack := 1.1 + 3/math.Sqrt(requests)
		drainSeconds := float64(p.LongestWaitNs(phase))/1e9 + max(0, cpuSeconds)/requests
		// A restart's collection comes before the first arrival.
		if gcSeconds, _ := stats.Median(part.Measured(record.GCCPU)); phase.Restart {
			drainSeconds += max(0, gcSeconds)
		}
		if wallSeconds > slack*requests/p.RatePerSecond+drainSeconds {
			o.Warn(warn.Overloaded(name, requests/wallSeconds, p.RatePerSecond))
			return
		}
	}
}

// WarnIfNotPinned warns if the fork reported other CPUs than it was given.
func WarnIfNotPinned(o *record.Outcome, fork Fork) {
	if want := host.FormatCPUs(fork.Pin); o.AllowedCPUs != "" && o.AllowedCPUs != want {
		o.Warn(warn.NotPinned(o.AllowedCPUs, want))
	}
}

// MaxGoalError is how far Go's heap goal may be from the size asked for.
const MaxGoalError = 0.10

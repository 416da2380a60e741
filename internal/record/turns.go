package record

import (
	"slices"

	"github.com/gcbench/gcbench/internal/base/warning"
)

// Schedule is how a fork shared its CPUs.
type Schedule string

// The schedules.
const (
	Alone Schedule = "alone"
	// Turns is with the forks that it will be compared with, each stopped while another runs.
	Turns Schedule = "turns"
)

// scheduleColumn comes after format_version, which was the last column before it.
const scheduleColumn = "schedule"

// InTurns reports whether the fork took turns with others.
func (f *Fork) InTurns() bool { return f.Schedule == Turns }

// SurvivesTurns reports whether a metric still means the same in a process that is stopped and
// continued. Counts and the system's CPU times do. Whatever reads a wall clock does not.
// gcCPUSource is the fork's, or "" for the best that there is.
func (m Metric) SurvivesTurns(gcCPUSource string) bool {
	switch m {
	case ProcessCPU, MutatorCPU, JITCPU, Operations, CPUPerOperation, GCCycles, GCFullCycles, Pauses,
		AllocBytes, AllocObjects, SurvivedBytes, PromotedBytes, LiveBytes, PeakHeap, PeakRSS, PeakAfterGC, HeapGoal, MemoryLimit,
		SampledGCCPU, SampledGCShare, ProfileCoverage, ImplicitCPU, BarrierCPU, SweepCPU:
		return true
	case GCCPU, GCShare, GCAssistCPU:
		return slices.Contains([]string{"", FromSampler, FromJVMTotal, FromJVMThreads}, gcCPUSource)
	}
	return false
}

// TakeTurns marks a fork as one that took turns in a block, and drops the figures and the warnings that they spoil.
func (f *Fork) TakeTurns(block string) {
	f.Schedule, f.Block = Turns, block
	f.Latency, f.Kinds, f.SetUpSeconds = nil, nil, 0
	// Its CPUs may have been read while a thread was bound to one, at the start of a turn.
	f.Noise.OthersCPUSeconds, f.AllowedCPUs = nil, ""
	// Those that are about the work or the heap stand. The cell's forks that ran alone carry the rest.
	f.Warnings = slices.DeleteFunc(f.Warnings, func(w warning.Warning) bool { return warning.IsAboutTime(w) || warning.NotPinned.Matches(w) })
	for i := range f.Iterations {
		it, kept := &f.Iterations[i], Values{}
		for _, m := range Metrics() {
			if m.SurvivesTurns(f.GCCPUSource) {
				kept.Set(m, it.Values.Get(m))
			}
		}
		it.Values, it.Pauses, it.Phases = kept, nil, nil
	}
	if !GCCPU.SurvivesTurns(f.GCCPUSource) {
		f.GCCPUSource = FromNothing
	}
}

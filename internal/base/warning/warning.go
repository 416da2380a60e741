// Package warning lists every reason to distrust a figure, by its code. Package
// warn, below it, has their wording. This one is linked into users' programs, so it
// imports only the standard library, and words the library's warnings itself.
package warning

import (
	"fmt"
	"slices"
)

// Code names a kind of warning, for scripts. It stays the same from release to release.
type Code string

// The codes. docs/results.md and docs/library.md say what each means.
const (
	Allocation          Code = "allocation"
	BusyHost            Code = "busy_host"
	Checksum            Code = "checksum"
	Cleanup             Code = "cleanup"
	Extrapolated        Code = "extrapolated"
	FewCycles           Code = "few_cycles"
	GCLimiter           Code = "gc_limiter"
	GoCommand           Code = "go_command"
	GOMAXPROCS          Code = "gomaxprocs"
	HeapGoal            Code = "heap_goal"
	HeapRounded         Code = "heap_rounded"
	JIT                 Code = "jit"
	JVMWarning          Code = "jvm_warning"
	Marks               Code = "marks"
	NeverCollected      Code = "never_collected"
	NoCycles            Code = "no_cycles"
	NoGCCPU             Code = "no_gc_cpu"
	NoSampler           Code = "no_sampler"
	NoSteadyState       Code = "no_steady_state"
	NoTrace             Code = "no_trace"
	NotPinned           Code = "not_pinned"
	OffCPU              Code = "off_cpu"
	OldUncollected      Code = "old_uncollected"
	OneFork             Code = "one_fork"
	OtherProcesses      Code = "other_processes"
	Outlier             Code = "outlier"
	OwnSettings         Code = "own_settings"
	PauseCPU            Code = "pause_cpu"
	ProcessorCount      Code = "processor_count"
	Profile             Code = "profile"
	SeveralProcesses    Code = "several_processes"
	SharedCPUs          Code = "shared_cpus"
	ShortIterations     Code = "short_iterations"
	ShortWarmup         Code = "short_warmup"
	Steal               Code = "steal"
	Strays              Code = "strays"
	Survivors           Code = "survivors"
	Throttled           Code = "throttled"
	TimerStopped        Code = "timer_stopped"
	TooShort            Code = "too_short"
	UnclassifiedThreads Code = "unclassified_threads"
	UnevenCycles        Code = "uneven_cycles"
	Unmarked            Code = "unmarked"
	UnreadLog           Code = "unread_log"
	Untimed             Code = "untimed"
)

var (
	// InResults lists the codes that a run's results may carry.
	InResults = []Code{
		Allocation, BusyHost, Checksum, Cleanup, Extrapolated, FewCycles, GCLimiter, GoCommand, GOMAXPROCS, HeapGoal,
		HeapRounded, JIT, JVMWarning, Marks, NeverCollected, NoGCCPU, NoSampler, NoSteadyState, NoTrace, NotPinned,
		OffCPU, OldUncollected, OneFork, OtherProcesses, Outlier, OwnSettings, PauseCPU, ProcessorCount, Profile, SeveralProcesses,
		SharedCPUs, ShortIterations, ShortWarmup, Steal, Strays, Survivors, Throttled, TimerStopped, UnclassifiedThreads, UnreadLog,
	}
	// InLibrary lists those that package harness gives.
	InLibrary = []Code{FewCycles, NoCycles, OffCPU, PauseCPU, TooShort, UnevenCycles, Unmarked, Untimed}
	// HostNoise lists those that say that something else took the fork's CPUs.
	HostNoise = []Code{BusyHost, Steal, Throttled}
)

// Warning is a reason to distrust a figure. It travels with the fork, so that no output can lose it.
type Warning struct {
	// Code is text, since it may also be a failed fork's status, or come from another release.
	Code string `json:"code"`
	// Message gives the cause and the remedy.
	Message string `json:"message"`
}

// Newf words a warning of this kind.
func (c Code) Newf(format string, args ...any) Warning {
	return Warning{string(c), fmt.Sprintf(format, args...)}
}

// Matches reports whether a warning is of this kind.
func (c Code) Matches(w Warning) bool { return w.Code == string(c) }

// In reports whether any of the warnings is of this kind.
func (c Code) In(warnings []Warning) bool { return slices.ContainsFunc(warnings, c.Matches) }

// IsHostNoise reports whether a warning's code is in HostNoise.
func IsHostNoise(w Warning) bool { return slices.Contains(HostNoise, Code(w.Code)) }

// Package warning is a reason to distrust a figure, and its code. Package
// warn, below it, lists a run's. This one is linked into users' programs, so it
// imports only the standard library, and words the library's warnings itself.
package warning

import (
	"fmt"
	"slices"
)

// Code names a kind of warning, for scripts. It stays the same from release to release.
type Code string

// The codes that other code asks for, or that several warnings share. The rest stand beside their
// wording. docs/results.md and docs/library.md say what each means.
const (
	BusyHost         Code = "busy_host"
	CoarseAllocation Code = "coarse_allocation"
	Extrapolated     Code = "extrapolated"
	FewCycles        Code = "few_cycles"
	FixedLayout      Code = "fixed_layout"
	NeverCollected   Code = "never_collected"
	NoGCCPU          Code = "no_gc_cpu"
	NoSampler        Code = "no_sampler"
	NoTurns          Code = "no_turns"
	NotPinned        Code = "not_pinned"
	OffCPU           Code = "off_cpu"
	OtherProcesses   Code = "other_processes"
	PauseCPU         Code = "pause_cpu"
	Profile          Code = "profile"
	SeveralProcesses Code = "several_processes"
	SharedCPUs       Code = "shared_cpus"
	Steal            Code = "steal"
	Throttled        Code = "throttled"
	UnreadLog        Code = "unread_log"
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

// IsHostNoise reports whether a warning says that something else took the fork's CPUs.
func IsHostNoise(w Warning) bool {
	return slices.Contains([]Code{BusyHost, Steal, Throttled}, Code(w.Code))
}

// IsAboutTime reports whether a warning rests on wall time, or on who else used the CPUs.
func IsAboutTime(w Warning) bool { return IsHostNoise(w) || OffCPU.Matches(w) || PauseCPU.Matches(w) }

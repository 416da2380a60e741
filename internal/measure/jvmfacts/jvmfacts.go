// Package jvmfacts holds what is known of HotSpot from outside: its threads'
// names, which of them count as GC CPU, and its words for a full heap.
package jvmfacts

import (
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/record"
)

// Role is what a thread of the JVM works on.
type Role uint8

// The roles, and their count.
const (
	Unclassified Role = iota
	PauseWork
	ConcurrentWork
	Compiling
	OtherWork
	Roles
)

// VMThread is the name of a thread that every HotSpot JVM has.
const VMThread = "VM Thread"

// MaxJITShare is the part of the process's CPU above which compiling moves a comparison.
const MaxJITShare = 0.05

// gangWorker is JDK 8's name for the workers of G1 and CMS. Whether one works in pauses is in the part that the kernel cuts off.
const gangWorker = "Gang worker"

// prefixes are short, since the kernel keeps 15 characters of a name and newer JDKs leave out the middle to fit.
var prefixes = [Roles][]string{
	PauseWork: {VMThread, "GC Thread", "ParGC Thread", "GC task thread", gangWorker, "RuntimeW", "Safepoi"},
	ConcurrentWork: {"G1 ", "CMS ", "Concurrent Mark", "Shen", "StrDed", "StringD", "String Dedup",
		// JDK 21 to 23 have two ZGCs, and begin the names of the older one's threads with X.
		"ZDir", "ZDri", "ZWork", "ZStat", "ZUn", "XDir", "XDri", "XWork", "XStat", "XUn"},
	Compiling: {"C1 ", "C2 ", "JVMCI", "Sweeper"},
	OtherWork: {"mutator-", "force-cycles", "java", "VM Peri", "Referen", "Finalizer", "Signal ", "Service", "Monitor", "Notific", "Common-", "AsyncLog", "Surrogate L", "Attach L"},
}

// RoleOf says what the thread of that name works on.
func RoleOf(name string) Role {
	for role := range Roles {
		if slices.ContainsFunc(prefixes[role], func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return role
		}
	}
	return Unclassified
}

// IsWorker reports whether a thread is one of a collector's own, which every collector but Serial and Epsilon has.
func IsWorker(name string) bool {
	role := RoleOf(name)
	return (role == PauseWork || role == ConcurrentWork) && name != VMThread
}

// HidesRole reports whether a GC thread's name leaves open whether it works in pauses.
func HidesRole(name string) bool { return strings.HasPrefix(name, gangWorker) }

// CPU is the CPU time of a JVM's threads, by their role.
type CPU [Roles]int64

// GCSeconds is GC CPU: the pause work and the concurrent work.
func (ns CPU) GCSeconds() float64 { return float64(ns[PauseWork]+ns[ConcurrentWork]) / 1e9 }

// Under returns the times under a collector. If that never frees, what the VM thread does is not GC.
func (ns CPU) Under(neverFrees bool) CPU {
	if neverFrees {
		ns[PauseWork] = 0
	}
	return ns
}

// SetParts sets the JIT's CPU, and the two parts of GC's if split, which says that no thread does both.
func (ns CPU) SetParts(v *record.Values, split bool) {
	v.Set(record.JITCPU, float64(ns[Compiling])/1e9)
	if split {
		v.Set(record.GCPauseCPU, float64(ns[PauseWork])/1e9)
		v.Set(record.GCConcurrentCPU, float64(ns[ConcurrentWork])/1e9)
	}
}

// WarnIfHeapRounded warns if a JVM's heap is far from the one asked for. A size of 0 is unknown.
func WarnIfHeapRounded(o *record.Outcome, askedBytes, gotBytes int64) {
	// maxError is how far a heap may be rounded before it moves a tight cell's cost.
	const maxError = 0.05
	if askedBytes > 0 && gotBytes > 0 && math.Abs(float64(gotBytes)/float64(askedBytes)-1) > maxError {
		o.Warn(warn.HeapRounded(askedBytes, gotBytes))
	}
}

// RanOutOfMemory knows HotSpot's words for a heap that is full, or too small to start in.
func RanOutOfMemory(text string) bool {
	return slices.ContainsFunc([]string{
		"OutOfMemoryError", "Too small maximum heap", "Too small initial heap", "heap too small",
		"GC triggered before VM initialization", "minimum number of regions",
	}, func(words string) bool { return strings.Contains(text, words) })
}

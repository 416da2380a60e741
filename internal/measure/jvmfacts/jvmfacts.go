// Package jvmfacts holds what is known of HotSpot from outside: its threads'
// names, and its words for a full heap. It imports only the standard library.
package jvmfacts

import (
	"slices"
	"strings"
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

// RoleOf goes by short prefixes, since the kernel keeps 15 characters of a name
// and newer JDKs leave out the middle to fit.
func RoleOf(name string) Role {
	begins := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	switch {
	case begins(VMThread, "GC Thread", "RuntimeW", "Safepoi"):
		return PauseWork
	case begins("G1 ", "CMS ", "Shen", "StrDed", "StringD",
		// JDK 21 to 23 have two ZGCs, and begin the names of the older one's threads with X.
		"ZDir", "ZDri", "ZWork", "ZStat", "ZUn", "XDir", "XDri", "XWork", "XStat", "XUn"):
		return ConcurrentWork
	case begins("C1 ", "C2 ", "JVMCI", "Sweeper"):
		return Compiling
	case begins("mutator-", "force-cycles", "java", "VM Peri", "Referen", "Finalizer", "Signal ", "Service", "Monitor", "Notific", "Common-", "AsyncLog"):
		return OtherWork
	}
	return Unclassified
}

// RanOutOfMemory knows HotSpot's words for a heap that is full, or too small to start in.
func RanOutOfMemory(text string) bool {
	return slices.ContainsFunc([]string{
		"OutOfMemoryError", "Too small maximum heap", "Too small initial heap", "heap too small",
		"GC triggered before VM initialization", "minimum number of regions",
	}, func(words string) bool { return strings.Contains(text, words) })
}

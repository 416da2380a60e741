// Package gclog reads garbage collection logs as a stream of typed events: Go's
// gctrace, the JDK's unified logging, the output of JDK 8 and earlier, GraalVM's,
// OpenJ9's and jstat's. The content of each line decides how it is read, and memory
// does not grow with a log whose lines are in order.
//
// The package imports only leaves, and knows nothing of sweeps or reports.
package gclog

import (
	"strings"
	"time"
)

// Kind says what an event is, and so which of its fields are set.
type Kind uint8

// The kinds of event.
const (
	// Begin comes before the other events of a process. It is at uptime 0 if the
	// log shows the start, and else at the first stamp.
	Begin Kind = iota
	// End carries the last stamp of a process.
	End
	// Pause is one stop-the-world collection, with any that nest in it.
	Pause
	// Safepoint is one stop of all threads, for any reason. Its duration holds
	// ToSafepoint and the pauses logged just before it.
	Safepoint
	// SafepointRow is a row of safepoint statistics: a second account of a
	// safepoint. Before JDK 13 its times are cut down to whole milliseconds.
	SafepointRow
	// Timeout names the Threads that were late for a safepoint.
	Timeout
	// Stall is one thread's wait for ZGC to free memory.
	Stall
	// RelocationStall is one thread's wait for ZGC to move an object.
	RelocationStall
	// Concurrent is a phase that runs beside the application.
	Concurrent
	// Cycle sums up a collection of Go or ZGC, after its pauses and phases.
	Cycle
	// PauseCPU is a line of User and Sys times with no pause of its own.
	PauseCPU
	// ProcessCPU is the table that -Xlog:cpu prints as the JVM exits.
	ProcessCPU
	// Unread is a line that looks like an event but was not understood in full.
	Unread
)

func (k Kind) String() string {
	return [...]string{
		"begin", "end", "pause", "safepoint", "safepoint_statistics", "safepoint_timeout", "stall",
		"relocation_stall", "concurrent", "cycle", "pause_cpu", "process_cpu", "unread",
	}[k]
}

// The collectors that a log can reveal.
const (
	Go         = "Go"
	Serial     = "Serial"
	Parallel   = "Parallel"
	CMS        = "CMS"
	G1         = "G1"
	ZGC        = "ZGC"
	Shenandoah = "Shenandoah"
	Epsilon    = "Epsilon"
	// GraalVM is the serial collector of a native image, and OpenJ9 any policy of that JVM.
	GraalVM = "GraalVM"
	OpenJ9  = "OpenJ9"
)

// Maybe is a figure that a log may leave out.
type Maybe[T ~int64] struct {
	Value T
	Known bool
}

// Add adds a term, which may be unknown.
func (m *Maybe[T]) Add(term Maybe[T]) { *m = Maybe[T]{m.Value + term.Value, m.Known || term.Known} }

func known[T ~int64](value T) Maybe[T] { return Maybe[T]{value, true} }

// An Event is one thing that a log records. Its strings share memory with a
// large block of the input: clone those that you keep from a big log.
type Event struct {
	Kind Kind
	// Full marks a pause that collected the whole heap.
	Full bool
	// Nested marks a concurrent phase whose time another event holds too.
	Nested bool

	// At is when the event began.
	At       Stamp
	Duration Maybe[time.Duration]
	// Name is the pause, phase or VM operation, the thread of a stall, or the
	// text of an unread line.
	Name string
	// Cause is why a collection ran, or why a line is unread.
	Cause string
	// Failure is what went wrong in a pause, such as "promotion failed".
	Failure string
	// Generation is "young" or "old" in a log of generational ZGC or Shenandoah, which also has "global".
	Generation string
	// Collector is empty until the log has revealed it.
	Collector string
	ID        Maybe[int64]

	// YoungPart is what a major cycle of ZGC spent on the young generation.
	YoungPart   Maybe[time.Duration]
	ToSafepoint Maybe[time.Duration]
	// Threads were late for this safepoint, says -XX:+SafepointTimeout.
	Threads []string
	// User and Sys are the whole process's CPU time over a pause, to 10 ms.
	User, Sys Maybe[time.Duration]
	Heap      Heap
	// Trace is set in a Cycle of Go 1.5 or later.
	Trace *Trace
	// Totals is set in a ProcessCPU.
	Totals *CPUTotals

	File string
	Line int64
}

// IsYoung reports whether the event is a pause that collected the young generation, and no more.
func (e *Event) IsYoung() bool {
	return e.Kind == Pause && (strings.HasPrefix(e.Name, "Young") || e.Name == "Initial Mark" && e.Collector == G1)
}

// Heap is the occupancy of the whole heap around an event.
type Heap struct {
	BeforeBytes, AfterBytes, CapacityBytes Maybe[int64]
	// LiveBytes is what marking found, where the log says.
	LiveBytes Maybe[int64]
	// AllocatedBytes is what the application allocated during a cycle.
	AllocatedBytes Maybe[int64]
	// SurvivorBytes is what a young collection left in the young generation, and PromotedBytes
	// what it added to the old. G1 counts both in regions.
	SurvivorBytes, PromotedBytes Maybe[int64]
}

// Trace holds the fields of a gctrace line that the JVM has no match for. Its
// times are wall time on a P, which a busy host or a CPU quota inflates.
type Trace struct {
	Pause, Assist, Background, Idle time.Duration
	GoalBytes                       Maybe[int64]
	StackBytes, GlobalBytes         Maybe[int64]
	// ScannedBytes is how much of the heap was searched for pointers, says GODEBUG=gcpacertrace=1.
	ScannedBytes Maybe[int64]
	Procs        Maybe[int64]
}

// Total is the time that Ps spent on the cycle.
func (t *Trace) Total() time.Duration { return t.Pause + t.Assist + t.Background + t.Idle }

// CPUTotals is a JVM's own account of its CPU time, from start to exit.
type CPUTotals struct {
	Process, GC                      time.Duration
	GCThreads, VMThread, StringDedup Maybe[time.Duration]
	// Unreliable says that the JVM reported errors in its sampling.
	Unreliable bool
}

// Summary is what a log shows apart from its events.
type Summary struct {
	// Files are in the order of reading.
	Files []string
	// Collectors and Versions are in order of appearance.
	Collectors, Versions []string
	Lines                int64
	// MaxHeapBytes is the largest heap that a JVM stated as it started, or 0. JDK 8 states it before rounding it up.
	MaxHeapBytes int64
	// LongLines lost their beginnings, to keep memory flat.
	LongLines int64
	// Repeats counts the lines that were there twice, and were read once.
	Repeats int64
	// Averaged says that pauses were only counted and summed, so that each has the mean length of several.
	Averaged bool
	// MissingCycles counts the collections that the log's numbering skips.
	MissingCycles int64
	// Switches counts the times that the log went over to a process that was
	// already running. More than a few mean that processes share the log.
	Switches int64
	// StallsLogged says that an allocation stall would have left a line.
	StallsLogged bool
	// StallsTallied says that ZGC's tables count stalled threads.
	StallsTallied bool
	// Warnings are about the files themselves.
	Warnings []string
}

// UnpromptedCauses are HotSpot's names for what starts a collection before the heap is full: a call, a command or a timer.
func UnpromptedCauses() []string {
	return []string{"System.gc()", "Timer", "Proactive", "G1 Periodic Collection", "Diagnostic Command"}
}

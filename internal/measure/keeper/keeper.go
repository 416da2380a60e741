// Package keeper runs a program that may start others, counts what they all
// use, and leaves none behind. On Linux a small process stands between gcbench
// and the program: it adopts orphans, and outlives a killed gcbench just long
// enough to end them.
package keeper

import "os"

// Role is what gcbench's executable is told to be when it is a keeper.
const Role = "keeper"

// Job is a program to run.
type Job struct {
	Path      string
	Args, Env []string
	Dir       string
	// CPUs are those that it may use. None means those of gcbench.
	CPUs []int
	// Scratch is a folder to remove if gcbench is killed.
	Scratch string
	// Stdout and Stderr, like BeforeStart, stay with gcbench.
	Stdout, Stderr *os.File `json:"-"`
	// BeforeStart, on Linux, is given the process that all of the job's descend
	// from, and the thread of it that is about to start the program.
	BeforeStart func(pid, tid int) `json:"-"`
}

// Exit is how a program ended, and what it and its descendants used.
type Exit struct {
	// Failure is empty if it exited with 0, and else such as "exit status 2".
	Failure string
	// StartNs and EndNs are on the clock of [host.MonotonicNs].
	StartNs, EndNs   int64
	UserNs, SystemNs int64
	// PeakRSSBytes is that of the largest process, or 0 where it cannot be told.
	PeakRSSBytes int64
	// Strays counts the processes that outlived it, and were killed.
	Strays int
	// Continued is set, on Linux, if it was stopped by a signal and went on later.
	Continued bool
	// State is that of the process that gcbench itself waited for.
	State *os.ProcessState `json:"-"`
}

// Process is a job that has started.
type Process struct {
	// Done is closed when the program and its descendants are gone. Exit is then set.
	Done chan struct{}
	Exit Exit

	signal func(order byte)
}

// The orders that follow the job. The end of the pipe means that gcbench is gone.
const (
	orderStart     = 's'
	orderTerminate = 't'
	orderKill      = 'k'
	orderPause     = 'p'
	orderResume    = 'r'
)

// Terminate asks the program and its descendants to end.
func (p *Process) Terminate() { p.signal(orderTerminate) }

// Pause stops the program and its descendants, on Linux.
func (p *Process) Pause() { p.signal(orderPause) }

// Resume lets them go on.
func (p *Process) Resume() { p.signal(orderResume) }

// Kill ends them, and waits until they are gone.
func (p *Process) Kill() {
	p.signal(orderKill)
	<-p.Done
}

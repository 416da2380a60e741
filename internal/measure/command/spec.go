// Package command measures a program that gcbench did not write, from outside.
// It recognises Go binaries and JVMs, and takes their GC cost from the best
// source at hand. It knows nothing of sweeps or reports.
package command

import (
	"context"
	"regexp"
	"time"

	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// Spec says how to run the user's program. No command in it goes through a shell.
type Spec struct {
	// Args is the program and its arguments. A relative path starts from Dir.
	Args []string
	// Dir is where every command runs, or "" for the current folder.
	Dir string
	// Env holds NAME=value items. They are added to the user's environment, less what would change a collector.
	Env []string
	// Prepare and Cleanup run before and after each fork, untimed.
	Prepare, Cleanup []string
	// StepsDir is where those two run, or "" for Dir.
	StepsDir string
	// IterationStart and IterationEnd match the lines of output around an iteration.
	// With no start, an iteration begins where the one before it ended.
	IterationStart, IterationEnd *regexp.Regexp
	// Load makes the program a server. Once it is Ready, each run of Load is an iteration.
	Load  []string
	Ready Readiness
	// Latency finds a latency in Load's output. Its first group is a time with its unit, or a number of LatencyUnit.
	Latency     *regexp.Regexp
	LatencyUnit time.Duration
	// Work finds, as its first group, how much work a run of Load did. That becomes the iteration's operations.
	Work *regexp.Regexp
	// Runtime is what the program runs on, or "" to find out.
	Runtime Runtime
}

// Readiness is how a server shows that it can take load. One field is set.
type Readiness struct {
	// URL answers a GET with a status below 400.
	URL string
	// Address, as host:port, accepts a connection.
	Address string
	// Line matches a line of the server's output.
	Line *regexp.Regexp
}

// Runtime is a kind of program whose collector can be set from outside.
type Runtime string

// The runtimes.
const (
	Go  Runtime = "go"
	JVM Runtime = "jvm"
)

// Program is a Spec whose runtime is known.
type Program struct {
	Spec
	// Version names the runtime's version, as far as it can be told.
	Version string
	// Executable is the Go binary, or the JVM's launcher. Behind a wrapper it is not Args[0].
	Executable string

	// seenArgs are those that Executable was seen to get.
	seenArgs []string
	// noSampler lets a test take the path of a host that forbids sampling.
	noSampler bool
	// keepStacks asks the sampler for whole stacks.
	keepStacks bool
}

// Result is what one fork of a program gave. A program that runs to its end
// without marking iterations gives one, which is measured. A server gives as
// many as the fork's schedule says, and any other program as many as it marks.
type Result struct {
	record.Outcome
	// Output is the end of what the program wrote to standard output.
	Output []byte
	// Ending quotes the end of its error output, to follow a sentence.
	Ending string
	// GCLog is its gctrace or its JVM's log, as a path within the fork's folder, or "".
	GCLog string
	// PeakLiveBytes is the most that a cycle of a Go program marked, within an iteration or not.
	PeakLiveBytes int64
	// Profile is what the sampler saw of a Go program, or nil. Samples counts those of the measured iterations.
	Profile *sampler.Profile
	Samples gostack.Counts
	// Stacks are those of the measured iterations, in a fork that was run for them.
	Stacks []profiles.Stack
}

// Runner is a Program, or something that runs one in a way of its own.
type Runner interface {
	Run(ctx context.Context, settings target.Settings, fork target.Fork) (Result, error)
}

// Invocation is a program under some settings, as a target.
type Invocation struct {
	Runner   Runner
	Settings target.Settings
	// Result is all that its last fork gave.
	Result Result
}

// Run runs one fork.
func (i *Invocation) Run(ctx context.Context, fork target.Fork) (_ record.Outcome, err error) {
	i.Result, err = i.Runner.Run(ctx, i.Settings, fork)
	return i.Result.Outcome, err
}

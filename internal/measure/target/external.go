package target

import (
	"fmt"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/host"
)

// External is a collector that can be set from outside a program that gcbench did not write.
type External interface {
	// Runtime is that of the programs that it can run: "go" or "jvm".
	Runtime() string
	// Settings turns a heap and the variant's options into what the program is told.
	Settings(heap Heap) Settings
	// Provider returns the option by which the variant chooses the runtime itself, or nil.
	// A program that is already built has made that choice.
	Provider() *yamldoc.Node
}

// GOGCOff as a GOGC leaves collecting to the memory limit.
const GOGCOff = -1

// Settings are what gcbench sets from outside. The zero value leaves the runtime at its defaults.
type Settings struct {
	// GOGC and MemoryLimitBytes are Go's, as they go into its environment.
	GOGC             int
	MemoryLimitBytes int64
	// JVMFlags, such as -XX:+UseG1GC and -Xmx64m, override those that the program gives itself.
	JVMFlags []string
	// HeapBytes is the heap that these stand for, or 0. A Go fork with more live is over_limit.
	HeapBytes int64
}

// GoVariables returns Go's settings for that many CPUs, as NAME=value items.
func (s Settings) GoVariables(cpus int) (env []string) {
	if s.GOGC == GOGCOff {
		env = append(env, "GOGC=off")
	} else if s.GOGC > 0 {
		env = append(env, fmt.Sprint("GOGC=", s.GOGC))
	}
	if s.MemoryLimitBytes > 0 {
		env = append(env, fmt.Sprint("GOMEMLIMIT=", s.MemoryLimitBytes))
	}
	if !host.CanPin && cpus > 0 {
		env = append(env, fmt.Sprint("GOMAXPROCS=", cpus))
	}
	return env
}

// Builder is a collector whose variant says how Go code is built.
type Builder interface {
	Toolchain() (Toolchain, error)
}

// Toolchain is a go command and what it is asked for.
type Toolchain struct {
	// Path is "go" for the one on PATH.
	Path string
	// Version is a value of GOTOOLCHAIN, or "" where the variant names no toolchain.
	Version    string
	Experiment string
}

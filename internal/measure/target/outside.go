package target

import "github.com/gcbench/gcbench/internal/base/yamldoc"

// Outside is a collector that can be set from outside a program that gcbench did not write.
type Outside interface {
	// Runtime is that of the programs that it can run: "go" or "jvm".
	Runtime() string
	// Settings turns a heap and the variant's options into what the program is told.
	Settings(heap Heap) Settings
	// Provider returns the option by which the variant chooses the runtime itself, or nil.
	// A program that is already built has made that choice.
	Provider() *yamldoc.Node
}

// Settings are Go's variables, or a JVM's flags. Zero is the runtime's default.
type Settings struct {
	// GOGC is negative for off.
	GOGC             int
	MemoryLimitBytes int64
	JVMFlags         []string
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

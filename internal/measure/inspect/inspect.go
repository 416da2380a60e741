// Package inspect reads the counters of a Go or Java process that is already running, through
// Linux's /proc. It only reads: it never stops the process, writes to it or makes it collect.
package inspect

import (
	"errors"

	"github.com/gcbench/gcbench/internal/logs/counters"
)

// ErrEnded is the cause once the process is gone.
var ErrEnded = errors.New("it has ended")

// A Process is one that can be read again and again.
type Process struct {
	PID  int
	Name string
	// Executable is a path to its program, even in a container.
	Executable string
	IsGo       bool
	Version    string
	// Settings are those of its runtime. Nothing else of its environment or its arguments is kept.
	Settings []string
	// Lacks says why the runtime's own counters cannot be read, or is nil.
	Lacks error

	read    func() (counters.Reading, error)
	closers []func() error
}

// Read returns its counters now.
func (p *Process) Read() (counters.Reading, error) { return p.read() }

// Close lets go of its files.
func (p *Process) Close() {
	for _, closeFile := range p.closers {
		_ = closeFile() // it was only read
	}
}

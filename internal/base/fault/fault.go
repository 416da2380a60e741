// Package fault sorts errors by who can mend them, which decides the exit code.
// It imports only the standard library.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// The exit codes of every command.
const (
	ExitDone        = 0
	ExitGateFailed  = 1
	ExitBadInput    = 2
	ExitNotDone     = 3
	ExitInterrupted = 130
)

type coded struct {
	error
	code int
}

func (c coded) Unwrap() error { return c.error }

// Input marks err as the user's to mend. It returns nil for nil.
func Input(err error) error {
	if err == nil {
		return nil
	}
	return coded{err, ExitBadInput}
}

// Inputf formats an error that is the user's to mend.
func Inputf(format string, args ...any) error {
	return Input(fmt.Errorf(format, args...))
}

// Gatef formats the error of a check that ran and did not pass.
func Gatef(format string, args ...any) error {
	return coded{fmt.Errorf(format, args...), ExitGateFailed}
}

// ExitCode returns the code that a command ends with after err.
func ExitCode(err error) int {
	if err == nil {
		return ExitDone
	}
	if errors.Is(err, context.Canceled) {
		return ExitInterrupted
	}
	if c, ok := errors.AsType[coded](err); ok {
		return c.code
	}
	return ExitNotDone
}

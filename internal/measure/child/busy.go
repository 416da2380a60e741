package child

import (
	"context"
	"io"
	"os"
)

// BusyRole is what gcbench's executable is told to be when it is a busy loop.
const BusyRole = "busy"

// BusyMain burns one CPU until its standard input closes.
func BusyMain() {
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // any end means the same
		os.Exit(0)
	}()
	for { //nolint:staticcheck,revive // spinning is the job
	}
}

// StartBusy starts a busy loop on each of those CPUs, as a noisy neighbour to test against.
func StartBusy(ctx context.Context, cpus []int) (stop func(), err error) {
	command, err := Self(BusyRole)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	var waits []func() error
	stop = func() {
		cancel()
		for _, wait := range waits {
			_ = wait() // it was killed
		}
	}
	for range cpus {
		cmd := command.Cmd(ctx)
		var wait func() error
		if _, err = cmd.StdinPipe(); err == nil {
			wait, err = Start(cmd, cpus, nil)
		}
		if err != nil {
			stop()
			return nil, err
		}
		waits = append(waits, wait)
	}
	return stop, nil
}

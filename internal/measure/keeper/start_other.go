//go:build !linux

package keeper

import (
	"os"
	"os/exec"
	"syscall"

	"github.com/shirou/gopsutil/v3/process"

	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/host"
)

// Main does nothing here: only Linux starts keepers.
func Main() {}

// Start starts a job. This system cannot adopt its orphans.
func Start(job Job) (*Process, error) {
	cmd := &exec.Cmd{Path: job.Path, Args: job.Args, Env: job.Env, Dir: job.Dir, Stdout: job.Stdout, Stderr: job.Stderr}
	startNs := host.MonotonicNs()
	wait, err := child.Start(cmd, job.CPUs, nil)
	if err != nil {
		return nil, err
	}
	p := &Process{Done: make(chan struct{})}
	p.signal = func(order byte) {
		// Once it has been waited for, its number may be another's.
		if err := cmd.Process.Signal(syscall.Signal(0)); err == os.ErrProcessDone { //nolint:errorlint // it is never wrapped
			return
		}
		if order == orderKill || cmd.Process.Signal(syscall.SIGTERM) != nil {
			killTree(&process.Process{Pid: int32(cmd.Process.Pid)})
		}
	}
	go func() {
		defer close(p.Done)
		if err := wait(); err != nil {
			p.Exit.Failure = err.Error()
		}
		p.Exit.StartNs, p.Exit.EndNs, p.Exit.State = startNs, host.MonotonicNs(), cmd.ProcessState
		p.Exit.UserNs, p.Exit.SystemNs = int64(cmd.ProcessState.UserTime()), int64(cmd.ProcessState.SystemTime())
	}()
	return p, nil
}

func killTree(root *process.Process) {
	children, _ := root.Children() // having none is an error too
	_ = root.Kill()                // it may have ended
	for _, c := range children {
		killTree(c)
	}
}

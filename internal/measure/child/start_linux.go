package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/proctree"
)

// Start starts cmd on those CPUs, or on any if there are none, so that it
// cannot outlive gcbench. before is as in Command. Call wait in place of cmd.Wait.
func Start(cmd *exec.Cmd, cpus []int, before func(tid int)) (wait func() error, err error) {
	// In its own group it misses the terminal's Ctrl-C, which would pass for a crash.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }

	started, ended := make(chan error), make(chan struct{})
	go func() {
		// The child inherits this thread's CPUs, and is killed when this thread ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		restore, err := host.PinThread(cpus)
		if err == nil {
			if before != nil {
				before(syscall.Gettid())
			}
			err = cmd.Start()
			restore()
		}
		started <- err
		if err == nil {
			noteContinuations(cmd.Process.Pid)
			<-ended
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	// If memory runs out, the kernel should take the fork, not gcbench or the user's work.
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", cmd.Process.Pid), []byte("1000"), 0)
	return func() error {
		defer close(ended)
		return cmd.Wait()
	}, nil
}

// noteContinuations returns when the process ends, and leaves it to be reaped by another.
func noteContinuations(pid int) {
	const continued = 6 // CLD_CONTINUED, in waitid(2)
	for {
		var info unix.Siginfo
		err := unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WCONTINUED|unix.WNOWAIT, nil)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil || info.Code != continued {
			return
		}
		host.NoteContinuedFork()
		// This takes the event, which WNOWAIT left. It fails only if the process has gone.
		_ = unix.Waitid(unix.P_PID, pid, &info, unix.WCONTINUED|unix.WNOHANG, nil)
	}
}

// group is a fork's process group. One that has ended refuses a signal, and needs none.
type group struct {
	pid      int
	rotation proctree.Rotation
}

func (g *group) Pause() { _ = syscall.Kill(-g.pid, syscall.SIGSTOP) }

func (g *group) Resume() {
	g.rotation.Resume([]int{g.pid}, func() { _ = syscall.Kill(-g.pid, syscall.SIGCONT) })
}

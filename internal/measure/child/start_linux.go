package child

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"github.com/gcbench/gcbench/internal/measure/host"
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

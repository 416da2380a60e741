//go:build !linux

package child

import (
	"os"
	"os/exec"
)

func selfPath() (string, error) { return os.Executable() }

// Start starts cmd. This system cannot pin it. Call wait in place of cmd.Wait.
func Start(cmd *exec.Cmd, _ []int) (wait func() error, err error) {
	cmd.SysProcAttr = ownGroup()
	return cmd.Wait, cmd.Start()
}

func start(cmd *exec.Cmd, cpus []int, _ func(tid int)) (wait func() error, err error) {
	return Start(cmd, cpus)
}

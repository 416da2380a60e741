//go:build !linux

package child

import "os/exec"

// Start starts cmd. This system cannot pin it. Call wait in place of cmd.Wait.
func Start(cmd *exec.Cmd, _ []int, _ func(tid int)) (wait func() error, err error) {
	cmd.SysProcAttr = ownGroup()
	return cmd.Wait, cmd.Start()
}

// group stands for a fork's processes, which on this system never take turns.
type group struct{ pid int }

func (*group) Pause()  {}
func (*group) Resume() {}

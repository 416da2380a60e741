package keeper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/gcbench/gcbench/internal/measure/child"
	"github.com/gcbench/gcbench/internal/measure/host"
)

// message is a line from a keeper: first TID, then nothing or Refusal, then Exit.
type message struct {
	TID     int
	Refusal string
	Exit    Exit
}

// Start starts a job.
func Start(job Job) (*Process, error) {
	self, err := child.Self(Role)
	if err != nil {
		return nil, err
	}
	cmd := self.Cmd(context.Background())
	cmd.ExtraFiles = []*os.File{job.Stdout, job.Stderr}
	// In its own group it misses the terminal's Ctrl-C.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	orders, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting a process to watch over it: %w", err)
	}
	// A keeper that has gone refuses its orders, and its answers then end too.
	order := func(b byte) { _, _ = orders.Write([]byte{b}) }
	_ = json.NewEncoder(orders).Encode(job)
	answers := json.NewDecoder(stdout)
	var m message
	if err = answers.Decode(&m); err == nil {
		if job.BeforeStart != nil {
			job.BeforeStart(cmd.Process.Pid, m.TID)
		}
		order(orderStart)
		err = answers.Decode(&m)
	}
	if err == nil && m.Refusal != "" {
		err = errors.New(m.Refusal)
	}
	if err != nil {
		_ = orders.Close()
		return nil, errors.Join(err, cmd.Wait())
	}
	p := &Process{Done: make(chan struct{}), signal: order}
	go func() {
		defer close(p.Done)
		lost := answers.Decode(&m)
		waitErr := cmd.Wait()
		p.Exit = m.Exit
		if lost != nil {
			p.Exit = Exit{Failure: fmt.Sprintf("the loss of the process that watched over it (%v)", waitErr)}
		}
		p.Exit.State = cmd.ProcessState
		if p.Exit.Continued {
			host.NoteContinuedFork()
		}
	}()
	return p, nil
}

package keeper

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/proctree"
)

// The program's output comes after a keeper's own three files.
const stdoutFD, stderrFD = 3, 4

// Main is a keeper's whole life.
func Main() {
	// The program inherits this thread's CPUs and samplers, and dies with it.
	runtime.LockOSThread()
	// Whoever signals every process of gcbench must not stop the clearing up. Unlike an ignored signal, a caught one is not inherited.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	orders, answers := bufio.NewReader(os.Stdin), json.NewEncoder(os.Stdout)
	answer := func(m message) { _ = answers.Encode(m) } // if gcbench has gone, the orders end too
	var job Job
	line, err := orders.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &job) != nil {
		os.Exit(1)
	}
	answer(message{TID: unix.Gettid()})
	if _, err := orders.ReadByte(); err != nil {
		_ = os.RemoveAll(job.Scratch) // nobody is left to tell
		os.Exit(1)
	}
	exit := Exit{StartNs: host.MonotonicNs()}
	pid, err := start(job)
	if err != nil {
		answer(message{Refusal: err.Error()})
		os.Exit(0)
	}
	// The kernel takes the memory of the process that starts a program for that program's first peak.
	inheritedBytes := proctree.PeakRSSBytes(os.Getpid())
	answer(message{})
	var abandoned atomic.Bool
	go func() {
		tree := pausable{program: pid, family: proctree.FamilyOf(os.Getpid())}
		for !abandoned.Load() {
			order, err := orders.ReadByte()
			abandoned.Store(err != nil)
			switch order {
			case orderPause:
				tree.pause()
			case orderResume:
				tree.resume()
			case orderTerminate:
				signalAll(syscall.SIGTERM)
			default:
				signalAll(syscall.SIGKILL)
			}
		}
	}()
	status, continued := waitFor(pid)
	exit.Failure = describe(status)
	exit.Continued = continued
	exit.EndNs = host.MonotonicNs()
	exit.Strays = clearUp()
	var usage unix.Rusage
	if unix.Getrusage(unix.RUSAGE_CHILDREN, &usage) == nil {
		exit.UserNs, exit.SystemNs = usage.Utime.Nano(), usage.Stime.Nano()
		// The kernel's count of pages is kept by each CPU, and added up late.
		const slackBytes = 1 << 20
		if bytes := int64(usage.Maxrss) << 10; bytes > inheritedBytes+slackBytes { //nolint:unconvert // it is 32 bits on some processors
			exit.PeakRSSBytes = bytes
		}
	}
	if abandoned.Load() {
		_ = os.RemoveAll(job.Scratch) // as above
	}
	answer(message{Exit: exit})
	os.Exit(0)
}

func start(job Job) (pid int, err error) {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, fmt.Errorf("adopting its orphans: %w", err)
	}
	null, err := os.Open(os.DevNull)
	if err != nil {
		return 0, err
	}
	defer null.Close()
	restore, err := host.PinThread(job.CPUs)
	if err != nil {
		return 0, err
	}
	defer restore()
	syscall.CloseOnExec(stdoutFD)
	syscall.CloseOnExec(stderrFD)
	pid, err = syscall.ForkExec(job.Path, job.Args, &syscall.ProcAttr{
		Dir: job.Dir, Env: job.Env, Files: []uintptr{null.Fd(), stdoutFD, stderrFD},
		// A session of its own has no terminal, so a prompt fails where it would have hung.
		Sys: &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL},
	})
	if err == nil {
		// If memory runs out, the kernel should take the program, not gcbench or the user's work.
		_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", pid), []byte("1000"), 0)
	}
	return pid, err
}

// waitFor reaps children, adopted ones too, until that one ends.
func waitFor(pid int) (status unix.WaitStatus, continued bool) {
	for {
		got, err := unix.Wait4(-1, &status, unix.WCONTINUED, nil)
		switch {
		case err == nil && status.Continued():
			continued = true
		case got == pid || errors.Is(err, unix.ECHILD):
			return status, continued
		}
	}
}

func describe(status unix.WaitStatus) string {
	switch {
	case status.Signaled():
		return "signal: " + status.Signal().String()
	case status.ExitStatus() != 0:
		return fmt.Sprint("exit status ", status.ExitStatus())
	}
	return ""
}

// pausable stops and continues all that descend from a keeper, in whatever group or session.
type pausable struct {
	program  int
	family   *proctree.Family
	stopped  []int
	rotation proctree.Rotation
}

// A process that has ended refuses a signal, and needs none.
func (p *pausable) pause() {
	// The program's own group stops at once, and so starts no more while the others are looked for.
	_ = unix.Kill(-p.program, syscall.SIGSTOP)
	p.stopped = p.family.Members()
	for _, pid := range p.stopped {
		_ = unix.Kill(pid, syscall.SIGSTOP)
	}
}

func (p *pausable) resume() {
	p.rotation.Resume(p.stopped, func() {
		_ = unix.Kill(-p.program, syscall.SIGCONT)
		for _, pid := range p.stopped {
			_ = unix.Kill(pid, syscall.SIGCONT)
		}
	})
}

// signalAll signals every descendant, and returns those that it reached.
func signalAll(sig syscall.Signal) (reached []int) {
	for _, pid := range proctree.Descendants(os.Getpid()) {
		if unix.Kill(pid, sig) == nil {
			reached = append(reached, pid)
		}
	}
	return reached
}

// clearUp kills and reaps the descendants that still run, and counts them.
func clearUp() int {
	strays := map[int]bool{}
	for {
		got, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if errors.Is(err, unix.ECHILD) {
			return len(strays)
		} else if got > 0 {
			continue
		}
		// Each round also finds those that were started during the last.
		reached := signalAll(syscall.SIGKILL)
		if len(reached) == 0 {
			return len(strays) // the rest belong to another user, as after sudo
		}
		for _, pid := range reached {
			strays[pid] = true
		}
		pause := unix.NsecToTimespec(1e6)
		_ = unix.Nanosleep(&pause, nil) // a shorter sleep only brings the next round on
	}
}

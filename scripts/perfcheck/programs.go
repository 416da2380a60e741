//go:build linux

package main

import (
	"context"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/scripts/perfcheck/probe"
)

// gogc is low, since a share near 0 would be within 5 points of anything.
const gogc = 30

// specOf says how to run a program from the folder of binaries. Each takes about 3 s of CPU.
func specOf(program string) command.Spec {
	if program != "server" {
		return command.Spec{Args: []string{"./perfcheck", "program", program}}
	}
	return command.Spec{
		Args:  []string{"./server", "-listen", "127.0.0.1:0", "-address-file", "address"},
		Ready: command.Readiness{Line: regexp.MustCompile("listening on")},
		Load:  []string{"./perfcheck", "program", "load"},
	}
}

// measure runs one fork of a program as gcbench does, and prints GC's share and its source.
func measure(ctx context.Context, program string) error {
	p, err := command.Identify(ctx, specOf(program))
	if err != nil {
		return err
	}
	machine := host.Probe()
	cpus := machine.Choose(2, machine.Allowed)
	r, err := p.Run(ctx, target.Settings{GOGC: gogc}, target.Fork{
		CPUs: len(cpus), Pin: cpus, Schedule: target.Schedule{Measured: 1}, Timeout: 2 * time.Minute, Basis: record.Measured,
	})
	if err != nil {
		return err
	}
	if r.Status != record.OK {
		return fmt.Errorf("%s: %s", r.Status, r.Reason)
	}
	fmt.Println(r.Sum(record.GCCPU)/r.Sum(record.ProcessCPU), r.GCCPUSource)
	return nil
}

func runProgram(program string) error {
	if program == "load" {
		return load()
	}
	// A parsed file stands for what a real program keeps live.
	kept, err := parser.ParseFile(token.NewFileSet(), "", source(20_000), parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(kept)
	switch program {
	case "cpu-bound":
		probe.Measure(func() { reformat(2000, 70, 0) })
	case "blocking":
		probe.Measure(func() {
			var threads sync.WaitGroup
			for range 2 {
				threads.Go(func() { reformat(100, 600, time.Millisecond) })
			}
			threads.Wait()
		})
	default:
		return fmt.Errorf("there is no program %q", program)
	}
	return nil
}

func source(lines int) []byte {
	return []byte("package p\n" + strings.Repeat("func f(a, b int) []int { return []int{a + b, g(a)} }\n\n", lines/2))
}

// reformat does gofmt's work on a file of that many lines. After each time it
// blocks in a system call, which, unlike time.Sleep, holds on to its P.
func reformat(lines, times int, block time.Duration) {
	text := source(lines)
	for range times {
		if _, err := format.Source(text); err != nil {
			panic(err)
		}
		if block > 0 {
			_ = syscall.Nanosleep(new(syscall.NsecToTimespec(int64(block))), nil) // a signal only shortens it
		}
	}
}

// load runs the example load, and has the server measure itself meanwhile.
func load() error {
	text, err := os.ReadFile(probe.PIDFile)
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(string(text))
	if err != nil {
		return err
	}
	if err := syscall.Kill(pid, syscall.SIGUSR1); err != nil {
		return err
	}
	if out, err := exec.Command("./load", "-address-file", "address", "-requests", "9000").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	if err := syscall.Kill(pid, syscall.SIGUSR1); err != nil {
		return err
	}
	// The server is stopped once this returns.
	for range 500 {
		if info, err := os.Stat(probe.ReportFile); err == nil && info.Size() > 0 {
			return nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	return fmt.Errorf("the server wrote no %s", probe.ReportFile)
}

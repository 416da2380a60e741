//go:build linux

// Package probe is the part of the check that runs inside a program under test.
package probe

import (
	"encoding/json"
	"log"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/gcbench/gcbench/harness"
	"github.com/gcbench/gcbench/internal/measure/host"
)

// The files that a program leaves in its working folder.
const (
	ReportFile = "library.json"
	PIDFile    = "pid"
)

// Report is what the library said, and of which process and time.
type Report struct {
	PID          int
	FromNs, ToNs int64
	harness.Result
}

// Measure runs work as one iteration, and writes the report.
func Measure(work func()) {
	r := Report{PID: os.Getpid(), FromNs: host.MonotonicNs()}
	r.Result = harness.Iteration(work)
	r.ToNs = host.MonotonicNs()
	data, err := json.Marshal(r)
	if err == nil {
		err = os.WriteFile(ReportFile, data, 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// BetweenSignals measures a server from one SIGUSR1 to the next.
func BetweenSignals() {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGUSR1)
	if err := os.WriteFile(PIDFile, []byte(strconv.Itoa(os.Getpid())), 0o666); err != nil {
		log.Fatal(err)
	}
	go func() {
		<-signals
		Measure(func() { <-signals })
	}()
}

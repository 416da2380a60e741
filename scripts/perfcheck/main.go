//go:build linux

// Perfcheck holds the GC share of a command, and that of the harness library,
// against perf record's. All three watch the same run of each program, alone and
// beside two busy loops. It then does the same for a YAML workload on the Go driver.
// Run it from the repository's root, as a user whom perf lets sample the kernel.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/gotest"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/tools/accuracy"
	"github.com/gcbench/gcbench/scripts/perfcheck/probe"
)

func main() {
	log.SetFlags(0)
	catalog.ServeIfFork()
	user := flag.String("user", "", "run all but perf under this numeric user `id`, which may not sample the kernel")
	only := flag.String("only", "", "run only this `part`: programs or driver")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	switch flag.Arg(0) {
	case "program":
		stop()
		err = runProgram(flag.Arg(1))
	case "measure":
		err = measure(ctx, flag.Arg(1))
	case "drive":
		err = drive(ctx)
	default:
		err = check(ctx, *user, *only)
	}
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func check(ctx context.Context, user, only string) error {
	if only != "" && only != "programs" && only != "driver" {
		return fmt.Errorf("there is no part %q; give -only programs or -only driver", only)
	}
	dir, err := os.MkdirTemp("", "gcbench-perfcheck-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // nothing in it is the user's
	if err := build(ctx, dir); err != nil {
		return err
	}
	var asUser []string
	if user != "" {
		asUser = []string{"setpriv", "--reuid", user, "--regid", user, "--clear-groups"}
		if _, err := gotest.Output(ctx, dir, nil, "chown", "-R", user, "."); err != nil {
			return err
		}
	}
	var programsErr, driverErr error
	if only != "driver" {
		programsErr = checkPrograms(ctx, dir, asUser)
	}
	if only != "programs" {
		driverErr = checkDriver(ctx, dir, asUser)
	}
	return errors.Join(programsErr, driverErr)
}

func checkPrograms(ctx context.Context, dir string, asUser []string) error {
	fmt.Println("| Program | Busy loops | perf | Command | Library | Its range | Its warnings | Command's source | perf's samples | Verdict |")
	fmt.Println("|---|---:|---:|---:|---:|---|---|---|---:|---|")
	machine := host.Probe()
	var misses error
	for _, busy := range [][]int{nil, machine.Choose(2, machine.Allowed)} {
		for _, program := range []string{"cpu-bound", "server", "blocking"} {
			t, err := runTrial(ctx, dir, asUser, program, busy)
			if err != nil {
				return fmt.Errorf("%s: %w", program, err)
			}
			var codes []string
			for _, w := range t.library.Warnings {
				codes = append(codes, "`"+w.Code+"`")
			}
			share, verdict := t.library.GCShare, "ok"
			if !t.passes() {
				verdict, misses = "MISS", errors.New("a share is over 5 points from perf's")
			}
			fmt.Printf("| %s | %d | %.1f | %.1f | %.1f | %.0f to %.0f | %s | %s | %d | %s |\n", program, len(busy), 100*t.perf, 100*t.command,
				100*share.Value, 100*share.Low, 100*share.High, strings.Join(codes, ", "), t.source, t.samples, verdict)
		}
	}
	return misses
}

// build makes the programs. The example server gains one file, which starts the library in it.
func build(ctx context.Context, dir string) error {
	const extra = "package main\n\nimport \"github.com/gcbench/gcbench/scripts/perfcheck/probe\"\n\nfunc init() { probe.BetweenSignals() }\n"
	extraPath, overlayPath := filepath.Join(dir, "probe.go"), filepath.Join(dir, "overlay.json")
	overlay, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{"examples/server/probe.go": extraPath}})
	if err := errors.Join(err, os.WriteFile(extraPath, []byte(extra), 0o666), os.WriteFile(overlayPath, overlay, 0o666)); err != nil {
		return err
	}
	_, err = gotest.Output(ctx, "", nil, "go", "build", "-overlay", overlayPath, "-o", dir, "./examples/server", "./examples/load", "./scripts/perfcheck")
	return err
}

type trial struct {
	perf, command float64
	source        string
	samples       int
	library       probe.Report
}

func (t trial) passes() bool {
	near := func(share float64) bool { return math.Abs(share-t.perf) <= accuracy.Tolerance }
	share := t.library.GCShare
	return near(t.command) && (near(share.Value) || len(t.library.Warnings) > 0 && share.Low <= t.perf && t.perf <= share.High)
}

func runTrial(ctx context.Context, dir string, asUser []string, program string, busy []int) (t trial, err error) {
	out, samples, err := underPerf(ctx, dir, asUser, busy, "measure", program)
	if err != nil {
		return t, err
	}
	if _, err := fmt.Sscan(out, &t.command, &t.source); err != nil {
		return t, fmt.Errorf("reading %q: %w", out, err)
	}
	path := filepath.Join(dir, probe.ReportFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return t, err
	}
	if err := errors.Join(json.Unmarshal(data, &t.library), os.Remove(path)); err != nil {
		return t, err
	}
	t.perf, t.samples, err = perfShare(samples, t.library.PID, t.library.FromNs, t.library.ToNs)
	return t, err
}

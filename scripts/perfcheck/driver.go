//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/plan"
	"github.com/gcbench/gcbench/internal/tools/accuracy"
	"github.com/gcbench/gcbench/workloads"
)

// driverTolerance is how far a YAML workload's gc_share may be from perf's.
const driverTolerance = 0.02

// drive runs one fork of xalan, in a heap tight enough for a busy host to bias the runtime's estimate, and prints its trial.
func drive(ctx context.Context) error {
	e := &executor.Executor{Machine: host.Probe(), Task: "checking itself against perf"}
	// So many iterations give the difference of the two samplers a standard error near 0.7 points.
	sweep := plan.Sweep{
		Workloads: []workloads.Source{workloads.Named("xalan")}, Heaps: []plan.Heap{{Size: "2.5x"}},
		CPUs: []int{len(e.Machine.Choose(2, e.Machine.Allowed))}, Iterations: 30, Warmup: new(1), Timeout: 10 * time.Minute,
	}
	trial, err := accuracy.Run(ctx, e, sweep, nil)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(trial)
}

func checkDriver(ctx context.Context, dir string, asUser []string) error {
	fmt.Println("\n| Workload | Heap | Busy loops | perf | `gc_share` | Its source | Sampler | Estimate | Raw | perf's samples | Verdict |")
	fmt.Println("|---|---|---:|---:|---:|---|---:|---:|---:|---:|---|")
	machine := host.Probe()
	var misses error
	for _, busy := range [][]int{nil, machine.Choose(2, machine.Allowed)} {
		out, samples, err := underPerf(ctx, dir, asUser, busy, "drive")
		if err != nil {
			return err
		}
		var t accuracy.Trial
		if err := json.Unmarshal([]byte(out), &t); err != nil {
			return fmt.Errorf("reading %q: %w", out, err)
		}
		// The measured iterations end with the last request that was served.
		last := lastRequest(samples)
		share, count, err := perfShare(samples, last.pid, last.atNs-int64(t.WallSeconds*1e9), last.atNs)
		if err != nil {
			return err
		}
		verdict := "ok"
		if math.Abs(t.Reported-share) > driverTolerance {
			verdict = "MISS"
			misses = errors.New("the driver's share is over 2 points from perf's")
		}
		fmt.Printf("| %s | %s | %d | %.1f | %.1f | %s | %.1f | %.1f | %.1f | %d | %s |\n", t.Workload, t.Heap, len(busy), 100*share,
			100*t.Reported, t.Source, 100*t.Sampled, 100*t.Estimated, 100*t.Raw, count, verdict)
	}
	return misses
}

// lastRequest returns the last sample in one of the driver's threads, or the zero sample.
func lastRequest(samples []sample) sample {
	for _, s := range slices.Backward(samples) {
		if strings.Contains(s.stack, "driver.(*thread).") {
			return s
		}
	}
	return sample{}
}

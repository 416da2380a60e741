package builtin

import (
	"fmt"
	"os"
	"runtime/debug"
	"testing"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/model/simulation"
)

// BenchmarkModel times the simulator itself.
func BenchmarkModel(b *testing.B) {
	for _, d := range collectors.Registered() {
		if d.Properties.NeverFrees {
			continue
		}
		b.Run(d.Name, func(b *testing.B) {
			for b.Loop() {
				cell{collector: d.Name, workload: builtIn(b, "petclinic", 600), cores: 36, heapMiB: 150}.run(b)
			}
		})
	}
}

// BenchmarkMemory gives what the simulator holds for a live object, less 4 bytes for each of its pointers.
func BenchmarkMemory(b *testing.B) {
	residentBytes := func() float64 {
		debug.FreeOSMemory()
		var mappedPages, residentPages int
		statm, _ := os.ReadFile("/proc/self/statm")
		if _, err := fmt.Sscan(string(statm), &mappedPages, &residentPages); err != nil {
			b.Skip("it needs Linux")
		}
		return float64(residentPages * os.Getpagesize())
	}
	// Arrays grow in steps, so one size could flatter.
	for _, mebibytes := range []int64{40, 50, 400} {
		b.Run(fmt.Sprint(mebibytes, "MiB"), func(b *testing.B) {
			p, _ := compile.Program(parse(b, fmt.Sprintf("{name: w, requests: 1, pools: {size: %dMiB, entry: {count: 50, size: 64, refs: 2, shape: tree}}}", mebibytes)), 1)
			live, most := p.Footprint(program.Nominal).Live, 0.0
			for b.Loop() {
				for _, name := range []string{"serial", "g1", "zgc", "go"} {
					before := residentBytes()
					model, err := definition(b, name).Simulate(&simulation.Job{Program: p, Cores: 1, LimitBytes: 4 * mebibytes << 20, Check: simulation.CheckOff})
					if err != nil {
						b.Fatal(err)
					}
					most = max(most, (residentBytes()-before-4*live.Refs)/live.Objects)
					model.Close()
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(most, "most-B/object")
		})
	}
}

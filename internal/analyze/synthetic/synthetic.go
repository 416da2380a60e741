// Package synthetic makes seeded runs whose true costs are known, for the
// tests and benchmarks of the reports. No command imports it.
package synthetic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/record"
)

// Sweep describes a run. A collector named model/... is modelled: it has one fork and no noise.
type Sweep struct {
	Workloads, Collectors []string
	HeapsMiB              []int
	// CPUs defaults to 2.
	CPUs              []int
	Forks, Iterations int
	// Noise is the standard deviation of the logarithm of a fork's costs. That of its iterations is a fifth of it.
	Noise float64
	// Scale, if it is set, multiplies a cell's times.
	Scale func(record.Cell) float64
}

// FortyCells is a sweep of a usual size, with 5% of noise between forks.
func FortyCells() Sweep {
	return Sweep{
		Workloads: []string{"shop", "parser"}, Collectors: []string{"go", "jvm/serial", "jvm/parallel", "jvm/g1"},
		HeapsMiB: []int{16, 24, 32, 64, 128}, Forks: 10, Iterations: 1, Noise: 0.05,
	}
}

// Run makes a run. In each cell the application takes 1 s of CPU, and GC takes 16 MiB ÷ heap seconds.
func (s Sweep) Run(seed uint64) *record.Run {
	random := rand.New(rand.NewPCG(seed, 0))
	m := &record.Manifest{
		FormatVersion: record.FormatVersion, Created: time.Date(2026, 1, 1, 2, 0, 0, 0, time.UTC).AddDate(0, 0, int(seed%1000)),
		Gcbench: "v0.0.0", Host: record.Host{OS: "linux", Arch: "amd64", CPUModel: "synthetic", CPUs: 64},
		Sweep: record.Settings{Name: "synthetic", Forks: s.Forks, ModelForks: 1, Iterations: s.Iterations, Warmup: "0", Seed: 1, HeapBasis: "live"},
	}
	if len(s.CPUs) == 0 {
		s.CPUs = []int{2}
	}
	for _, name := range s.Collectors {
		c := record.Collector{Name: name, Use: name, Basis: record.Measured, Runtime: strings.Split(name, "/")[0] + " 1.0"}
		if strings.HasPrefix(name, "model/") {
			c.Basis = record.Modelled
		}
		m.Collectors = append(m.Collectors, c)
	}
	run := &record.Run{Manifest: m, Source: fmt.Sprint("run-", seed)}
	for w, workload := range s.Workloads {
		m.Workloads = append(m.Workloads, json.RawMessage(fmt.Sprintf(`{"name":%q}`, workload)))
		for i, collector := range m.Collectors {
			for _, cpus := range s.CPUs {
				for _, heap := range s.HeapsMiB {
					cell := record.PlannedCell{Forks: s.Forks, WorkloadIndex: w, CollectorIndex: i, Resolved: record.Resolved{
						Cell:      record.Cell{Workload: workload, Collector: collector.Name, Heap: fmt.Sprint(heap, "MiB"), CPUs: cpus},
						HeapBytes: int64(heap) * units.MiB, Threads: cpus, ProgramHash: fmt.Sprintf("0x%x", workload), Basis: collector.Basis,
					}}
					if cell.Basis == record.Modelled {
						cell.Forks = 1
					}
					m.Cells = append(m.Cells, cell)
					for fork := range cell.Forks {
						run.Forks = append(run.Forks, s.fork(cell.Resolved, fork, random))
					}
				}
			}
		}
	}
	return run
}

// SerialShare is the part of every cell's CPU time that more cores do not shorten.
const SerialShare = 0.2

func (s Sweep) fork(cell record.Resolved, index int, random *rand.Rand) *record.Fork {
	fork := &record.Fork{FormatVersion: record.FormatVersion, Resolved: cell, Fork: index, Outcome: record.Outcome{Status: record.OK}}
	noise := func(size float64) float64 {
		if cell.Basis == record.Modelled {
			return 1
		}
		return math.Exp(size * random.NormFloat64())
	}
	scale, gcSeconds := 1.0, 16*units.MiB/float64(cell.HeapBytes)
	if s.Scale != nil {
		scale = s.Scale(cell.Cell)
	}
	forkCPU, forkGC := (1+gcSeconds)*scale*noise(s.Noise), gcSeconds*scale*noise(s.Noise)
	for i := range cmp.Or(s.Iterations, 1) {
		it := record.Iteration{Index: i}
		cpu, gc := forkCPU*noise(s.Noise/5), forkGC*noise(s.Noise/5)
		it.Values.Set(record.Wall, cpu*(SerialShare+(1-SerialShare)/float64(cell.CPUs)))
		it.Values.Set(record.ProcessCPU, cpu)
		it.Values.Set(record.GCCPU, gc)
		it.Values.Set(record.PauseTotal, gc/4/float64(cell.CPUs))
		it.Values.Set(record.AllocBytes, 256*units.MiB)
		it.Values.Set(record.GCPauseCPU, gc/4)
		it.Values.Derive(nil)
		fork.Iterations = append(fork.Iterations, it)
	}
	return fork
}

// Fail makes every fork of the cells that match end with a status.
func Fail(run *record.Run, status record.Status, match func(*record.Fork) bool) {
	for _, fork := range run.Forks {
		if !match(fork) {
			continue
		}
		fork.Status = status
		if !status.Completed() {
			fork.Iterations = []record.Iteration{{}}
		}
	}
}

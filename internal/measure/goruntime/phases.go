package goruntime

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

// setPhases divides a settled iteration among its phases. sampled may be nil.
func setPhases(it *record.Iteration, p *program.Program, r driver.Report, sampled []gostack.Counts) {
	gcSeconds := gcSoFar(it.Values.Get(record.GCCPU), r.Phases, sampled)
	soFar := make([]record.Values, len(r.Phases))
	for i, progress := range r.Phases {
		v := &soFar[i]
		v.Set(record.Wall, float64(progress.WallNs)/1e9)
		v.Set(record.ProcessCPU, float64(progress.ProcessCPUNs)/1e9)
		v.Set(record.PauseTotal, float64(progress.PauseTotalNs)/1e9)
		v.Set(record.GCCycles, float64(progress.Cycles))
		v.Set(record.AllocBytes, float64(progress.AllocBytes))
		v.Set(record.GCCPU, gcSeconds[i])
	}
	target.SetPhases(it, p, soFar)
}

// gcSoFar returns how much of an iteration's GC CPU was spent by the end of each phase. It goes by the samples if each
// phase has some, and else by the runtime's counters, which give a cycle's cost to the phase in which it ends.
func gcSoFar(gcSeconds float64, phases []driver.Progress, sampled []gostack.Counts) []float64 {
	// With fewer, a phase's share is worse known than the counters give it.
	const minSamples = 10
	if len(phases) == 0 {
		return nil
	}
	cpuSeconds := lists.Map(phases, func(p driver.Progress) float64 { return float64(p.ProcessCPUNs) / 1e9 })
	soFar := lists.Map(phases, func(p driver.Progress) float64 { return float64(p.GCNs) })
	if len(sampled) > 0 && !slices.ContainsFunc(sampled, func(c gostack.Counts) bool { return c.Total() < minSamples }) {
		var sum, before float64
		for i, counts := range sampled {
			sum += float64(counts.Explicit()) / float64(counts.Total()) * (cpuSeconds[i] - before)
			soFar[i], before = sum, cpuSeconds[i]
		}
	}
	last := len(soFar) - 1
	if soFar[last] == 0 {
		copy(soFar, cpuSeconds) // no cycle ended, so nothing tells the phases apart
	}
	floats.Scale(gcSeconds/soFar[last], soFar)
	// What a phase had no time for was spent before it began.
	for i := last; i > 0; i-- {
		soFar[i-1] = max(soFar[i-1], soFar[i]-(cpuSeconds[i]-cpuSeconds[i-1]))
	}
	return soFar
}

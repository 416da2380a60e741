package goruntime

import (
	"slices"

	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

// setPhases divides a settled iteration among its phases. sampled may be nil.
func setPhases(it *record.Iteration, p *program.Program, r driver.Report, sampled []gostack.Counts) {
	var weights []float64
	var before driver.Progress
	var total float64
	for i, share := range gcSharesOfPhases(r.Phases, sampled) {
		total += share * float64(r.Phases[i].ProcessCPUNs-before.ProcessCPUNs)
		weights = append(weights, total)
		before = r.Phases[i]
	}
	soFar := make([]record.Values, len(r.Phases))
	for i, progress := range r.Phases {
		v := &soFar[i]
		v.Set(record.Wall, float64(progress.WallNs)/1e9)
		v.Set(record.ProcessCPU, float64(progress.ProcessCPUNs)/1e9)
		v.Set(record.PauseTotal, float64(progress.PauseTotalNs)/1e9)
		v.Set(record.GCCycles, float64(progress.Cycles))
		v.Set(record.AllocBytes, float64(progress.AllocBytes))
		part := float64(progress.ProcessCPUNs) / float64(r.ProcessCPUNs)
		if total > 0 {
			part = weights[i] / total
		}
		v.Set(record.GCCPU, part*it.Values.Get(record.GCCPU))
	}
	target.SetPhases(it, p, soFar)
}

// gcSharesOfPhases takes them from the samples if each phase has some. Else it takes them from the
// runtime's counters, which move only as a cycle ends: a phase with no cycle takes the next one's share.
func gcSharesOfPhases(phases []driver.Progress, sampled []gostack.Counts) []float64 {
	// With fewer, a phase's share is worse known than the counters give it.
	const minSamples = 10
	shares := make([]float64, len(phases))
	if len(sampled) > 0 && !slices.ContainsFunc(sampled, func(c gostack.Counts) bool { return c.Total() < minSamples }) {
		for i, counts := range sampled {
			shares[i] = float64(counts.Explicit()) / float64(counts.Total())
		}
		return shares
	}
	var before driver.Progress
	waiting := 0
	for i, soFar := range phases {
		if soFar.OtherNs == before.OtherNs {
			continue
		}
		gcNs := float64(soFar.GCNs - before.GCNs)
		for ; waiting <= i; waiting++ {
			shares[waiting] = gcNs / (gcNs + float64(soFar.OtherNs-before.OtherNs))
		}
		before = soFar
	}
	for ; waiting > 0 && waiting < len(shares); waiting++ {
		shares[waiting] = shares[waiting-1]
	}
	return shares
}

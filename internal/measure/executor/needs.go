package executor

import (
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/stats"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/record"
)

// needs returns how long each job's fork is expected to take, going by its cell's earlier turns. Until all are known they are alike.
func (e *Executor) needs(jobs []Job) []float64 {
	needs := lists.Map(jobs, func(job Job) float64 { return stats.Median(e.cpuSeconds[job.Cell.Key()]) })
	if slices.ContainsFunc(needs, func(need float64) bool { return !(need > 0) }) {
		return slices.Repeat([]float64{1}, len(jobs))
	}
	return needs
}

func (e *Executor) noteNeeds(forks []*record.Fork) {
	if slices.ContainsFunc(forks, func(f *record.Fork) bool { return !f.Status.Completed() }) {
		return
	}
	if e.cpuSeconds == nil {
		e.cpuSeconds = map[string][]float64{}
	}
	for _, fork := range forks {
		seconds := 0.0
		for _, it := range fork.Iterations {
			seconds += it.Values.Get(record.ProcessCPU)
		}
		e.cpuSeconds[fork.Key()] = append(e.cpuSeconds[fork.Key()], seconds)
	}
}

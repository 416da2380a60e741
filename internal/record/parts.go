package record

import (
	"slices"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
)

// Phase is the part of an iteration's figures that fell in one of its phases.
type Phase struct {
	Name   string `json:"name"`
	Values Values `json:"values"`
}

// PhaseMetrics are those that a phase has, where its iteration does.
var PhaseMetrics = []Metric{Wall, ProcessCPU, GCCPU, GCShare, GCCycles, PauseTotal, AllocBytes}

// KindLatency pools the requests of one kind.
type KindLatency struct {
	Name    string           `json:"name"`
	Latency histogram.Sparse `json:"latency_histogram,omitempty"`
}

// InPhase returns the fork as if its iterations had been that phase alone.
func (f *Fork) InPhase(name string) *Fork {
	part := *f
	part.Latency, part.Iterations = nil, nil
	for _, it := range f.Iterations {
		if i := slices.IndexFunc(it.Phases, func(p Phase) bool { return p.Name == name }); i >= 0 {
			part.Iterations = append(part.Iterations, Iteration{Index: it.Index, Warmup: it.Warmup, Values: it.Phases[i].Values})
		}
	}
	return &part
}

// OfKind returns a fork that has only the latency of that kind of request.
func (f *Fork) OfKind(name string) *Fork {
	part := *f
	part.Latency, part.Iterations = nil, nil
	if i := slices.IndexFunc(f.Kinds, func(k KindLatency) bool { return k.Name == name }); i >= 0 {
		part.Latency = f.Kinds[i].Latency
	}
	return &part
}

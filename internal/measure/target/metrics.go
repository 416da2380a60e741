package target

import (
	"maps"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/analyze/histogram"
	"github.com/gcbench/gcbench/internal/analyze/mmu"
	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

// SetGoCPU sets GC CPU and its parts from the Go runtime's classes. perNs of its time stands for that many seconds of CPU.
func SetGoCPU(v *record.Values, w gocpu.Window, seconds, perNs float64) {
	v.Set(record.GCCPU, seconds*w.GCNs()/perNs)
	v.Set(record.GCPauseCPU, seconds*w.PauseNs/perNs)
	v.Set(record.GCAssistCPU, seconds*w.AssistNs/perNs)
	v.Set(record.GCConcurrentCPU, seconds*(w.DedicatedNs+w.IdleNs)/perNs)
	v.Set(record.GCDedicatedCPU, seconds*w.DedicatedNs/perNs)
	v.Set(record.GCIdleCPU, seconds*w.IdleNs/perNs)
}

// SetImplicitCPU sets the cost of barriers and sweeping from a Go program's samples.
func SetImplicitCPU(v *record.Values, counts gostack.Counts, secondsPerSample float64) {
	v.Set(record.BarrierCPU, secondsPerSample*float64(counts[gostack.Barrier]))
	v.Set(record.SweepCPU, secondsPerSample*float64(counts[gostack.Sweeping]))
	v.Set(record.ImplicitCPU, secondsPerSample*float64(counts.Implicit()))
}

var utilisationWindows = map[time.Duration]record.Metric{
	time.Millisecond:       record.MMU1ms,
	10 * time.Millisecond:  record.MMU10ms,
	100 * time.Millisecond: record.MMU100ms,
}

// RecordStops stores every stop of the world in an iteration, in order, and
// the minimum mutator utilisation that they leave. The wall time must be set.
func RecordStops(it *record.Iteration, stops []record.Pause) {
	it.Pauses = stops[:min(len(stops), record.MaxPausesKept)]
	intervals := make([]mmu.Stop, len(stops))
	for i, stop := range stops {
		intervals[i] = mmu.Stop{Start: time.Duration(stop[0]), End: time.Duration(stop[0] + stop[1])}
	}
	span := time.Duration(it.Values.Get(record.Wall) * float64(time.Second))
	for _, point := range mmu.Curve(intervals, span, slices.Collect(maps.Keys(utilisationWindows))) {
		it.Values.Set(utilisationWindows[point.Window], point.Utilisation)
	}
}

// SetPhases gives an iteration its phases, from what it had come to at the end of each.
func SetPhases(it *record.Iteration, p *program.Program, soFar []record.Values) {
	for i := range soFar {
		phase := record.Phase{Name: p.Phases[i].Name}
		for _, m := range record.PhaseMetrics {
			before := 0.0
			if i > 0 {
				before = soFar[i-1].Get(m)
			}
			if m.Definition().Pooling == record.ByMean {
				phase.Values.Set(m, max(0, soFar[i].Get(m)-before))
			}
		}
		phase.Values.Set(record.GCShare, phase.Values.Get(record.GCCPU)/phase.Values.Get(record.ProcessCPU))
		it.Phases = append(it.Phases, phase)
	}
}

// PoolKinds adds a measured iteration's latencies, one histogram for each kind of request, to the fork's.
func PoolKinds(o *record.Outcome, it *record.Iteration, p *program.Program, latencies []histogram.Sparse) {
	if it.Warmup {
		return
	}
	for i, latency := range latencies {
		if i == len(o.Kinds) {
			o.Kinds = append(o.Kinds, record.KindLatency{Name: p.Kinds[i].Name})
		}
		o.Kinds[i].Latency = histogram.Merge(o.Kinds[i].Latency, latency)
	}
}

package target

import (
	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/record"
)

// SetGoCPU sets GC CPU and its parts from the Go runtime's classes, scaled to the CPU time that they stand for.
func SetGoCPU(v *record.Values, w gocpu.Window, secondsPerNs float64) {
	v.Set(record.GCCPU, secondsPerNs*w.GCNs())
	v.Set(record.GCPauseCPU, secondsPerNs*w.PauseNs)
	v.Set(record.GCAssistCPU, secondsPerNs*w.AssistNs)
	v.Set(record.GCConcurrentCPU, secondsPerNs*(w.DedicatedNs+w.IdleNs))
	v.Set(record.GCDedicatedCPU, secondsPerNs*w.DedicatedNs)
	v.Set(record.GCIdleCPU, secondsPerNs*w.IdleNs)
}

// SetImplicitCPU sets the cost of barriers and sweeping from a Go program's samples.
func SetImplicitCPU(v *record.Values, counts gostack.Counts, secondsPerSample float64) {
	v.Set(record.BarrierCPU, secondsPerSample*float64(counts[gostack.Barrier]))
	v.Set(record.SweepCPU, secondsPerSample*float64(counts[gostack.Sweeping]))
	v.Set(record.ImplicitCPU, secondsPerSample*float64(counts.Implicit()))
}

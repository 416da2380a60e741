package target

import (
	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/gostack"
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

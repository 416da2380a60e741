package goruntime

import (
	"github.com/gcbench/gcbench/internal/base/warning/warn"
	"github.com/gcbench/gcbench/internal/measure/gocpu"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/measure/sampler"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// chooseSource says where a fork's GC CPU comes from. The runtime's estimate has
// no sampling error, so it stands unless threads were kept off their CPUs.
func chooseSource(offCPU bool, s *samples) string {
	if offCPU && s != nil {
		return record.FromSampler
	}
	return record.FromRuntime
}

// settleGCCPU takes a completed fork whose iterations hold the runtime's estimate. It adds the
// sampler's figure, if s is not nil, puts that in the estimate's place if it is the better, and warns.
func settleGCCPU(o *record.Outcome, s *samples, windows []gocpu.Window, inTurns bool) {
	cpu := o.Sum(record.ProcessCPU)
	estimated := o.Sum(record.GCCPU) / cpu
	ratio := o.Sum(record.RuntimeCPURatio) / float64(len(o.Measured(record.ProcessCPU)))
	offCPU := inTurns || ratio > gocpu.MaxRatio && o.Sum(record.GCCycles) >= target.MinCycles
	// In turns the estimate counts the time for which the fork was stopped, and so can contradict nothing.
	if s != nil && (s.measured.Total() < gostack.MinSamples || !inTurns && sampler.CheckShare(s.measured, estimated) != nil) {
		s = nil
	}
	if s != nil {
		s.setBeside(o)
	}
	o.GCCPUSource = chooseSource(offCPU, s)
	if o.GCCPUSource == record.FromSampler {
		s.setGCCPU(o, windows)
		o.Warn(warn.OffCPUSampled(ratio, o.Sum(record.GCCPU)/cpu, s.measured.Total(), estimated))
		return
	}
	if offCPU {
		low, high := gocpu.Range(estimated, o.Sum(record.GCCPURuntime)/cpu)
		o.Warn(warn.OffCPU(ratio, estimated, low, high))
	}
	if pause := o.Sum(record.GCPauseCPU) / cpu; pause > gocpu.MaxPauseShare*estimated {
		o.Warn(warn.PauseCPU(pause/estimated, pause))
	}
}

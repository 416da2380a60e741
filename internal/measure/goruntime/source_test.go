package goruntime

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
	"github.com/gcbench/gcbench/internal/measure/gostack"
	"github.com/gcbench/gcbench/internal/record"
)

func TestTheSamplerStandsInOnlyForAForkThatWasOffItsCPUs(t *testing.T) {
	whole := gostack.Counts{gostack.Application: 520, gostack.Marking: 300, gostack.Pausing: 30, gostack.Assist: 150}
	for name, c := range map[string]struct {
		inflation       int64
		counts          gostack.Counts
		source, warning string
		share           float64
	}{
		"quiet":       {1, whole, record.FromRuntime, "", 0.37},
		"busy":        {2, whole, record.FromSampler, "estimate was 37", 0.48},
		"few samples": {2, gostack.Counts{gostack.Application: 5, gostack.Marking: 5}, record.FromRuntime, "may be from", 0.37},
		"cut stacks":  {2, gostack.Counts{gostack.Application: 993, gostack.Marking: 7}, record.FromRuntime, "may be from", 0.37},
	} {
		n := c.inflation * 1e7
		reports := []driver.Report{{WallNs: 2e9, ProcessCPUNs: 1e9, Cycles: 9, DedicatedNs: 20 * n, IdleMarkNs: 10 * n, AssistNs: 7 * n, UserNs: 63 * n}}
		o := &record.Outcome{Iterations: converted(reports)}
		settleGCCPU(o, &samples{[]gostack.Counts{c.counts}, nil, c.counts, time.Millisecond, 1}, attribute(reports), false)
		want := map[record.Metric]float64{record.GCCPU: c.share, record.GCShare: c.share, record.GCCores: c.share / 2, record.GCCPURuntime: 0.37 * float64(c.inflation)}
		if c.counts == whole {
			want[record.SampledGCShare] = 0.48
		}
		if c.source == record.FromSampler {
			want[record.GCDedicatedCPU] = 0.2
			want[record.GCIdleCPU] = 0.1
			want[record.GCPauseCPU] = 0.03
			want[record.GCAssistCPU] = 0.15
		}
		for metric, value := range want {
			if got := o.Sum(metric); math.Abs(got-value) > 1e-9 {
				t.Errorf("%s: %s is %v, want %v", name, metric, got, value)
			}
		}
		message := ""
		for _, w := range o.Warnings {
			message += w.Message
		}
		if o.GCCPUSource != c.source || !strings.Contains(message, c.warning) || (message == "") != (c.warning == "") {
			t.Errorf("%s: the source is %s, with %v", name, o.GCCPUSource, o.Warnings)
		}
	}
}

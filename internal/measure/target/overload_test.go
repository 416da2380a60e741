package target

import (
	"testing"

	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

func TestARateThatIsNotServedIsWarnedOf(t *testing.T) {
	for _, c := range []struct {
		rate, wallSeconds, cpuSeconds float64
		waitNs                        int64
		phases, want                  int
	}{{2000, 1.02, 0.1, 5e6, 1, 1}, {2000, 0.23, 0.1, 5e6, 1, 0}, {2000, 1.2, 0.1, 1e9, 1, 0}, {0, 1.02, 0.1, 5e6, 1, 0}, {2000, 0.4, 0.1, 5e7, 4, 0}, {2000, 0.45, 100, 0, 1, 0}} {
		o := record.Outcome{Status: record.OK, Iterations: make([]record.Iteration, 1)}
		o.Iterations[0].Values.Set(record.Wall, c.wallSeconds)
		o.Iterations[0].Values.Set(record.ProcessCPU, c.cpuSeconds)
		WarnIfOverloaded(&o, &program.Program{Phases: make([]program.Phase, c.phases), Requests: 400, RatePerSecond: c.rate, Kinds: []program.RequestKind{{WaitNs: c.waitNs}}})
		if len(o.Warnings) != c.want {
			t.Errorf("%+v gave %v", c, o.Warnings)
		}
	}
}

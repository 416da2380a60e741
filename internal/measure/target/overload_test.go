package target

import (
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

func TestARateThatIsNotServedIsWarnedOf(t *testing.T) {
	for _, c := range []struct {
		rate, wallSeconds, cpuSeconds float64
		waitNs                        int64
		want                          int
	}{{2000, 1.02, 0.1, 5e6, 1}, {2000, 0.23, 0.1, 5e6, 0}, {2000, 1.2, 0.1, 1e9, 0}, {0, 1.02, 0.1, 5e6, 0}, {2000, 0.45, 100, 0, 0}} {
		o := record.Outcome{Status: record.OK, Iterations: make([]record.Iteration, 1)}
		o.Iterations[0].Values.Set(record.Wall, c.wallSeconds)
		o.Iterations[0].Values.Set(record.ProcessCPU, c.cpuSeconds)
		WarnIfOverloaded(&o, &program.Program{Phases: []program.Phase{{End: 400, Bounds: []int64{1 << 32}}}, RatePerSecond: c.rate, Kinds: []program.RequestKind{{WaitNs: c.waitNs}}})
		if len(o.Warnings) != c.want {
			t.Errorf("%+v gave %v", c, o.Warnings)
		}
	}
}

func TestOneOverloadedPhaseIsNamed(t *testing.T) {
	all := []int64{1 << 32}
	p := &program.Program{RatePerSecond: 500, Kinds: make([]program.RequestKind, 1), Phases: []program.Phase{{Name: "day", End: 1800, Bounds: all}, {Name: "batch", First: 1800, End: 2000, Bounds: all}}}
	it := record.Iteration{Phases: []record.Phase{{Name: "day"}, {Name: "batch"}}}
	for i, seconds := range []float64{3.6, 0.6} {
		it.Phases[i].Values.Set(record.Wall, seconds)
		it.Phases[i].Values.Set(record.ProcessCPU, 0.1)
	}
	o := record.Outcome{Status: record.OK, Iterations: []record.Iteration{it}}
	if WarnIfOverloaded(&o, p); len(o.Warnings) != 1 || !strings.Contains(o.Warnings[0].Message, `"batch", the threads served 333`) {
		t.Errorf("got %v", o.Warnings)
	}
}

func TestEachPhaseMayWaitForItsLastRequest(t *testing.T) {
	p := &program.Program{RatePerSecond: 2000, Kinds: []program.RequestKind{{WaitNs: 5e7}}}
	var it record.Iteration
	for i, name := range []string{"a", "b", "c", "d"} {
		p.Phases = append(p.Phases, program.Phase{Name: name, First: 100 * i, End: 100 * (i + 1), Bounds: []int64{1 << 32}})
		it.Phases = append(it.Phases, record.Phase{Name: name})
		it.Phases[i].Values.Set(record.Wall, 0.1)
		it.Phases[i].Values.Set(record.ProcessCPU, 0.025)
	}
	o := record.Outcome{Status: record.OK, Iterations: []record.Iteration{it}}
	if WarnIfOverloaded(&o, p); len(o.Warnings) > 0 {
		t.Errorf("got %v", o.Warnings)
	}
}

package target

import (
	"testing"

	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
)

func TestARateThatIsNotServedIsWarnedOf(t *testing.T) {
	for _, c := range []struct {
		rate, wallSeconds float64
		waitNs            int64
		want              int
	}{{2000, 1.02, 5e6, 1}, {2000, 0.23, 5e6, 0}, {2000, 1.2, 1e9, 0}, {0, 1.02, 5e6, 0}} {
		o := record.Outcome{Status: record.OK, Iterations: make([]record.Iteration, 1)}
		o.Iterations[0].Values.Set(record.Wall, c.wallSeconds)
		WarnIfOverloaded(&o, &program.Program{Requests: 400, RatePerSecond: c.rate, Kinds: []program.RequestKind{{WaitNs: c.waitNs}}})
		if len(o.Warnings) != c.want {
			t.Errorf("%+v gave %v", c, o.Warnings)
		}
	}
}

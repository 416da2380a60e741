package builtin

import (
	"slices"
	"testing"

	"github.com/gcbench/gcbench/collectors"
	"github.com/gcbench/gcbench/collectors/collectortest"
)

func TestEveryCollectorConforms(t *testing.T) {
	for _, d := range collectors.Registered() {
		t.Run(d.Name, func(t *testing.T) {
			t.Parallel()
			p := d.Properties
			if (p.Concurrent || p.Generational) && !slices.Contains(d.Options, collectors.BarrierOption) {
				t.Error("it has no barrier option, so the suite cannot see it lose an object")
			}
			collectortest.Run(t, d)
		})
	}
}

func TestSingleGenerationZGCConforms(t *testing.T) {
	t.Parallel()
	collectortest.Run(t, definition(t, "zgc"), collectortest.With("generational", 0))
}

package goruntime

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gcbench/gcbench/internal/measure/goruntime/driver"
)

func TestGCCPUGoesToThePhasesThatCollected(t *testing.T) {
	for name, c := range map[string]struct {
		phases []driver.Progress
		want   []float64
	}{
		"none to a phase with no cycle": {[]driver.Progress{{ProcessCPUNs: 3e9}, {ProcessCPUNs: 4e9, GCNs: 7e8}}, []float64{0, 0.5}},
		"no more than a phase's CPU":    {[]driver.Progress{{ProcessCPUNs: 3e9}, {ProcessCPUNs: 3.1e9, GCNs: 7e8}}, []float64{0.4, 0.5}},
		"by CPU if no cycle ended":      {[]driver.Progress{{ProcessCPUNs: 1e9}, {ProcessCPUNs: 5e9}}, []float64{0.1, 0.5}},
	} {
		if diff := cmp.Diff(c.want, gcSoFar(0.5, c.phases, nil), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

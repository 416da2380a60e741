package builtin

import (
	"testing"

	"github.com/gcbench/gcbench/collectors"
)

// BenchmarkModel times the simulator itself.
func BenchmarkModel(b *testing.B) {
	for _, d := range collectors.Registered() {
		if d.Properties.NeverFrees {
			continue
		}
		b.Run(d.Name, func(b *testing.B) {
			for b.Loop() {
				cell{collector: d.Name, workload: builtIn(b, "petclinic", 600), cores: 36, heapMiB: 150}.run(b)
			}
		})
	}
}

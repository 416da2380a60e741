package plan

import (
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
)

// Any text is refused as bad input, or gives cells that are all different.
func FuzzSweep(f *testing.F) {
	f.Add("workloads: [tasks]\ncollectors: [go, {name: b, use: model/g1, pause_goal: 5ms, cpus: [1, 36]}]\nheaps: [2x, 64MiB, gogc=50, {from: 3x, to: 6x, steps: 3}]\nforks: auto\n")
	f.Add("workloads: {name: w, requests: 5, objects: {count: 9, size: 32}}\nvary: {requests: [1, 2], threads: [1, cpus]}\nwarmup: 1\ntimeout: 1s\npin: 0\n")
	f.Add("workloads: {name: w, command: [a, b], env: {A: b}, ready: ':80', load: [c], latency: '(x)'}\nheaps: [{workload: w, heaps: default}]\n")
	kinds, machine, dir := catalog.Kinds(), host.Probe(), f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(strings.ReplaceAll(text, "model/", ""), "/") || strings.ContainsAny(text, `\~`) {
			t.Skip("it may name a file outside its folder")
		}
		root, err := yamldoc.Parse(dir+"/s.yaml", text)
		if err != nil {
			return
		}
		p, err := Decode(root, kinds, machine)
		if err != nil {
			if fault.ExitCode(err) != fault.ExitBadInput {
				t.Fatalf("not refused as input: %v", err)
			}
			return
		}
		seen := map[string]bool{}
		for _, c := range p.Cells {
			if seen[c.Key()] || c.HeapBytes < 0 {
				t.Fatalf("planned %s", c.Cell)
			}
			seen[c.Key()] = true
		}
	})
}

package plan

import (
	"slices"
	"strings"
	"testing"
)

func TestHeapsOfOneWorkload(t *testing.T) {
	got := cellsOf(t, `workloads: [tasks, xalan]
heaps: [64MiB, {workload: XALAN, heaps: [8MiB, {from: 16MiB, to: 32MiB, steps: 2}]}, {workload: tasks, heaps: 8MiB}]`)
	want := []string{
		"tasks go 64MiB cpus=2 64 MiB", "tasks go 8MiB cpus=2 8 MiB",
		"xalan go 64MiB cpus=2 64 MiB", "xalan go 8MiB cpus=2 8 MiB", "xalan go 16MiB cpus=2 16 MiB", "xalan go 32MiB cpus=2 32 MiB",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadHeapsOfOneWorkload(t *testing.T) {
	for heaps, want := range map[string]string{
		"[2x, {workload: xalen, heaps: 3x}]": `"xalan"`,
		"{workload: xalan, heaps: 3x}":       "none of these heaps is for tasks",
		"[2x, {workload: xalan, heaps: 2x}]": "2x comes twice",
		"[{workload: xalan, heaps: 2x}, 2x]": "2x comes twice",
		"[2x, {workload: xalan}]":            "heaps",
		"2x-4x":                              "{from: 2x, to: 4x, steps: 3}",
		"[2x, {heaps: 3x}]":                  "workload",
	} {
		_, err := decodeSweep("workloads: [tasks, xalan]\nheaps: " + heaps)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "s.yaml:2") {
			t.Errorf("%s: got %v, want %s at line 2", heaps, err, want)
		}
	}
}

package plan

import (
	"slices"
	"strings"
	"testing"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/catalog"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/record"
)

var twoCPUs = host.Machine{Host: record.Host{AllowedCPUs: "0-1", MemoryBytes: 8 * units.GiB}, Allowed: []int{0, 1}}

func decodeSweep(text string) (*Draft, error) {
	root, err := yamldoc.Parse("s.yaml", text)
	if err != nil {
		return nil, err
	}
	return Decode(root, catalog.Kinds(), twoCPUs)
}

func cellsOf(t *testing.T, text string) (cells []string) {
	t.Helper()
	p, err := decodeSweep(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range p.Cells {
		cells = append(cells, c.String()+" "+units.Bytes(c.HeapBytes))
	}
	return cells
}

func TestReadySweepsAreValid(t *testing.T) {
	for _, name := range Ready.Names() {
		sweep, err := Load(name, catalog.Kinds())
		if err != nil {
			t.Fatal(err)
		}
		if p, err := New(sweep, catalog.Kinds(), twoCPUs); err != nil || p.Name != name {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCells(t *testing.T) {
	for text, want := range map[string][]string{
		"Workloads: TASKS\nCollectors: Go\nheaps: ['1,5X', 64mib, 64M, 64 mb, GOGC = 200, Default]": {
			"tasks go 1.5x cpus=2 6 MiB", "tasks go 64MiB cpus=2 64 MiB", "tasks go 64m cpus=2 64 MiB", "tasks go 64MB cpus=2 61 MiB",
			"tasks go gogc=200 cpus=2 0 B", "tasks go default cpus=2 0 B",
		},
		"workloads: tasks\nheaps: {from: 1x, to: 8x, steps: 4}\npin: 1": {
			"tasks go 1x cpus=1 4 MiB", "tasks go 2x cpus=1 8 MiB", "tasks go 4x cpus=1 16 MiB", "tasks go 8x cpus=1 32 MiB",
		},
		"workloads: tasks\nheaps: [gogc=50, default, 100GiB]\ncollectors: {name: big, use: model/g1, cpus: 36}": {
			"tasks big default cpus=36 2 GiB", "tasks big 100GiB cpus=36 100 GiB",
		},
		"workloads: {name: w, requests: 1, minheap: 10MiB, objects: {size: 8}}\nheap_basis: minheap\nheaps: 3x": {"w go 3x cpus=2 30 MiB"},
		"workloads: [tasks, one-buffer]\nheaps: 2x\nvary: {Pools.Buffer.Size: [64MiB], threads: [2, cpus]}": {
			"tasks go 2x cpus=2 threads=2 8 MiB", "one-buffer go 2x cpus=2 pools.buffer.size=64MiB threads=2 128 MiB",
		},
	} {
		if got := cellsOf(t, text); !slices.Equal(got, want) {
			t.Errorf("%s\ngave %q\nwant %q", text, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	many := "[" + strings.Join(strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20"), ", ") + "]"
	for text, want := range map[string]string{
		"iteration: 3":                              `s.yaml:2: unknown key "iteration"; did you mean "iterations"?`,
		"collectors: model/seriel":                  `s.yaml:2: collectors: unknown collector "model/seriel"; did you mean "model/serial"?`,
		"collectors: [go, go]":                      "two collectors are named",
		"collectors: {use: go, gogcc: 1}":           `did you mean "gogc"`,
		"collectors: {name: x}":                     `"use" is missing`,
		"collectors: []":                            "the list is empty",
		"heaps: 0x":                                 "out of range",
		"heaps: -64MiB":                             "out of range",
		"heaps: .nanx":                              "not a finite number",
		"heaps: [2x, 2.0x]":                         "comes twice",
		"heaps: 64GiB":                              "s.yaml:2: heaps: 64GiB of tasks is 64 GiB, and this machine has 8 GiB",
		"heaps: {from: 2x, to: 1GiB, steps: 3}":     "must both be sizes or both be multiples",
		"heaps: gogc=100\ncollectors: model/serial": "gogc= is only for Go",
		"cpus: [1, 3]":                              "s.yaml:2: cpus: go cannot have 3 CPUs",
		"cpus: 1 2":                                 "write a list as [1, 2]",
		"heaps: gogc=200\nvary: {gogc: [50, 400]}":  "so does the gogc option",
		"collectors: {use: go, gogc: 50}\nvary: {gogc: [banana]}":         "leaves it free to vary",
		"collectors: model/none\nheaps: default\nvary: {requests: [1e9]}": "to simulate the",
		"collectors: model/g1\ncpus: 1024\nvary: {rate: [1/s]}":           "core-seconds",
		"pin: 2-5":                         "may use only CPUs 0-1",
		"timeout: 60":                      "not a time",
		"warmup: atuo":                     `neither a count nor "auto"`,
		"seed: 1.5":                        "not a whole number",
		"profile: maybe":                   "neither true nor false",
		"forks: 1000\niterations: 100000":  "over the limit",
		"vary: {request: [1]}":             `did you mean "requests"`,
		"vary:\n  requests:\n  - 5\n  - 0": "s.yaml:5: requests: 0 is out of range",
		"vary: {requests: " + many + ", compute: " + many + ", gogc: " + many + "}": "over the limit of 10,000 cells",
	} {
		if _, err := decodeSweep("workloads: tasks\n" + text); err == nil || !strings.Contains(err.Error(), want) || fault.ExitCode(err) != fault.ExitBadInput {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
	if _, err := decodeSweep("workloads: xalan\nvary: {objects.nodes.count: [1], objects.0.count: [2]}"); err == nil || !strings.Contains(err.Error(), "are one key") {
		t.Errorf("two names for one key gave %v", err)
	}
	_, err := decodeSweep("workloads: leak\nheaps: 2x")
	if err == nil || !strings.Contains(err.Error(), "give heaps as sizes") || !strings.Contains(err.Error(), "give warmup a count") {
		t.Errorf("a leak gave %v", err)
	}
}

// Package plan checks a sweep, works out its cells, and sizes them. It knows no one
// collector: it is handed their kinds.
package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/gcbench/gcbench/internal/base/version"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/calibration"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/workloads"
)

// Plan is the cells of a sweep on one machine.
type Plan struct {
	record.Settings
	// ForkSchedule is the iterations of each fork.
	ForkSchedule target.Schedule
	Timeout      time.Duration
	Machine      host.Machine
	// Pool lists the CPUs that forks are drawn from.
	Pool []int
	// Workloads and Collectors have an item for each value of a varied key.
	Workloads  []*workloads.Workload
	Collectors []*Collector
	Cells      []*Cell
	Warnings   []string
	Shard      record.Shard
	Pilot      *record.Pilot
	// Own holds the user's own programs.
	Own []*own.Workload
	// Against is set in a run with two sides.
	Against *record.Against

	// hostCosts says that the sweep has "calibration: host".
	hostCosts bool

	// leastPairs is the fewest that a budget may leave, or 0 for any that give an interval.
	leastPairs int
}

// Collector is a collector with its options set.
type Collector struct {
	record.Collector
	Kind   target.Kind
	Target target.Collector

	pricing calibration.Pricing
}

// Cell is one workload, collector, heap and CPU count.
type Cell struct {
	record.PlannedCell
	// One of Program and Own is set.
	Program   *program.Program
	Own       *own.Built
	Collector *Collector
	// Target runs its forks.
	Target target.Target
	Memory target.Heap
	// Block names the cells that it takes turns with, or is empty.
	Block string
	// multiple is that of a heap written 2x, or 0.
	multiple float64
}

// NeedsOperations reports whether the cell is of a benchmark whose b.N is yet to be found.
func (c *Cell) NeedsOperations() bool {
	return c.Own != nil && c.Own.IsBenchmark() && c.Operations == 0 && c.Forks > 0
}

// NeedsBasis reports whether the cell's heap is a multiple of a size that is yet to be measured.
func (c *Cell) NeedsBasis() bool { return c.multiple > 0 && c.BasisBytes == 0 && c.Forks > 0 }

// SetBasis says what a heap of 1x is.
func (c *Cell) SetBasis(bytes int64) {
	const pageBytes = 4096
	c.BasisBytes = bytes
	c.HeapBytes = max(minHeapBytes, int64(c.multiple*float64(bytes)+pageBytes/2)&^(pageBytes-1))
	c.Memory.LimitBytes = c.HeapBytes
}

// Fork returns the order for one of the cell's forks.
func (p *Plan) Fork(c *Cell, index int) target.Fork {
	fork := target.Fork{
		Program: c.Program, Seed: p.Seed, Index: index, Heap: c.Memory, CPUs: c.CPUs,
		Schedule: p.ForkSchedule, Timeout: p.Timeout, Basis: c.Basis, Pin: p.Pool, Operations: c.Operations,
	}
	if c.Basis == record.Measured {
		fork.Pin = p.Machine.Choose(c.CPUs, p.Pool)
	}
	return fork
}

func appendEncoded[T any](encoded []json.RawMessage, items []T) ([]json.RawMessage, error) {
	for _, item := range items {
		text, err := json.Marshal(item)
		if err != nil {
			return nil, err
		}
		encoded = append(encoded, text)
	}
	return encoded, nil
}

// Manifest describes the plan for a run folder.
func (p *Plan) Manifest() (*record.Manifest, error) {
	m := &record.Manifest{
		Gcbench: version.String(), GcbenchBuild: version.Build(), ExactText: true, Host: p.Machine.Host,
		Sweep: p.Settings, Warnings: p.Warnings, Shard: p.Shard, Pilot: p.Pilot, Against: p.Against,
	}
	encoded, err := appendEncoded(nil, p.Workloads)
	if err == nil {
		m.Workloads, err = appendEncoded(encoded, p.Own)
	}
	if err != nil {
		return nil, err
	}
	for _, c := range p.Collectors {
		m.Collectors = append(m.Collectors, c.Collector)
	}
	for _, c := range p.Cells {
		m.Cells = append(m.Cells, c.PlannedCell)
	}
	return m, nil
}

func (p *Plan) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(p.Warnings, warning) {
		p.Warnings = append(p.Warnings, warning)
	}
}

// Start stores the plan in a new run folder, or refuses one that was started with another.
func (p *Plan) Start(folder *record.Folder) error {
	manifest, err := p.Manifest()
	if err != nil {
		return err
	}
	return folder.Start(manifest)
}

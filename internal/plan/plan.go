// Package plan reads a sweep file and works out its cells. It knows no one
// collector: it is handed their kinds.
package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/gcbench/gcbench/configs"
	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/host"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/workloads"
)

// Ready finds a sweep by its built-in name or its path.
var Ready = yamldoc.Shelf{Kind: "sweep", Files: configs.Files}

// Plan is a checked sweep.
type Plan struct {
	record.Settings
	Schedule target.Schedule
	Timeout  time.Duration
	Machine  host.Machine
	// Pool lists the CPUs that forks are drawn from.
	Pool []int
	// Workloads and Collectors have an item for each value of a varied key.
	Workloads  []*workloads.Workload
	Collectors []*Collector
	Cells      []*Cell
	Warnings   []string
	Shard      record.Shard
	Pilot      *record.Pilot
	// Own holds the user's own programs. They have no cells until Prepare.
	Own []*own.Workload
	// Against, if it is set before Prepare, gives those that gcbench builds a second side.
	Against *record.Against
	// Note, if it is set, is told what Prepare is waiting for.
	Note func(message string)

	unbuilt  *sweep
	workshop *own.Workshop
}

// Collector is a collector with its options set.
type Collector struct {
	record.Collector
	Kind   target.Kind
	Target target.Collector
}

// Cell is one workload, collector, heap and CPU count.
type Cell struct {
	record.PlannedCell
	// One of Program and Own is set.
	Program   *program.Program
	Own       *own.Subject
	Collector *Collector
	Memory    target.Heap
	// multiple is that of a heap written 2x, or 0.
	multiple float64
}

// Run runs one of the cell's forks.
func (c *Cell) Run(ctx context.Context, fork target.Fork) (record.Outcome, error) {
	if outside, settable := c.Collector.Target.(target.Outside); settable && c.Own != nil {
		return c.Own.Run(ctx, outside, c.Operations, fork)
	}
	return c.Collector.Target.Run(ctx, fork)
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
		Schedule: p.Schedule, Timeout: p.Timeout, Basis: c.Basis, Pin: p.Pool,
	}
	if c.Basis == record.Measured {
		fork.Pin = p.Machine.Choose(c.CPUs, p.Pool)
	}
	return fork
}

// Prepare builds what the collectors need, and learns their versions. It builds
// the user's own programs too, and adds their cells. Close removes those.
func (p *Plan) Prepare(ctx context.Context) (err error) {
	var peers []target.Collector
	for _, c := range p.Collectors {
		peers = append(peers, c.Target)
	}
	for _, c := range p.Collectors {
		// The user's own programs need no driver.
		if len(p.Own) > 0 && !slices.ContainsFunc(p.Cells, func(cell *Cell) bool { return cell.Collector == c && cell.Own == nil }) {
			continue
		}
		if c.Runtime, err = c.Target.Prepare(ctx, peers); err != nil {
			return err
		}
	}
	p.checkCalibration()
	if s := p.unbuilt; s != nil && (len(p.Own) > 0 || p.Against != nil) {
		p.unbuilt = nil
		err = s.expandOwn(ctx)
		if err == nil && p.Shard.Count > 0 {
			p.Keep(p.Shard)
		}
	}
	return err
}

// Close removes the programs that Prepare built.
func (p *Plan) Close() error {
	if p.workshop == nil {
		return nil
	}
	return p.workshop.Close()
}

func (p *Plan) notef(format string, args ...any) {
	if p.Note != nil {
		p.Note(fmt.Sprintf(format, args...))
	}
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
	m := &record.Manifest{FormatVersion: record.FormatVersion, Host: p.Machine.Host, Sweep: p.Settings, Warnings: p.Warnings}
	m.Shard, m.Pilot, m.Against = p.Shard, p.Pilot, p.Against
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

// Load reads and checks a sweep, given a ready one's name or a path.
func Load(name string, kinds []target.Kind, machine host.Machine) (*Plan, error) {
	root, err := Ready.Find(name, ".")
	if err != nil {
		return nil, err
	}
	if workloads.LooksLike(root) || own.LooksLike(root) {
		return nil, fault.Inputf("%s: this is a workload, not a sweep; run a file that holds the line \"workloads: %s\"", root.Pos, name)
	}
	return Decode(root, kinds, machine)
}

package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/command"
	"github.com/gcbench/gcbench/internal/measure/executor"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/internal/record"
)

// defaultJVM runs a Java program in a sweep that names no collector. It is HotSpot's own choice on a server.
const defaultJVM = "jvm/g1"

// ownChoice is one of the user's own programs, with a value for each varied key.
// Its cells wait for Prepare: only the built program shows its runtime and its benchmarks.
type ownChoice struct {
	workload *own.Workload
	at       *yamldoc.Node
	index    int
	settings []record.Setting
}

func (s *Draft) addProgram(src source, c choice) {
	if w := own.Decode(&s.problems, c.root); w != nil {
		s.programs = append(s.programs, ownChoice{w, src.at, len(s.Own), c.settings})
		s.Own = append(s.Own, w)
	}
}

// expandOwn builds the user's own programs, and adds their cells.
func (s *Draft) expandOwn(ctx context.Context) error {
	if s.Against != nil {
		if err := s.builder.CheckOut(ctx, s.Against, s.Own); err != nil {
			return err
		}
		s.VaryKeys = append(s.VaryKeys, record.SideKey)
	}
	for _, w := range s.programs {
		if err := s.addOwn(ctx, w); err != nil {
			return err
		}
	}
	verified := map[*own.Built]bool{nil: true}
	for _, c := range s.Cells {
		if !verified[c.Own] {
			if err := c.Own.Verify(ctx); err != nil {
				return err
			}
			verified[c.Own] = true
		}
	}
	if s.err() == nil {
		s.checkWhole()
	}
	if err := s.err(); err != nil {
		return err
	}
	s.dropIdleCollectors()
	if s.Profile && len(s.Own) > 0 {
		s.warnf("profile: true leaves no pprof file of your own program; gcbench diagnose looks inside one")
	}
	return s.checkSides()
}

func (s *Draft) addOwn(ctx context.Context, w ownChoice) error {
	runtime := command.Go
	var programs []*own.Built
	var err error
	if w.workload.GoTest == "" {
		if programs, err = s.builder.Build(ctx, w.workload, target.Toolchain{}); err != nil {
			return err
		}
		runtime = programs[0].Command.Runtime
	}
	language, suiting := "Go", "go"
	if runtime == command.JVM {
		language, suiting = "Java", defaultJVM
		s.addDefaultJVM()
	}
	var unsuited []string
	first := len(s.Cells)
	for _, c := range s.configured {
		external, settable := c.Target.(target.External)
		if !settable || external.Runtime() != string(runtime) {
			if !slices.Contains(unsuited, c.Name) {
				unsuited = append(unsuited, c.Name)
			}
			continue
		}
		if builder, builds := external.(target.Builder); builds && w.workload.GoTest != "" {
			toolchain, err := builder.Toolchain()
			if err == nil {
				programs, err = s.builder.Build(ctx, w.workload, toolchain)
			}
			if err != nil {
				return err
			}
		} else if n := external.Provider(); n != nil && runtime == command.Go {
			s.failf(n, "%s is a binary that is already built, so this cannot change it; use gotest, or build it both ways and list both commands", w.workload.Name)
		} else if n != nil {
			s.failf(n, "the command of %s chooses its own java, so this cannot change it; name that JDK's java in the command", w.workload.Name)
		}
		s.addOwnCells(w, c, external, programs)
	}
	// Each benchmark's cells stand together, as a workload's do.
	added := slices.Clone(s.Cells[first:])
	place := func(c *Cell) int {
		return slices.IndexFunc(added, func(o *Cell) bool { return o.Workload == c.Workload })
	}
	slices.SortStableFunc(s.Cells[first:], func(a, b *Cell) int { return place(a) - place(b) })
	switch {
	case len(added) == 0 && s.err() == nil:
		s.failf(w.at, "%s is a %s program, and no collector and heap of this sweep can run one; add %s to collectors, with a heap such as 2x", w.workload.Name, language, suiting)
	case len(unsuited) > 0 && s.root.Get("collectors") != nil:
		s.warnf("%s is a %s program, so it has no cell on %s", w.workload.Name, language, strings.Join(unsuited, ", "))
	}
	return nil
}

func (s *Draft) addDefaultJVM() {
	isJVM := func(c configured) bool { return c.Use == defaultJVM }
	if s.sweep.Collectors == nil && !slices.ContainsFunc(s.configured, isJVM) {
		s.configure(plainVariant(defaultJVM, s.root))
	}
}

func (s *Draft) addOwnCells(w ownChoice, c configured, external target.External, programs []*own.Built) {
	heaps := s.heapsOf(w.workload.Name, true, c)
	if len(s.Cells)+len(programs)*len(c.cpus)*len(heaps) > maxCells {
		s.tooManyCells()
		return
	}
	for _, built := range programs {
		settings := w.settings
		if built.Side != "" {
			settings = append(slices.Clip(settings), record.Setting{Key: record.SideKey, Value: built.Side})
		}
		for _, cpus := range c.cpus {
			for _, h := range heaps {
				if !s.takesHeap(c, h) {
					continue
				}
				cell := s.blankCell(built.Name, 0, settings, c, cpus, h)
				cell.Own, cell.Target = built, built.On(external)
				cell.WorkloadIndex, cell.ProgramHash = len(s.Workloads)+w.index, built.Hash
				cell.Runtime, cell.Build, cell.Operations = built.Command.Version, built.Build, w.workload.Operations
				if stated := w.workload.LiveBytes; h.multiple > 0 && s.HeapBasis == "live" && stated > 0 {
					cell.SetBasis(max(MinBasisBytes, stated))
				} else if stated := w.workload.MinheapBytes; h.multiple > 0 && s.HeapBasis != "live" && stated > 0 {
					cell.SetBasis(stated)
				}
				if memory := s.Machine.MemoryBytes; memory > 0 && cell.HeapBytes > memory {
					s.failf(h.at, "%s of %s is %s, and this machine has %s; use a smaller heap", cell.Heap, cell.Workload, units.Bytes(cell.HeapBytes), units.Bytes(memory))
				}
				s.checkCPUs(cell, cpus)
				cell.Collector.Runtime = cmp.Or(cell.Collector.Runtime, cell.Runtime)
				s.Cells = append(s.Cells, cell)
			}
		}
	}
}

func (p *Plan) dropIdleCollectors() {
	p.Collectors = slices.DeleteFunc(p.Collectors, func(c *Collector) bool {
		return !slices.ContainsFunc(p.Cells, func(cell *Cell) bool { return cell.Collector == c })
	})
	for _, cell := range p.Cells {
		cell.CollectorIndex = slices.Index(p.Collectors, cell.Collector)
	}
}

// checkSides keeps a gate that can test nothing from running.
func (p *Plan) checkSides() error {
	if p.Against == nil {
		return nil
	}
	if !slices.ContainsFunc(p.Cells, func(c *Cell) bool { return c.Side() == record.BaseSide }) {
		return fault.Inputf("--against: nothing to compare: %s has none of this sweep's programs or benchmarks; use a later commit", p.Against.Ref)
	}
	for _, c := range p.Cells {
		if c.Side() == "" {
			p.warnf("%s is not built from the repository, so it is measured once and not compared", c.Workload)
		}
	}
	return nil
}

// Relink links each Go side of a run against another commit again, with its functions in the order that
// a seed gives. No fork may be running. A side that cannot be linked again stays as it is.
func (p *Plan) Relink(ctx context.Context, e *executor.Executor, seed int64) error {
	programs := lists.Map(lists.Filter(p.measuredCells(), func(c *Cell) bool { return c.Side() != "" }), func(c *Cell) *own.Built { return c.Own })
	release, err := e.Reserve(ctx, p.Machine.Allowed, record.Modelled)
	if err != nil {
		return err
	}
	defer release()
	return own.Relink(ctx, programs, seed, len(p.Machine.Allowed))
}

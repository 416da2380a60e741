package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/fault"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/command"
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

func (s *sweep) chooseOwn() {
	for _, src := range s.ownSources {
		for _, choice := range s.choices(src.root, own.Vary) {
			if w := own.Decode(&s.Decoder, choice.root); w != nil {
				s.ownChoices = append(s.ownChoices, ownChoice{w, src.at, len(s.plan.Workloads) + len(s.plan.Own), choice.settings})
				s.plan.Own = append(s.plan.Own, w)
			}
		}
	}
}

// expandOwn builds the user's own programs, and adds their cells.
func (s *sweep) expandOwn(ctx context.Context) error {
	p := s.plan
	p.workshop = &own.Workshop{Notef: p.notef, Warnf: p.warnf, Timeout: p.Timeout}
	if p.Against != nil {
		if err := p.workshop.CheckOut(ctx, p.Against, p.Own); err != nil {
			return err
		}
		p.VaryKeys = append(p.VaryKeys, record.SideKey)
	}
	for _, w := range s.ownChoices {
		if err := s.addOwn(ctx, w); err != nil {
			return err
		}
	}
	verified := map[*own.Subject]bool{nil: true}
	for _, c := range p.Cells {
		if !verified[c.Own] {
			if err := c.Own.Verify(ctx); err != nil {
				return err
			}
			verified[c.Own] = true
		}
	}
	if s.Failures() == 0 {
		s.checkWhole()
	}
	if err := s.Err(); err != nil {
		return err
	}
	p.dropIdleCollectors()
	if p.Profile && len(p.Own) > 0 {
		p.warnf("profile: true leaves no pprof file of your own program; gcbench diagnose looks inside one")
	}
	return p.checkSides()
}

func (s *sweep) addOwn(ctx context.Context, w ownChoice) error {
	p, runtime := s.plan, command.Go
	var subjects []*own.Subject
	var err error
	if w.workload.GoTest == "" {
		if subjects, err = p.workshop.Subjects(ctx, w.workload, target.Toolchain{}); err != nil {
			return err
		}
		runtime = subjects[0].Program.Runtime
	}
	language, suiting := "Go", "go"
	if runtime == command.JVM {
		language, suiting = "Java", defaultJVM
		s.addDefaultJVM()
	}
	var unsuited []string
	first := len(p.Cells)
	for _, c := range s.collectors {
		outside, settable := p.Collectors[c.index].Target.(target.Outside)
		if !settable || outside.Runtime() != string(runtime) {
			if !slices.Contains(unsuited, c.name) {
				unsuited = append(unsuited, c.name)
			}
			continue
		}
		if builder, builds := outside.(target.Builder); builds && w.workload.GoTest != "" {
			toolchain, err := builder.Toolchain()
			if err == nil {
				subjects, err = p.workshop.Subjects(ctx, w.workload, toolchain)
			}
			if err != nil {
				return err
			}
		} else if n := outside.Provider(); n != nil && runtime == command.Go {
			s.Failf(n, "%s is a binary that is already built, so this cannot change it; use gotest, or build it both ways and list both commands", w.workload.Name)
		} else if n != nil {
			s.Failf(n, "the command of %s chooses its own java, so this cannot change it; name that JDK's java in the command", w.workload.Name)
		}
		s.addOwnCells(w, c, subjects)
	}
	// Each benchmark's cells stand together, as a workload's do.
	added := slices.Clone(p.Cells[first:])
	place := func(c *Cell) int {
		return slices.IndexFunc(added, func(o *Cell) bool { return o.Workload == c.Workload })
	}
	slices.SortStableFunc(p.Cells[first:], func(a, b *Cell) int { return place(a) - place(b) })
	switch {
	case len(added) == 0 && s.Failures() == 0:
		s.Failf(w.at, "%s is a %s program, and no collector and heap of this sweep can run one; add %s to collectors, with a heap such as 2x", w.workload.Name, language, suiting)
	case len(unsuited) > 0 && s.root.Get("collectors") != nil:
		p.warnf("%s is a %s program, so it has no cell on %s", w.workload.Name, language, strings.Join(unsuited, ", "))
	}
	return nil
}

func (s *sweep) addDefaultJVM() {
	if s.root.Get("collectors") != nil || len(s.variants) > 1 {
		return
	}
	if kind, err := target.Find(s.kinds, defaultJVM); err == nil {
		v := s.variants[0]
		v.name, v.kind = kind.Name, kind
		s.variants = append(s.variants, v)
		s.configure(v)
	}
}

func (s *sweep) addOwnCells(w ownChoice, c configured, subjects []*own.Subject) {
	p, heaps := s.plan, heapsOf(w.workload.Name, c.heaps)
	if heaps[0].at == s.root { // the sweep names none
		heaps = defaultOwnHeaps(s.root)
	}
	if len(p.Cells)+len(subjects)*len(c.cpus)*len(heaps) > maxCells {
		s.tooManyCells()
		return
	}
	for _, subject := range subjects {
		settings := w.settings
		if subject.Side != "" {
			settings = append(slices.Clip(settings), record.Setting{Key: record.SideKey, Value: subject.Side})
		}
		for _, cpus := range c.cpus {
			for _, h := range heaps {
				if !s.takesHeap(c, h) {
					continue
				}
				cell := s.blankCell(subject.Name, 0, settings, c, cpus, h)
				cell.Own, cell.WorkloadIndex, cell.ProgramHash = subject, w.index, subject.Hash
				cell.Runtime, cell.Build, cell.Operations = subject.Program.Version, subject.Build, w.workload.Operations
				if stated := w.workload.LiveBytes; h.multiple > 0 && p.HeapBasis == "live" && stated > 0 {
					cell.SetBasis(max(MinBasisBytes, stated))
				} else if stated := w.workload.MinheapBytes; h.multiple > 0 && p.HeapBasis != "live" && stated > 0 {
					cell.SetBasis(stated)
				}
				if memory := p.Machine.MemoryBytes; memory > 0 && cell.HeapBytes > memory {
					s.Failf(h.at, "%s of %s is %s, and this machine has %s; use a smaller heap", cell.Heap, cell.Workload, units.Bytes(cell.HeapBytes), units.Bytes(memory))
				}
				s.checkCPUs(cell, cpus)
				cell.Collector.Runtime = cmp.Or(cell.Collector.Runtime, cell.Runtime)
				p.Cells = append(p.Cells, cell)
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

package plan

import (
	"slices"
	"strconv"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/workloads"
)

// configured is a variant with one choice of its varied options.
type configured struct {
	variant
	index    int
	settings []record.Setting
}

// compiled is one choice of a workload, on a number of CPUs.
type compiled struct {
	source
	workload *workloads.Workload
	index    int
	settings []record.Setting
	program  *program.Program
	hash     string
}

func (s *sweep) tooManyCells() {
	s.Failf(s.root, "the sweep is over the limit of %s; shorten its lists, or split it", units.Count(maxCells, "cell"))
}

// expand makes a cell of every combination.
func (s *sweep) expand() {
	p := s.plan
	for _, v := range s.variants {
		s.configure(v)
	}
	collectors := s.collectors
	choices := make([][]choice, len(s.sources))
	cells := 0
	for i, src := range s.sources {
		choices[i] = s.workloadChoices(src)
		for _, c := range collectors {
			cells += len(choices[i]) * len(c.cpus) * len(heapsOf(src.name, c.heaps))
		}
		if cells > maxCells {
			s.tooManyCells()
			return
		}
	}
	seen := map[string]bool{}
	for i, src := range s.sources {
		for _, choice := range choices[i] {
			if w := workloads.Decode(&s.Decoder, choice.root); w != nil {
				p.Workloads = append(p.Workloads, w)
				s.addCells(compiled{source: src, workload: w, index: len(p.Workloads) - 1, settings: choice.settings}, collectors, seen)
			}
		}
	}
	s.chooseOwn()
	if s.Failures() == 0 && len(p.Own) == 0 {
		s.checkWhole()
	}
}

func (s *sweep) configure(v variant) {
	for _, choice := range s.optionChoices(v) {
		if len(s.collectors) >= maxCells {
			s.tooManyCells()
			return
		}
		c := &Collector{
			Collector: record.Collector{Name: v.name, Use: v.kind.Name, Basis: v.kind.Basis},
			Kind:      v.kind, Target: v.kind.Configure(&s.Decoder, choice.root),
		}
		for i, key := range choice.root.Keys {
			if c.Options == nil {
				c.Options = map[string]string{}
			}
			c.Options[key.Text] = label(choice.root.Items[i])
		}
		s.price(c)
		s.plan.Collectors = append(s.plan.Collectors, c)
		s.collectors = append(s.collectors, configured{v, len(s.collectors), choice.settings})
	}
}

// takesHeap reports whether a collector has a cell at a heap.
func (s *sweep) takesHeap(c configured, h heap) bool {
	if h.gogc > 0 && !c.kind.TakesGOGC {
		s.plan.warnf("%s has no GOGC, so it has no cell at %s", c.name, h.label)
		return false
	}
	if _, set := s.plan.Collectors[c.index].Options["gogc"]; set && h.gogc > 0 {
		s.Failf(h.at, "%s sets GOGC, and so does the gogc option of %s; keep one, or give that collector heaps of its own", h.label, c.name)
	}
	return true
}

func (s *sweep) addCells(w compiled, collectors []configured, seen map[string]bool) {
	byCPUs := map[int]compiled{}
	for _, c := range collectors {
		for _, cpus := range c.cpus {
			if _, done := byCPUs[cpus.count]; !done {
				var warnings []string
				w.program, warnings = w.workload.Compile(cpus.count)
				w.hash = w.program.Hash()
				byCPUs[cpus.count] = w
				for _, warning := range warnings {
					s.plan.warnf("%s", warning)
				}
			}
			for _, h := range heapsOf(w.workload.Name, c.heaps) {
				if !s.takesHeap(c, h) {
					continue
				}
				// Varied threads may come to the same count twice, as 2 and as cpus.
				if cell := s.newCell(byCPUs[cpus.count], c, cpus, h); !seen[cell.Key()] {
					seen[cell.Key()] = true
					s.checkCell(cell, byCPUs[cpus.count], cpus, h)
					s.plan.Cells = append(s.plan.Cells, cell)
				}
			}
		}
	}
}

// LiveBasisBytes returns what a heap of 1x is under heap_basis: live.
func LiveBasisBytes(p *program.Program) int64 {
	return max(MinBasisBytes, int64(min(p.Footprint(program.Nominal).Live.Bytes, 1<<48)))
}

// blankCell makes a cell that is yet to be given its program.
func (s *sweep) blankCell(workload string, threads int, settings []record.Setting, c configured, cpus cpuCount, h heap) *Cell {
	p := s.plan
	cell := &Cell{Collector: p.Collectors[c.index], multiple: h.multiple}
	cell.PlannedCell = record.PlannedCell{
		Resolved: record.Resolved{
			Cell:      record.Cell{Workload: workload, Collector: c.name, Heap: h.label, CPUs: cpus.count},
			HeapBytes: h.bytes, Threads: threads, Basis: c.kind.Basis,
		},
		Forks: p.Forks, CollectorIndex: c.index,
	}
	if cell.Basis == record.Modelled {
		cell.Forks = p.ModelForks
	}
	for _, key := range p.VaryKeys {
		for _, setting := range slices.Concat(settings, c.settings) {
			if setting.Key == key && key == "threads" {
				setting.Value = strconv.Itoa(cell.Threads)
			}
			if setting.Key == key {
				cell.Vary = append(cell.Vary, setting)
			}
		}
	}
	if h.label == "default" && c.kind.NeedsLimit {
		// HotSpot's default maximum heap.
		cell.HeapBytes = max(minHeapBytes, p.Machine.MemoryBytes/4&^(units.MiB-1))
	}
	cell.Memory = target.Heap{LimitBytes: cell.HeapBytes, GOGC: h.gogc}
	return cell
}

func (s *sweep) newCell(w compiled, c configured, cpus cpuCount, h heap) *Cell {
	p := s.plan
	cell := s.blankCell(w.workload.Name, w.program.Threads, w.settings, c, cpus, h)
	cell.Program, cell.ProgramHash, cell.WorkloadIndex = w.program, w.hash, w.index
	switch {
	case h.multiple == 0:
	case p.HeapBasis == "live":
		cell.SetBasis(LiveBasisBytes(w.program))
	case w.workload.MinheapBytes > 0:
		cell.SetBasis(w.workload.MinheapBytes)
	}
	return cell
}

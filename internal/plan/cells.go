package plan

import (
	"slices"
	"strconv"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/compile"
	"github.com/gcbench/gcbench/internal/model/program"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/workloads"
)

// compiled is one choice of a workload, on a number of CPUs.
type compiled struct {
	source
	workload *workloads.Workload
	index    int
	settings []record.Setting
	program  *program.Program
	hash     string
}

func (s *Draft) tooManyCells() {
	s.failf(s.root, "the sweep is over the limit of %s; shorten its lists, or split it", units.Count(maxCells, "cell"))
}

// expand makes a cell of every combination, but for those of the user's own programs.
func (s *Draft) expand() {
	for _, v := range s.variants() {
		s.configure(v)
	}
	choices := make([][]choice, len(s.sources))
	cells := 0
	for i, src := range s.sources {
		choices[i] = s.choices(src.root, workloadKeys(src.root))
		for _, c := range s.configured {
			if !own.LooksLike(src.root) {
				cells += len(choices[i]) * len(c.cpus) * len(s.heapsOf(src.name, false, c))
			}
		}
		if cells > maxCells {
			s.tooManyCells()
			return
		}
	}
	seen := map[string]bool{}
	for i, src := range s.sources {
		for _, choice := range choices[i] {
			if own.LooksLike(src.root) {
				s.addProgram(src, choice)
			} else if w := compile.Decode(&s.problems, choice.root); w != nil {
				s.Workloads = append(s.Workloads, w)
				s.addCells(compiled{source: src, workload: w, index: len(s.Workloads) - 1, settings: choice.settings}, seen)
			}
		}
	}
	if s.err() == nil && len(s.Own) == 0 {
		s.checkWhole()
	}
}

// takesHeap reports whether a collector has a cell at a heap.
func (s *Draft) takesHeap(c configured, h Heap) bool {
	if h.gogc > 0 && !c.Kind.TakesGOGC {
		s.warnf("%s has no GOGC, so it has no cell at %s", c.Name, h.Size)
		return false
	}
	if _, set := c.Options["gogc"]; set && h.gogc > 0 {
		s.failf(h.at, "%s sets GOGC, and so does the gogc option of %s; keep one, or give that collector heaps of its own", h.Size, c.Name)
	}
	return true
}

func (s *Draft) addCells(w compiled, seen map[string]bool) {
	byCPUs := map[int]compiled{}
	for _, c := range s.configured {
		for _, cpus := range c.cpus {
			if _, done := byCPUs[cpus.count]; !done {
				var warnings []string
				w.program, warnings = compile.Program(w.workload, cpus.count)
				w.hash = w.program.Hash()
				byCPUs[cpus.count] = w
				for _, warning := range warnings {
					s.warnf("%s", warning)
				}
			}
			for _, h := range s.heapsOf(w.workload.Name, false, c) {
				if !s.takesHeap(c, h) {
					continue
				}
				// Varied threads may come to the same count twice, as 2 and as cpus.
				if cell := s.newCell(byCPUs[cpus.count], c, cpus, h); !seen[cell.Key()] {
					seen[cell.Key()] = true
					s.checkCell(cell, byCPUs[cpus.count], cpus, h)
					s.Cells = append(s.Cells, cell)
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
func (s *Draft) blankCell(workload string, threads int, settings []record.Setting, c configured, cpus cpuCount, h Heap) *Cell {
	cell := &Cell{Collector: c.Collector, Target: c.Target, multiple: h.multiple}
	cell.PlannedCell = record.PlannedCell{
		Resolved: record.Resolved{
			Cell:      record.Cell{Workload: workload, Collector: c.Name, Heap: h.Size, CPUs: cpus.count},
			HeapBytes: h.bytes, Threads: threads, Basis: c.Kind.Basis,
		},
		Forks: s.Forks, CollectorIndex: c.index,
	}
	if cell.Basis == record.Modelled {
		cell.Forks = s.ModelForks
	}
	for _, key := range s.VaryKeys {
		for _, setting := range slices.Concat(settings, c.settings) {
			if setting.Key == key && key == "threads" {
				setting.Value = strconv.Itoa(cell.Threads)
			}
			if setting.Key == key {
				cell.Vary = append(cell.Vary, setting)
			}
		}
	}
	if h.Size == "default" && c.Kind.NeedsLimit {
		// HotSpot's default maximum heap.
		cell.HeapBytes = max(minHeapBytes, s.Machine.MemoryBytes/4&^(units.MiB-1))
	}
	cell.Memory = target.Heap{LimitBytes: cell.HeapBytes, GOGC: h.gogc}
	return cell
}

func (s *Draft) newCell(w compiled, c configured, cpus cpuCount, h Heap) *Cell {
	cell := s.blankCell(w.workload.Name, w.program.Threads, w.settings, c, cpus, h)
	cell.Program, cell.ProgramHash, cell.WorkloadIndex = w.program, w.hash, w.index
	switch {
	case h.multiple == 0:
	case s.HeapBasis == "live":
		cell.SetBasis(LiveBasisBytes(w.program))
	case w.workload.MinheapBytes > 0:
		cell.SetBasis(w.workload.MinheapBytes)
	}
	return cell
}

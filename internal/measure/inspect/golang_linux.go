package inspect

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/prometheus/procfs"

	"github.com/gcbench/gcbench/internal/base/lists"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/logs/counters"
	"github.com/gcbench/gcbench/internal/logs/gclog"
	"github.com/gcbench/gcbench/internal/measure/sampler"
)

// trigger decides whether to start a cycle, and so names both gcController and memstats.last_gc_nanotime.
const trigger = "runtime.gcTrigger.test"

// goMemory is a Go process's. Of the addresses that the trigger names, the right ones are those whose values agree with each other.
type goMemory struct {
	io.ReaderAt
	layout
	candidates []uint64
	// Each is 0 until it has been found.
	controller, statistics uint64
}

func (p *Process) openGo(proc procfs.Proc, maps []*procfs.ProcMap) func(*counters.Reading) {
	environment, _ := proc.Environ() // without it, the settings are only not shown
	p.Settings = lists.Filter(environment, func(item string) bool {
		return gclog.HasAnyPrefix(item, "GOGC=", "GOMEMLIMIT=", "GOMAXPROCS=", "GODEBUG=")
	})
	m, err := p.findGoMemory(proc, maps)
	if errors.Is(err, fs.ErrPermission) {
		err = errors.New("its memory may not be read; run gcbench as root or with CAP_SYS_PTRACE, or set kernel.yama.ptrace_scope to 0")
	}
	if p.Lacks = err; err != nil {
		return func(*counters.Reading) {}
	}
	return m.read
}

func (p *Process) findGoMemory(proc procfs.Proc, maps []*procfs.ProcMap) (*goMemory, error) {
	f, err := elf.Open(p.Executable)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m := &goMemory{}
	if m.layout, err = layoutOf(f, p.Version); err != nil {
		return nil, fmt.Errorf("it was built with %s, and %w", p.Version, err)
	}
	address, code, err := sampler.FunctionAt(p.Executable, trigger)
	if err != nil {
		return nil, err
	}
	// A position-independent program is moved as a whole. The kernel maps it before any library.
	var shift uint64
	if path, _ := proc.Executable(); f.Type == elf.ET_DYN {
		first := maps[max(0, slices.IndexFunc(maps, func(m *procfs.ProcMap) bool { return strings.TrimSpace(m.Pathname) == path }))]
		loaded := f.Progs[max(0, slices.IndexFunc(f.Progs, func(s *elf.Prog) bool { return s.Type == elf.PT_LOAD }))]
		shift = uint64(first.StartAddr) - uint64(first.Offset) - (loaded.Vaddr - loaded.Off)
	}
	m.candidates = references(f.Machine, address+shift, code)
	memory, err := os.Open(fmt.Sprintf("/proc/%d/mem", p.PID))
	if err != nil {
		return nil, err
	}
	m.ReaderAt, p.closers = memory, append(p.closers, memory.Close)
	// A cycle that ends between two reads makes the values disagree for a moment.
	const tries = 3
	for range tries {
		if i := slices.IndexFunc(m.candidates, m.isController); i >= 0 {
			m.controller = m.candidates[i]
			return m, nil
		}
	}
	return nil, fmt.Errorf("the values in its memory make no sense for %s", p.Version)
}

// word reads 8 bytes of a field. What cannot be read is 0.
func (m *goMemory) word(base uint64, field int, offset int64) uint64 {
	var bytes [8]byte
	_, _ = m.ReadAt(bytes[:], int64(base)+m.layout[field]+offset)
	return binary.LittleEndian.Uint64(bytes[:])
}

// isController checks the pacer's own sum for the heap's goal (runtime/mgcpacer.go).
func (m *goMemory) isController(base uint64) bool {
	percent, limit := int32(m.word(base, gcPercent, 0)), int64(m.word(base, memoryLimit, 0))
	marked, goal := m.word(base, heapMarked, 0), m.word(base, gcPercentHeapGoal, 0)
	if percent < 0 {
		return percent == -1 && goal == math.MaxUint64 && limit >= 0
	}
	wanted := marked + (marked+m.word(base, lastStackScan, 0)+m.word(base, globalsScan, 0))*uint64(percent)/100
	return limit > 0 && goal > 0 && goal == max(wanted, m.word(base, heapMinimum, 0))
}

// isStatistics checks that the last cycle's end stands in both of its places. There must have been one.
func (m *goMemory) isStatistics(base uint64) bool {
	const ring, year2001Ns = 256, 1e18
	cycles, endedNs := uint32(m.word(base, numGC, 0)), m.word(base, lastGCUnix, 0)
	return cycles > 0 && endedNs > year2001Ns && m.word(base, pauseEnd, 8*int64((cycles-1)%ring)) == endedNs
}

func (m *goMemory) read(r *counters.Reading) {
	v := &r.Values
	of := func(field int) float64 { return float64(m.word(m.controller, field, 0)) }
	v[counters.GOGC], v[counters.LimitBytes] = float64(int32(m.word(m.controller, gcPercent, 0))), of(memoryLimit)
	v[counters.AllocatedBytes] = of(totalAlloc)
	if of(heapMarked) == 0 {
		v[counters.Cycles], v[counters.ForcedCycles], v[counters.PauseSeconds] = 0, 0, 0
		return
	}
	v[counters.LiveBytes], v[counters.ScannedBytes], v[counters.RootBytes] = of(heapMarked), of(lastHeapScan), of(lastStackScan)+of(globalsScan)
	// Under a limit the goal is worked out when it is needed, and only the last cycle's is kept.
	v[counters.HeapBytes] = of(gcPercentHeapGoal)
	if of(memoryLimit) < units.TiB {
		v[counters.HeapBytes] = min(of(gcPercentHeapGoal), of(lastHeapGoal))
	}
	if m.statistics == 0 {
		i := slices.IndexFunc(m.candidates, m.isStatistics)
		if i < 0 {
			return
		}
		m.statistics = m.candidates[i]
	}
	v[counters.Cycles], v[counters.ForcedCycles] = float64(uint32(m.word(m.statistics, numGC, 0))), float64(uint32(m.word(m.statistics, numForcedGC, 0)))
	v[counters.PauseSeconds] = float64(m.word(m.statistics, pauseTotalNs, 0)) / 1e9
}

package sampler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gcbench/gcbench/internal/measure/gostack"
)

// tracker follows which Go code each process has mapped, and files samples by it.
type tracker struct {
	profile   *Profile
	processes map[uint32]*process
	// only is the one process that counts, or 0 for all.
	only uint32
	// pending holds records until those of every CPU can be put in order.
	pending []record
}

type process struct {
	threads int
	// fresh says that it has just run a program, whose own file is the next to be mapped.
	fresh bool
	code  []mapping
}

// mapping is Go code in memory. An address plus toOffset is its place in the file.
type mapping struct {
	start, end, toOffset uint64
	symbols              *symbols
}

func newTracker() tracker { return tracker{profile: &Profile{}, processes: map[uint32]*process{}} }

func (t *tracker) queue(r record) { t.pending = append(t.pending, r) }

// advance applies the records from before a time.
func (t *tracker) advance(untilNs int64) {
	slices.SortStableFunc(t.pending, func(a, b record) int { return cmp.Compare(a.timeNs(), b.timeNs()) })
	done := 0
	for ; done < len(t.pending) && t.pending[done].timeNs() < untilNs; done++ {
		t.apply(t.pending[done])
	}
	t.pending = slices.Delete(t.pending, 0, done)
}

func (t *tracker) apply(r record) {
	pid := r.u32(0)
	p := t.processes[pid]
	switch r.kind() {
	case unix.PERF_RECORD_SAMPLE:
		if t.only != 0 && pid != t.only {
			return
		}
		activity := p.classify(r)
		t.profile.add(r.timeNs(), activity)
		t.profile.noteDepth(p, r)
		if activity == gostack.Allocating {
			t.profile.addAllocation(p, r)
		}
		if t.profile.stacks != nil {
			t.profile.stacks.add(p, r)
		}
	case unix.PERF_RECORD_LOST:
		t.profile.Lost += int64(r.u64(8))
	case unix.PERF_RECORD_COMM:
		if r.flags()&unix.PERF_RECORD_MISC_COMM_EXEC != 0 {
			t.processes[pid] = &process{threads: 1, fresh: true}
		}
	case unix.PERF_RECORD_FORK:
		parentID := r.u32(4)
		if parent := t.processes[parentID]; parent != nil && parentID == pid {
			parent.threads++
		} else if parent != nil {
			t.processes[pid] = &process{threads: 1, code: slices.Clone(parent.code)}
		}
	case unix.PERF_RECORD_EXIT:
		if p != nil {
			p.threads--
			if p.threads == 0 {
				delete(t.processes, pid)
			}
		}
	case unix.PERF_RECORD_MMAP2:
		if p != nil {
			t.addMapping(pid, p, r)
		}
	}
}

// maxUnreadable is enough to name in a warning.
const maxUnreadable = 5

func (t *tracker) addMapping(pid uint32, p *process, r record) {
	start, length, offset, inode := r.u64(8), r.u64(16), r.u64(24), r.u64(40)
	if inode == 0 {
		return // generated code, or the kernel's
	}
	path := strings.TrimSuffix(unix.ByteSliceToString(r[headerBytes+64:len(r)-trailerBytes]), " (deleted)")
	s, err := symbolsOfMapped(pid, path, inode)
	// A library that cannot be read is hardly ever Go, but a program may well be.
	if err != nil && p.fresh {
		note := fmt.Sprintf("%s: %v", path, err)
		if notes := &t.profile.Unreadable; len(*notes) < maxUnreadable && !slices.Contains(*notes, note) {
			*notes = append(*notes, note)
		}
	}
	p.fresh = false
	p.code = slices.DeleteFunc(p.code, func(m mapping) bool { return start <= m.start && m.end <= start+length })
	if s != nil {
		p.code = append(p.code, mapping{start, start + length, offset - start, s})
	}
}

// classify reads a sample's chain: a count, a mark that user code follows, the place of the sample, and return addresses.
func (p *process) classify(sample record) gostack.Activity {
	if p == nil || len(p.code) == 0 {
		return notGo
	}
	found := gostack.Application
	for frame := 1; frame < int(sample.u64(16)); frame++ {
		address := sample.u64(24 + 8*frame)
		if frame > 1 {
			address-- // into the call, which may be its function's last instruction
		}
		for _, m := range p.code {
			if m.start <= address && address < m.end {
				found = max(found, m.symbols.at(address+m.toOffset))
			}
		}
	}
	return found
}

// noteDepth counts a sample for CheckStacks. Only the runtime's functions serve, as C code may keep no frame pointers.
func (p *Profile) noteDepth(in *process, sample record) {
	frames := int(sample.u64(16)) - 1
	if in == nil || frames < 1 {
		return
	}
	address := sample.u64(32)
	for _, m := range in.code {
		if m.start <= address && address < m.end && m.symbols.at(address+m.toOffset) != gostack.Application {
			p.inRuntime++
			if frames == 1 {
				p.callerless++
			}
		}
	}
}

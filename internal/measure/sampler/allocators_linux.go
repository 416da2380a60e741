package sampler

import (
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/gostack"
)

// callerFrames reach from the allocator through the runtime and a library, such as a JSON decoder, to the program's own code.
const callerFrames = 32

// maxAllocatingStacks holds their counts to about 5 MiB. The stacks that matter come early, as they come often.
const maxAllocatingStacks = 1 << 14

// allocatingStack is the calls that led to the allocator, from the innermost, as offsets in one binary.
type allocatingStack struct {
	binary  *symbols
	offsets [callerFrames]uint64
}

// addAllocation notes who called the allocator, in a sample that caught it at work.
func (p *Profile) addAllocation(in *process, sample record) {
	var stack allocatingStack
	depth := 0
	for frame := 1; frame < int(sample.u64(16)); frame++ {
		address := sample.u64(24+8*frame) - uint64(min(1, frame-1))
		for _, m := range in.code {
			switch offset := address + m.toOffset; {
			case address < m.start || m.end <= address:
			case m.symbols.at(offset) == gostack.Allocating:
				stack, depth = allocatingStack{binary: m.symbols}, 0
			case m.symbols == stack.binary && depth < callerFrames:
				stack.offsets[depth] = offset
				depth++
			}
		}
	}
	if p.allocating == nil {
		p.allocating = map[allocatingStack]int64{}
	}
	if len(p.allocating) < maxAllocatingStacks || p.allocating[stack] > 0 {
		p.allocating[stack]++
	}
}

// Allocators counts the samples in the allocator of the program in that file, by the line that is
// to blame. Where a call was inlined, the line is the callee's and the function is not. It returns nil if the file cannot be read.
func (p *Profile) Allocators(executable string) map[profiles.Place]int64 {
	lines, err := readLines(executable)
	if err != nil {
		return nil
	}
	var owner profiles.Owner
	if main := lines.table.LookupFunc("main.main"); main != nil {
		file, _, _ := lines.table.PCToLine(main.Entry)
		owner = profiles.OwnerOf(file)
	}
	callers := map[profiles.Place]int64{}
	for stack, samples := range p.allocating {
		if stack.binary != lines.binary {
			continue
		}
		var frames []profiles.Place
		for _, offset := range stack.offsets {
			if offset != 0 {
				frames = append(frames, lines.at(offset)...)
			}
		}
		callers[owner.Blame(frames)] += samples
	}
	return callers
}

package sampler

import (
	"github.com/gcbench/gcbench/internal/logs/profiles"
	"github.com/gcbench/gcbench/internal/measure/gostack"
)

// callerFrames reach from the allocator through the runtime's deepest wrappers, which are those of a growing map.
const callerFrames = 8

// maxAllocatingStacks holds their counts to about 2 MiB. The stacks that matter come early, as they come often.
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

// Allocators counts the samples in the allocator of the program in that file, by
// the line outside the runtime that called it. It returns nil if the file cannot be read.
func (p *Profile) Allocators(executable string) map[Caller]int64 {
	lines, err := readLines(executable)
	if err != nil {
		return nil
	}
	callerOf := func(stack allocatingStack) Caller {
		for _, offset := range stack.offsets {
			if frames := lines.at(offset); offset != 0 && len(frames) > 0 && !profiles.InRuntime(frames[0].Name) {
				return Caller{frames[0].Name, frames[0].File, int(frames[0].Line)}
			}
		}
		return Caller{Function: "(the runtime)"}
	}
	callers := map[Caller]int64{}
	for stack, samples := range p.allocating {
		if stack.binary == lines.binary {
			callers[callerOf(stack)] += samples
		}
	}
	return callers
}

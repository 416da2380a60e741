package sampler

import (
	"debug/elf"
	"debug/gosym"
	"errors"
	"slices"

	"github.com/gcbench/gcbench/internal/logs/profiles"
)

// maxStacks holds them to about 15 MiB. That is half a minute of CPU; a longer run is thinned evenly.
const maxStacks = 1 << 15

// stackLog is the whole stacks of one sample in every few.
type stackLog struct {
	kept        []sampledStack
	seen, every int
}

// sampledStack has its calls from the innermost, as offsets in one binary. That is nil outside Go.
type sampledStack struct {
	timeNs  int64
	binary  *symbols
	offsets []uint64
}

func (l *stackLog) add(in *process, sample record) {
	if len(l.kept) == maxStacks {
		for i := range maxStacks / 2 {
			l.kept[i] = l.kept[2*i]
		}
		l.kept = l.kept[:maxStacks/2]
		l.every *= 2
	}
	l.seen++
	if (l.seen-1)%l.every != 0 {
		return
	}
	stack := sampledStack{timeNs: sample.timeNs()}
	for frame := 1; in != nil && frame < int(sample.u64(16)); frame++ {
		address := sample.u64(24+8*frame) - uint64(min(1, frame-1))
		for _, m := range in.code {
			if m.start <= address && address < m.end && (stack.binary == nil || stack.binary == m.symbols) {
				stack.binary = m.symbols
				stack.offsets = append(stack.offsets, address+m.toOffset)
			}
		}
	}
	l.kept = append(l.kept, stack)
}

// Stacks names the samples that [FollowStacks] took at the times that count. Those of
// other programs than the one in that file have no frames.
func (p *Profile) Stacks(executable string, counts func(timeNs int64) bool) ([]profiles.Stack, error) {
	lines, err := readLines(executable)
	if err != nil {
		return nil, err
	}
	var stacks []profiles.Stack
	for _, sampled := range p.stacks.kept {
		if !counts(sampled.timeNs) {
			continue
		}
		stack := profiles.Stack{Samples: 1}
		if sampled.binary == lines.binary {
			for _, offset := range sampled.offsets {
				stack.Frames = append(stack.Frames, lines.at(offset)...)
			}
		}
		stacks = append(stacks, stack)
	}
	return stacks, nil
}

// lineTable finds the source of a Go binary's instructions.
type lineTable struct {
	binary   *symbols
	table    *gosym.Table
	segments []*elf.Prog
	found    map[uint64][]profiles.Place
}

func readLines(executable string) (*lineTable, error) {
	file, version, err := openVersion(executable)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	binary, err := cachedSymbols(file, version)
	if err != nil {
		return nil, err
	}
	if binary == nil {
		return nil, errors.New("it is not a Go program")
	}
	f, err := elf.NewFile(file)
	if err != nil {
		return nil, err
	}
	table, err := parseTable(f, tableSection(f))
	return &lineTable{binary, table, f.Progs, map[uint64][]profiles.Place{}}, err
}

// at returns the frames at an offset in the file. The table gives an inlined call the callee's
// line and the caller's name. If the callee is in another file, the caller's follows, with no line.
func (t *lineTable) at(offset uint64) []profiles.Place {
	if frames, found := t.found[offset]; found {
		return frames
	}
	i := slices.IndexFunc(t.segments, func(s *elf.Prog) bool { return s.Type == elf.PT_LOAD && s.Off <= offset && offset < s.Off+s.Filesz })
	if i < 0 {
		return nil
	}
	source, line, fn := t.table.PCToLine(offset - t.segments[i].Off + t.segments[i].Vaddr)
	if fn == nil {
		return nil
	}
	frames := []profiles.Place{{Name: fn.Name, File: source, Line: int64(line)}}
	if home, _, _ := t.table.PCToLine(fn.Entry); home != source {
		frames = append(frames, profiles.Place{Name: fn.Name, File: home})
	}
	t.found[offset] = frames
	return frames
}

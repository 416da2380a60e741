package profiles

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"
)

const heapTextPrefix = "heap profile:"

// readHeapText reads what debug=1 gives. The library scales its samples, but keeps only their addresses, so the names come from the comments:
//
//	2: 4194304 [8: 16777216] @ 0x4a1 0x4b2
//	#	0x4a0	main.fill+0x20	/src/m.go:10
func readHeapText(text string) (*File, error) {
	var counts strings.Builder
	var stacks [][]Place
	for line := range lines(text) {
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0:
		case fields[0] != "#":
			counts.WriteString(line)
			stacks = append(stacks, nil)
		case len(fields) >= 4 && strings.HasPrefix(fields[1], "0x") && len(stacks) > 0:
			name, _, _ := strings.Cut(fields[2], "+0x")
			source := strings.Join(fields[3:], " ")
			colon := max(0, strings.LastIndexByte(source, ':'))
			number, _ := strconv.ParseInt(source[min(colon+1, len(source)):], 10, 64) // a frame can do without
			stacks[len(stacks)-1] = append(stacks[len(stacks)-1], Place{name, source[:colon], number})
		}
	}
	p, err := profile.ParseData([]byte(counts.String()))
	if err == nil && len(p.Sample) != len(stacks)-1 {
		err = errors.New("a line is no sample")
	}
	if err != nil {
		return nil, fmt.Errorf("is a heap profile in its text form, but is truncated or damaged (%w); fetch it again", err)
	}
	p.Function, p.Location = nil, nil
	for i, s := range p.Sample {
		s.Location = nil
		for _, frame := range stacks[i+1] {
			id := uint64(len(p.Function) + 1)
			function := &profile.Function{ID: id, Name: frame.Name, Filename: frame.File}
			location := &profile.Location{ID: id, Line: []profile.Line{{Function: function, Line: frame.Line}}}
			p.Function, p.Location, s.Location = append(p.Function, function), append(p.Location, location), append(s.Location, location)
		}
		// Where nothing has been freed, the library keeps one pair of values.
		if len(s.Value) == 2 {
			s.Value = append(s.Value, s.Value...)
		}
	}
	p.SampleType = []*profile.ValueType{{Type: "alloc_objects"}, {Type: "alloc_space"}, {Type: "inuse_objects"}, {Type: "inuse_space"}}
	memory, err := readHeap(p)
	return &File{Kind: Heap, Profile: p, Memory: memory}, err
}

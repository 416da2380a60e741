package jvm

import (
	"math"

	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/model/program"
)

// job is a fork's order as a row of integers, since the JDK has no reader of
// JSON. driver/Job.java reads them in the same order.
type job []int64

func (j *job) add(values ...int) {
	for _, value := range values {
		*j = append(*j, int64(value))
	}
}

func (j *job) addBool(value bool) {
	if value {
		j.add(1)
	} else {
		j.add(0)
	}
}

func newJob(fork target.Fork, setUpCollections int) job {
	p := fork.Program
	j := job{fork.Seed}
	j.add(fork.Index, setUpCollections, p.Requests, p.Threads, p.ComputeRounds)
	j = append(j, int64(math.Float64bits(p.RatePerSecond)))
	j.add(p.Unpolled.Rounds, p.Unpolled.Every)
	j.add(len(p.Groups))
	for i := range p.Groups {
		j.addStructure(&p.Groups[i].Kept, p.Groups[i].Temporaries)
	}
	j.add(len(p.Pools))
	for i := range p.Pools {
		j.addPool(&p.Pools[i], p.Threads)
	}
	j = append(j, p.CollectEveryNs)
	j.addBool(p.Loop != nil)
	if p.Loop != nil {
		j.add(int(p.Loop.Operation), p.Loop.Count, p.Loop.Slots, p.Loop.Stride())
	}
	return j
}

func (j *job) addPool(p *program.Pool, threads int) {
	for thread := range threads {
		j.add(p.EntriesOf(thread, threads))
	}
	j.addBool(p.Shared)
	j.addBool(p.Headed)
	*j = append(*j, int64(p.Replace.Whole), int64(p.Replace.Fraction))
	s := p.Stores
	j.add(int(p.Evict), p.Loads, s.Young, s.Old, s.Clear, s.Primitive, s.Swap)
	j.addStructure(&p.Entry, 0)
}

func (j *job) addStructure(s *program.Structure, temporaries int) {
	j.add(s.Count, temporaries, int(s.Shape), s.Refs, int(s.Classes[0].Holder.Kind), len(s.Classes))
	for _, class := range s.Classes {
		j.add(allocationOf(class.Holder), allocationOf(class.Payload))
	}
	j.add(len(s.Tape))
	for _, class := range s.Tape {
		j.add(int(class))
	}
}

// allocationOf returns a node's type, an array's length, or 0 for no object.
func allocationOf(l program.Layout) int {
	switch l.Kind {
	case program.Node:
		return nodeType(l)
	case program.ByteArray:
		headerBytes := program.JVMCompressed.Size(program.Refs(0))
		return program.JVMCompressed.Size(l) - headerBytes
	}
	return l.Refs
}

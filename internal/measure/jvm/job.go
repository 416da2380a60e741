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
	j.add(fork.Index, setUpCollections, p.Requests, p.Threads)
	j = append(j, int64(math.Float64bits(p.RatePerSecond)))
	j.addBool(p.Poisson)
	j.add(p.Unpolled.Rounds, p.Unpolled.Every)
	j.add(len(p.Groups))
	for i := range p.Groups {
		j.addGroup(&p.Groups[i])
	}
	j.addMix(p)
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

func (j *job) addGroup(g *program.Group) {
	j.addStructure(&g.Kept, g.Temporaries)
	*j = append(*j, int64(int32(g.Chance)))
	j.addBool(g.Queue != nil)
	if q := g.Queue; q != nil {
		*j = append(*j, q.LifetimeBytes, int64(q.Slots), int64(len(q.Backlog)))
		for _, c := range q.Backlog {
			*j = append(*j, int64(c.First), int64(c.End), c.FromBytes, c.ToBytes)
		}
	}
}

func (j *job) addMix(p *program.Program) {
	j.add(len(p.Kinds))
	for _, k := range p.Kinds {
		j.add(k.FirstGroup, k.EndGroup, p.ComputeRounds+k.ComputeRounds, k.SerialRounds)
		*j = append(*j, k.WaitNs, k.Bytes)
	}
	j.add(len(p.Phases))
	for _, phase := range p.Phases {
		j.add(phase.First, phase.End)
		j.addBool(phase.Restart)
		*j = append(*j, phase.Bounds...)
	}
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

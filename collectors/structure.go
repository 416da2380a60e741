package collectors

import (
	"math/bits"

	"github.com/gcbench/gcbench/internal/model/program"
)

type class struct{ holder, payload layout }

// structure is one of the program's structures in this machine's format.
type structure struct {
	*program.Structure
	classes []class
	spine   layout
	// arrays says that the holders are reference arrays, whose value is in their payload.
	arrays bool
	// bytesBefore and objectsBefore add the tape up, so that a run of dead objects costs one subtraction.
	bytesBefore, objectsBefore []int64
}

func newStructure(f program.Format, source *program.Structure) structure {
	s := structure{
		Structure: source, arrays: source.Classes[0].Holder.Kind == program.RefArray,
		bytesBefore: make([]int64, len(source.Tape)+1), objectsBefore: make([]int64, len(source.Tape)+1),
	}
	if source.HasSpine() {
		s.spine = layoutOf(f, program.Refs(source.Count))
	}
	for _, c := range source.Classes {
		s.classes = append(s.classes, class{layoutOf(f, c.Holder), layoutOf(f, c.Payload)})
	}
	for place, index := range source.Tape {
		c := s.classes[index]
		s.bytesBefore[place+1] = s.bytesBefore[place] + int64(c.holder.bytes) + int64(c.payload.bytes)
		s.objectsBefore[place+1] = s.objectsBefore[place] + 1 + int64(min(1, c.payload.bytes))
	}
	return s
}

// sumRange adds up n places of the endless tape.
func sumRange(before []int64, first, n int) int64 {
	length := len(before) - 1
	first &= length - 1
	last := first + n
	if last <= length {
		return before[last] - before[first]
	}
	return int64(last>>bits.TrailingZeros(uint(length)))*before[length] + before[last&(length-1)] - before[first]
}

// bytesFrom returns the size of the structure that starts at a place on the tape.
func (s *structure) bytesFrom(start int) int64 {
	return int64(s.spine.bytes) + sumRange(s.bytesBefore, start, s.Count)
}

// builder is one structure under construction.
type builder struct {
	*mutator
	*structure
	// group is nil for a pool's entry and in a backlog, which have no temporaries.
	group            *program.Group
	start            int
	base             uint32
	built, discarded int
}

// object makes object i, and stores it in the holder's field or, with no holder, in the root.
func (b *builder) object(i int, holder Ref, field int, root *Ref) Ref {
	if b.group != nil && b.built > 0 && b.built%program.KeptBatch == 0 {
		b.discard(b.group.TemporariesDue(b.built))
	}
	b.built++
	c := &b.classes[b.Tape[(b.start+i)&(len(b.Tape)-1)]]
	value := program.ValueOf(b.base, i)
	r := b.create(c.holder, value)
	if holder == Nil {
		b.root(root, r)
	} else {
		b.store(holder, field, r)
	}
	if c.payload.bytes > 0 {
		b.store(r, b.Refs, b.create(c.payload, value))
	}
	b.Poll()
	return r
}

// discard allocates temporaries until there have been that many.
func (b *builder) discard(due int) {
	for b.discarded < due {
		first, n := b.start+b.Count+b.discarded, due-b.discarded
		if bytes := sumRange(b.bytesBefore, first, n); bytes > b.runBytes {
			// Sizes are spread evenly along the tape, so a first guess by proportion nearly always fits.
			for n = max(1, int(int64(n)*b.runBytes/bytes)); n > 1 && sumRange(b.bytesBefore, first, n) > b.runBytes; {
				n -= 1 + n/8
			}
		}
		b.allocate(Allocation{Bytes: sumRange(b.bytesBefore, first, n), Count: int(sumRange(b.objectsBefore, first, n))})
		b.discarded += n
		b.Poll()
	}
}

// build makes the structure, and leaves it in a root.
func (b *builder) build(root *Ref) {
	switch {
	case b.Count == 0:
	case b.HasSpine():
		b.root(root, b.create(b.spine, 0))
		for i := range b.Count {
			b.object(i, *root, i, nil)
		}
	case b.Shape == program.Tree:
		b.branch(b.object(0, Nil, 0, root), 0)
	default:
		last := b.object(0, Nil, 0, root)
		for i := 1; i < b.Count; i++ {
			last = b.object(i, last, 0, nil)
		}
		if b.Shape == program.Cycle {
			b.store(last, 0, *root)
		}
	}
}

func (b *builder) branch(parent Ref, i int) {
	first := b.Refs*i + 1
	for j := 0; j < b.Refs && first+j < b.Count; j++ {
		child := b.object(first+j, parent, j, nil)
		// Most of a tree's objects are leaves, which need no call.
		if b.Refs*(first+j)+1 < b.Count {
			b.branch(child, first+j)
		}
	}
}

func (u *mutator) read(s *structure, r Ref) {
	if s.arrays {
		r = u.load(r, s.Refs)
	}
	u.fold(u.used(r).value)
	u.Poll()
}

// readAll folds every object's value into the hash, in the order of building.
func (u *mutator) readAll(s *structure, root Ref) {
	switch {
	case s.Count == 0:
	case s.HasSpine():
		for i := range s.Count {
			u.read(s, u.load(root, i))
		}
	case s.Shape == program.Tree:
		u.readTree(s, root, 0)
	default:
		u.read(s, root)
		for i := 1; i < s.Count; i++ {
			root = u.load(root, 0)
			u.read(s, root)
		}
	}
}

func (u *mutator) readTree(s *structure, r Ref, i int) {
	u.read(s, r)
	first := s.Refs*i + 1
	for j := 0; j < s.Refs && first+j < s.Count; j++ {
		u.readTree(s, u.load(r, j), first+j)
	}
}

// follow is a load within a pool's entry, where the collector's placement shows.
func (u *mutator) follow(holder Ref, field int) Ref {
	r := u.load(holder, field)
	if r != Nil {
		u.cache.step(u.Thread, holder, r)
	}
	return r
}

// descend follows one path down from the root, in at most that many loads, and returns the loads left.
func (u *mutator) descend(s *structure, r Ref, loads int) int {
	if s.HasSpine() {
		if loads == 0 {
			return 0
		}
		u.read(s, u.follow(r, u.rand.Below(s.Count)))
		return loads - 1
	}
	for i := 0; ; loads-- {
		u.read(s, r)
		if loads == 0 {
			return 0
		}
		field, next := 0, i+1
		if s.Shape == program.Tree {
			field = u.rand.Below(s.Refs)
			next = s.Refs*i + 1 + field
		}
		if next >= s.Count {
			return loads
		}
		r, i = u.follow(r, field), next
	}
}

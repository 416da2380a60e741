package driver

import (
	"unsafe"

	"github.com/gcbench/gcbench/internal/model/program"
)

// structure builds and reads one of the program's structures.
type structure struct {
	*program.Structure
	classes []allocator
	// arrays says that the holders are reference arrays, whose value is in their payload.
	arrays       bool
	fieldsOffset int
}

func newStructure(source *program.Structure) structure {
	s := structure{Structure: source, arrays: source.Classes[0].Holder.Kind == program.RefArray}
	if !s.arrays {
		s.fieldsOffset = nodeFieldsOffset
	}
	for _, c := range source.Classes {
		allocate := allocatorOf(c.Holder)
		if holder, payloadBytes := allocate, c.Payload.Bytes; payloadBytes > 0 {
			allocate = func() ref {
				object := holder()
				*s.field(object, s.Refs) = newBytes(payloadBytes)
				return object
			}
		}
		s.classes = append(s.classes, allocate)
	}
	return s
}

func (s *structure) field(object ref, i int) *ref {
	return slotOf(unsafe.Add(object, s.fieldsOffset), i)
}

func (s *structure) value(object ref) *uint32 {
	if s.arrays {
		return valueOf(*slotOf(object, s.Refs))
	}
	return valueOf(object)
}

// allocate makes the object at a place on the tape.
func (s *structure) allocate(place int) ref { return s.classes[s.Tape[place&(len(s.Tape)-1)]]() }

// builder is one structure under construction.
type builder struct {
	*structure
	// group is nil for a pool's entry and in a backlog, which have no temporaries.
	group           *program.Group
	start           int
	base            uint32
	kept, discarded int
}

func (b *builder) object(i int) ref {
	if b.group != nil && b.kept > 0 && b.kept%program.KeptBatch == 0 {
		b.discard(b.group.TemporariesDue(b.kept))
	}
	b.kept++
	object := b.allocate(b.start + i)
	*b.value(object) = program.ValueOf(b.base, i)
	return object
}

// discard allocates temporaries until there have been that many.
func (b *builder) discard(due int) {
	first := b.start + b.Count
	for i := b.discarded; i < due; i++ {
		b.allocate(first + i)
	}
	b.discarded = due
}

// build returns the structure's root, or nil if it keeps nothing.
func (b *builder) build() ref {
	switch {
	case b.Count == 0:
		return nil
	case b.HasSpine():
		spine := newRefs(b.Count)
		for i := range spine {
			spine[i] = b.object(i)
		}
		return ref(unsafe.SliceData(spine))
	}
	root := b.object(0)
	if b.Shape == program.Tree {
		b.branch(root, 0)
		return root
	}
	last := root
	for i := 1; i < b.Count; i++ {
		next := b.object(i)
		*b.field(last, 0), last = next, next
	}
	if b.Shape == program.Cycle {
		*b.field(last, 0) = root
	}
	return root
}

func (b *builder) branch(parent ref, i int) {
	first := b.Refs*i + 1
	for next := first; next < min(first+b.Refs, b.Count); next++ {
		child := b.object(next)
		*b.field(parent, next-first) = child
		// Most of a tree's objects are leaves, which need no call.
		if b.Refs*next+1 < b.Count {
			b.branch(child, next)
		}
	}
}

// readAll folds every object's value into the hash, in the order of building.
func (s *structure) readAll(hash uint64, root ref) uint64 {
	switch {
	case root == nil:
	case s.HasSpine():
		for i := range s.Count {
			hash = program.Fold(hash, *s.value(*slotOf(root, i)))
		}
	case s.Shape == program.Tree:
		hash = s.readChildren(program.Fold(hash, *s.value(root)), root, 1)
	default:
		hash = program.Fold(hash, *s.value(root))
		for i := 1; i < s.Count; i++ {
			root = *s.field(root, 0)
			hash = program.Fold(hash, *s.value(root))
		}
	}
	return hash
}

func (s *structure) readChildren(hash uint64, parent ref, first int) uint64 {
	for i := first; i < min(first+s.Refs, s.Count); i++ {
		child := *s.field(parent, i-first)
		hash = program.Fold(hash, *s.value(child))
		if next := s.Refs*i + 1; next < s.Count {
			hash = s.readChildren(hash, child, next)
		}
	}
	return hash
}

// descend follows one path down from the root, in at most that many loads, and returns the loads left.
func (s *structure) descend(t *thread, object ref, loads int) int {
	if s.HasSpine() {
		if loads == 0 {
			return 0
		}
		t.fold(*s.value(*slotOf(object, t.rand.Below(s.Count))))
		return loads - 1
	}
	for i := 0; ; loads-- {
		t.fold(*s.value(object))
		if loads == 0 {
			return 0
		}
		field, next := 0, i+1
		if s.Shape == program.Tree {
			field = t.rand.Below(s.Refs)
			next = s.Refs*i + 1 + field
		}
		if next >= s.Count {
			return loads
		}
		object, i = *s.field(object, field), next
	}
}

package collectors

// CardBytes is the stretch of heap that one card stands for, as in HotSpot.
const CardBytes = 512

// Slot is one reference field of one object.
type Slot struct {
	Holder Ref
	Field  uint32
}

// RememberedSet is a set of slots, such as those of old objects that may point
// at young ones. Remove an object's slots, with Keep, before freeing it.
type RememberedSet struct {
	heap  *Heap
	bit   uint8
	slots []Slot
	cards map[int64]struct{}
}

// NewRememberedSet returns an empty set. A heap has room for eight.
func (h *Heap) NewRememberedSet() *RememberedSet {
	h.sets++
	if h.sets > 8 {
		panic(modelFault("the collector asked for a ninth remembered set"))
	}
	return &RememberedSet{heap: h, bit: 1 << (h.sets - 1), cards: map[int64]struct{}{}}
}

func (s *RememberedSet) tag(slot Slot) *uint8 {
	return &s.heap.tags[s.heap.objects[slot.Holder].first+slot.Field]
}

// Add adds a slot, and reports whether it was new.
func (s *RememberedSet) Add(holder Ref, field int) bool {
	slot := Slot{holder, uint32(field)}
	tag := s.tag(slot)
	if *tag&s.bit != 0 {
		return false
	}
	*tag |= s.bit
	s.slots = append(s.slots, slot)
	return true
}

// Len returns the number of slots.
func (s *RememberedSet) Len() int { return len(s.slots) }

// Cards returns how many cards the slots lie on.
func (s *RememberedSet) Cards() int64 {
	clear(s.cards)
	last := int64(-1)
	for _, slot := range s.slots {
		card := (s.heap.objects[slot.Holder].Addr + int64(slot.Field)*s.heap.refBytes) / CardBytes
		if card != last {
			s.cards[card], last = struct{}{}, card
		}
	}
	return int64(len(s.cards))
}

// Keep calls keep with each slot and what it holds now, and removes those for
// which it returns false. keep must not poll, or add to this set.
func (s *RememberedSet) Keep(keep func(slot Slot, target Ref) bool) {
	kept := s.slots[:0]
	for _, slot := range s.slots {
		if keep(slot, s.heap.Fields(slot.Holder)[slot.Field]) {
			kept = append(kept, slot)
		} else {
			*s.tag(slot) &^= s.bit
		}
	}
	s.slots = kept
}

// Pop removes a slot and returns it with what it holds now, or false if there is none.
func (s *RememberedSet) Pop() (slot Slot, target Ref, ok bool) {
	if len(s.slots) == 0 {
		return Slot{}, Nil, false
	}
	slot, s.slots = s.slots[len(s.slots)-1], s.slots[:len(s.slots)-1]
	*s.tag(slot) &^= s.bit
	return slot, s.heap.Fields(slot.Holder)[slot.Field], true
}

// Clear removes every slot.
func (s *RememberedSet) Clear() { s.Keep(func(Slot, Ref) bool { return false }) }

package collectors

// Space is a range of addresses that is filled from its start.
type Space struct {
	Start, End int64
	// UsedBytes is how far it is filled, with dead objects too.
	UsedBytes int64
	// Objects lists what lies in it, by address.
	Objects []Ref
}

// FreeBytes returns the room that is left.
func (s *Space) FreeBytes() int64 { return s.End - s.Start - s.UsedBytes }

// Allocate places an allocation if it fits, and charges t.
func (s *Space) Allocate(t *Thread, a Allocation) bool {
	if a.Bytes > s.FreeBytes() {
		return false
	}
	if a.Object != Nil {
		t.machine.heap.objects[a.Object].Addr = s.Start + s.UsedBytes
		s.Objects = append(s.Objects, a.Object)
	}
	s.UsedBytes += a.Bytes
	t.Charge(BumpAllocate, int64(a.Count))
	return true
}

// Copy moves an object here if it fits, and charges t. The space that it came from still lists it.
func (s *Space) Copy(t *Thread, r Ref) bool {
	h := t.machine.heap
	if h.Bytes(r) > s.FreeBytes() {
		return false
	}
	h.Move(t, r, s.Start+s.UsedBytes)
	s.UsedBytes += h.Bytes(r)
	s.Objects = append(s.Objects, r)
	return true
}

// Holds reports whether an address lies in the space.
func (s *Space) Holds(addr int64) bool { return addr >= s.Start && addr < s.End }

// Reset empties the space. What it held must have been freed or moved.
func (s *Space) Reset() { s.UsedBytes, s.Objects = 0, s.Objects[:0] }

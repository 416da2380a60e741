package collectors

// Space is a range of addresses that is filled from its start.
type Space struct {
	Start, End int64
	// UsedBytes is how far it is filled, with dead objects too.
	UsedBytes int64
	// Objects lists what lies in it, by address.
	Objects []Ref
	// Placed counts what has been put in it, with the objects that died at once.
	Placed int64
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
	s.Placed += int64(a.Count)
	t.Charge(BumpAllocate, int64(a.Count))
	return true
}

// Copy moves an object here if it fits, and charges t. The space that it came from still lists it.
func (s *Space) Copy(t *Thread, r Ref) bool { return s.put(t, r, CopyObject) }

// Slide is Copy for a compaction, which has worked the address out beforehand. An object that stays where it is costs nothing.
func (s *Space) Slide(t *Thread, r Ref) bool { return s.put(t, r, slideObject) }

func (s *Space) put(t *Thread, r Ref, w Work) bool {
	o := &t.machine.heap.objects[r]
	bytes, addr := int64(o.bytes), s.Start+s.UsedBytes
	if bytes > s.FreeBytes() {
		return false
	}
	if o.Addr != addr {
		t.Charge(w, 1)
		t.Charge(CopyByte, bytes)
		o.Addr = addr
	}
	s.UsedBytes += bytes
	s.Placed++
	s.Objects = append(s.Objects, r)
	return true
}

// Holds reports whether an address lies in the space.
func (s *Space) Holds(addr int64) bool { return addr >= s.Start && addr < s.End }

// Reset empties the space. What it held must have been freed or moved.
func (s *Space) Reset() { s.UsedBytes, s.Placed, s.Objects = 0, 0, s.Objects[:0] }

package collectors

const (
	// Go's page, and its largest size class. malloc's are of the same order.
	slabBytes     = 8 << 10
	maxClassBytes = 32 << 10
)

// Slabs hands out addresses to objects that never move. Each size has slabs
// and a free list of its own, so room freed at one size is no use to another.
// A large object is mapped and unmapped alone. The zero Slabs is ready to use.
type Slabs struct {
	free           [maxClassBytes/8 + 1][]int64
	next           int64
	footprintBytes int64
}

// FootprintBytes returns the size of all slabs, full or not, and of the large objects.
func (s *Slabs) FootprintBytes() int64 { return s.footprintBytes }

// Take returns the address of a block. It fails if a new slab would take the
// footprint over limitBytes, unless that is 0.
func (s *Slabs) Take(bytes, limitBytes int64) (addr int64, ok bool) {
	if bytes > maxClassBytes {
		return s.extend(bytes, limitBytes)
	}
	free := &s.free[bytes/8]
	if len(*free) == 0 {
		blocks := max(1, slabBytes/bytes)
		start, ok := s.extend(blocks*bytes, limitBytes)
		if !ok {
			return 0, false
		}
		for i := blocks - 1; i >= 0; i-- {
			*free = append(*free, start+i*bytes)
		}
	}
	last := len(*free) - 1
	addr, *free = (*free)[last], (*free)[:last]
	return addr, true
}

func (s *Slabs) extend(bytes, limitBytes int64) (addr int64, ok bool) {
	if limitBytes > 0 && s.footprintBytes+bytes > limitBytes {
		return 0, false
	}
	s.next, s.footprintBytes = s.next+bytes, s.footprintBytes+bytes
	return s.next - bytes, true
}

// Give takes a block back.
func (s *Slabs) Give(addr, bytes int64) {
	if bytes > maxClassBytes {
		s.footprintBytes -= bytes
		return
	}
	s.free[bytes/8] = append(s.free[bytes/8], addr)
}

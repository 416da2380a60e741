package collectors

const (
	// Go's page, and its largest size class. malloc's are of the same order.
	slabBytes     = 8 << 10
	maxClassBytes = 32 << 10
)

// Slabs hands out addresses to objects that never move. Each size has slabs
// and a free list of its own, so neighbours in time need not be neighbours in
// memory. It sets no limit. The zero Slabs is ready to use.
type Slabs struct {
	free [maxClassBytes/8 + 1][]int64
	end  int64
}

// Take returns the address of a block.
func (s *Slabs) Take(bytes int64) (addr int64) {
	if bytes > maxClassBytes {
		s.end += bytes
		return s.end - bytes
	}
	free := &s.free[bytes/8]
	if len(*free) == 0 {
		blocks := max(1, slabBytes/bytes)
		s.end += blocks * bytes
		for i := range blocks {
			*free = append(*free, s.end-(i+1)*bytes)
		}
	}
	last := len(*free) - 1
	addr, *free = (*free)[last], (*free)[:last]
	return addr
}

// Give takes a block back.
func (s *Slabs) Give(addr, bytes int64) {
	if bytes <= maxClassBytes {
		s.free[bytes/8] = append(s.free[bytes/8], addr)
	}
}

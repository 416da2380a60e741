package collectors

import "math/bits"

// freeSet is a set of freed objects. It gives neighbours out together, in order, so that what is allocated together stays together.
type freeSet struct {
	// words has a bit for each Ref, and filled lists the words that are not 0.
	words  []uint64
	filled []uint32
}

func (s *freeSet) put(r Ref) {
	at := int(r / 64)
	if at >= len(s.words) {
		s.words = extend(s.words, at+1-len(s.words))
	}
	if s.words[at] == 0 {
		s.filled = append(s.filled, uint32(at))
	}
	s.words[at] |= 1 << (r % 64)
}

// take returns Nil if there is none.
func (s *freeSet) take() Ref {
	last := len(s.filled) - 1
	if last < 0 {
		return Nil
	}
	at := s.filled[last]
	word := s.words[at]
	s.words[at] = word & (word - 1)
	if word&(word-1) == 0 {
		s.filled = s.filled[:last]
	}
	return Ref(at*64) + Ref(bits.TrailingZeros64(word))
}

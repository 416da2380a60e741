//go:build !linux

package reserve

// Array returns nil, which grows as any other slice.
func Array[T any](*Set) []T { return nil }

// Release has nothing to free.
func (s *Set) Release() { s.mappings = nil }

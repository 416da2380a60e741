package reserve

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Array returns an empty array with address space for 2³² items, in huge pages, since random reads
// are otherwise mostly TLB misses. T must hold no Go pointer. If the system refuses, it returns nil.
func Array[T any](s *Set) []T {
	var item T
	count := int(min(math.MaxUint32, math.MaxInt/unsafe.Sizeof(item)))
	memory, err := unix.Mmap(-1, 0, count*int(unsafe.Sizeof(item)), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return nil
	}
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // small pages will do
	s.mappings = append(s.mappings, memory)
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), count)[:0]
}

// Release frees the arrays, which must not be used again.
func (s *Set) Release() {
	for _, memory := range s.mappings {
		_ = unix.Munmap(memory) // it fails only on what was never mapped
	}
	s.mappings = nil
}

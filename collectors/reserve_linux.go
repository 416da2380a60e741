package collectors

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"
)

// reserve returns an empty array with address space for the most that a heap can hold, so that it grows
// without a copy, and in huge pages: a trace is mostly TLB misses. T must hold no Go pointer.
// If the system refuses, the array is nil, and grows as any other.
func reserve[T any](r *reservations) []T {
	var item T
	count := int(min(math.MaxUint32, math.MaxInt/unsafe.Sizeof(item)))
	memory, err := unix.Mmap(-1, 0, count*int(unsafe.Sizeof(item)), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		return nil
	}
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // small pages will do
	*r = append(*r, memory)
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), count)[:0]
}

type reservations [][]byte

func (r reservations) release() {
	for _, memory := range r {
		_ = unix.Munmap(memory) // it fails only on what was never mapped
	}
}

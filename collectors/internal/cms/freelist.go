package cms

import (
	"cmp"
	"slices"

	"github.com/gcbench/gcbench/collectors"
)

// maxListedBytes is the largest block with a list for its exact size, as in CompactibleFreeListSpace.
const maxListedBytes = 2048

type block struct{ addr, bytes int64 }

// freeList is the old generation. Objects stay where they are put, so its free
// room is in pieces, and a large object may not fit though the bytes are there.
type freeList struct {
	heap                 *collectors.Heap
	sizeBytes, usedBytes int64
	objects              []collectors.Ref
	small                [maxListedBytes/8 + 1][]int64
	large                []block
}

func (f *freeList) freeBytes() int64 { return f.sizeBytes - f.usedBytes }

func (f *freeList) give(b block) {
	if b.bytes > maxListedBytes {
		f.large = append(f.large, b)
	} else if b.bytes > 0 {
		f.small[b.bytes/8] = append(f.small[b.bytes/8], b.addr)
	}
}

// take prefers a block of the exact size, then splits a large one, then a small one.
func (f *freeList) take(bytes int64) (addr int64, ok bool) {
	b, ok := f.takeSmall(bytes)
	for i := len(f.large) - 1; !ok && i >= 0; i-- {
		b, ok = f.large[i], f.large[i].bytes >= bytes
		if ok {
			f.large = slices.Delete(f.large, i, i+1)
		}
	}
	for size := bytes + 8; !ok && size <= maxListedBytes; size += 8 {
		b, ok = f.takeSmall(size)
	}
	if ok {
		f.give(block{b.addr + bytes, b.bytes - bytes})
		f.usedBytes += bytes
	}
	return b.addr, ok
}

func (f *freeList) takeSmall(bytes int64) (block, bool) {
	if bytes > maxListedBytes || len(f.small[bytes/8]) == 0 {
		return block{}, false
	}
	list := &f.small[bytes/8]
	b := block{(*list)[len(*list)-1], bytes}
	*list = (*list)[:len(*list)-1]
	return b, true
}

func (f *freeList) sortObjects() {
	slices.SortFunc(f.objects, func(a, b collectors.Ref) int { return cmp.Compare(f.heap.Header(a).Addr, f.heap.Header(b).Addr) })
}

// rebuild makes a block of each gap between the objects, so neighbours coalesce.
func (f *freeList) rebuild() {
	f.sortObjects()
	for i := range f.small {
		f.small[i] = f.small[i][:0]
	}
	f.large, f.usedBytes = f.large[:0], 0
	end := f.sizeBytes
	for _, r := range slices.Backward(f.objects) {
		addr, bytes := f.heap.Header(r).Addr, f.heap.Bytes(r)
		f.give(block{addr + bytes, end - addr - bytes})
		f.usedBytes, end = f.usedBytes+bytes, addr
	}
	f.give(block{0, end})
}

package driver

import (
	"unsafe"

	"github.com/gcbench/gcbench/internal/model/program"
)

// ref points at any object. The program says what is there, so objects need no
// type word, and are as small as those of a hand-written program.
type ref = unsafe.Pointer

// A node's value is at its start, like a byte array's, and its fields follow.
const nodeFieldsOffset = 8

type bare[Fields any] struct {
	value  uint32
	fields Fields
}

// padded is apart from bare because Go pads a struct that ends in an empty array.
type padded[Fields, Padding any] struct {
	value   uint32
	fields  Fields
	padding Padding
}

// The allocators return through a function value or a call that is never
// inlined, so that no compiler can keep an object off the heap.

func newBare[Fields any]() ref            { return ref(new(bare[Fields])) }
func newPadded[Fields, Padding any]() ref { return ref(new(padded[Fields, Padding])) }

//go:noinline
func newBytes(n int) ref { return ref(unsafe.SliceData(make([]byte, n))) }

//go:noinline
func newRefs(n int) []ref { return make([]ref, n) }

// nodeAllocators has one for each pair of fields and nominal bytes in the program's table.
var nodeAllocators = map[[2]int]allocator{
	{1, 16}:  newBare[[1]ref],
	{1, 24}:  newPadded[[1]ref, [1]uint64],
	{1, 32}:  newPadded[[1]ref, [2]uint64],
	{1, 48}:  newPadded[[1]ref, [4]uint64],
	{1, 64}:  newPadded[[1]ref, [6]uint64],
	{1, 80}:  newPadded[[1]ref, [8]uint64],
	{1, 96}:  newPadded[[1]ref, [10]uint64],
	{1, 112}: newPadded[[1]ref, [12]uint64],
	{1, 128}: newPadded[[1]ref, [14]uint64],
	{1, 160}: newPadded[[1]ref, [18]uint64],
	{1, 208}: newPadded[[1]ref, [24]uint64],
	{1, 256}: newPadded[[1]ref, [30]uint64],
	{2, 24}:  newBare[[2]ref],
	{2, 32}:  newPadded[[2]ref, [1]uint64],
	{2, 48}:  newPadded[[2]ref, [3]uint64],
	{2, 64}:  newPadded[[2]ref, [5]uint64],
	{2, 80}:  newPadded[[2]ref, [7]uint64],
	{2, 96}:  newPadded[[2]ref, [9]uint64],
	{2, 112}: newPadded[[2]ref, [11]uint64],
	{2, 128}: newPadded[[2]ref, [13]uint64],
	{2, 160}: newPadded[[2]ref, [17]uint64],
	{2, 208}: newPadded[[2]ref, [23]uint64],
	{2, 256}: newPadded[[2]ref, [29]uint64],
	{4, 32}:  newBare[[4]ref],
	{4, 48}:  newPadded[[4]ref, [1]uint64],
	{4, 64}:  newPadded[[4]ref, [3]uint64],
	{4, 80}:  newPadded[[4]ref, [5]uint64],
	{4, 96}:  newPadded[[4]ref, [7]uint64],
	{4, 112}: newPadded[[4]ref, [9]uint64],
	{4, 128}: newPadded[[4]ref, [11]uint64],
	{4, 160}: newPadded[[4]ref, [15]uint64],
	{4, 208}: newPadded[[4]ref, [21]uint64],
	{4, 256}: newPadded[[4]ref, [27]uint64],
	{8, 48}:  newBare[[8]ref],
	{8, 64}:  newBare[[8]ref],
	{8, 80}:  newPadded[[8]ref, [1]uint64],
	{8, 96}:  newPadded[[8]ref, [3]uint64],
	{8, 112}: newPadded[[8]ref, [5]uint64],
	{8, 128}: newPadded[[8]ref, [7]uint64],
	{8, 160}: newPadded[[8]ref, [11]uint64],
	{8, 208}: newPadded[[8]ref, [17]uint64],
	{8, 256}: newPadded[[8]ref, [23]uint64],
}

// allocator makes objects of one layout.
type allocator func() ref

func allocatorOf(l program.Layout) allocator {
	bytes, refs := l.Bytes, l.Refs
	switch l.Kind {
	case program.Node:
		return nodeAllocators[[2]int{refs, bytes}]
	case program.RefArray:
		return func() ref { return ref(unsafe.SliceData(make([]ref, refs))) }
	}
	return func() ref { return ref(unsafe.SliceData(make([]byte, bytes))) }
}

func valueOf(object ref) *uint32 { return (*uint32)(object) }

func slotOf(array ref, i int) *ref { return (*ref)(unsafe.Add(array, i*int(unsafe.Sizeof(array)))) }

func fieldOf(node ref, i int) *ref { return slotOf(unsafe.Add(node, nodeFieldsOffset), i) }

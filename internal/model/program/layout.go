package program

import "slices"

// Kind is the sort of real object that a layout becomes.
type Kind uint8

// The kinds of object. Nodes and byte arrays hold a 32-bit value.
const (
	Node Kind = iota + 1
	ByteArray
	RefArray
)

// Layout is one real object.
type Layout struct {
	Kind Kind `json:"kind,omitempty"`
	Refs int  `json:"refs,omitempty"`
	// Bytes is the nominal size, which every runtime comes as close to as it can.
	Bytes int `json:"bytes,omitempty"`
}

// The table of nodes. Each driver declares a type for every pair that fits.
var (
	NodeRefs  = []int{1, 2, 4, 8}
	NodeBytes = []int{16, 24, 32, 48, 64, 80, 96, 112, 128, 160, 208, 256}
)

// MinNodeBytes returns the size of the smallest node with that many fields.
func MinNodeBytes(refs int) int { return (jvmHeaderBytes + valueBytes + 4*refs) &^ 7 }

// Refs returns the layout of a reference array. Its nominal size counts whole
// words, so that a heap of 1.2x holds it on every runtime.
func Refs(slots int) Layout { return Layout{Kind: RefArray, Refs: slots, Bytes: 8 * slots} }

// Format is a runtime's way of laying objects out.
type Format uint8

// The formats. The JVM's are HotSpot's, with compressed class pointers.
const (
	Nominal       Format = iota
	Go                   // no header, 8-byte references, size classes
	JVMCompressed        // 4-byte references
	JVMWide              // 8-byte references
)

const (
	valueBytes          = 4
	jvmHeaderBytes      = 12
	jvmArrayHeaderBytes = 16
	goPageBytes         = 8192
	// From runtime/mbitmap.go: an object with pointers above this size starts with a type word.
	goHeaderAboveBytes = 512
)

// goSizeClasses are those of the Go runtime, from internal/runtime/gc/sizeclasses.go.
var goSizeClasses = []int{
	8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 288, 320, 352, 384,
	416, 448, 480, 512, 576, 640, 704, 768, 896, 1024, 1152, 1280, 1408, 1536, 1792, 2048, 2304, 2688,
	3072, 3200, 3456, 4096, 4864, 5376, 6144, 6528, 6784, 6912, 8192, 9472, 9728, 10240, 10880, 12288,
	13568, 14336, 16384, 18432, 19072, 20480, 21760, 24576, 27264, 28672, 32768,
}

// RefBytes returns the size of a reference.
func (f Format) RefBytes() int {
	if f == JVMCompressed {
		return 4
	}
	return 8
}

// Size returns the bytes that an object takes in this format's heap, or 0 for the zero layout.
func (f Format) Size(l Layout) int {
	switch {
	case l.Kind == 0 || f == Nominal:
		return l.Bytes
	case f == Go:
		return goSize(l)
	case l.Kind == Node:
		fixed := jvmHeaderBytes + valueBytes
		padding := max(0, l.Bytes-roundUp(fixed+4*l.Refs, 8))
		return roundUp(fixed+f.RefBytes()*l.Refs, 8) + padding
	case l.Kind == ByteArray:
		return max(l.Bytes, roundUp(jvmArrayHeaderBytes+valueBytes, 8))
	}
	return roundUp(jvmArrayHeaderBytes+f.RefBytes()*l.Refs, 8)
}

func goSize(l Layout) int {
	bytes := l.Bytes
	if l.Kind == Node {
		bytes = max(bytes, 8+8*l.Refs)
	}
	withHeader := bytes
	if l.Refs > 0 && bytes > goHeaderAboveBytes {
		withHeader += 8
	}
	if class, _ := slices.BinarySearch(goSizeClasses, withHeader); class < len(goSizeClasses) {
		return goSizeClasses[class]
	}
	return roundUp(bytes, goPageBytes)
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

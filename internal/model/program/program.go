// Package program holds a compiled workload: flat tables that every driver
// walks in the same order, so that all of them reach the same checksum.
// docs/architecture.md states that order.
//
// It is built into the measured process, so it imports only the standard
// library and keeps to the language of Go 1.22.
package program

import "embed"

// Source lets the Go driver be rebuilt with another toolchain.
//
//go:embed *.go
var Source embed.FS

// MaxThreads is the most that a program may have.
const MaxThreads = 1024

// Program is a workload compiled for a number of threads. Thread t serves
// requests t, t+Threads, t+2×Threads and so on.
type Program struct {
	Requests int `json:"requests"`
	Threads  int `json:"threads"`
	// ComputeRounds are in every request, beside those of its kind.
	ComputeRounds int `json:"compute_rounds,omitempty"`
	// RatePerSecond is the rate of arrivals, or 0 for back to back.
	RatePerSecond float64  `json:"rate_per_second,omitempty"`
	Unpolled      Unpolled `json:"unpolled"`
	Groups        []Group  `json:"groups,omitempty"`
	Pools         []Pool   `json:"pools,omitempty"`
	// Loop, unless nil, follows the pools in set-up and in each request.
	Loop *Loop `json:"loop,omitempty"`
	// CollectEveryNs, unless 0, is the gap between the end of one forced cycle and the start of the next.
	CollectEveryNs int64 `json:"collect_every_ns,omitempty"`
	// Poisson spaces the arrivals at random, and not evenly.
	Poisson bool `json:"poisson,omitempty"`
	// Kinds and Phases have one item at least. Each kind has a stretch of Groups.
	Kinds  []RequestKind `json:"kinds,omitempty"`
	Phases []Phase       `json:"phases,omitempty"`
	// CompiledMethods are those of the program that this stands for. No driver has them.
	CompiledMethods int `json:"compiled_methods,omitempty"`
	// PeakPhase is the one in which the most is live.
	PeakPhase int `json:"-"`
}

// MaxCompiledMethods is more than the largest code cache holds.
const MaxCompiledMethods = 1_000_000

// Unpolled is a loop with no safepoint poll in it, run by one request in Every.
type Unpolled struct {
	Rounds int `json:"rounds,omitempty"`
	Every  int `json:"every,omitempty"`
}

// RoundsIn returns how many unpolled rounds a request runs.
func (u Unpolled) RoundsIn(request int) int {
	if u.Rounds == 0 || request%u.Every != 0 {
		return 0
	}
	return u.Rounds
}

// Shape is how the objects of a structure point at each other.
type Shape uint8

// The shapes. Object 0 is the root, but for a flat structure of several
// objects, whose root is a reference array.
const (
	Flat  Shape = iota // each object hangs from the array
	List               // field 0 of object i holds object i+1
	Tree               // field j of object i holds object Refs×i+1+j
	Cycle              // a list whose last object points at the first
)

// Class is one object of the workload file, as the drivers allocate it.
type Class struct {
	Holder Layout `json:"holder"`
	// Payload, unless zero, is a byte array in field Structure.Refs of the holder.
	Payload Layout `json:"payload"`
}

// Structure is a graph of objects that is built and dropped as a whole.
type Structure struct {
	Count   int     `json:"count"`
	Shape   Shape   `json:"shape"`
	Refs    int     `json:"refs"`
	Classes []Class `json:"classes"`
	// Tape gives object i of a structure that starts at s the class
	// Tape[(s+i) mod len]. Its length is a power of two, and any stretch of it
	// holds the classes in close to their weights.
	Tape []uint8 `json:"tape"`
}

// HasSpine reports whether the structure's root is a reference array.
func (s *Structure) HasSpine() bool { return s.Shape == Flat && s.Count > 1 }

// Group is the objects of one item that a request keeps equally long, and some of its temporaries.
type Group struct {
	// Kept lives until the request ends, unless it has a Queue. Its Count may be 0.
	Kept Structure `json:"kept"`
	// Temporaries die at once. They follow Kept's objects on its tape.
	Temporaries int `json:"temporaries"`
	// Chance, unless 0, says that only Chance ÷ 2³² of the requests allocate the group.
	Chance uint32 `json:"chance,omitempty"`
	Queue  *Queue `json:"queue,omitempty"`
	// Item is its place among its kind's objects in the workload.
	Item int `json:"-"`
}

// Frequency returns the share of its kind's requests that allocate the group.
func (g *Group) Frequency() float64 {
	if g.Chance == 0 {
		return 1
	}
	return float64(g.Chance) / (1 << 32)
}

// KeptBatch is how many kept objects are allocated between runs of temporaries.
// Mixing the two leaves survivors scattered, as in a real program.
const KeptBatch = 32

// TemporariesDue returns how many temporaries go before the end of the first kept objects.
func (g *Group) TemporariesDue(kept int) int {
	return int(int64(g.Temporaries) * int64(kept) / int64(g.Kept.Count))
}

// Evict is how a pool picks the entry to replace.
type Evict uint8

// The eviction policies.
const (
	FIFO Evict = iota
	Random
	Zipf
	Never
)

// Stores counts the stores into a pool's entries in each request.
type Stores struct {
	Young     int `json:"young,omitempty"`
	Old       int `json:"old,omitempty"`
	Clear     int `json:"clear,omitempty"`
	Primitive int `json:"primitive,omitempty"`
	Swap      int `json:"swap,omitempty"`
}

// Pool is a table of entries that outlive a request.
type Pool struct {
	Entries int `json:"entries"`
	// Shared marks a pool with fewer entries than threads. Thread 0 fills it,
	// and all of them read it.
	Shared bool      `json:"shared,omitempty"`
	Entry  Structure `json:"entry"`
	// Headed puts a Head node before each entry, to take the stores.
	Headed  bool   `json:"headed,omitempty"`
	Replace Odds   `json:"replace"`
	Evict   Evict  `json:"evict"`
	Loads   int    `json:"loads,omitempty"`
	Stores  Stores `json:"stores"`
}

// EntriesOf returns the size of the table that a thread fills.
func (p *Pool) EntriesOf(thread, threads int) int {
	switch {
	case p.Shared && thread == 0:
		return p.Entries
	case p.Shared:
		return 0
	case thread < p.Entries%threads:
		return p.Entries/threads + 1
	}
	return p.Entries / threads
}

// The fields of a Head.
const (
	HeadBody = iota // the entry's structure
	HeadLeaf        // a Leaf, which young stores replace
	HeadLink        // the body again, or nothing: old and clear stores
)

// The fields of a Link, which chains the entries that a pool leaks.
const (
	LinkEntry = iota
	LinkNext
)

// The objects that pools are held together with.
var (
	Head = Layout{Kind: Node, Refs: 4, Bytes: 32}
	Leaf = Layout{Kind: ByteArray, Bytes: 24}
	Link = Layout{Kind: Node, Refs: 2, Bytes: 24}
)

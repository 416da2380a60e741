package collectors

import "github.com/gcbench/gcbench/internal/simulation"

// Work is a kind of operation with a unit cost. Cost in the model is counted
// work times unit cost, and nothing else.
type Work uint8

// The work that a collector charges.
const (
	BumpAllocate     Work = iota // an object placed by moving a pointer
	FreeListAllocate             // an object taken from a free list
	FreeObject                   // an object put back on one
	SweepByte                    // a byte of heap swept
	MarkObject                   // an object marked
	ScanRef                      // a reference field read by a tracer
	CopyObject                   // an object given a new address
	CopyByte                     // a byte of it moved
	UpdateRef                    // a reference rewritten after a move
	CheckCard                    // an entry of a card table looked at
	ScanCard                     // a dirty card searched for references
	RefineCard                   // a dirty card turned into remembered-set entries
	ManageRegion                 // a region taken, chosen or freed
	LoadBarrierFast              // a check on a load, with nothing to do
	LoadBarrierSlow              // a load that had to mark, remap or heal
	MarkBarrierFast              // a store's check for marking in progress
	MarkBarrierSlow              // a reference logged for the marker
	StoreBarrierFast             // a card mark, or a store's generational filter
	StoreBarrierSlow             // a store logged for the remembered set
	CountUpdate                  // a reference count raised or lowered

	// The machine charges the rest itself.
	scanThread
	stopWorld
	stopThread
	startWorker
	nanosecond
	serveRequest
	computeRound
	buildObject
	zeroByte
	loadRef
	storeRef
	cacheMiss
	works
)

// unitCostPs prices each kind of work in picoseconds. These are orders of
// magnitude for a 3 GHz server core, reasoned from the instructions and cache
// misses in each. They have been fitted to nothing.
var unitCostPs = [works]int64{
	BumpAllocate:     2_000,  // an add, a compare and a header
	FreeListAllocate: 15_000, // finding the class and a free slot, and its metadata
	FreeObject:       10_000,
	SweepByte:        25,     // 200 ns for the bitmap of an 8 KiB span
	MarkObject:       12_000, // a miss in the near caches, a mark bit and a push
	ScanRef:          2_000,
	CopyObject:       10_000, // finding room, and leaving a forwarding address
	CopyByte:         100,    // 10 GB/s
	UpdateRef:        3_000,
	CheckCard:        100,     // eight clean cards to a word
	ScanCard:         100_000, // finding the first object, and reading eight cold lines
	RefineCard:       150_000, // the same, and hash-table inserts
	ManageRegion:     1_000_000,
	LoadBarrierFast:  300, // a test and a predicted branch
	LoadBarrierSlow:  20_000,
	MarkBarrierFast:  300,
	MarkBarrierSlow:  5_000,
	StoreBarrierFast: 500,    // a shift and a byte store
	StoreBarrierSlow: 15_000, // a fence and an enqueue
	CountUpdate:      2_000,

	scanThread:   3_000_000,
	stopWorld:    20_000_000, // two rounds of futex calls
	stopThread:   1_000_000,
	startWorker:  5_000_000, // a futex wake
	nanosecond:   1_000,
	serveRequest: 100_000, // keying the generator, and reading the clock
	computeRound: 1_600,   // a shift, an xor and a multiply in a chain: five cycles
	buildObject:  2_000,
	zeroByte:     50, // 20 GB/s
	loadRef:      2_000,
	storeRef:     500,
	cacheMiss:    80_000, // a trip to memory
}

// accountOf says where work lands. Only an application thread's is split:
// what the collector has it do, outside an assist, is the implicit cost.
func accountOf(doing simulation.Account, w Work) simulation.Account {
	switch {
	case doing != simulation.Mutator:
		return doing
	case w == cacheMiss:
		return simulation.Cache
	case w == SweepByte || w == FreeObject:
		return simulation.Sweep
	case w == BumpAllocate || w == FreeListAllocate || w == ManageRegion || w >= nanosecond:
		return simulation.Mutator
	}
	return simulation.Barrier
}

// ledger counts work by what the thread was doing.
type ledger [simulation.Accounts][works]int64

func (l *ledger) total(w Work) int64 {
	var n int64
	for doing := range l {
		n += l[doing][w]
	}
	return n
}

func (l *ledger) price() (ps [simulation.Accounts]int64) {
	for doing := range l {
		for w, n := range l[doing] {
			if n != 0 {
				ps[accountOf(simulation.Account(doing), Work(w))] += n * unitCostPs[w]
			}
		}
	}
	return ps
}

func (l *ledger) barriers() simulation.Barriers {
	ps := func(w Work) int64 { return l[simulation.Mutator][w] * unitCostPs[w] }
	return simulation.Barriers{
		LoadFast: ps(LoadBarrierFast), MarkFast: ps(MarkBarrierFast), StoreFast: ps(StoreBarrierFast),
		MarkSlow: ps(MarkBarrierSlow) + ps(MarkObject), StoreSlow: ps(StoreBarrierSlow), Count: ps(CountUpdate),
		// Only a load barrier has the application move an object.
		LoadSlow: ps(LoadBarrierSlow) + ps(CopyObject) + ps(CopyByte),
	}
}

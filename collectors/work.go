package collectors

import "github.com/gcbench/gcbench/internal/model/simulation"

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
	CompactObject                // the further passes over an object in a sliding compaction
	MarkCycle                    // the fixed part of marking the old generation, such as unloading classes
	ClearByte                    // a byte of heap whose side tables, such as mark bits, are cleared
	VisitObject                  // an object stepped over in a walk by address, as on a dirty card
	SpinOnLock                   // a hundredth of the wait for a lock whose holder is waking on another core
	SpinOutTurn                  // a hundredth of a turn on the only core, spent trying a lock whose holder needs that core
	PatchCode                    // a pass over the compiled code, to give its barriers new colours
	Handshake                    // asking the threads on other cores for something, and waiting for the last
	CheckStripe                  // a piece of the old generation whose first object is looked up
	SkipObject                   // a dead object stepped over in a full collection that has no bitmap
	ScrubObject                  // a marked object found in the bitmap, so that the dead beside it can be filled over
	RestoreObject                // an object that could not be evacuated, put right where it lies
	MarkRuntime                  // the runtime's own objects, classes and code, marked beside the application
	VisitMethod                  // one pass over one of the program's compiled methods

	// The machine charges the rest itself.
	markShared
	slideObject
	scanObject
	scanBatch
	scanAlone
	traceLine
	tracePage
	scanRuntime
	scanThread
	beginPause
	stopWorld
	stopCores
	stopThread
	startWorker
	contend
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

// allWorks leaves room for a plug-in's own.
const allWorks = works + MaxOwnWorks

// accountOf says where work lands. Only an application thread's is split:
// what the collector has it do, outside an assist, is the implicit cost.
func (m *Machine) accountOf(account simulation.Account, w Work) simulation.Account {
	switch {
	case account != simulation.Mutator:
		return account
	case w >= works && m.own.works[w-works].Barrier:
		return simulation.Barrier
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
type ledger [simulation.Accounts][allWorks]int64

func (l *ledger) total(w Work) int64 {
	var n int64
	for account := range l {
		n += l[account][w]
	}
	return n
}

func (m *Machine) priceLedger() (ps [simulation.Accounts]int64) {
	for account := range m.ledger {
		for w, n := range m.ledger[account] {
			if n != 0 {
				ps[m.accountOf(simulation.Account(account), Work(w))] += n * m.prices[w]
			}
		}
	}
	return ps
}

func (l *ledger) barriers(unitCostPs *prices) simulation.Barriers {
	ps := func(w Work) int64 { return l[simulation.Mutator][w] * unitCostPs[w] }
	return simulation.Barriers{
		LoadFast: ps(LoadBarrierFast), MarkFast: ps(MarkBarrierFast), StoreFast: ps(StoreBarrierFast),
		MarkSlow: ps(MarkBarrierSlow) + ps(MarkObject), StoreSlow: ps(StoreBarrierSlow), Count: ps(CountUpdate),
		// Only a load barrier has the application move an object.
		LoadSlow: ps(LoadBarrierSlow) + ps(CopyObject) + ps(CopyByte),
	}
}

// countWork lists the work by the account that it landed in.
func (m *Machine) countWork() (counts []simulation.Count) {
	for account := range m.ledger {
		for w, n := range m.ledger[account] {
			if n != 0 {
				cost := m.own.costOf(Work(w))
				counts = append(counts, simulation.Count{
					Account: m.accountOf(simulation.Account(account), Work(w)), Work: cost.name, N: n, ReasonedPs: cost.ps, PricePs: m.prices[w],
				})
			}
		}
	}
	return counts
}

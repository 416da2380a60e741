package collectors

import (
	"math"

	"github.com/gcbench/gcbench/internal/model/simulation"
)

// prices holds the unit cost of each kind of work, in picoseconds.
type prices [allWorks]int64

type unitCost struct {
	name string
	ps   int64
}

// newPrices takes the plug-in's own price, or else a calibration's, or else the reasoned one.
func newPrices(job *simulation.Job, d *Definition, own *ownParts) *prices {
	var p prices
	for w := range works + Work(len(own.works)) {
		cost := own.costOf(w)
		p[w] = cost.ps
		if w == nanosecond {
			continue
		}
		if ns, chosen := d.PricesNs[w]; chosen {
			p[w] = picoseconds(ns)
		} else if job.CostsPs[cost.name] > 0 {
			p[w] = job.CostsPs[cost.name]
		}
		// On a virtual machine, such as a calibration's may be, a wake-up costs many times what it does on hardware.
		if wakeNs := job.Machine.WakeNs; wakeNs > 0 && (w == startWorker || w == stopCores) {
			p[w] = wakeNs * psPerNs
			continue
		}
		// Contention is a share of other work, which is faster already.
		if speed := job.Machine.Speed; speed > 0 && w != contend {
			p[w] = max(1, int64(float64(p[w])/speed))
		}
	}
	return &p
}

func picoseconds(ns float64) int64 { return max(1, int64(math.Round(ns*psPerNs))) }

// CostNames lists the kinds of work that a calibration file can price.
func CostNames() (names []string) {
	for w, cost := range defaultCosts {
		if Work(w) != nanosecond {
			names = append(names, cost.name)
		}
	}
	return names
}

// defaultCosts gives each kind of work its name in a calibration file, and the cost
// that a fit starts from. Those are orders of magnitude for a 3 GHz server
// core, reasoned from the instructions and cache misses in each.
var defaultCosts = [works]unitCost{
	BumpAllocate:     {"bump_allocate", 2_000},       // an add, a compare and a header
	FreeListAllocate: {"free_list_allocate", 15_000}, // finding the class and a free slot, and its metadata
	FreeObject:       {"free_object", 10_000},
	SweepByte:        {"sweep_byte", 25},     // 200 ns for the bitmap of an 8 KiB span
	MarkObject:       {"mark_object", 6_000}, // a mark bit and a push
	ScanRef:          {"scan_ref", 2_000},
	CopyObject:       {"copy_object", 10_000}, // finding room, and leaving a forwarding address
	CopyByte:         {"copy_byte", 100},      // 10 GB/s
	UpdateRef:        {"update_ref", 3_000},
	CheckCard:        {"check_card", 100},      // eight clean cards to a word
	ScanCard:         {"scan_card", 100_000},   // finding the first object, and reading eight cold lines
	RefineCard:       {"refine_card", 150_000}, // the same, and hash-table inserts
	ManageRegion:     {"manage_region", 1_000_000},
	LoadBarrierFast:  {"load_barrier_fast", 300}, // a test and a predicted branch
	LoadBarrierSlow:  {"load_barrier_slow", 20_000},
	MarkBarrierFast:  {"mark_barrier_fast", 300},
	MarkBarrierSlow:  {"mark_barrier_slow", 5_000},
	StoreBarrierFast: {"store_barrier_fast", 500},    // a shift and a byte store
	StoreBarrierSlow: {"store_barrier_slow", 15_000}, // a fence and an enqueue
	CountUpdate:      {"count_update", 2_000},
	CompactObject:    {"compact_object", 10_000},      // two more visits
	MarkCycle:        {"mark_cycle", 1_000_000_000},   // a thousand classes and their code, at a microsecond each
	ClearByte:        {"clear_byte", 1},               // a bit for each word, at 15 GB/s
	VisitObject:      {"visit_object", 5_000},         // its header, and its size from its class
	SpinOnLock:       {"spin_on_lock", 3_000_000},     // three wake-ups of sleeping threads in a row, at 100 µs
	SpinOutTurn:      {"spin_out_turn", 20_000_000},   // half a tick of a 250 Hz scheduler
	PatchCode:        {"patch_code", 200_000_000},     // a thousand methods, at two or three trips to memory each
	Handshake:        {"handshake", 200_000_000},      // a signal, a wake-up and a short sleep
	CheckStripe:      {"check_stripe", 400_000},       // its cards, the table of starts and a few headers: five trips to memory
	SkipObject:       {"skip_object", 3_000},          // its header, in a line that the prefetcher brings
	ScrubObject:      {"scrub_object", 10_000},        // a search of the bitmap, and its header
	RestoreObject:    {"restore_object", 20_000},      // its saved header, and a second pass over its fields
	MarkRuntime:      {"mark_runtime", 1_000_000_000}, // some 25,000 objects, and a thousand classes
	VisitMethod:      {"visit_method", 600_000},       // its header, relocations and references: some eight trips to memory

	slideObject:  {"slide_object", 5_000}, // a call to copy, and a new header
	markShared:   {"mark_shared", 4_000},  // an atomic, on a line that another core may hold
	scanBatch:    {"scan_batch", 40_000},  // a queue's push and pop, and two passes over a span's bits
	scanAlone:    {"scan_alone", 20_000},  // the queue alone
	scanObject:   {"scan_object", 3_000},  // a pop, and finding its layout
	traceLine:    {"trace_line", 3_000},   // a line that the prefetcher brings
	tracePage:    {"trace_page", 80_000},  // a trip to memory, where it has not started
	scanRuntime:  {"scan_runtime", 20_000_000},
	scanThread:   {"scan_thread", 3_000_000},
	beginPause:   {"begin_pause", 5_000_000}, // timers, counters and a line of the log
	stopWorld:    {"stop_world", 20_000_000}, // two rounds of futex calls
	stopCores:    {"stop_cores", 20_000_000}, // waking a core that has gone to sleep
	stopThread:   {"stop_thread", 1_000_000},
	startWorker:  {"start_worker", 5_000_000},  // a futex wake
	contend:      {simulation.Contention, 100}, // each further worker adds a tenth to shared work
	nanosecond:   {simulation.Nanosecond, 1_000},
	serveRequest: {"serve_request", 100_000}, // keying the generator, and reading the clock
	computeRound: {"compute_round", 1_600},   // a shift, an xor and a multiply in a chain: five cycles
	buildObject:  {"build_object", 2_000},
	zeroByte:     {"zero_byte", 50}, // 20 GB/s
	loadRef:      {"load_ref", 2_000},
	storeRef:     {"store_ref", 500},
	cacheMiss:    {"cache_miss", 80_000}, // a trip to memory
}

package hotspot

import (
	"slices"

	"github.com/gcbench/gcbench/collectors"
)

// The values of an object's Space.
const (
	Young uint8 = iota
	Old
)

// The options of a nursery.
var (
	NewRatio = collectors.Option{
		Name: "new_ratio", Unit: collectors.Number, Default: 2, Min: 0.1, Max: 100,
		Help: "the old generation's size over the young one's",
	}
	SurvivorRatio = collectors.Option{
		Name: "survivor_ratio", Unit: collectors.Number, Default: 8, Min: 1, Max: 100,
		Help: "eden's size over one survivor space's",
	}
	MaxTenuring = collectors.Option{
		Name: "max_tenuring", Unit: collectors.Count, Default: MaxAge, Max: MaxAge,
		Help: "the most young collections that an object survives before it is promoted",
	}
	TargetSurvivor = collectors.Option{
		Name: "target_survivor", Unit: collectors.Number, Default: 0.5, Min: 0.01, Max: 1,
		Help: "how full the survivor space is meant to be",
	}
)

// Nursery is a copying young generation: eden between two survivor spaces, and
// a card table over the old generation, which lies below it.
type Nursery struct {
	Eden, From, To collectors.Space
	// Threshold is the age at which an object is promoted.
	Threshold int
	Cards     *collectors.RememberedSet
	// OldBytes is the old generation's size. Its addresses start at 0.
	OldBytes int64

	// LastResort says that a full collection has just failed to make room, so that this one must leave nothing dead.
	LastResort bool
	// Copiers is how many workers share a scavenge.
	Copiers int

	buffers Budget
	machine *collectors.Machine
	heap    *collectors.Heap
	tracer  *collectors.Tracer
	table   cardTable
	barrier bool
	// promote moves an object to the old generation, if there is room.
	promote   func(t *collectors.Thread, r collectors.Ref) bool
	promoted  []collectors.Ref
	promotion PaddedAverage
	last      Scavenge
	// compacted says that the last collection was a full one that left nothing dead.
	compacted bool
}

// Scavenge is what a young collection did.
type Scavenge struct {
	Ages                         Ages
	SurvivedBytes, PromotedBytes int64
	// OverflowBytes is the part promoted only because the survivor space was full.
	OverflowBytes int64
	// WastedBytes of the survivor space are the ends of the copiers' buffers.
	WastedBytes int64
	// Failed says that some object fitted nowhere, and stayed. A full collection must follow.
	Failed bool
}

// Cycle describes it to the machine.
func (s Scavenge) Cycle() collectors.Cycle {
	return collectors.Cycle{SurvivedBytes: s.SurvivedBytes + s.PromotedBytes, PromotedBytes: s.PromotedBytes, Failed: s.Failed}
}

// NewNursery divides a machine's heap into generations.
func NewNursery(m *collectors.Machine, promote func(t *collectors.Thread, r collectors.Ref) bool) *Nursery {
	youngBytes := int64(float64(m.LimitBytes())/(NewRatio.Float(m)+1)) &^ 7
	survivorBytes := int64(float64(youngBytes)/(SurvivorRatio.Float(m)+2)) &^ 7
	start, end := m.LimitBytes()-youngBytes, m.LimitBytes()
	n := &Nursery{
		From:      collectors.Space{Start: start, End: start + survivorBytes},
		Eden:      collectors.Space{Start: start + survivorBytes, End: end - survivorBytes},
		To:        collectors.Space{Start: end - survivorBytes, End: end},
		Threshold: MaxTenuring.Int(m), Cards: m.Heap().NewRememberedSet(), OldBytes: start,
		machine: m, heap: m.Heap(), tracer: m.Heap().NewTracer(), barrier: collectors.BarrierOption.Bool(m), promote: promote,
	}
	n.table, n.buffers = newCardTable(m), NewBudget(m, youngBytes)
	n.OpenEden()
	n.tracer.Within, n.tracer.Marked = n.IsYoung, n.evacuate
	return n
}

// OpenEden hands what is free in eden to the threads. Call it after any change to eden.
func (n *Nursery) OpenEden() { n.buffers.Refill(n.Eden.FreeBytes()) }

// AllocateInEden places an allocation if the thread's buffer has room for it, or eden has for another buffer.
func (n *Nursery) AllocateInEden(t *collectors.Thread, a collectors.Allocation) bool {
	return n.buffers.Take(t, a) && n.Eden.Allocate(t, a)
}

// IsYoung reports whether r is an object of the young generation.
func (n *Nursery) IsYoung(r collectors.Ref) bool {
	return r != collectors.Nil && n.heap.Header(r).Space == Young
}

// UsedBytes returns how much of the young generation is filled.
func (n *Nursery) UsedBytes() int64 { return n.Eden.UsedBytes + n.From.UsedBytes + n.To.UsedBytes }

// TooLarge reports whether an object should skip eden, as one of over half its size does.
func (n *Nursery) TooLarge(a collectors.Allocation) bool {
	return a.Bytes > (n.Eden.End-n.Eden.Start)/2
}

// Store is the card-marking barrier, which dirties a card whatever was stored.
func (n *Nursery) Store(t *collectors.Thread, holder collectors.Ref, field int, _, _ collectors.Ref) {
	if !n.barrier {
		return
	}
	t.Charge(collectors.StoreBarrierFast, 1)
	if n.heap.Header(holder).Space == Old {
		n.Cards.Add(holder, field)
	}
}

// MakeRoom answers a failed allocation: with a scavenge if the old generation is likely to hold
// what that promotes, and otherwise with a full collection. It returns false once that has not helped.
func (n *Nursery) MakeRoom(t *collectors.Thread, attempt int, oldFreeBytes int64, scavenge, compact func(*collectors.Thread)) bool {
	safe := n.To.UsedBytes == 0 && float64(oldFreeBytes) >= min(float64(n.UsedBytes()), n.ExpectedPromotionBytes())
	switch {
	case attempt == 0 && safe:
		t.Pause("young", func() { scavenge(t) })
	case attempt == 0 || !n.compacted:
		n.LastResort = attempt > 0
		compact(t)
		n.LastResort = false
	default:
		return false
	}
	return true
}

// ResetForecast drops the history of promotions. Set-up promotes whole edens, which in a tight heap makes
// a scavenge look unsafe for good: only a scavenge can correct the forecast.
func (n *Nursery) ResetForecast() { n.promotion = PaddedAverage{} }

// ExpectedPromotionBytes returns a cautious forecast for the next scavenge.
func (n *Nursery) ExpectedPromotionBytes() float64 { return n.promotion.Forecast() }

// Scavenge copies the live young objects out of eden. Call it in a pause.
func (n *Nursery) Scavenge(t *collectors.Thread, oldUsedBytes int64) Scavenge {
	n.last, n.promoted = Scavenge{}, n.promoted[:0]
	n.compacted = false
	// Each copier has a buffer of its own in the survivor space (YoungPLABSize), and leaves its last one half empty.
	const copyBufferBytes = 32 << 10
	n.To.UsedBytes = min(int64(max(0, n.Copiers-1))*copyBufferBytes/2, n.To.FreeBytes()/2)
	n.last.WastedBytes = n.To.UsedBytes
	n.tracer.Begin()
	n.tracer.ShadeRoots(t)
	t.Charge(collectors.CheckCard, oldUsedBytes/collectors.CardBytes)
	n.table.pass++
	n.Cards.Keep(func(slot collectors.Slot, target collectors.Ref) bool {
		n.table.Scan(t, slot)
		n.tracer.Shade(t, target)
		return n.IsYoung(target)
	})
	n.table.EndScan(t)
	n.tracer.Drain(t)
	Remember(n.heap, n.Cards, n.promoted)

	for _, space := range []*collectors.Space{&n.Eden, &n.From} {
		space.Objects = slices.DeleteFunc(n.tracer.Sweep(space.Objects), func(r collectors.Ref) bool {
			return !space.Holds(n.heap.Header(r).Addr)
		})
		if !n.last.Failed {
			space.Reset()
		}
	}
	if !n.last.Failed {
		n.From, n.To = n.To, n.From
		n.promotion.Add(float64(n.last.PromotedBytes))
	}
	n.OpenEden()
	return n.last
}

func (n *Nursery) evacuate(t *collectors.Thread, r collectors.Ref) {
	header, bytes := n.heap.Header(r), n.heap.Bytes(r)
	staysYoung := int(header.Age) < n.Threshold
	switch {
	case staysYoung && n.To.Copy(t, r):
		header.Age++
		n.last.Ages[header.Age] += bytes
		n.last.SurvivedBytes += bytes
	case n.promote(t, r):
		n.makeOld(r)
		n.promoted = append(n.promoted, r)
		n.last.PromotedBytes += bytes
		if staysYoung {
			n.last.OverflowBytes += bytes
		}
	default:
		n.last.Failed = true
	}
}

func (n *Nursery) makeOld(r collectors.Ref) {
	n.heap.Header(r).Space = Old
	n.table.Place(r)
}

// Remember adds to a set the fields of old objects that point at young ones, and returns how many fields it read.
func Remember(heap *collectors.Heap, set *collectors.RememberedSet, old []collectors.Ref) (fields int64) {
	for _, holder := range old {
		for field, target := range heap.Fields(holder) {
			fields++
			if target != collectors.Nil && heap.Header(target).Space == Young {
				set.Add(holder, field)
			}
		}
	}
	return fields
}

// AdjustThreshold sets the threshold from the last scavenge's ages, as Serial and CMS do.
func (n *Nursery) AdjustThreshold() {
	n.Threshold = n.last.Ages.Threshold(n.machine, n.To.End-n.To.Start)
}

// Compaction says how a full collection goes about it.
type Compaction struct {
	// WalksDead says that it marks in the objects' headers, and so must step over each dead one. Otherwise it reads a bitmap.
	WalksDead bool
	// DeadShare of the old generation may stay dead at its start, to save moving what lies beyond (MarkSweepDeadRatio).
	DeadShare float64
}

// Compact is a full collection: it marks the whole heap and slides what lives
// down into the old generation, and into the young one if that overflows. old
// must list its objects by address. Call it in a pause.
func (n *Nursery) Compact(t *collectors.Thread, tracer *collectors.Tracer, old *collectors.Space, how Compaction) {
	n.compacted = how.DeadShare == 0
	n.Cards.Clear()
	clear(n.table.cards)
	t.Charge(collectors.MarkCycle, 1)
	t.Charge(collectors.VisitMethod, FullPasses*n.machine.CompiledMethods())
	tracer.Trace(t)
	spaces := []*collectors.Space{old, &n.Eden, &n.From, &n.To}
	deadBytes := int64(how.DeadShare * float64(old.End-old.Start))
	for i, source := range spaces {
		live := tracer.Sweep(source.Objects)
		if how.WalksDead {
			t.Charge(collectors.SkipObject, source.Placed-int64(len(live)))
		} else {
			t.Charge(collectors.SweepByte, source.UsedBytes)
		}
		source.Reset()
		t.Charge(collectors.CompactObject, int64(len(live)))
		for _, r := range live {
			t.Charge(collectors.UpdateRef, int64(len(n.heap.Fields(r))))
			if source == old && deadBytes > 0 {
				gapBytes := n.heap.Header(r).Addr - old.Start - old.UsedBytes
				if deadBytes -= gapBytes; deadBytes >= 0 {
					old.UsedBytes += gapBytes
				}
			}
			// At worst an object fits where it came from.
			for _, destination := range spaces[:i+1] {
				if destination.Slide(t, r) {
					if destination == old {
						n.makeOld(r)
					}
					break
				}
			}
		}
	}
	if n.UsedBytes() > 0 {
		Remember(n.heap, n.Cards, old.Objects)
	}
	n.OpenEden()
}

// CountPromotion adds what a full collection moved to the old generation to the forecast.
func (n *Nursery) CountPromotion(bytes int64) { n.promotion.Add(float64(max(0, bytes))) }

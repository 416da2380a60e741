package program

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// Amount is an expected quantity of objects.
type Amount struct{ Bytes, Objects, Refs float64 }

func (a Amount) plus(b Amount, times float64) Amount {
	return Amount{a.Bytes + float64(b.Bytes*times), a.Objects + b.Objects*times, a.Refs + b.Refs*times}
}

func (f Format) amount(l Layout) Amount {
	if l.Kind == 0 {
		return Amount{}
	}
	return Amount{Bytes: float64(f.Size(l)), Objects: 1, Refs: float64(l.Refs)}
}

// Shares returns the part of the tape that each class takes.
func (s *Structure) Shares() []float64 {
	shares := make([]float64, len(s.Classes))
	// A vectorised count for each class is many times faster than one pass by hand, and a plan asks for every cell.
	for class := range shares {
		shares[class] = float64(bytes.Count(s.Tape, []byte{uint8(class)})) / float64(max(1, len(s.Tape)))
	}
	return shares
}

func (s *Structure) meanItem(f Format) Amount {
	var mean Amount
	for i, share := range s.Shares() {
		mean = mean.plus(f.amount(s.Classes[i].Holder), share).plus(f.amount(s.Classes[i].Payload), share)
	}
	return mean
}

func (s *Structure) total(f Format) Amount {
	total := Amount{}.plus(s.meanItem(f), float64(s.Count))
	if s.HasSpine() {
		total = total.plus(f.amount(Refs(s.Count)), 1)
	}
	return total
}

// EntryAmount returns one entry with its head, but without its slot in the table.
func (p *Pool) EntryAmount(f Format) Amount {
	entry := p.Entry.total(f)
	if p.Headed {
		entry = entry.plus(f.amount(Head), 1).plus(f.amount(Leaf), 1)
	}
	return entry
}

// Amounts returns what a request that allocates the group keeps, and all that it allocates.
func (g *Group) Amounts(f Format) (kept, allocated Amount) {
	kept = g.Kept.total(f)
	return kept, kept.plus(g.Kept.meanItem(f), float64(g.Temporaries))
}

// Footprint is what a program does to a heap of one format.
type Footprint struct {
	// Pools is live from set-up on. It includes the queues' own arrays.
	Pools Amount
	// Queued is what has a lifetime, when the most is live.
	Queued Amount
	// Held is what a request keeps until it ends, in the phase in which the most is live.
	Held Amount
	// Allocated, Kept and Leaked are those of one request, at the mean. Kept is its objects but for the temporaries.
	Allocated, Kept, Leaked Amount
	// Live is Pools, Queued, and Held for each thread that has a request.
	Live Amount
	// LargestBytes is the biggest object that a request allocates.
	LargestBytes int
	// leastLiveBytes is what is live at some point, however the threads interleave.
	leastLiveBytes float64
}

// Footprint works out the program's expected sizes.
func (p *Program) Footprint(f Format) Footprint {
	fp := p.EveryRequest(f)
	peak := &p.Phases[p.PeakPhase]
	var queuedBytes, mostHeldBytes float64
	// rare is the largest structure that only some requests build.
	var rare Amount
	for kind, share := range p.KindShares() {
		if share == 0 {
			continue
		}
		var held Amount
		k := &p.Kinds[kind]
		for i := k.FirstGroup; i < k.EndGroup; i++ {
			g := &p.Groups[i]
			kept, allocated := g.Amounts(f)
			fp.Kept = fp.Kept.plus(kept, share*g.Frequency())
			fp.Allocated = fp.Allocated.plus(allocated, share*g.Frequency())
			for _, class := range g.Kept.Classes {
				fp.LargestBytes = max(fp.LargestBytes, f.Size(class.Holder)+f.Size(class.Payload))
			}
			if q := g.Queue; q != nil {
				fp.Pools = fp.Pools.plus(f.amount(Refs(q.Slots)).plus(f.amount(q.DueTimes()), 1), float64(p.Threads))
				fp.Queued = fp.Queued.plus(kept, q.Peak)
				queuedBytes += kept.Bytes * max(0, q.Peak-float64(p.Threads))
			} else {
				held = held.plus(kept, g.Frequency())
				if g.Frequency() < 1 && kept.Bytes > rare.Bytes {
					rare = kept
				}
			}
		}
		// On the clock of bytes, a request lasts in proportion to what it allocates.
		fp.Held = fp.Held.plus(held, peak.Share(kind)*float64(k.Bytes)/p.RequestBytes(peak))
		mostHeldBytes = max(mostHeldBytes, held.Bytes)
	}
	fp.Live = fp.Pools.plus(fp.Queued, 1).plus(fp.Held, float64(min(p.Threads, peak.Requests())))
	// A heap that is sized by the mean must still hold the one request that does.
	if alone := fp.Pools.plus(rare, 1); alone.Bytes > fp.Live.Bytes {
		fp.Live = alone
	}
	fp.leastLiveBytes = fp.Pools.Bytes + max(queuedBytes, mostHeldBytes, float64(fp.LargestBytes))
	return fp
}

// RequestBytes returns the nominal bytes of a phase's request, at the mean.
func (p *Program) RequestBytes(phase *Phase) (bytes float64) {
	for kind := range p.Kinds {
		// The conversion keeps a processor from fusing the two operations, so all compile a workload alike.
		bytes += float64(phase.Share(kind) * float64(p.Kinds[kind].Bytes))
	}
	return bytes
}

// EveryRequest returns the part of the footprint that is the same for every kind: that of the pools and the loop.
func (p *Program) EveryRequest(f Format) Footprint {
	var fp Footprint
	for i := range p.Pools {
		pool := &p.Pools[i]
		entry := pool.EntryAmount(f)
		fp.Pools = fp.Pools.plus(entry, float64(pool.Entries))
		for thread := range p.Threads {
			if entries := pool.EntriesOf(thread, p.Threads); entries > 0 {
				fp.Pools = fp.Pools.plus(f.amount(Refs(entries)), 1)
			}
		}
		if pool.Evict == Never {
			entry = entry.plus(f.amount(Link), 1)
			fp.Leaked = fp.Leaked.plus(entry, pool.Replace.Mean())
		}
		fp.Allocated = fp.Allocated.plus(entry, pool.Replace.Mean()).plus(f.amount(Leaf), float64(pool.Stores.Young))
	}
	if p.Loop != nil {
		kept, allocated := p.Loop.amounts(f)
		fp.Pools, fp.Allocated = fp.Pools.plus(kept, float64(p.Threads)), fp.Allocated.plus(allocated, 1)
	}
	return fp
}

// NeedBytes returns the least that is live at some point in that many
// iterations, however the threads interleave. No smaller heap holds the program.
func (p *Program) NeedBytes(f Format, iterations int) float64 {
	fp := p.Footprint(f)
	return fp.leastLiveBytes + fp.Leaked.Bytes*float64(p.Requests)*float64(iterations)
}

// Leaks reports whether the live size grows without end.
func (p *Program) Leaks() bool {
	for i := range p.Pools {
		if p.Pools[i].Evict == Never && p.Pools[i].Replace != (Odds{}) {
			return true
		}
	}
	return false
}

// Hash identifies the work that the program does.
func (p *Program) Hash() string {
	// Stored runs hold the hashes of programs that had no kinds or phases.
	hashed := *p
	if k := p.Kinds[0]; len(p.Kinds) == 1 && k.SerialRounds == 0 && k.WaitNs == 0 {
		hashed.Kinds = nil
	}
	if len(p.Phases) == 1 && len(p.Kinds) == 1 && !p.Phases[0].Restart {
		hashed.Phases = nil
	}
	encoded, err := json.Marshal(hashed)
	if err != nil {
		panic(err) // a Program holds only finite numbers
	}
	sum := sha256.Sum256(encoded)
	// The prefix stops a spreadsheet from taking the digits for a number.
	return fmt.Sprintf("0x%x", sum[:6])
}

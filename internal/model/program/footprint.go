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
	return Amount{a.Bytes + b.Bytes*times, a.Objects + b.Objects*times, a.Refs + b.Refs*times}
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

// Footprint is what a program does to a heap of one format.
type Footprint struct {
	// Pools is live from set-up on.
	Pools Amount
	// Held, Allocated and Leaked are those of one request.
	Held, Allocated, Leaked Amount
	// Live is Pools, and Held for each thread that has a request.
	Live Amount
	// LargestBytes is the biggest object that a request allocates.
	LargestBytes int
}

// Footprint works out the program's expected sizes.
func (p *Program) Footprint(f Format) Footprint {
	var fp Footprint
	for i := range p.Groups {
		g := &p.Groups[i]
		fp.Held = fp.Held.plus(g.Kept.total(f), 1)
		fp.Allocated = fp.Allocated.plus(g.Kept.total(f), 1).plus(g.Kept.meanItem(f), float64(g.Temporaries))
		for _, class := range g.Kept.Classes {
			fp.LargestBytes = max(fp.LargestBytes, f.Size(class.Holder)+f.Size(class.Payload))
		}
	}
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
	fp.Live = fp.Pools.plus(fp.Held, float64(min(p.Threads, p.Requests)))
	return fp
}

// NeedBytes returns the least that is live at some point in that many
// iterations, however the threads interleave. No smaller heap holds the program.
func (p *Program) NeedBytes(f Format, iterations int) float64 {
	fp := p.Footprint(f)
	leaked := fp.Leaked.Bytes * float64(p.Requests) * float64(iterations)
	return fp.Pools.Bytes + leaked + max(fp.Held.Bytes, float64(fp.LargestBytes))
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
	encoded, err := json.Marshal(p)
	if err != nil {
		panic(err) // a Program holds only finite numbers
	}
	sum := sha256.Sum256(encoded)
	// The prefix stops a spreadsheet from taking the digits for a number.
	return fmt.Sprintf("0x%x", sum[:6])
}

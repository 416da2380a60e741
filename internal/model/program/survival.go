package program

import (
	"cmp"
	"math"
	"slices"
)

// Fate is how objects come to die.
type Fate uint8

// The fates.
const (
	Temporary Fate = iota
	Held           // at the end of their request
	Expired        // at the end of their lifetime
	Restarted      // at a restart, which comes before that
	Evicted        // when a pool or a loop replaces them
	Leaked
)

// Step is a share of the nominal bytes, and the age at which they die, on the whole workload's clock of bytes.
type Step struct {
	AgeBytes, Share float64
	Fate            Fate
}

// SurvivalCurve returns the steps in the order of age. Their shares come to 1.
func (p *Program) SurvivalCurve() (steps []Step) {
	threads, requestBytes := float64(min(p.Threads, p.Requests)), p.Footprint(Nominal).Allocated.Bytes
	add := func(fate Fate, ageBytes, bytesPerRequest float64) {
		if bytesPerRequest <= 0 {
			return
		}
		i := slices.IndexFunc(steps, func(s Step) bool { return s.Fate == fate && s.AgeBytes == ageBytes })
		if i < 0 {
			i = len(steps)
			steps = append(steps, Step{AgeBytes: ageBytes, Fate: fate})
		}
		steps[i].Share += bytesPerRequest / requestBytes
	}
	lifeOfProcess := p.bytesBetweenRestarts()
	for kind, share := range p.KindShares() {
		k := &p.Kinds[kind]
		for _, g := range p.Groups[k.FirstGroup:k.EndGroup] {
			kept, allocated := g.Amounts(Nominal)
			add(Temporary, 0, share*g.Frequency()*(allocated.Bytes-kept.Bytes))
			keptBytes := share * g.Frequency() * kept.Bytes
			if g.Queue == nil {
				add(Held, float64(k.Bytes)*threads, keptBytes)
				continue
			}
			// What is built within a lifetime of a restart goes with it, at half that age on average.
			ageBytes := min(float64(g.Queue.LifetimeBytes)*threads, lifeOfProcess)
			add(Restarted, ageBytes/2, keptBytes*ageBytes/lifeOfProcess)
			add(Expired, ageBytes, keptBytes*(1-ageBytes/lifeOfProcess))
		}
	}
	// By Little's law, what replaces one of n things at some rate lives for n ÷ that rate.
	replaced := func(places int, perRequest, bytes float64) {
		add(Evicted, float64(places)/perRequest*requestBytes, perRequest*bytes)
	}
	for i := range p.Pools {
		pool := &p.Pools[i]
		if entryBytes := pool.EntryAmount(Nominal).Bytes; pool.Evict == Never {
			add(Leaked, math.Inf(1), pool.Replace.Mean()*(entryBytes+float64(Link.Bytes)))
		} else {
			replaced(pool.Entries, pool.Replace.Mean(), entryBytes)
		}
		replaced(pool.Entries, float64(pool.Stores.Young), float64(Leaf.Bytes))
	}
	if l := p.Loop; l != nil && l.Operation == StoreYoung {
		replaced(l.Slots*p.Threads, float64(l.Count), float64(Leaf.Bytes))
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(a.AgeBytes, b.AgeBytes) })
	return steps
}

// bytesBetweenRestarts is a mean, and infinite if there is no restart.
func (p *Program) bytesBetweenRestarts() float64 {
	var bytes, restarts float64
	for i := range p.Phases {
		bytes += float64(p.Phases[i].Requests()) * p.RequestBytes(&p.Phases[i])
		if p.Phases[i].Restart {
			restarts++
		}
	}
	return bytes / restarts
}

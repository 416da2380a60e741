package collectors

import "github.com/gcbench/gcbench/internal/model/program"

type pool struct {
	*program.Pool
	entry structure
}

// A thread keeps two roots for each pool.
func (u *mutator) tableRoot(pool int) *Ref { return &u.kept[2*pool] }
func (u *mutator) chainRoot(pool int) *Ref { return &u.kept[2*pool+1] }

// table returns the thread's part of a pool, and its length.
func (u *mutator) table(pool int) (Ref, int) {
	owner := u
	if u.pools[pool].Shared {
		owner = u.mutators[0]
	}
	table := *owner.tableRoot(pool)
	return table, int(u.used(table).fields)
}

func (u *mutator) fillPools() {
	job := u.machine.job
	u.rand = program.Keyed(job.Seed, job.Fork, program.SetUp, u.id)
	for i := range u.pools {
		entries := u.pools[i].EntriesOf(u.id, job.Program.Threads)
		if entries > 0 {
			u.root(u.tableRoot(i), u.create(layoutOf(u.format, program.Refs(entries)), 0))
		}
		for slot := range entries {
			u.store(*u.tableRoot(i), slot, u.newEntry(&u.pools[i], slot))
			u.clearScratch()
		}
	}
	if l := job.Program.Loop; l != nil {
		u.fillLoop(l)
	}
}

// newEntry leaves the entry in the scratch roots.
func (u *mutator) newEntry(p *pool, slot int) Ref {
	b := builder{mutator: u, structure: &p.entry, start: slot * p.entry.Count, base: u.rand.Value()}
	b.build(&u.scratch[0])
	if !p.Headed {
		return u.scratch[0]
	}
	head := u.create(u.head, b.base)
	u.root(&u.scratch[1], head)
	u.store(head, program.HeadBody, u.scratch[0])
	u.store(head, program.HeadLeaf, u.create(u.leaf, b.base))
	return head
}

func (u *mutator) clearScratch() {
	for i, r := range u.scratch {
		if r != Nil {
			u.root(&u.scratch[i], Nil)
		}
	}
	u.Poll()
}

func (u *mutator) pick(pool int) Ref {
	u.Poll()
	table, entries := u.table(pool)
	entry := u.load(table, u.rand.Below(entries))
	u.cache.step(u.Thread, Nil, entry)
	return entry
}

func (u *mutator) replace(pool int) {
	p := &u.pools[pool]
	for range p.Replace.Draw(&u.rand) {
		if p.Evict == program.Never {
			entry := u.newEntry(p, u.turns[pool])
			link := u.create(u.link, 0)
			u.store(link, program.LinkEntry, entry)
			u.store(link, program.LinkNext, *u.chainRoot(pool))
			u.root(u.chainRoot(pool), link)
		} else {
			table, entries := u.table(pool)
			slot := u.rand.Victim(p.Evict, entries, u.turns[pool])
			bytes := p.entry.bytesFrom(slot * p.entry.Count)
			if p.Headed {
				bytes += int64(u.head.bytes + u.leaf.bytes)
			}
			u.dropped(u.store(table, slot, u.newEntry(p, slot)), bytes)
		}
		u.turns[pool]++
		u.clearScratch()
	}
}

func (u *mutator) storeInto(pool int) {
	stores := u.pools[pool].Stores
	for range stores.Young {
		head := u.pick(pool)
		u.dropped(u.store(head, program.HeadLeaf, u.create(u.leaf, u.rand.Value())), int64(u.leaf.bytes))
	}
	for range stores.Old {
		head := u.pick(pool)
		u.store(head, program.HeadLink, u.load(head, program.HeadBody))
	}
	for range stores.Clear {
		u.store(u.pick(pool), program.HeadLink, Nil)
	}
	for range stores.Primitive {
		head := u.pick(pool)
		u.used(head).value = u.rand.Value()
		u.Charge(storeRef, 1)
	}
	for range stores.Swap {
		a := u.pick(pool)
		b := u.pick(pool)
		// For a moment the first leaf is on the stack alone.
		u.root(&u.scratch[0], u.load(a, program.HeadLeaf))
		u.store(a, program.HeadLeaf, u.load(b, program.HeadLeaf))
		u.store(b, program.HeadLeaf, u.scratch[0])
		u.clearScratch()
	}
}

func (u *mutator) loadFrom(pool int) {
	p := &u.pools[pool]
	for loads := p.Loads; loads > 0; {
		r := u.pick(pool)
		loads--
		if p.Headed {
			u.fold(u.used(r).value)
			if loads == 0 {
				return
			}
			field := u.rand.HeadField()
			r = u.follow(r, field)
			loads--
			if r == Nil {
				continue
			}
			if field == program.HeadLeaf {
				u.fold(u.used(r).value)
				continue
			}
		}
		loads = u.descend(&p.entry, r, loads)
	}
}

package driver

import "github.com/gcbench/gcbench/internal/model/program"

// pool is one thread's part of a pool.
type pool struct {
	*program.Pool
	entry      structure
	head, link allocator
	table      []ref
	// leaked chains the entries that a pool adds and never evicts.
	leaked ref
	turn   int
}

func (p *pool) fill(t *thread, entries int) {
	p.table = newRefs(entries)
	for slot := range p.table {
		p.table[slot] = p.newEntry(t, slot)
	}
}

// newEntry ties the entry's sizes to its slot, so that the live size holds still.
func (p *pool) newEntry(t *thread, slot int) ref {
	b := builder{structure: &p.entry, start: slot * p.entry.Count, base: t.rand.Value()}
	body := b.build()
	if !p.Headed {
		return body
	}
	head := p.head()
	*valueOf(head) = b.base
	*fieldOf(head, program.HeadBody) = body
	*fieldOf(head, program.HeadLeaf) = newLeaf(b.base)
	return head
}

func newLeaf(value uint32) ref {
	leaf := newBytes(program.Leaf.Bytes)
	*valueOf(leaf) = value
	return leaf
}

func (p *pool) pick(t *thread) ref { return p.table[t.rand.Below(len(p.table))] }

func (p *pool) replace(t *thread) {
	for range p.Replace.Draw(&t.rand) {
		if p.Evict == program.Never {
			entry := p.newEntry(t, p.turn)
			link := p.link()
			*fieldOf(link, program.LinkEntry), *fieldOf(link, program.LinkNext) = entry, p.leaked
			p.leaked = link
		} else {
			slot := t.rand.Victim(p.Evict, len(p.table), p.turn)
			p.table[slot] = p.newEntry(t, slot)
		}
		p.turn++
	}
}

func (p *pool) store(t *thread) {
	for range p.Stores.Young {
		head := p.pick(t)
		*fieldOf(head, program.HeadLeaf) = newLeaf(t.rand.Value())
	}
	for range p.Stores.Old {
		head := p.pick(t)
		*fieldOf(head, program.HeadLink) = *fieldOf(head, program.HeadBody)
	}
	for range p.Stores.Clear {
		*fieldOf(p.pick(t), program.HeadLink) = nil
	}
	for range p.Stores.Primitive {
		head := p.pick(t)
		*valueOf(head) = t.rand.Value()
	}
	for range p.Stores.Swap {
		a := fieldOf(p.pick(t), program.HeadLeaf)
		b := fieldOf(p.pick(t), program.HeadLeaf)
		*a, *b = *b, *a
	}
}

func (p *pool) load(t *thread) {
	for loads := p.Loads; loads > 0; {
		object := p.pick(t)
		loads--
		if p.Headed {
			t.fold(*valueOf(object))
			if loads == 0 {
				return
			}
			field := t.rand.HeadField()
			object = *fieldOf(object, field)
			loads--
			if object == nil {
				continue
			}
			if field == program.HeadLeaf {
				t.fold(*valueOf(object))
				continue
			}
		}
		loads = p.entry.descend(t, object, loads)
	}
}

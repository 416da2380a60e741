package collectors

const (
	lineBytes = 64
	// Within a page, prefetching and the TLB make the next object cheap.
	nearBytes = 4096
)

// cache is a simple model of what a collector does to the application's loads
// from its pools. It charges two kinds of miss, and leaves out those that the
// application would have under any collector.
//
// Locality: a step from one object of an entry to another that lies over a
// page away misses as often as the heap in use exceeds the cache.
//
// Pollution: each line that the collector reads or writes evicts one of the
// application's, and a load that would have hit misses in that proportion.
type cache struct {
	lines float64
	// hitRate is the chance that a far object is in the cache, had the collector not run.
	hitRate      float64
	evictedLines float64
	touchedLines int64
	// owed is the fraction of a miss that has not been charged yet.
	owed float64
}

// update takes in what the collector has done since the last request.
func (c *cache) update(m *Machine) {
	touched := m.ledger.total(MarkObject) + 2*m.ledger.total(CopyByte)/lineBytes
	c.evictedLines = min(c.lines, c.evictedLines+float64(touched-c.touchedLines))
	c.touchedLines = touched
	c.hitRate = min(1, c.lines*lineBytes/float64(max(1, m.collector.UsedBytes())))
}

// step charges for a load that led from one object to another. from is Nil for an entry's first.
func (c *cache) step(t *Thread, from, to Ref) {
	if c.lines == 0 {
		return
	}
	if from != Nil {
		objects := t.machine.heap.objects
		if distance := objects[to].Addr - objects[from].Addr; max(distance, -distance) < nearBytes {
			return
		}
		c.owed += 1 - c.hitRate
	}
	polluted := c.hitRate * c.evictedLines / c.lines
	c.evictedLines -= polluted
	c.owed += polluted
	if c.owed >= 1 {
		c.owed--
		t.Charge(cacheMiss, 1)
	}
}

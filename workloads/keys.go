package workloads

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
)

func init() {
	schema.Declare(workloadType)
	schema.Declare(programType)
}

// Limits that several keys share. docs/workloads.md lists them all.
const (
	maxRequests   = 1_000_000_000
	maxRounds     = 1_000_000_000
	maxPerRequest = 100_000_000
	maxParts      = 64
)

func workloadType() schema.Type[Workload] {
	t := schema.Object((*Workload).keys)
	t.JSON.AnyOf = []*schema.JSON{schema.Has("objects"), schema.Has("pools"), schema.Has("loop")}
	decode := t.Decode
	t.Decode = func(d *yamldoc.Decoder, n *yamldoc.Node) Workload {
		w := decode(d, n)
		if n.Kind == yamldoc.Map && cmp.Or(n.Get("objects"), n.Get("pools"), n.Get("loop")) == nil {
			d.Failf(n, `the workload allocates nothing; add "objects" or "pools"`)
		}
		for i := range w.Pools {
			w.Pools[i].Name = cmp.Or(w.Pools[i].Name, strconv.Itoa(i))
		}
		return w
	}
	return t
}

func (w *Workload) keys() []schema.Key {
	return []schema.Key{
		schema.Field("name", &w.Name, schema.Name(), "What tables and plots call the workload.").Need("shop"),
		descriptionKey(&w.Description),
		schema.Field("requests", &w.Requests, schema.Int(1, maxRequests), "Requests in one iteration, shared among the threads.").Need("2000"),
		schema.Field("threads", &w.Threads, schema.Int(1, program.MaxThreads).Or("cpus", 0).Default(0), "A count, or one for each of the cell's CPUs."),
		schema.Field("compute", &w.ComputeRounds, schema.Int(0, maxRounds), "Rounds of integer mixing in each request, of about five cycles each. It allocates nothing."),
		schema.Field("rate", &w.RatePerSecond, schema.Rate(0.01, 1e9), "Evenly spaced arrivals, such as 500/s. By default requests run back to back."),
		schema.Field("unpolled", &w.Unpolled, schema.Object((*Unpolled).keys), "A loop with no safepoint poll."),
		minheapKey(&w.MinheapBytes),
		schema.Field("objects", &w.Objects, parts(objectsType((*Group).keys, func(g *Group) *Objects { return &g.Objects })), "What each request allocates."),
		schema.Field("pools", &w.Pools, parts(schema.Object((*Pool).keys)), "What outlives a request."),
		schema.Field("loop", &w.Loop, schema.Pointer(schema.Object((*Loop).keys).Then(completeLoop)), "One operation that each request repeats, to price its barrier."),
		schema.Field("collect_every", &w.CollectEvery, schema.Duration(100*time.Microsecond, time.Hour).Or("off", 0).Default(0), "The time between forced collections."),
	}
}

func descriptionKey(text *string) schema.Key {
	t := schema.Text()
	t.JSON = schema.AnyOf(t.JSON, schema.Null())
	t.Decode = func(d *yamldoc.Decoder, n *yamldoc.Node) string {
		if n.Kind == yamldoc.Null {
			return ""
		}
		return strings.Join(strings.Fields(schema.Text().Decode(d, n)), " ")
	}
	return schema.Field("description", text, t, "A line about it.")
}

func minheapKey(bytes *int64) schema.Key {
	return schema.Field("minheap", bytes, schema.Bytes(units.MiB, program.MaxHeapBytes), "What 1x is under heap_basis: minheap.")
}

func (u *Unpolled) keys() []schema.Key {
	return []schema.Key{
		schema.Field("rounds", &u.Rounds, schema.Int(0, maxRounds), "Rounds of the loop.").Need("1000000"),
		schema.Field("every", &u.Every, schema.Int(1, maxRequests).Default(1), "One request in this many runs it."),
	}
}

// parts is a list of items whose names differ.
func parts[T any](item schema.Type[T]) schema.Type[[]T] {
	return schema.List(item, maxParts).Then(func(d *yamldoc.Decoder, list *yamldoc.Node, items *[]T) {
		taken := map[string]bool{}
		for i := range *items {
			name := list.Item(i).Get("name")
			if name == nil {
				continue
			}
			if taken[yamldoc.Fold(name.Text)] {
				d.Failf(name, "two %s are named %q; rename one", yamldoc.Fold(list.Name), name.Text)
			}
			taken[yamldoc.Fold(name.Text)] = true
		}
	})
}

func partNameKey(name *string) schema.Key {
	return schema.Field("name", name, schema.Name(), "What a sweep's vary calls it, beside its index from 0.")
}

func (g *Group) keys() []schema.Key {
	temporary := schema.Field("temporary", &g.Temporary, schema.Float(0, 1).Default(0), "The share that dies at once. The rest lives until the request ends.")
	return slices.Concat([]schema.Key{partNameKey(&g.Name)}, g.Objects.keys(), []schema.Key{temporary})
}

func (o *Objects) keys() []schema.Key {
	return []schema.Key{
		schema.Field("count", &o.Count, schema.Int(1, maxPerRequest).Default(1), "How many objects."),
		schema.Field("size", &o.Sizes, sizesType(), "Nominal bytes: one size, or sizes with weights, such as {24: 0.7, 200: 0.3}.").Need("64"),
		schema.Field("refs", &o.Refs, schema.Int(0, 10_000_000), "Pointer fields in each object. Default: 0; 1 for a list or a cycle; 2 for a tree."),
		schema.Field("shape", &o.Shape, schema.Choice(program.ShapeWords...).Default("flat"), "How the objects are linked. An array holds flat ones."),
	}
}

// objectsType is a map with the keys of Objects among its own. It gives a shape the pointer fields that it needs.
func objectsType[T any](bind func(*T) []schema.Key, objectsOf func(*T) *Objects) schema.Type[T] {
	return schema.Object(bind).Then(func(d *yamldoc.Decoder, n *yamldoc.Node, value *T) {
		o := objectsOf(value)
		if n.Get("refs") == nil {
			o.Refs = map[string]int{"list": 1, "cycle": 1, "tree": 2}[o.Shape]
		}
		if o.Refs > 0 {
			return
		}
		if o.Shape != "flat" && o.Count > 1 {
			d.Failf(n.Get("refs"), "objects with no pointer field cannot form a %s; set refs to 1 or more, or shape to flat", o.Shape)
		}
		o.Shape = "flat"
	})
}

func sizesType() schema.Type[[]Size] {
	const maxSizes = 64
	size, weight := schema.SmallBytes(1, units.GiB), schema.Float(0, 1e12)
	weight.JSON.Minimum, weight.JSON.ExclusiveMinimum = "", "0"
	weighted := schema.Table(schema.Matching(`[0-9][0-9_]*|`+schema.BytesPattern), weight.JSON)
	weighted.MinProperties, weighted.MaxProperties = 1, maxSizes
	return schema.Type[[]Size]{
		JSON: schema.AnyOf(size.JSON, weighted),
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) (sizes []Size) {
			if n.Kind != yamldoc.Map {
				return []Size{{Bytes: size.Decode(d, n), Share: 1}}
			}
			if len(n.Keys) == 0 || len(n.Keys) > maxSizes {
				d.Failf(n, "give from 1 to %d sizes with their weights, such as {24: 0.7, 200: 0.3}", maxSizes)
				return nil
			}
			for i, key := range n.Keys {
				sizes = append(sizes, Size{Bytes: size.Decode(d, key), Share: weight.Decode(d, n.Items[i])})
			}
			return sizes
		},
		Encode: func(sizes []Size) *yamldoc.Node {
			n := &yamldoc.Node{Kind: yamldoc.Map}
			for _, s := range sizes {
				n.Keys = append(n.Keys, size.Encode(s.Bytes).Under("size", ""))
				n.Items = append(n.Items, weight.Encode(s.Share))
			}
			return n
		},
	}.Then(normaliseShares)
}

func normaliseShares(d *yamldoc.Decoder, n *yamldoc.Node, all *[]Size) {
	sizes, total := *all, 0.0
	for i, size := range sizes {
		if size.Share == 0 {
			d.Failf(n.Items[i], "a weight must be above 0; remove the size instead")
			return
		}
		total += size.Share
	}
	for i := range sizes {
		sizes[i].Share /= total
		if sizes[i].Share*program.TapeLength < 1 {
			d.Failf(n.Items[i], "this size is rarer than the limit of 1 object in %d; give it an item of its own with a small count", program.TapeLength)
		}
	}
	// The order in the file must not change the program.
	slices.SortStableFunc(sizes, func(a, b Size) int { return cmp.Compare(a.Bytes, b.Bytes) })
}

func (p *Pool) keys() []schema.Key {
	entry := objectsType((*Objects).keys, func(o *Objects) *Objects { return o })
	return []schema.Key{
		partNameKey(&p.Name),
		schema.Field("size", &p.SizeBytes, schema.Bytes(1, program.MaxHeapBytes), "The pool's nominal size. It is filled before the first iteration.").Need("32MiB"),
		schema.Field("entry", &p.Entry, entry, "The objects of one entry.").Need("{count: 50, size: 64}"),
		schema.Field("replace", &p.Replace, schema.Float(0, maxPerRequest), "Entries replaced in each request, which sets their lifetime. A fraction is a probability."),
		schema.Field("evict", &p.Evict, schema.Choice(program.EvictWords...).Default("fifo"), "Which entry a new one replaces; never is a leak."),
		schema.Field("loads", &p.Loads, schema.Int(0, maxPerRequest), "Reference loads in each request, down random paths of random entries."),
		schema.Field("stores", &p.Stores, schema.Object((*Stores).keys), "Stores in each request into random entries, by kind."),
	}
}

func (s *Stores) keys() []schema.Key {
	count := schema.Int(0, maxPerRequest)
	return []schema.Key{
		schema.Field("young", &s.Young, count, "Stores that replace an entry's leaf with a fresh one."),
		schema.Field("old", &s.Old, count, "Stores that point a field at the entry's own objects."),
		schema.Field("clear", &s.Clear, count, "Stores that set that field to nil."),
		schema.Field("primitive", &s.Primitive, count, "Stores of an integer."),
		schema.Field("swap", &s.Swap, count, "Exchanges of two entries' leaves."),
	}
}

func (l *Loop) keys() []schema.Key {
	// This makes a ring far larger than a core's own caches.
	const defaultSlots = 1_000_000
	return []schema.Key{
		schema.Field("operation", &l.Operation, schema.Choice(program.OperationWords...), "The load or the store to repeat.").Need("chase"),
		schema.Field("count", &l.Count, schema.Int(1, maxPerRequest), "Operations in each request.").Need("10000"),
		schema.Field("slots", &l.Slots, schema.Int(1, program.MaxEntries).Default(defaultSlots), "The size of the ring that it walks."),
	}
}

func completeLoop(_ *yamldoc.Decoder, _ *yamldoc.Node, l *Loop) {
	// Refusing slots here would refuse a sweep that varies the operation, or the slots of several loops.
	if l.Operation == program.OperationWords[program.Reread] {
		l.Slots = 1
	}
}

package workloads

import (
	"cmp"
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
	t.JSON.AnyOf = []*schema.JSON{schema.Has("objects"), schema.Has("pools"), schema.Has("loop"), schema.Has("kinds")}
	decode := t.Decode
	t.Decode = func(d *yamldoc.Decoder, n *yamldoc.Node) Workload {
		w := decode(d, n)
		if n.Kind == yamldoc.Map && cmp.Or(n.Get("objects"), n.Get("pools"), n.Get("loop"), objectsOfAKind(n)) == nil {
			d.Failf(n, `the workload allocates nothing; add "objects" or "pools"`)
		}
		for i := range w.Pools {
			w.Pools[i].Name = cmp.Or(w.Pools[i].Name, strconv.Itoa(i))
		}
		return w
	}
	return t.Then(checkMix)
}

func (w *Workload) keys() []schema.Key {
	return []schema.Key{
		schema.Field("name", &w.Name, schema.Name(), "What tables and plots call the workload.").Need("shop"),
		descriptionKey(&w.Description),
		schema.Field("requests", &w.Requests, schema.Int(1, maxRequests), "Requests in one iteration, shared among the threads.").Need("2000"),
		schema.Field("threads", &w.Threads, schema.Int(1, program.MaxThreads).Or("cpus", 0).Default(0), "A count, or one for each of the cell's CPUs."),
		computeKey(&w.ComputeRounds),
		schema.Field("serial", &w.SerialShare, schema.Float(0, 1), "The share of each request's compute that runs under one lock."),
		waitKey(&w.Wait),
		schema.Field("rate", &w.RatePerSecond, schema.Rate(0.01, 1e9), "How often requests arrive, such as 500/s. By default they run back to back."),
		schema.Field("arrivals", &w.PoissonArrivals, arrivalsType(), "How the arrivals of a rate are spaced."),
		schema.Field("unpolled", &w.Unpolled, schema.Object((*Unpolled).keys), "A loop with no safepoint poll."),
		minheapKey(&w.MinheapBytes),
		schema.Field("compiled_methods", &w.CompiledMethods, schema.Int(0, program.MaxCompiledMethods),
			"How many methods a JVM has compiled for the program. Only a model of a sweep's machine counts them."),
		objectsKey(&w.Objects),
		schema.Field("kinds", &w.Kinds, parts(schema.Object((*Kind).keys), program.MaxKinds), "A mix of requests, in place of compute, wait and objects."),
		schema.Field("phases", &w.Phases, parts(schema.Object((*Phase).keys), program.MaxPhases), "The parts of an iteration, in order."),
		schema.Field("pools", &w.Pools, parts(schema.Object((*Pool).keys), maxParts), "Tables that outlive a request, and what each request does to them."),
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
func parts[T any](item schema.Type[T], most int) schema.Type[[]T] {
	return schema.List(item, most).Then(func(d *yamldoc.Decoder, list *yamldoc.Node, items *[]T) {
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

func (p *Pool) keys() []schema.Key {
	entry := objectsType((*Objects).entryKeys, func(o *Objects) *Objects { return o })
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

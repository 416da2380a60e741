package workloads

import (
	"time"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
)

// Schema describes what Decode takes.
func Schema() *schema.Schema {
	s := schema.Object(workloadKeys, schema.Fields{
		"name":        schema.Name(yamldoc.MaxNameRunes).Doc("What tables and plots call the workload."),
		"description": schema.AnyOf(schema.Text(), schema.Null()).Doc("A line about it."),
		"requests":    schema.Int(1, maxRequests).Doc("Requests in one iteration, shared among the threads."),
		"threads":     schema.Int(1, MaxThreads).Or("cpus").Doc("A count, or by default one for each of the cell's CPUs."),
		"compute":     schema.Int(0, maxRounds).Doc("Rounds of integer mixing in each request, of about five cycles each. It allocates nothing."),
		"rate":        schema.Rate(minRate, maxRate).Doc("Evenly spaced arrivals, such as 500/s. By default requests run back to back."),
		"minheap":     schema.Bytes(units.MiB, MaxHeapBytes).Doc("What 1x is under heap_basis: minheap."),
		"unpolled": schema.Object(unpolledKeys, schema.Fields{
			"rounds": schema.Int(0, maxRounds).Doc("Rounds of the loop."),
			"every":  schema.Int(1, maxRequests).Doc("One request in this many runs it. Default: 1."),
		}, "rounds").Doc("A loop with no safepoint poll."),
		"objects": schema.List(groupSchema(), maxParts).Doc("What each request allocates."),
		"pools":   schema.List(poolSchema(), maxParts).Doc("What outlives a request."),
		"loop": schema.Object(loopKeys, schema.Fields{
			"operation": schema.Choice(operationWords...).Doc("The load or the store to repeat."),
			"count":     schema.Int(1, maxPerRequest).Doc("Operations in each request."),
			"slots":     schema.Int(1, maxEntries).Doc("The size of the ring that it walks. Default: 1000000."),
		}, "operation", "count").Doc("One operation that each request repeats, to price its barrier."),
		"collect_every": schema.Duration(minCollectGap, time.Hour).Or("off").Doc("The time between forced collections. Default: off."),
	}, "name", "requests")
	s.AnyOf = []*schema.Schema{schema.Has("objects"), schema.Has("pools"), schema.Has("loop")}
	return s
}

func objectFields() schema.Fields {
	weight := schema.Float(0, maxWeight)
	weight.Minimum, weight.ExclusiveMinimum = "", "0"
	weighted := schema.Table(schema.Matching(`[0-9][0-9_]*|`+schema.BytesPattern), weight)
	weighted.MinProperties, weighted.MaxProperties = 1, maxSizes
	return schema.Fields{
		"count": schema.Int(1, maxPerRequest).Doc("How many objects. Default: 1."),
		"size":  schema.AnyOf(schema.SmallBytes(1, maxObjectBytes), weighted).Doc("Nominal bytes: one size, or sizes with weights, such as {24: 0.7, 200: 0.3}."),
		"refs":  schema.Int(0, maxRefs).Doc("Pointer fields in each object. Default: 0; 1 for a list or a cycle; 2 for a tree."),
		"shape": schema.Choice(shapeWords...).Doc("How the objects are linked. Default: flat, where an array holds them."),
	}
}

func partName() *schema.Schema {
	return schema.Name(yamldoc.MaxNameRunes).Doc("What a sweep's vary calls it, beside its index from 0.")
}

func groupSchema() *schema.Schema {
	return schema.Object(groupKeys, objectFields().With(schema.Fields{
		"name":      partName(),
		"temporary": schema.Float(0, 1).Doc("The share that dies at once. The rest lives until the request ends. Default: 0."),
	}), "size")
}

func poolSchema() *schema.Schema {
	count := schema.Int(0, maxPerRequest)
	return schema.Object(poolKeys, schema.Fields{
		"name":    partName(),
		"size":    schema.Bytes(1, MaxHeapBytes).Doc("The pool's nominal size. It is filled before the first iteration."),
		"entry":   schema.Object(entryKeys, objectFields(), "size").Doc("The objects of one entry."),
		"replace": schema.Float(0, maxPerRequest).Doc("Entries replaced in each request, which sets their lifetime. A fraction is a probability."),
		"evict":   schema.Choice(evictWords...).Doc("Which entry a new one replaces; never is a leak. Default: fifo."),
		"loads":   count.Doc("Reference loads in each request, down random paths of random entries."),
		"stores": schema.Object(storeKeys, schema.Fields{
			"young":     count.Doc("Stores that replace an entry's leaf with a fresh one."),
			"old":       count.Doc("Stores that point a field at the entry's own objects."),
			"clear":     count.Doc("Stores that set that field to nil."),
			"primitive": count.Doc("Stores of an integer."),
			"swap":      count.Doc("Exchanges of two entries' leaves."),
		}).Doc("Stores in each request into random entries, by kind."),
	}, "size", "entry")
}

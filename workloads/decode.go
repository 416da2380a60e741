package workloads

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
)

// The limits of the format. docs/workloads.md lists them.
const (
	// MaxThreads also bounds the CPUs of a cell, since threads may follow them.
	MaxThreads = program.MaxThreads
	// MaxHeapBytes bounds every heap and pool.
	MaxHeapBytes = units.TiB

	maxRequests    = 1_000_000_000
	maxRounds      = 1_000_000_000
	maxPerRequest  = 100_000_000
	maxObjectBytes = units.GiB
	maxRefs        = 10_000_000
	maxSizes       = 64
	maxWeight      = 1e12
	maxParts       = 64
	maxEntries     = 200_000_000
	minRate        = 0.01
	maxRate        = 1e9
	minCollectGap  = 100 * time.Microsecond
)

// The keys of each part of the format.
var (
	workloadKeys = []string{"name", "description", "requests", "threads", "compute", "rate", "unpolled", "minheap", "objects", "pools", "loop", "collect_every"}
	unpolledKeys = []string{"rounds", "every"}
	entryKeys    = []string{"count", "size", "refs", "shape"}
	groupKeys    = []string{"name", "count", "size", "refs", "shape", "temporary"}
	poolKeys     = []string{"name", "size", "entry", "replace", "evict", "loads", "stores"}
	storeKeys    = []string{"young", "old", "clear", "primitive", "swap"}
)

// LooksLike reports whether a file is meant as a workload, not as a sweep.
func LooksLike(root *yamldoc.Node) bool {
	return root.Get("workloads") == nil &&
		(root.Get("requests") != nil || root.Get("objects") != nil || root.Get("pools") != nil)
}

// Decode checks a workload. It returns nil after noting any problem in d.
func Decode(d *yamldoc.Decoder, root *yamldoc.Node) *Workload {
	before := d.Failures()
	if !d.Map(root, workloadKeys...) {
		return nil
	}
	w := &Workload{
		Name:          d.Name(d.Need(root, "name", "shop"), ""),
		Requests:      d.Int(d.Need(root, "requests", "2000"), 1, 1, maxRequests),
		ComputeRounds: d.Int(root.Get("compute"), 0, 0, maxRounds),
		RatePerSecond: d.Rate(root.Get("rate"), 0, minRate, maxRate),
		MinheapBytes:  d.Bytes(root.Get("minheap"), 0, units.MiB, MaxHeapBytes),
	}
	if description := root.Get("description"); description != nil && description.Kind != yamldoc.Null {
		w.Description = strings.Join(strings.Fields(d.Text(description, "")), " ")
	}
	if threads := root.Get("threads"); !threads.Is("cpus") {
		w.Threads = d.IntOr("cpus", threads, 0, 1, MaxThreads)
	}
	if n := root.Get("unpolled"); d.Map(n, unpolledKeys...) {
		w.Unpolled.Rounds = d.Int(d.Need(n, "rounds", "1000000"), 0, 0, maxRounds)
		w.Unpolled.Every = d.Int(n.Get("every"), 1, 1, maxRequests)
	}
	w.Loop = decodeLoop(d, root.Get("loop"))
	if n := root.Get("collect_every"); !n.Is("off") {
		w.CollectEveryNs = d.Duration(n, 0, minCollectGap, time.Hour).Nanoseconds()
	}
	if root.Get("objects") == nil && root.Get("pools") == nil && root.Get("loop") == nil {
		d.Failf(root, `the workload allocates nothing; add "objects" or "pools"`)
	}
	names := map[string]bool{}
	for _, n := range d.List(root.Get("objects"), maxParts) {
		if d.Map(n, groupKeys...) {
			w.Objects = append(w.Objects, Group{
				Name:      decodePartName(d, n, "objects", "", names),
				Objects:   decodeObjects(d, n),
				Temporary: d.Float(n.Get("temporary"), 0, 0, 1),
			})
		}
	}
	for i, n := range d.List(root.Get("pools"), maxParts) {
		if d.Map(n, poolKeys...) {
			w.Pools = append(w.Pools, decodePool(d, n, decodePartName(d, n, "pools", fmt.Sprint(i), names)))
		}
	}
	if d.Failures() > before {
		return nil
	}
	return w
}

func decodePartName(d *yamldoc.Decoder, part *yamldoc.Node, list, fallback string, taken map[string]bool) string {
	n := part.Get("name")
	if n == nil {
		return fallback
	}
	name := d.Name(n, fallback)
	key := list + "." + yamldoc.Fold(name)
	if taken[key] {
		d.Failf(n, "two %s are named %q; rename one", list, name)
	}
	taken[key] = true
	return name
}

func decodeObjects(d *yamldoc.Decoder, n *yamldoc.Node) Objects {
	before := d.Failures()
	o := Objects{
		Count: d.Int(n.Get("count"), 1, 1, maxPerRequest),
		Sizes: decodeSizes(d, d.Need(n, "size", "64")),
	}
	shape := program.Shape(d.Choice(n.Get("shape"), int(program.Flat), shapeWords...))
	defaultRefs := map[program.Shape]int{program.List: 1, program.Cycle: 1, program.Tree: 2}[shape]
	o.Shape, o.Refs = shapeWords[shape], d.Int(n.Get("refs"), defaultRefs, 0, maxRefs)
	if o.Refs == 0 && shape != program.Flat && o.Count > 1 && d.Failures() == before {
		d.Failf(n.Get("refs"), "objects with no pointer field cannot form a %s; set refs to 1 or more, or shape to flat", o.Shape)
	}
	return o
}

func decodeSizes(d *yamldoc.Decoder, n *yamldoc.Node) []Size {
	if n == nil || n.Kind != yamldoc.Map {
		return []Size{{Bytes: int(d.SmallBytes(n, 1, 1, maxObjectBytes)), Share: 1}}
	}
	if len(n.Keys) == 0 || len(n.Keys) > maxSizes {
		d.Failf(n, "give from 1 to %d sizes with their weights, such as {24: 0.7, 200: 0.3}", maxSizes)
		return nil
	}
	sizes := make([]Size, len(n.Keys))
	total := 0.0
	for i, key := range n.Keys {
		weight := d.Float(n.Items[i], 1, 0, maxWeight)
		if weight == 0 {
			d.Failf(n.Items[i], "a weight must be above 0; remove the size instead")
			return nil
		}
		sizes[i] = Size{Bytes: int(d.SmallBytes(key, 1, 1, maxObjectBytes)), Share: weight}
		total += weight
	}
	for i := range sizes {
		sizes[i].Share /= total
		if sizes[i].Share*tapeLength < 1 {
			d.Failf(n.Items[i], "this size is rarer than the limit of 1 object in %d; give it an item of its own with a small count", tapeLength)
		}
	}
	// The order in the file must not change the program.
	slices.SortStableFunc(sizes, func(a, b Size) int { return cmp.Compare(a.Bytes, b.Bytes) })
	return sizes
}

func decodePool(d *yamldoc.Decoder, n *yamldoc.Node, name string) Pool {
	before := d.Failures()
	p := Pool{
		Name:      name,
		SizeBytes: d.Bytes(d.Need(n, "size", "32MiB"), 1, 1, MaxHeapBytes),
		Replace:   d.Float(n.Get("replace"), 0, 0, maxPerRequest),
		Evict:     evictWords[d.Choice(n.Get("evict"), int(program.FIFO), evictWords...)],
		Loads:     d.Int(n.Get("loads"), 0, 0, maxPerRequest),
	}
	if entry := d.Need(n, "entry", "{count: 50, size: 64}"); d.Map(entry, entryKeys...) {
		p.Entry = decodeObjects(d, entry)
	}
	if stores := n.Get("stores"); d.Map(stores, storeKeys...) {
		count := func(key string) int { return d.Int(stores.Get(key), 0, 0, maxPerRequest) }
		p.Stores = program.Stores{
			Young: count("young"), Old: count("old"), Clear: count("clear"), Primitive: count("primitive"), Swap: count("swap"),
		}
	}
	if d.Failures() > before {
		return p
	}
	compiled := compilePool(p)
	switch entryBytes := compiled.EntryAmount(program.Nominal).Bytes; {
	case compiled.Entries == 0:
		d.Failf(n.Get("size"), "%s holds no entry, as one takes %s; raise the size or shrink the entry",
			units.Bytes(p.SizeBytes), units.Bytes(math.Ceil(entryBytes)))
	case compiled.Entries > maxEntries:
		d.Failf(n.Get("size"), "%s of these entries is over the limit of %d in a pool; lower the size or use larger entries",
			units.Bytes(p.SizeBytes), maxEntries)
	}
	return p
}

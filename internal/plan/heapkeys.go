package plan

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
)

const heapSizePattern = schema.NumberPattern + ` ?[xX×]|` + schema.BytesPattern

func heapType() schema.Type[Heap] {
	return schema.Scalar(schema.Matching(heapSizePattern), ParseHeap, func(h Heap) string { return h.Size })
}

// heapRange is an item of heaps that stands for several.
type heapRange struct {
	from, to Heap
	steps    int
}

func (r *heapRange) keys() []schema.Key {
	return []schema.Key{
		schema.Field("from", &r.from, heapType(), "The smallest heap: a size or a multiple.").Need("1.2x"),
		schema.Field("to", &r.to, heapType(), "The largest, written in the same way.").Need("6x"),
		schema.Field("steps", &r.steps, schema.Int(2, 100), "How many heaps, in equal ratios.").Need("8"),
	}
}

// workloadHeaps is an item of heaps that is for one workload.
type workloadHeaps struct {
	workload string
	heaps    [][]Heap
}

func (w *workloadHeaps) keys() []schema.Key {
	heaps := schema.List(schema.Type[[]Heap]{JSON: schema.Ref("heap"), Decode: decodeHeapOrRange}, maxListItems)
	return []schema.Key{
		schema.Field("workload", &w.workload, schema.Name(), "The name of one of the sweep's workloads.").Need("xalan"),
		schema.Field("heaps", &w.heaps, heaps, "Heaps for that workload alone.").Need("[2x, 64MiB]"),
	}
}

func heapDefinitions() schema.Fields {
	return schema.Fields{
		"heap":  schema.AnyOf(heapType().JSON, schema.Matching(`gogc ?= ?[0-9]+`), schema.Enum("default"), schema.Object((*heapRange).keys).JSON),
		"heaps": schema.ListOf(schema.AnyOf(schema.Ref("heap"), schema.Object((*workloadHeaps).keys).JSON), maxListItems),
	}
}

func heapsType() schema.Type[[]Heap] {
	item := schema.Type[Heap]{Encode: func(h Heap) *yamldoc.Node {
		size := heapType().Encode(h)
		if h.Workload == "" {
			return size
		}
		return new(yamldoc.Node).With("workload", yamldoc.Word("workload", h.Workload)).With("heaps", size)
	}}
	return schema.Type[[]Heap]{JSON: schema.Ref("heaps"), Decode: decodeHeaps, Encode: schema.List(item, maxListItems).Encode}
}

func decodeHeaps(d *yamldoc.Decoder, n *yamldoc.Node) (heaps []Heap) {
	for _, item := range d.List(n, maxListItems) {
		var some workloadHeaps
		if cmp.Or(item.Get("workload"), item.Get("heaps")) == nil {
			some.heaps = [][]Heap{decodeHeapOrRange(d, item)}
		} else {
			some = schema.Object((*workloadHeaps).keys).Decode(d, item)
		}
		for _, h := range slices.Concat(some.heaps...) {
			h.Workload, h.workloadAt = some.workload, item.Get("workload")
			if slices.ContainsFunc(heaps, func(other Heap) bool { return other.Size == h.Size && (h.Workload == "" || other.suits(h.Workload)) }) {
				d.Failf(h.at, "the heap %s comes twice; remove one, or use fewer steps", h.Size)
			}
			heaps = append(heaps, h)
		}
	}
	return heaps
}

func decodeHeapOrRange(d *yamldoc.Decoder, n *yamldoc.Node) (heaps []Heap) {
	if n.Kind == yamldoc.Map {
		schema.Object((*heapRange).keys).Then(func(_ *yamldoc.Decoder, _ *yamldoc.Node, r *heapRange) {
			var err error
			if heaps, err = r.heaps(); err != nil {
				d.Failf(n, "%v", err)
			}
		}).Decode(d, n)
	} else if h := heapType().Decode(d, n); h.Size != "" {
		heaps = []Heap{h}
	}
	for i := range heaps {
		heaps[i].at = n
	}
	return heaps
}

// heaps spaces them by equal ratios, which puts more of them where the cost changes fastest.
func (r heapRange) heaps() ([]Heap, error) {
	first, last, unit := r.from.multiple, r.to.multiple, "x"
	if first == 0 {
		first, last, unit = float64(r.from.bytes)/units.MiB, float64(r.to.bytes)/units.MiB, "MiB"
	}
	if first == 0 || last <= first {
		return nil, errors.New("from and to must both be sizes or both be multiples, with from the smaller")
	}
	heaps := []Heap{r.from}
	for i := 1; i < r.steps-1; i++ {
		size := first * math.Pow(last/first, float64(i)/float64(r.steps-1))
		h, err := ParseHeap(units.Digits(size, 3) + unit)
		if err != nil {
			return nil, err
		}
		heaps = append(heaps, h)
	}
	return append(heaps, r.to), nil
}

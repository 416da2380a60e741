package workloads

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/units"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/model/program"
)

func objectsKey(groups *[]Group) schema.Key {
	item := objectsType((*Group).keys, func(g *Group) *Objects { return &g.Objects })
	return schema.Field("objects", groups, parts(item, maxParts), "What each request allocates.")
}

func (g *Group) keys() []schema.Key {
	count := func() float64 { return float64(g.Count) + g.Fraction }
	setCount := func(n float64) {
		g.Count = int(n)
		g.Fraction = n - float64(g.Count)
	}
	return slices.Concat([]schema.Key{
		partNameKey(&g.Name),
		schema.Property("count", count, setCount, countType(), "How many objects. With a fraction, some requests allocate one more than the others."),
	}, g.Objects.keys(), []schema.Key{
		schema.Field("temporary", &g.Temporary, schema.Float(0, 1).Default(0), "The share that dies at once."),
		schema.Field("lifetime", &g.Lifetimes, lifetimesType(),
			"When the rest are dropped: after the workload has allocated so many bytes, or their thread has served so many requests. One lifetime, or several with weights, such as {0: 0.9, 4MiB: 0.1}. Default: 1 request."),
	})
}

func countType() schema.Type[float64] {
	// A request's chance of one more object is kept in 32 bits.
	const leastCount = 1e-6
	whole, t := schema.Int(1, maxPerRequest), schema.Float(leastCount, maxPerRequest).Default(1)
	t.JSON.Pattern = whole.JSON.Pattern
	anyNumber := t.Decode
	t.Decode = func(d *yamldoc.Decoder, n *yamldoc.Node) float64 {
		// Only a whole number's reader knows that 1.000 may mean a thousand.
		if number, err := units.ParseNumber(n.Text); err != nil || units.Grouped(n.Text, ".") && number == math.Trunc(number) {
			return float64(whole.Decode(d, n))
		}
		return anyNumber(d, n)
	}
	return t
}

func (o *Objects) entryKeys() []schema.Key {
	count := schema.Field("count", &o.Count, schema.Int(1, maxPerRequest).Default(1), "How many objects.")
	return append([]schema.Key{count}, o.keys()...)
}

func (o *Objects) keys() []schema.Key {
	return []schema.Key{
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

// weighted is one value, or a map from values to their weights.
type weighted[V, T any] struct {
	noun, example string
	most          int
	value         schema.Type[V]
	// keyPattern matches a value as the key of a map.
	keyPattern string
	join       func(value V, weight float64) T
	split      func(T) (value V, weight float64)
}

func (w weighted[V, T]) asType() schema.Type[[]T] {
	weight := weightType()
	table := schema.Table(schema.Matching(w.keyPattern), weight.JSON)
	table.MinProperties, table.MaxProperties = 1, w.most
	return schema.Type[[]T]{
		JSON: schema.AnyOf(w.value.JSON, table),
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) (all []T) {
			if n.Kind != yamldoc.Map {
				return []T{w.join(w.value.Decode(d, n), 1)}
			}
			if len(n.Keys) == 0 || len(n.Keys) > w.most {
				d.Failf(n, "give from 1 to %d %ss with their weights, such as %s", w.most, w.noun, w.example)
				return nil
			}
			for i, key := range n.Keys {
				all = append(all, w.join(w.value.Decode(d, key), weight.Decode(d, n.Items[i])))
			}
			return all
		},
		Encode: func(all []T) *yamldoc.Node {
			n := &yamldoc.Node{Kind: yamldoc.Map}
			for _, each := range all {
				value, share := w.split(each)
				n.Keys = append(n.Keys, w.value.Encode(value).Under(w.noun, ""))
				n.Items = append(n.Items, weight.Encode(share))
			}
			return n
		},
	}
}

func weightType() schema.Type[float64] { return schema.Float(0, 1e12) }

func sizesType() schema.Type[[]Size] {
	t := weighted[int, Size]{
		noun: "size", example: "{24: 0.7, 200: 0.3}", most: 64,
		value: schema.SmallBytes(1, units.GiB), keyPattern: `[0-9][0-9_]*|` + schema.BytesPattern,
		join:  func(bytes int, share float64) Size { return Size{bytes, share} },
		split: func(s Size) (int, float64) { return s.Bytes, s.Share },
	}.asType()
	weight := t.JSON.AnyOf[1].AdditionalProperties.(*schema.JSON)
	weight.Minimum, weight.ExclusiveMinimum = "", "0"
	return t.Then(normaliseShares)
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

const requestWord = "request"

func lifetimesType() schema.Type[[]Lifetime] {
	const pattern = `0|([0-9]+ ?)?` + requestWord + `s?|` + schema.BytesPattern
	json := schema.AnyOf(schema.Matching(pattern), schema.Int(0, 0).JSON)
	return weighted[Lifetime, Lifetime]{
		noun: "lifetime", example: "{0: 0.9, 4MiB: 0.1}", most: 16,
		value: schema.Scalar(json, parseLifetime, formatLifetime), keyPattern: pattern,
		join:  func(l Lifetime, share float64) Lifetime { return Lifetime{l.Bytes, l.Requests, share} },
		split: func(l Lifetime) (Lifetime, float64) { return l, l.Share },
	}.asType().Then(normaliseLifetimes)
}

func parseLifetime(text string) (Lifetime, error) {
	number, unit := units.Split(text)
	if strings.TrimSuffix(unit, "s") == requestWord {
		count, err := units.ParseCount(cmp.Or(number, "1"))
		if err == nil && (count < 1 || count > maxRequests) {
			err = fmt.Errorf("%s is out of range; give from 1 to %s", text, units.Count(maxRequests, requestWord))
		}
		return Lifetime{Requests: int(count)}, err
	}
	if n, err := units.ParseNumber(text); err == nil && n == 0 {
		return Lifetime{}, nil
	}
	// To the JVM's users, 5m is a size.
	if _, err := units.ParseDuration(text); err == nil && unit != "m" {
		return Lifetime{}, fmt.Errorf("%q is a time, and a lifetime counts the bytes allocated meanwhile; multiply it by the allocation rate, and write a size such as 64MiB", text)
	}
	bytes, err := units.ParseBytes(text)
	if err == nil && bytes < 0 {
		err = errors.New("a lifetime cannot be negative; give 0, a size such as 64MiB, or a count such as 3 requests")
	}
	return Lifetime{Bytes: bytes}, err
}

func formatLifetime(l Lifetime) string {
	text := fmt.Sprint(l.Bytes, "B")
	if l.Requests != 0 {
		// With both, this is text that no reader takes, so that neither is dropped in silence.
		text = strings.TrimPrefix(fmt.Sprintf("%s %d %ss", text, l.Requests, requestWord), "0B ")
	}
	return text
}

func compareLifetimes(a, b Lifetime) int {
	return cmp.Or(cmp.Compare(a.Bytes, b.Bytes), cmp.Compare(a.Requests, b.Requests))
}

func normaliseLifetimes(d *yamldoc.Decoder, n *yamldoc.Node, all *[]Lifetime) {
	total := 0.0
	for i, l := range *all {
		total += l.Share
		if slices.ContainsFunc((*all)[:i], func(earlier Lifetime) bool { return compareLifetimes(earlier, l) == 0 }) {
			d.Failf(n.Keys[i], "this lifetime comes twice; add the two weights up")
		}
	}
	if total == 0 {
		d.Failf(n, "every weight is 0, so the objects have no lifetime; give one a weight above 0")
		return
	}
	*all = slices.DeleteFunc(*all, func(l Lifetime) bool { return l.Share == 0 })
	// The order in the file must not change the program.
	slices.SortFunc(*all, compareLifetimes)
	for i := range *all {
		(*all)[i].Share /= total
	}
}

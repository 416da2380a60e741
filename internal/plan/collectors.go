package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/schema"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/internal/record"
)

// Variant is an item of a sweep's collectors.
type Variant struct {
	// Use is a name from "gcbench list". Name is what reports call the variant, and is by default the same.
	Use, Name string
	// Options holds values as a file would, such as "pause_goal": "50ms".
	Options map[string]string
	// CPUs and Heaps replace the sweep's own.
	CPUs  []int
	Heaps []Heap

	// at is the item, and options a map of its options alone.
	at, options *yamldoc.Node
}

func (v *Variant) keys(kind target.Kind) []schema.Key {
	return []schema.Key{
		schema.Field("name", &v.Name, schema.Name(), "What tables and plots call this variant."),
		schema.Field("use", &v.Use, schema.Text(), kind.Summary),
		schema.Field("cpus", &v.CPUs, cpusType(), "This variant's own counts of CPUs."),
		schema.Field("heaps", &v.Heaps, heapsType(), "This variant's own heaps."),
	}
}

func plainVariant(use string, at *yamldoc.Node) Variant {
	return Variant{Use: use, Name: use, at: at, options: &yamldoc.Node{Pos: at.Pos, Kind: yamldoc.Map}}
}

func variantType(kinds []target.Kind) schema.Type[Variant] {
	return schema.Type[Variant]{
		JSON:   schema.Ref("collector"),
		Decode: func(d *yamldoc.Decoder, n *yamldoc.Node) Variant { return decodeVariant(d, n, kinds) },
		Encode: func(v Variant) *yamldoc.Node {
			n := schema.WriteKeys(v.keys(target.Kind{}), nil)
			for _, name := range slices.Sorted(maps.Keys(v.Options)) {
				n = n.With(name, valueNode(name, v.Options[name], v.options.Get(name)))
			}
			return n
		},
	}
}

func decodeVariant(d *yamldoc.Decoder, n *yamldoc.Node, kinds []target.Kind) Variant {
	use := n
	if n.Kind == yamldoc.Map {
		use = d.Need(n, "use", "go")
	}
	kind := yamldoc.Parsed(d, use, func(name string) (target.Kind, error) { return target.Find(kinds, name) })
	v := plainVariant(kind.Name, n)
	if kind.Name == "" || n.Kind != yamldoc.Map {
		return v
	}
	options := kind.Options()
	keys := append(v.keys(kind), options...)
	d.Map(n, schema.Names(keys)...)
	schema.ReadKeys(d, n, keys)
	v.Use = kind.Name
	v.Name = cmp.Or(v.Name, kind.Name)
	for _, option := range options {
		if value := n.Get(option.Name); value != nil {
			v.options = v.options.With(option.Name, value)
		}
	}
	v.Options = labels(v.options)
	return v
}

func variantSchema(kinds []target.Kind) *schema.JSON {
	var names []string
	variant := schema.Has("use")
	for _, kind := range kinds {
		names = append(names, kind.Name)
		keys := append(new(Variant).keys(kind), kind.Options()...)
		variant.AllOf = append(variant.AllOf, &schema.JSON{If: schema.HasWord("use", kind.Name), Then: schema.Describe(keys)})
	}
	variant.Properties = schema.Fields{"use": schema.Enum(names...)}
	return schema.AnyOf(schema.Enum(names...), variant)
}

// variants returns the sweep's collectors, or the default one.
func (s *Draft) variants() []Variant {
	if s.sweep.Collectors == nil {
		return []Variant{plainVariant(s.kinds[0].Name, s.root)}
	}
	return s.sweep.Collectors
}

func (s *Draft) kindOf(v Variant) target.Kind {
	kind, _ := target.Find(s.kinds, v.Use) // its type has checked the name
	return kind
}

func (s *Draft) checkVariants() {
	s.checkHeaps(s.sweep.Heaps, s.root.Get("heaps"))
	for i, v := range s.sweep.Collectors {
		if v.Name != "" && slices.ContainsFunc(s.sweep.Collectors[:i], func(other Variant) bool { return strings.EqualFold(other.Name, v.Name) }) {
			s.failf(v.at, "two collectors are named %q; remove one, or give it a name of its own", v.Name)
		}
		s.checkHeaps(v.Heaps, v.at.Get("heaps"))
	}
}

// configured is a variant with one choice of its varied options, and with the CPUs and heaps that apply to it.
type configured struct {
	*Collector
	index    int
	settings []record.Setting
	cpus     []cpuCount
	// heaps is nil where the sweep names none.
	heaps []Heap
}

type cpuCount struct {
	count int
	at    *yamldoc.Node
}

func (s *Draft) cpusOf(v Variant) (counts []cpuCount) {
	given, list := v.CPUs, v.at.Get("cpus")
	if given == nil {
		given, list = s.sweep.CPUs, s.root.Get("cpus")
	}
	if given == nil {
		return []cpuCount{{s.allCPUs(v), s.root}}
	}
	for i, count := range given {
		count = cmp.Or(count, s.allCPUs(v))
		// On a small machine "all" may be one of the others.
		if !slices.ContainsFunc(counts, func(c cpuCount) bool { return c.count == count }) {
			counts = append(counts, cpuCount{count, list.Item(i)})
		}
	}
	return counts
}

func (s *Draft) configure(v Variant) {
	kind, heaps := s.kindOf(v), v.Heaps
	if heaps == nil {
		heaps = s.sweep.Heaps
	}
	for _, choice := range s.choices(v.options, s.optionKeys(v)) {
		if len(s.configured) >= maxCells {
			s.tooManyCells()
			return
		}
		c := &Collector{
			Collector: record.Collector{Name: v.Name, Use: kind.Name, Basis: kind.Basis, Options: labels(choice.root)},
			Kind:      kind, Target: kind.Configure(&s.problems, choice.root),
		}
		if model, isModel := c.Target.(target.Model); isModel {
			model.UseMachine(s.sweep.Machine.Simulated())
			c.Machine = s.sweep.Machine.words()
		}
		s.price(c)
		s.Collectors = append(s.Collectors, c)
		s.configured = append(s.configured, configured{c, len(s.configured), choice.settings, s.cpusOf(v), heaps})
	}
}

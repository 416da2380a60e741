package plan

import (
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/measure/target"
	"github.com/gcbench/gcbench/workloads"
)

func (s *sweep) decodeCPUs(n *yamldoc.Node, fallback []cpuCount) []cpuCount {
	if n == nil {
		return fallback
	}
	var counts []cpuCount
	for _, item := range s.List(n, maxListItems) {
		count := len(s.plan.Pool)
		if !item.Is("all") {
			count = s.IntOr("all", item, 0, 1, workloads.MaxThreads)
		}
		// On a small machine "all" may be one of the others.
		if !slices.ContainsFunc(counts, func(c cpuCount) bool { return c.count == count }) {
			counts = append(counts, cpuCount{count, item})
		}
	}
	return counts
}

// variantKeys are those of any item of collectors, beside its kind's options.
var variantKeys = []string{"name", "use", "cpus", "heaps"}

func (s *sweep) decodeCollectors() {
	cpus := s.decodeCPUs(s.root.Get("cpus"), []cpuCount{{len(s.plan.Pool), s.root}})
	heaps := s.decodeHeaps(s.root.Get("heaps"), defaultHeaps(s.root))
	items := s.List(s.root.Get("collectors"), maxListItems)
	if s.root.Get("collectors") == nil {
		items = []*yamldoc.Node{{Pos: s.root.Pos, Kind: yamldoc.Scalar, Text: s.kinds[0].Name}}
	}
	for _, n := range items {
		use := n
		if n.Kind == yamldoc.Map {
			use = s.Need(n, "use", "go")
		}
		kind := yamldoc.Parsed(&s.Decoder, use, target.Kind{}, func(name string) (target.Kind, error) { return target.Find(s.kinds, name) })
		if kind.Name == "" {
			continue
		}
		v := variant{name: kind.Name, kind: kind, at: n, options: &yamldoc.Node{Pos: n.Pos, Kind: yamldoc.Map}, cpus: cpus, heaps: heaps}
		if n.Kind == yamldoc.Map {
			s.Map(n, slices.Concat(variantKeys, optionNames(kind))...)
			v.name, v.cpus, v.heaps = s.Name(n.Get("name"), v.name), s.decodeCPUs(n.Get("cpus"), cpus), s.decodeHeaps(n.Get("heaps"), heaps)
			for _, option := range optionNames(kind) {
				if value := n.Get(option); value != nil {
					v.options = v.options.With(option, value)
				}
			}
		}
		if slices.ContainsFunc(s.variants, func(other variant) bool { return strings.EqualFold(other.name, v.name) }) {
			s.Failf(n, "two collectors are named %q; remove one, or give it a name of its own", v.name)
		}
		kind.Configure(&s.Decoder, v.options)
		s.variants = append(s.variants, v)
	}
}

func optionNames(kind target.Kind) []string {
	names := make([]string, len(kind.Options))
	for i, o := range kind.Options {
		names[i] = o.Name
	}
	return names
}

package plan

import (
	"slices"
	"strings"

	"github.com/gcbench/gcbench/internal/base/suggest"
	"github.com/gcbench/gcbench/internal/base/yamldoc"
	"github.com/gcbench/gcbench/internal/plan/own"
	"github.com/gcbench/gcbench/internal/record"
	"github.com/gcbench/gcbench/workloads"
)

const maxAxes = 8

// axis is a key of vary.
type axis struct {
	key    string
	values []*yamldoc.Node
}

func (s *sweep) decodeVary() {
	n := s.root.Get("vary")
	if n == nil || s.Failures() > 0 {
		return // with a workload or a collector missing, every key would look unknown
	}
	if n.Kind != yamldoc.Map || len(n.Keys) > maxAxes {
		s.Failf(n, "expected up to %d lines such as \"pools.sessions.size: [32MiB, 256MiB]\"", maxAxes)
		return
	}
	var valid []string
	for _, src := range s.sources {
		for _, key := range workloads.Keys(src.root) {
			valid = append(valid, key.Path)
		}
	}
	for _, src := range s.ownSources {
		valid = append(valid, own.VaryKeys(src.root)...)
	}
	for _, v := range s.variants {
		valid = append(valid, slices.DeleteFunc(optionNames(v.kind), func(option string) bool { return v.options.Get(option) != nil })...)
	}
	for i, key := range n.Keys {
		at := slices.IndexFunc(valid, func(path string) bool { return yamldoc.Fold(path) == yamldoc.Fold(key.Text) })
		if at < 0 {
			s.Failf(key, "no workload or collector of this sweep has the key %q and leaves it free to vary; did you mean %q?", key.Text, suggest.Nearest(key.Text, valid))
			continue
		}
		a := axis{key: strings.ToLower(valid[at]), values: s.List(n.Items[i], maxListItems)}
		for j, value := range a.values {
			if slices.ContainsFunc(a.values[:j], func(other *yamldoc.Node) bool { return strings.EqualFold(label(other), label(value)) }) {
				s.Failf(value, "%s comes twice; remove one", label(value))
			}
		}
		s.axes, s.plan.VaryKeys = append(s.axes, a), append(s.plan.VaryKeys, a.key)
	}
}

// label writes a value on one line, for a column.
func label(n *yamldoc.Node) string {
	var items []string
	for i, item := range n.Items {
		items = append(items, label(item))
		if n.Kind == yamldoc.Map {
			items[i] = label(n.Keys[i]) + ": " + items[i]
		}
	}
	switch n.Kind {
	case yamldoc.Map:
		return "{" + strings.Join(items, ", ") + "}"
	case yamldoc.List:
		return "[" + strings.Join(items, ", ") + "]"
	}
	return tidy(n.Text)
}

// choice is a workload or a collector's options, with a value for each axis that applies to it.
type choice struct {
	root     *yamldoc.Node
	settings []record.Setting
}

// choices returns every combination of the axes for which set returns a tree.
func (s *sweep) choices(root *yamldoc.Node, set func(root *yamldoc.Node, key string, value *yamldoc.Node) *yamldoc.Node) []choice {
	all := []choice{{root: root}}
	for _, a := range s.axes {
		if set(root, a.key, a.values[0]) == nil {
			continue
		}
		if len(all)*len(a.values) > maxCells {
			s.tooManyCells()
			return nil
		}
		var next []choice
		for _, c := range all {
			for _, value := range a.values {
				next = append(next, choice{set(c.root, a.key, value), append(slices.Clip(c.settings), record.Setting{Key: a.key, Value: label(value)})})
			}
		}
		all = next
	}
	return all
}

func (s *sweep) workloadChoices(src source) []choice {
	keys := slices.DeleteFunc(workloads.Keys(src.root), func(k workloads.Key) bool {
		return !slices.ContainsFunc(s.axes, func(a axis) bool { return strings.EqualFold(k.Path, a.key) })
	})
	for i, k := range keys {
		if j := slices.IndexFunc(keys[:i], k.Same); j >= 0 && keys[j].Path != k.Path {
			s.Failf(s.root.Get("vary"), "%s and %s are one key; keep one", keys[j].Path, k.Path)
		}
	}
	return s.choices(src.root, func(root *yamldoc.Node, path string, value *yamldoc.Node) *yamldoc.Node {
		if i := slices.IndexFunc(keys, func(k workloads.Key) bool { return strings.EqualFold(k.Path, path) }); i >= 0 {
			return keys[i].Set(root, value)
		}
		return nil
	})
}

func (s *sweep) optionChoices(v variant) []choice {
	return s.choices(v.options, func(root *yamldoc.Node, option string, value *yamldoc.Node) *yamldoc.Node {
		// What a variant sets itself is part of its name.
		if !slices.Contains(optionNames(v.kind), option) || v.options.Get(option) != nil {
			return nil
		}
		return root.With(option, value)
	})
}
